"""Compiles a nesC application against the runtime in nesc/, or a bare C or assembly program."""

import json
import re
import shutil
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from types import MappingProxyType

from hil.errors import BuildError, InputError
from hil.firmware import annotations, toolchain
from hil.firmware.backend import compile_and_link, fingerprint
from hil.firmware.brace_lines import with_brace_lines
from hil.firmware.clashes import clashing_names, unused_drivers, with_renamed_runtime
from hil.firmware.image import Image, load_image
from hil.firmware.missing import explain_missing
from hil.firmware.optional_parts import optional_defines
from hil.firmware.options import BuildOptions, runtime_folders
from hil.firmware.shared_hardware import explain_sharing
from hil.firmware.volumes import VOLUMES_HEADER, find_volumes_file, volumes_header
from hil.firmware.warnings import errors_in, stack_warnings, warnings_in
from hil.firmware.weights import HEADER, write_header

Defines = Mapping[str, str | int | bool]

NO_DEFINES: Defines = MappingProxyType({})

_SOURCE_SUFFIXES = {".nc", ".h", ".c", ".S", ".ld"}
_NESC_FLAGS = (
    "-fnesc-include=tos",
    "-fnesc-scheduler=TinySchedulerC,TinySchedulerC.TaskBasic,TaskBasic,TaskBasic,runTask,postTask",
    f'-DDETECTOR_WEIGHTS="{HEADER}"',
    "-Wall",
    "-Wnesc-all",
    "-H",
    *annotations.NESC_FLAGS,
)
_TASK = re.compile(rb"^static (inline )?void (?!Sched)\w+__runTask\(void ?\)", re.MULTILINE)
_BIT_FIELD_MASK = re.compile(rb"x = x & \(\(\((uint\d+_t) \)1 << length\) - 1\);")
# What -H prints: a line for each file that is read, and now and then a list of unguarded headers.
_INCLUDED = re.compile(r"^\.* (/.*)", re.MULTILINE)
_LISTING = re.compile(r"^(\.* [/<].*|Multiple include guards.*(\n/.*\.h$)*)\n", re.MULTILINE)


def build(
    app: Path, out: Path, *, defines: Defines = NO_DEFINES, include: Sequence[Path] = ()
) -> Image:
    """Builds the top-level configuration `app` into the folder `out`, unless nothing has changed.

    Components are looked for in `include`, then beside `app`, then in nesc/lib and nesc/tos.
    A define that is True is set to 1, and one that is False is left unset.
    """
    return build_with(BuildOptions(app=app, defines=defines, include=include), out)


def build_with(options: BuildOptions, out: Path) -> Image:
    """As `build`, for the application that `options` name."""
    assert options.app
    app, out = options.app.resolve(), out.resolve()
    if not app.is_file() or app.suffix != ".nc":
        beside = ", ".join(sorted(path.name for path in app.parent.glob("*C.nc")))
        raise InputError(
            f"{app} {'is not a nesC file' if app.exists() else 'does not exist'}. "
            "Name the application's top-level .nc file." + (beside and f" Beside it: {beside}.")
        )
    for folder in options.include:
        if not folder.is_dir():
            raise InputError(f"The include folder {folder} does not exist.")
    for name in options.defines:
        if not name.partition("(")[0].isidentifier():
            raise InputError(f"The define {name!r} is not a C name. Use letters, digits and _.")
    own, folders = options.own_folders, options.folders
    sources = [path for folder in folders for path in _sources_in(folder)]
    sources += [*options.c_sources, out / "weights" / HEADER]
    if table := find_volumes_file(options):
        folders.insert(folders.index(own[-1]) + 1, out / "volumes")
    # nesc1 cannot read a byte-order mark, so a folder that has one is compiled from a copy.
    copies = {
        folder: out / f"unmarked-{n}"
        for n, folder in enumerate(own)
        if any(path.read_bytes().startswith(BOM_UTF8) for path in _sources_in(folder))
    }
    macros = [f"-D{name}={value}" for name, value in options.macros.items()]
    others = dict.fromkeys(
        options.c_sources, (*macros, *options.c_flags, *(f"-I{each}" for each in folders))
    )
    command = [
        *toolchain.nesc_compiler().command(options.target_flags),
        *_NESC_FLAGS,
        *options.nesc_flags,
        *macros,
        *(f"-D{name}" for name in optional_defines(own)),
        *(f"-I{each}" for folder in folders for each in (copies.get(folder), folder) if each),
        f"-I{out / 'weights'}",
        *(str(copies.get(app.parent, app.parent) / app.name), "-o", "app.c"),
    ]
    elf, stamp = out / f"{app.stem}.elf", out / "inputs.json"
    try:
        out.mkdir(parents=True, exist_ok=True)
        with toolchain.locked(out / "lock"):
            write_header(options.weights, out / "weights")
            if table:
                (out / "volumes").mkdir(exist_ok=True)
                (out / "volumes" / VOLUMES_HEADER).write_text(volumes_header(table))
            if (warnings := _kept_warnings(stamp, command, [*sources, elf])) is None:
                stamp.unlink(missing_ok=True)
                elf.unlink(missing_ok=True)
                before = fingerprint(command, sources)
                for folder, copy in copies.items():
                    _copy_unmarked(folder, copy)
                headers, warnings = _translate(command, out, sources, options)
                headers += _headers_of(others, out)
                _adapt_to_clang(out / "app.c")
                annotations.annotate(out / "app.c")
                warnings += compile_and_link(
                    out / "app.c", elf, options.target_flags, others, strict=not options.makefile
                )
                if before == fingerprint(command, sources):  # no file was saved meanwhile
                    inputs = fingerprint(command, [*sources, elf, *map(Path, headers)])
                    stamp.write_text(json.dumps([inputs, headers, warnings]))
            image = load_image(elf)
    except OSError as error:
        raise BuildError(f"Cannot build in {out}: {error}.") from error
    warnings = options.warnings + warnings + stack_warnings(image)
    return replace(image, command=tuple(command), warnings=warnings)


def build_program(source: Path, out: Path, *, short_double: bool = False) -> Image:
    """Builds one C or assembly (.S) file into the folder `out`, with start-up code but no TinyOS.

    It defines `main`, which is called with the watchdog held, or else its own `_start`.
    With `short_double`, a `double` has 32 bits, as in a build from a Makefile.
    """
    toolchain.require_c_compiler()
    out.mkdir(parents=True, exist_ok=True)
    elf = out.resolve() / f"{source.stem}.elf"
    warnings = compile_and_link(source.resolve(), elf, toolchain.SHORT_DOUBLE * short_double)
    return replace(load_image(elf), warnings=warnings)


def public_components() -> dict[str, list[str]]:
    """The components that an application may wire to, by folder."""
    found = {
        str(folder): sorted(path.stem for path in folder.glob("*C.nc"))
        for folder in runtime_folders()
    }
    return {folder: names for folder, names in found.items() if names}


def _sources_in(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if path.suffix in _SOURCE_SUFFIXES and path.is_file()]


def _copy_unmarked(folder: Path, copy: Path) -> None:
    shutil.rmtree(copy, ignore_errors=True)
    copy.mkdir()
    for path in _sources_in(folder):
        origin = f"#line 1 {json.dumps(str(path), ensure_ascii=False)}\n".encode()
        (copy / path.name).write_bytes(origin + path.read_bytes().removeprefix(BOM_UTF8))


def _kept_warnings(
    stamp: Path, command: Sequence[str], files: Sequence[Path]
) -> tuple[str, ...] | None:
    """Those of the last build. None if there is none, or if anything has changed since."""
    try:
        inputs, headers, warnings = json.loads(stamp.read_text())
    except (FileNotFoundError, ValueError):
        return None
    is_current = inputs == fingerprint(command, [*files, *map(Path, headers)])
    return tuple(warnings) if is_current else None


def _translate(
    command: Sequence[str], out: Path, sources: Sequence[Path], options: BuildOptions
) -> tuple[list[str], tuple[str, ...]]:
    """Turns nesC into app.c, and gives the files that it read and its warnings."""
    done, renamed = toolchain.run(command, out), set[str]()
    while more := clashing_names(done, options) - renamed:
        renamed |= more
        done = toolchain.run(with_renamed_runtime(command, renamed, out / "renamed"), out)
    said = _LISTING.sub("", done.stdout).strip()
    if not done.returncode:
        read = sorted(set(_INCLUDED.findall(done.stdout)))
        return read, warnings_in(said) + unused_drivers(options, read, out / "renamed")
    cause = errors_in(said) or f"nesc1 stopped with status {done.returncode}."
    text = explain_missing(said, sources) or f"The firmware does not compile:\n{cause}"
    raise BuildError("\n".join([*options.warnings, text, *explain_sharing(said)]))


def _headers_of(c_files: Mapping[Path, Sequence[str]], out: Path) -> list[str]:
    """Those that further C files include. Any mistake in them is for the compiler to report."""
    commands = (
        [*toolchain.CLANG, *flags, "-fsyntax-only", "-H", str(path)]
        for path, flags in c_files.items()
    )
    return [
        name for each in commands for name in _INCLUDED.findall(toolchain.run(each, out).stdout)
    ]


def _adapt_to_clang(c_file: Path) -> None:
    """Three changes to what nesC wrote."""
    # clang would merge every task into the scheduler, where no profile could name it.
    text = _TASK.sub(rb"__attribute__((noinline)) \g<0>", c_file.read_bytes())
    # For a bit field as wide as its type, nesC shifts by that width, and clang then stores nothing.
    text = _BIT_FIELD_MASK.sub(rb"x = x & (((\1)2 << (length - 1)) - 1);", text)
    c_file.write_bytes(with_brace_lines(text))

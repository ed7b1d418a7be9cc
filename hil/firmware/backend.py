"""From C or assembly to a linked program, with clang, lld and the runtime's C library."""

import contextlib
import hashlib
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from hil.errors import BuildError
from hil.firmware import toolchain
from hil.firmware.comparisons import CALLS_HELPER, with_ordered_comparisons
from hil.firmware.formats import FLOAT_SYMBOL, check_formats
from hil.firmware.shared_hardware import explain_sharing
from hil.firmware.toolchain import CLANG, LIBC

_FLAGS = "-Os -w -fgnu89-inline -fno-strict-aliasing -ffunction-sections -fdata-sections"
# The MSP430 has no conditional move, so LLVM's ways of avoiding a branch make more code, not less.
_KEEP_BRANCHES = "-mllvm -two-entry-phi-node-folding-threshold=0 -mllvm -bonus-inst-threshold=0"
_AS_GCC_ALLOWS = "-Wno-return-type"  # `return;` in a function that has a value
_DEBUG_INFORMATION = ("-g", "-gdwarf-4")  # it changes no instruction
_INLINE_ASSEMBLY_OR_SUBTRACTION = re.compile(
    r"(?s:\t;APP\n.*?\t;NO_APP\n)|^\tsub(\.b)?\t@r\d+\+, (r\d+)\n", re.MULTILINE
)
_JUMP_TOO_FAR = re.compile(r":(\d+):\d+: error: fixup value out of range\s+(j\w+)\s+(\.LBB\w+)")
_SUBTRACTION_PROBE = "void use(int); void f(int *p, int x) { for (;;) use(*p++ - x); }"
_ADVICE = {
    "main": "Nothing is wired to MainC. `app` names the top-level configuration, not a module.",
    **dict.fromkeys(
        ("putchar", "printfflush"), "printf needs `components PrintfC, SerialStartC;` wired in."
    ),
}
_PAST_64_KIB = re.compile(r"value evaluated as \d+ is out of range.\s+\.short")  # in one function
_LIMITS = (
    "The MSP430F1611 has 48 KiB of ROM for code and constants, and 10 KiB of RAM for variables "
    "and the stack. Make it smaller."
)
_SQUEEZED = "it did not fit in ROM, so it was compiled with -Oz, for smaller and slower code."
_NO_SUCH_FUNCTION = f"The runtime's C library has only what the headers in {LIBC} declare."


def fingerprint(words: Sequence[str], files: Iterable[Path]) -> str:
    """Changes with the words, the files, the compiler, or the way that it is used here."""
    clang = Path(shutil.which("clang") or "").resolve()
    digest = hashlib.sha256(repr((words, CLANG, clang, clang.stat().st_mtime)).encode())
    for path in sorted({*files, *Path(__file__).parent.glob("*.py")}):
        if path.is_file():
            digest.update(bytes(path) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def compile_and_link(
    source: Path,
    elf: Path,
    target: Sequence[str] = (),
    others: Mapping[Path, Sequence[str]] = {},
    *,
    strict: bool = True,
) -> tuple[str, ...]:
    """Gives the warnings about its printf formats and its size.

    `target` has the flags that the library must share. `others` has further files, with their own.
    Unless `strict`, a format that C does not have is a warning, as it is with gcc.
    """
    files = {source: [*target], **{path: [*target, *flags] for path, flags in others.items()}}
    formats = [
        check_formats(path, elf.parent, flags, strict=strict) for path, flags in files.items()
    ]
    warnings = tuple(text for each in formats for text in each.warnings)
    link = ["ld.lld", "--gc-sections", "--nmagic", "-T", str(LIBC / "msp430f1611.ld")]
    link += ["--emit-relocs"]  # they say which variable an instruction's constant points to
    link += [f"--undefined={FLOAT_SYMBOL}"] * any(each.has_floats for each in formats)
    library = ["--start-lib", *map(str, _library(target))]
    for level in ("-Os", "-Oz"):
        try:
            objects = [_compile(path, elf.parent, [*flags, level]) for path, flags in files.items()]
        except BuildError as error:
            if not _PAST_64_KIB.search(str(error)):
                raise
            if level == "-Oz":
                raise BuildError(f"The firmware overflows ROM by over 16 KiB. {_LIMITS}") from None
            continue
        done = toolchain.run([*link, "-o", elf.name, *objects, *library], elf.parent)
        if not done.returncode:
            return warnings + (f"{elf.name}: warning: {_SQUEEZED}",) * (level == "-Oz")
        if "region 'ROM': overflowed" not in done.stdout:
            break
    overflows = re.findall(r"region '(\w+)': overflowed by (\d+)", done.stdout)
    if worst := dict(sorted(overflows, key=lambda found: int(found[1]))):
        sizes = " and ".join(f"{region} by {int(over):,} bytes" for region, over in worst.items())
        raise BuildError(f"The firmware overflows {sizes}. {_LIMITS}")
    undefined = re.findall(r"undefined symbol: (\w+)", done.stdout)
    advice = dict.fromkeys(_ADVICE.get(name, _NO_SUCH_FUNCTION) for name in undefined)
    advice |= dict.fromkeys(explain_sharing(done.stdout))
    raise BuildError("\n".join(["The firmware does not link:", done.stdout.strip(), *advice]))


def _clang(folder: Path, *words: str) -> str:
    flags = [*_FLAGS.split(), *_KEEP_BRANCHES.split(), _AS_GCC_ALLOWS, f"-I{LIBC}"]
    done = toolchain.run([*CLANG, *flags, *words], folder)
    if done.returncode:
        raise BuildError(f"The firmware does not compile:\n{done.stdout.strip()}")
    return done.stdout


def _compile(source: Path, folder: Path, flags: Sequence[str]) -> str:
    """Gives the object file's name."""
    if source.suffix == ".c":
        to_text = (*flags, *_DEBUG_INFORMATION, "-S", "-o", "-")
        if CALLS_HELPER.search(text := _clang(folder, *to_text, str(source))):
            code = with_ordered_comparisons(_clang(folder, *to_text, "-emit-llvm", str(source)))
            (path := folder / f"{source.stem}.ll").write_text(code)
            text = _clang(folder, *to_text, "-Xclang", "-disable-llvm-passes", path.name)
        _assemble(_mended(text, folder), folder / f"{source.stem}.s")
    else:
        _clang(folder, *flags, "-c", str(source))
    return f"{source.stem}.o"


def _assemble(assembly: str, path: Path) -> None:
    """Mending adds code after LLVM has chosen its short jumps, so some may have to become long."""
    lines = assembly.split("\n")
    while True:
        path.write_text("\n".join(lines))
        try:
            _clang(path.parent, "-c", path.name)
            return
        except BuildError as error:
            if not (too_far := _JUMP_TOO_FAR.findall(str(error))):
                raise
        for number, jump, label in too_far:
            near = "" if jump == "jmp" else f"{jump} 9001f {{ jmp 9002f {{ 9001: "
            lines[int(number) - 1] = f"\t{near}br #{label} {{ 9002:"  # `{` parts statements


def _mended(assembly: str, folder: Path) -> str:
    """LLVM compiles `*p++ - x` as `sub @p+, x`, which is `x - *p++`. Negates each such result."""

    def negated(found: re.Match[str]) -> str:
        width, register = found[1] or "", found[2]
        return found[0] + f"\tinv{width}\t{register}\n\tinc{width}\t{register}\n" * bool(register)

    mended = _INLINE_ASSEMBLY_OR_SUBTRACTION.sub(negated, assembly)
    if mended == assembly:
        return assembly
    # A compiler without the fault would use that instruction rightly, and not for this.
    (folder / "subtraction-probe.c").write_text(_SUBTRACTION_PROBE)
    probe = _clang(folder, "-S", "subtraction-probe.c", "-o", "-")
    return mended if _INLINE_ASSEMBLY_OR_SUBTRACTION.search(probe) else assembly


def _library(target: Sequence[str]) -> list[Path]:
    """The start-up code and the C library, compiled once for all builds."""
    folder = toolchain.cache_folder() / f"libc-{fingerprint(target, LIBC.iterdir())[:16]}"
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            (draft := Path(scratch, "objects")).mkdir()
            for source in LIBC.glob("*.[cS]"):
                _compile(source, draft, target)
            with contextlib.suppress(OSError):  # another process was first
                draft.rename(folder)
    return sorted(folder.glob("*.o"))

"""A project: a folder whose motehil.toml says where its firmware, rack and tests are."""

import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from hil import settings
from hil.errors import BuildError, InputError
from hil.firmware import toolchain
from hil.firmware.build import NO_DEFINES, Defines, build_with
from hil.firmware.image import Image, load_image
from hil.firmware.makefile import makefile_options
from hil.firmware.options import BuildOptions
from hil.firmware.warnings import command_warnings, stack_warnings
from hil.firmware.weights import SHIPPED
from hil.project_folder import PROJECT_FILE


class Firmware(settings.Settings, frozen=True, kw_only=True):
    app: str | None = None
    makefile: str | None = None
    defines: dict[str, str | int | bool] = {}  # noqa: RUF012 - msgspec copies it
    include: str | tuple[str, ...] = ()
    weights: str | None = None
    command: str | None = None
    image: str | None = None

    def __post_init__(self) -> None:
        given = [each for each in (self.app, self.makefile, self.image) if each is not None]
        if len(given) != 1 or (self.is_built_here and self.command):
            raise ValueError(
                "give either `app`, or `makefile`, or `command` and `image`, or `image` alone"
            )
        if not self.is_built_here and (self.defines or self.include or self.weights):
            raise ValueError(
                "`weights`, `defines` and `include` go with `app` or `makefile`; "
                "give them in your own build"
            )

    @property
    def is_built_here(self) -> bool:
        """It is compiled by motehil, against its runtime."""
        return bool(self.app or self.makefile)


class _ProjectFile(settings.Settings, frozen=True, kw_only=True):
    firmware: Firmware
    rack: str | None = None
    tests: str | None = None
    parallel: bool = False


@dataclass(frozen=True)
class Project:
    folder: Path
    firmware: Firmware
    rack: Path | None
    tests: Path
    parallel: bool = False

    @property
    def app(self) -> Path | None:
        return self.folder / self.firmware.app if self.firmware.app else None

    @property
    def include(self) -> list[Path]:
        names = self.firmware.include
        return [self.folder / name for name in ([names] if isinstance(names, str) else names)]


def load_project(folder: Path) -> Project:
    folder = folder.resolve()
    if not (folder / PROJECT_FILE).exists():
        raise InputError(
            f"There is no {PROJECT_FILE} in {folder}. Change to your project's folder, "
            "or make a project with `motehil init DIR`."
        )
    file = settings.load(folder / PROJECT_FILE, _ProjectFile, "project file")
    rack = folder / file.rack if file.rack else None
    tests = file.tests or ("tests/rack" if (folder / "tests/rack").is_dir() else "tests")
    return Project(folder, file.firmware, rack, folder / tests, file.parallel)


def build_options(project: Project, defines: Defines = NO_DEFINES) -> BuildOptions:
    """What the project's source is read under, with further `defines`. It runs no compiler.

    The build and `Messages` both ask here, so that they cannot differ.
    """
    firmware = project.firmware
    if firmware.is_built_here:
        base = BuildOptions(app=project.app)
        if firmware.makefile:
            base = makefile_options(project.folder / firmware.makefile)
        merged = {**base.defines, **firmware.defines, **defines}
        include, weights = [*project.include, *base.include], firmware.weights or SHIPPED
        return replace(base, defines=merged, include=include, weights=project.folder / weights)
    compiler = None
    with suppress(InputError):  # it may be yet to build
        compiler = load_image(project.folder / (firmware.image or "")).compiler
    return BuildOptions(defines=defines, own_toolchain="clang" in (compiler or ""))


def build_project(
    project: Project, defines: Defines = NO_DEFINES, weights: Path | None = None
) -> Image:
    """The project's image, brought up to date. A command of the user's own is run every time.

    A build with further `defines`, or other `weights`, goes in a folder of its own.
    """
    firmware = project.firmware
    if firmware.is_built_here:
        out = project.folder / "build" / "-".join(["firmware", *sorted(defines)])
        options = build_options(project, defines)
        if weights:
            options = replace(options, weights=weights)
            out = out.with_name(f"{out.name}-{weights.stem}")
        return build_with(options, out)
    if weights:
        raise InputError(f"--weights needs an `app` or a `makefile` in {PROJECT_FILE}.")
    if defines:
        raise InputError(
            f"Defines go to motehil's own build, and {PROJECT_FILE} names no `app` or `makefile`."
        )
    assert firmware.image
    path = project.folder / firmware.image
    if not firmware.command:
        return load_image(path)
    # pytest's workers each build it. The lock is not in build/, which `make clean` removes.
    name = zlib.crc32(bytes(project.folder))
    with toolchain.locked(toolchain.cache_folder() / f"command-{name:08x}.lock"):
        return _run_command(firmware.command, project.folder, path)


def _run_command(line: str, folder: Path, path: Path) -> Image:
    command = ("sh", "-c", line)
    done = toolchain.run(command, folder)
    if done.returncode:
        raise BuildError(
            f"The build command `{line}` failed with status {done.returncode}:\n"
            + done.stdout.strip()
        )
    if not path.exists():
        raise BuildError(
            f"The build command `{line}` did not make {path}. "
            f"Set `image` in {PROJECT_FILE} to the file that it makes."
        )
    image = load_image(path)
    warnings = command_warnings(image, done.stdout) + stack_warnings(image)
    return replace(image, command=command, warnings=warnings)

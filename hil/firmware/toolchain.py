"""Finds or fetches the nesC compiler, clang and lld, and runs them with a deadline."""

import contextlib
import fcntl
import functools
import os
import platform
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from hil import system_packages
from hil.errors import BuildError

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel holds nesc/ inside the package; a checkout has it alongside.
NESC = _PACKAGE / "nesc" if (_PACKAGE / "nesc").is_dir() else _PACKAGE.parent / "nesc"
LIBC = NESC / "tos" / "libc"
CLANG = ("clang", "--target=msp430", "-ffreestanding", "-nostdinc", "-mhwmult=16bit")
SHORT_DOUBLE = ("-Xclang", "-mdouble=32")
DEADLINE_S = 600

_PROBE = "module ProbeC {} implementation { nx_uint16_t n; int main() @C() { return n; } }\n"


@dataclass(frozen=True)
class NescCompiler:
    program: Path
    headers: Path

    def command(self, target_flags: tuple[str, ...] = ()) -> list[str]:
        """nesc1, set up for the MSP430. Search folders, source and output follow."""
        return [
            str(self.program),
            f"-fnesc-gcc={_preprocessor(target_flags)}",
            "-fnesc-target=msp430",
            "-fnesc-separator=__",
            "-fnesc-include=deputy_nodeputy",
            "-fnesc-include=nesc_nx",
            f"-I{self.headers}",
        ]


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Waits its turn at that lock file. Whatever is done under it must have a deadline."""
    with path.open("w") as guard:
        fcntl.flock(guard, fcntl.LOCK_EX)
        yield


def cache_folder() -> Path:
    try:
        return platformdirs.user_cache_path("motehil", ensure_exists=True)
    except OSError as error:
        raise BuildError(
            f"Cannot make the cache folder ({error}). "
            "Set XDG_CACHE_HOME to a folder that you can write to."
        ) from error


def run(
    command: Sequence[str], folder: Path, deadline_s: float = DEADLINE_S
) -> subprocess.CompletedProcess[str]:
    """Runs a tool, with all that it prints in `stdout`. Nothing that it started outlives a stop."""
    with subprocess.Popen(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output, _ = process.communicate(timeout=deadline_s)
        except BaseException as error:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            if isinstance(error, subprocess.TimeoutExpired):
                raise BuildError(
                    f"`{shlex.join(command)}` had not finished after {deadline_s:g} s, "
                    "and was stopped. Run it by hand to see why."
                ) from error
            raise
    return subprocess.CompletedProcess(command, process.returncode, output)


def require_c_compiler(*, nescc: bool = False) -> None:
    system_packages.require(*system_packages.missing_for_firmware(nescc=nescc))


@functools.cache
def nesc_compiler() -> NescCompiler:
    """The user's own nesc1 where it works, or else a copy of Debian's in the cache folder."""
    installed = None
    if driver := shutil.which("nescc"):
        installed = _under(Path(driver).resolve().parents[1])
    if installed:
        require_c_compiler()
        if _works(installed):
            return installed
    require_c_compiler(nescc=True)
    home = cache_folder() / "nescc"
    with locked(cache_folder() / "nescc.lock"):
        return _under(home / "usr") or _fetch(home)


@functools.cache
def description() -> str:
    """The C compiler's name and version."""
    return run(["clang", "--version"], NESC).stdout.partition("\n")[0]


def _under(prefix: Path) -> NescCompiler | None:
    """Debian's layout, or that of nesC's own `make install`."""
    for program in (*prefix.glob("lib/*/ncc/nesc1"), *prefix.glob("lib/ncc/nesc1")):
        for headers in (program.parent, prefix / "share" / "nescc"):
            if (headers / "nesc_nx.h").exists():
                return NescCompiler(program, headers)
    return None


def _works(compiler: NescCompiler) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "ProbeC.nc").write_text(_PROBE)
        command = [*compiler.command(), f"-I{LIBC}", "ProbeC.nc", "-o", "probe.c"]
        try:
            return run(command, Path(scratch)).returncode == 0
        except OSError:
            return False


def _fetch(home: Path) -> NescCompiler:
    """Unpacks Debian's package, which needs no root and leaves apt's own state alone."""
    advice = "Install nesC 1.3.6 or later so that `nescc` is on the PATH, then try again."
    if not shutil.which("apt-get"):
        raise BuildError(f"There is no working nesC compiler, and no apt to fetch one. {advice}")
    # Debian's amd64 build of nescc 1.3.5 crashes on any input; its i386 build works.
    package = "nescc:i386" if platform.machine() == "x86_64" else "nescc"
    print(f"motehil: unpacking the Debian package {package} into {home}", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=home.parent) as name:
        scratch = Path(name)
        for folder in ("lists/partial", "cache/archives/partial"):
            (scratch / folder).mkdir(parents=True)
        apt = ["apt-get", "-o", f"Dir::State::Lists={scratch}/lists"]
        apt += ["-o", f"Dir::Cache={scratch}/cache"]
        if package != "nescc":
            apt += ["-o", "APT::Architectures::=i386"]
        unpack = ["sh", "-c", "dpkg-deb -x nescc_*.deb unpacked"]
        for command in ([*apt, "update"], [*apt, "download", package], unpack):
            if (done := run(command, scratch)).returncode:
                raise BuildError(f"Could not fetch {package}:\n{done.stdout}{advice}")
        fetched = _under(scratch / "unpacked" / "usr")
        if not fetched or not _works(fetched):
            raise BuildError(f"The nesC compiler in {package} does not run here. {advice}")
        shutil.rmtree(home, ignore_errors=True)
        (scratch / "unpacked").rename(home)
    compiler = _under(home / "usr")
    assert compiler
    return compiler


@functools.cache
def _preprocessor(target_flags: tuple[str, ...]) -> Path:
    """nesc1 asks a C compiler for the target's macros, and takes a program with no options."""
    script = cache_folder() / "".join(["msp430-clang", *target_flags])
    text = f'#!/bin/sh\nexec {shlex.join([*CLANG, *target_flags])} "$@"\n'
    if not script.exists() or script.read_text() != text:
        draft = script.with_suffix(f".{os.getpid()}")
        draft.write_text(text)
        draft.chmod(0o755)
        draft.replace(script)
    return script

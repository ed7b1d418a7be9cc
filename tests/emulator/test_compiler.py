"""A joined module gives what Python gives for the same source, or it is refused."""

import importlib
import runpy
import subprocess
import sys
import textwrap
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hil.emulator import compiler

PREAMBLE = """\
# compile: joined
import cython
from typing import Annotated
from hil.emulator.compiler.hints import specialised, u8, unrolled
"""
TABLES = """
STEP, WIDE, HALF = -3, 10**12, 0.5
ROWS = tuple((n, n + STEP) for n in range(4))

@cython.cfunc
def twice(value: int) -> int:
    return 2 * value
"""
SUMS = """
from math import sqrt
from {package} import a_tables as tables
from {package}.a_tables import ROWS, WIDE, twice

STEP = 7  # Not the other module's.

@specialised(range(len(ROWS)))
@cython.cfunc
def by_row(row: int, total: int) -> int:
    for term in unrolled(ROWS[row]):
        if term < 0 and total > STEP:
            return total - term
        total = total * 3 + term + row
    for first, second in unrolled(ROWS):
        if first == row:
            total += second
        elif first < row:
            total += by_row(first, total % 5)
    return total

@cython.final
@cython.cclass
class Sums:
    bytes: Annotated[list[u8], STEP + 1]

    @cython.cfunc
    def truths(self, a: int, b: int) -> int:
        less, zero, yes = a < b, not a, True
        return less + 2 * zero + 4 * yes + (a == b or b > STEP) * 8

    def all(self, a: int, b: int, row: int) -> tuple[object, ...]:
        return (
            a // b, a % b, a / b, a >> row, a // tables.STEP, a % tables.STEP, tables.STEP**2,
            a * STEP - tables.STEP, WIDE + a, a * tables.HALF, sqrt(abs(a) * 1.0), ROWS[row],
            twice(a), tables.twice(b), self.truths(a, b), by_row(row, a),
        )
"""


def package_of(folder, patch, **sources):
    """Writes the modules as a package that can be imported, and gives its folder."""
    (package := folder / f"package_{folder.name}").mkdir()
    for name, source in sources.items():
        text = textwrap.dedent(source).replace("{package}", package.name)
        (package / f"{name}.py").write_text(text if name == "plain" else PREAMBLE + text)
    patch.syspath_prepend(folder)
    return package


@pytest.fixture(scope="module")
def sums(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sums")
    with pytest.MonkeyPatch.context() as patch:
        modules = compiler.marked_modules(package_of(folder, patch, a_tables=TABLES, sums=SUMS))
        (folder / "joined_sums.pyx").write_text(compiler.join(modules))
        command = [sys.executable, "-m", "Cython.Build.Cythonize", "--inplace", "joined_sums.pyx"]
        subprocess.run(command, cwd=folder, check=True, timeout=300)
        importlib.invalidate_caches()
        compiled = importlib.import_module("joined_sums")
    return SimpleNamespace(interpreted=modules[1].Sums(), compiled=compiled.Sums())


numbers = st.integers(-(2**50), 2**50) | st.integers(-9, 9)


@given(numbers, numbers.filter(bool), st.integers(0, 3))
def test_compiled_and_interpreted_agree(sums, a, b, row):
    assert sums.compiled.all(a, b, row) == sums.interpreted.all(a, b, row)


def test_division_rounds_down_and_refuses_zero_as_in_python(sums):
    assert sums.compiled.all(-7, 2, 0)[:3] == (-4, 1, -3.5)
    with pytest.raises(ZeroDivisionError):
        sums.compiled.all(1, 0, 0)


REFUSED = {
    "another joined module has a `twice`": "def twice(): pass",
    "another joined module has a `ROWS`": "ROWS = (1, 2)",
    "import `twice` under its own name": "from {package}.a_tables import twice as double",
    "`LIMIT` is not from a joined module": "from {package}.plain import LIMIT\nMOST = LIMIT + 1",
    "give only imports, constants": "print()",
    "`N` is a constant here": "N = 1\ndef f(N: int): return N",
    "`M` is a constant here": "M = 1\ndef f():\n  global M\n  M += 1",
    "`a_tables` is a constant here": "from {package} import a_tables\ndef f(): a_tables = 1",
    "`k` is a constant here": "@specialised(range(2))\ndef f(k: int): k = 0",
    "`n` is a constant here": "def f():\n  for n in unrolled((1, 2)): n += 1",
    "an unrolled loop has no break": "def f():\n  for n in unrolled((1, 2)): break",
    "a cfunc cannot raise": "@cython.cfunc\ndef f() -> None: raise ValueError",
    "does not fit in 64 bits": "BIG = 2**63\ndef f(): return BIG",
}


@pytest.mark.parametrize("why", REFUSED)
def test_what_would_change_its_meaning_is_refused_with_its_line(tmp_path, monkeypatch, why):
    package = package_of(tmp_path, monkeypatch, a_tables=TABLES, bad=REFUSED[why], plain="LIMIT=1")
    with pytest.raises(SyntaxError, match=rf"bad\.py:[5-8] cannot be joined: .*{why}"):
        compiler.join(compiler.marked_modules(package))


def test_what_only_helps_the_build_is_left_out(tmp_path, monkeypatch):
    source = (
        "def _square(n): return n * n\nSQUARES = [_square(9)]\nN = SQUARES[0]\ndef f(): return N"
    )
    package = package_of(tmp_path, monkeypatch, squares=source)
    joined = compiler.join(compiler.marked_modules(package))
    assert "return 81" in joined and "square" not in joined.lower()


def test_a_number_from_an_unmarked_module_is_not_frozen_in(tmp_path, monkeypatch):
    """A change to that module compiles nothing again, so a frozen value would go stale."""
    user = "from {package}.plain import LIMIT\ndef limit(): return LIMIT"
    package = package_of(tmp_path, monkeypatch, user=user, plain="LIMIT = 12345")
    assert "12345" not in compiler.join(compiler.marked_modules(package))


def test_invoke_compiles_again_for_just_the_files_that_are_compiled(checkout):
    watched = set(runpy.run_path(str(checkout / "invoke"))["compiled_sources"]())
    joined = {checkout / module.__file__ for module in compiler.marked_modules(checkout / "hil")}
    emulator = set((checkout / "hil/emulator").rglob("*.py"))
    the_compiler = {path for path in emulator if path.parent.name == "compiler"}
    assert joined | the_compiler <= watched
    assert watched & emulator <= joined | the_compiler
    assert {path for path in emulator if "\nimport cython\n" in path.read_text()} <= joined

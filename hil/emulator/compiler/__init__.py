"""Joins the emulator's modules into one source for Cython. See docs/explanation/compiling.md."""

import ast
import importlib
import inspect
import marshal
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from hil.emulator.compiler import hints
from hil.emulator.compiler.lowering import Lowering
from hil.emulator.compiler.specialising import Specialising

MARK = b"# compile: joined"
"""The first line of each module that is joined. `invoke` looks for it too."""
# These flags follow the user's CFLAGS, and so hold. Integers must wrap round, floats must round
# alike on each host, and the handlers' last calls must be jumps.
HEADER = """\
# cython: language_level=3, infer_types=True, boundscheck=False, wraparound=False
# cython: auto_pickle=False, binding=False, emit_code_comments=False
# distutils: extra_compile_args = -O2 -g0 -fno-strict-aliasing -fno-tree-vectorize \
-fwrapv -ffp-contract=off -foptimize-sibling-calls \
-Wno-unused-function "-DCYTHON_INLINE=inline __attribute__((always_inline))"
from __future__ import annotations
import marshal
"""


def marked_modules(package: Path) -> list[ModuleType]:
    """Imports each module under that folder which begins with MARK."""
    paths = [path for path in sorted(package.rglob("*.py")) if path.read_bytes().startswith(MARK)]
    names = [path.relative_to(package.parent).with_suffix("").parts for path in paths]
    return [importlib.import_module(".".join(name)) for name in names]


def join(modules: Iterable[ModuleType]) -> str:
    """One source that does what the modules do. Raises SyntaxError where it would not."""
    joined = {module.__name__: module for module in modules}
    shared: dict[str, Any] = {}
    parts = [part for module in joined.values() for part in _parts(module, joined, shared)]
    imports = dict.fromkeys(part for part in parts if isinstance(part, str))
    definitions = [part for part in parts if isinstance(part, ast.FunctionDef | ast.ClassDef)]
    code = "\n".join(Specialising([*definitions], shared).sources())
    used = set(re.findall(r"\w+", code))
    # Cython would write, and gcc compile, a few lines of C for each item of a literal.
    tables = [
        f"{name} = marshal.loads({marshal.dumps(shared[name], 2)!r})"
        for name in dict.fromkeys(part.id for part in parts if isinstance(part, ast.Name))
        if name in used
    ]
    return HEADER + "\n".join([*imports, *tables, code]) + "\n"


def _parts(
    module: ModuleType, joined: dict[str, ModuleType], shared: dict[str, object]
) -> Iterator[str | ast.AST]:
    """The module's lines that import, the names of its tables, and its lowered definitions.

    Constants take their values from the imported module, so Python itself works them out.
    """
    lowering, outside = Lowering(module), set[str]()

    def keep(name: str, node: ast.stmt) -> bool:
        """Whether the name is left for the joined source, where all modules share it."""
        value = vars(module)[name]
        if name not in outside and (isinstance(value, int | float) or value in joined.values()):
            lowering.constants[name] = value
            return False
        if shared.setdefault(name, value) is not value:
            raise lowering.refusal(node, f"another joined module has a `{name}`. Rename one")
        return True

    definitions = []
    for node in ast.parse(inspect.getsource(module)).body:
        match node:
            case ast.Expr(ast.Constant()) | ast.If(ast.Name("TYPE_CHECKING"), orelse=[]):
                pass
            case ast.ImportFrom("__future__" | hints.__name__):
                pass
            case ast.Import(aliases) | ast.ImportFrom(names=aliases):
                origin = getattr(node, "module", None)
                for alias in aliases:
                    name = alias.asname or alias.name
                    if origin not in joined and f"{origin}.{alias.name}" not in joined:
                        outside.add(name)
                    if keep(name, node) and alias.asname and name not in outside:
                        raise lowering.refusal(node, f"import `{alias.name}` under its own name")
                    if name in outside:
                        home = "cython.cimports.libc.math" if origin == "math" else origin
                        yield f"from {home} " * bool(home) + f"import {ast.unparse(alias)}"
            case ast.Assign(targets, value):
                if unknown := outside & _names(value):
                    raise lowering.refusal(node, f"`{min(unknown)}` is not from a joined module")
                for name in sorted(set().union(*map(_names, targets))):
                    if keep(name, node):
                        yield ast.Name(name)
            case ast.FunctionDef(name) if name.startswith("_"):
                pass  # it only helps to work out constants
            case ast.FunctionDef(name) | ast.ClassDef(name):
                keep(name, node)
                definitions.append(node)
            case _:
                raise lowering.refusal(node, "give only imports, constants, functions and classes")
    for node in definitions:
        yield lowering.visit(node)


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}

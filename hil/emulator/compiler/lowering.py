"""Rewrites one module's functions and classes so that Cython makes plain C of them."""

import ast
from types import ModuleType
from typing import Any

from hil.emulator.compiler.specialising import copies_asked_for

C_TYPES = {
    "int": "cython.longlong",
    "bool": "cython.int",
    "u8": "cython.uchar",
    "u64": "cython.ulonglong",
    "Doubles": "object",
}
_IS_CONSTANT = "`{}` is a constant here, so it cannot be given a value"


def _expression(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def _has(node: ast.AST, *kinds: type[ast.AST]) -> bool:
    return any(isinstance(each, kinds) for each in ast.walk(node))


class _TruthAsInt(ast.NodeTransformer):
    """Cython makes a Python object of a truth value that is kept in a variable, or added up."""

    def visit_Compare(self, node: ast.expr) -> ast.expr:
        return ast.Call(_expression("cython.cast"), [_expression("cython.int"), node], [])

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        return self.visit_Compare(node) if isinstance(node.op, ast.Not) else node

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        return ast.Constant(int(node.value)) if isinstance(node.value, bool) else node

    def visit_If(self, node: ast.If) -> ast.If:
        test, node.test = node.test, ast.Constant(0)
        self.generic_visit(node)
        node.test = test
        return node


class Lowering(ast.NodeTransformer):
    """Puts in C types and the values of constants."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module
        self.constants: dict[str, object] = {}
        """Numbers, and joined modules, by the names that this module has for them."""

    def refusal(self, node: ast.stmt | ast.expr | ast.arg, why: str) -> SyntaxError:
        """The error for something that would mean another thing once it was compiled."""
        return SyntaxError(f"{self._module.__file__}:{node.lineno} cannot be joined: {why}.")

    def visit_Name(self, node: ast.Name) -> ast.expr:
        if not isinstance(node.ctx, ast.Load):
            self._refuse_hiding(node, node.id)
        return self._literal(node, self.constants[node.id]) if node.id in self.constants else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if isinstance(owner := self.constants.get(ast.unparse(node.value)), ModuleType):
            value = getattr(owner, node.attr)
            is_number = isinstance(value, int | float)
            return self._literal(node, value) if is_number else ast.Name(node.attr)
        return self.generic_visit(node)

    def visit_arg(self, node: ast.arg) -> ast.arg:
        self._refuse_hiding(node, node.arg)
        node.annotation = self._c_type(node.annotation)
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        node.annotation = self._c_type(node.annotation)
        return self.generic_visit(node) if node.value else node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        if copies_asked_for(node):
            self._refuse_change(node, node.args.args[0].arg)
        if "cython.cfunc" in map(ast.unparse, node.decorator_list):
            if _has(node, ast.Raise, ast.Assert):
                raise self.refusal(node, "a cfunc cannot raise")
            node.body = [_TruthAsInt().visit(statement) for statement in node.body]
            if node.args.args and node.args.args[0].arg == "self":
                node.decorator_list.insert(0, _expression("cython.final"))
            returns = node.returns and ast.unparse(node.returns)
            if returns in (*C_TYPES, "float", "None"):
                node.decorator_list.append(_expression("cython.exceptval(check=False)"))
            if returns == "None":
                node.returns = _expression("cython.void")
        node.returns = self._c_type(node.returns)
        return self.generic_visit(node)

    def visit_For(self, node: ast.For) -> ast.AST:
        match node.iter:
            case ast.Call(ast.Name("unrolled")):
                if _has(node, ast.Break, ast.Continue) or node.orelse:
                    raise self.refusal(node, "an unrolled loop has no break, continue or else")
                for each in ast.walk(node.target):
                    if isinstance(each, ast.Name):
                        self._refuse_change(node, each.id)
        return self.generic_visit(node)

    def _refuse_change(self, node: ast.FunctionDef | ast.For, name: str) -> None:
        for each in ast.walk(ast.Module(node.body, [])):
            if (
                isinstance(each, ast.Name)
                and not isinstance(each.ctx, ast.Load)
                and each.id == name
            ):
                raise self.refusal(each, _IS_CONSTANT.format(name))

    def _value(self, node: ast.expr) -> Any:
        return eval(ast.unparse(node), vars(self._module) | self.constants)

    def _literal(self, node: ast.expr, value: object) -> ast.expr:
        if isinstance(value, int) and not -(2**63) <= value < 2**63:
            raise self.refusal(node, f"{value} does not fit in 64 bits")
        # Cython takes a bare literal of over 32 bits for a Python object.
        wide = isinstance(value, int) and abs(value) >= 2**31
        return _expression(f"cython.cast(cython.longlong, {value})" if wide else repr(value))

    def _refuse_hiding(self, node: ast.stmt | ast.expr | ast.arg, name: str) -> None:
        if name in self.constants:
            raise self.refusal(node, _IS_CONSTANT.format(name))

    def _c_type(self, annotation: Any) -> Any:
        match annotation:
            case ast.Name(name) if name in C_TYPES:
                return _expression(C_TYPES[name])
            case ast.Subscript(ast.Name("Pointer"), item):
                return ast.Subscript(_expression("cython.pointer"), self._c_type(item))
            case ast.Subscript(ast.Name("Annotated"), ast.Tuple([ast.Subscript(_, item), size])):
                return ast.Subscript(self._c_type(item), ast.Constant(self._value(size)))
        return annotation

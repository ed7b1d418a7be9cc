"""Makes the copies of functions and loops that the hints `specialised` and `unrolled` ask for."""

import ast
import copy
import functools
from collections.abc import Iterator, Mapping
from typing import Any

Values = Mapping[str, int]


def copies_asked_for(definition: ast.stmt) -> ast.expr | None:
    """The argument of its `specialised`, if it has one."""
    match definition:
        case ast.FunctionDef(decorator_list=[ast.Call(ast.Name("specialised"), [values]), *_]):
            return values
    return None


@functools.cache
def names_in(node: ast.AST) -> frozenset[str]:
    return frozenset(each.id for each in ast.walk(node) if isinstance(each, ast.Name))


@functools.cache
def _code_of(node: ast.expr) -> Any:
    return compile(ast.unparse(node), "<constant>", "eval")


class Specialising:
    """Takes lowered code. Each copy leaves out the branches that its constants rule out."""

    def __init__(self, definitions: list[ast.stmt], tables: Mapping[str, object]) -> None:
        self._definitions = definitions
        self._tables = dict(tables)
        self._functions = {
            each.name: each
            for each in definitions
            if isinstance(each, ast.FunctionDef) and copies_asked_for(each)
        }
        self._hinted = {*self._functions, "unrolled"}
        self._wanted: list[tuple[str, int]] = []
        self._with_tables: dict[str, range] = {}

    def sources(self) -> Iterator[str]:
        """Of every definition. Only the copies that something can call are made."""
        for definition in self._definitions:
            if not copies_asked_for(definition):
                yield ast.unparse(self._rewritten(definition, {}))
        made = set()
        while self._wanted:
            if (wanted := self._wanted.pop(0)) not in made:
                made.add(wanted)
                yield ast.unparse(self._copy_of(*wanted))
        yield from (self._table_of(name, values) for name, values in self._with_tables.items())

    def _copy_of(self, name: str, value: int) -> ast.FunctionDef:
        function = copy.copy(self._functions[name])
        function.args = copy.copy(function.args)
        constant, *function.args.args = function.args.args
        function.name, function.decorator_list = f"{name}_{value}", function.decorator_list[1:]
        function.body = self._block(function.body, {constant.arg: value})
        return function

    def _table_of(self, name: str, values: range) -> str:
        """Python has no syntax for a C array of functions."""
        function = self._functions[name]
        result, *arguments = [
            _in_c(each)
            for each in (function.returns, *[arg.annotation for arg in function.args.args[1:]])
        ]
        copies = ", ".join(f"{name}_{value}" for value in values)
        return (
            f"ctypedef {result} (*{name}_type)({', '.join(arguments)}) noexcept\n"
            f"cdef {name}_type[{len(values)}] {name}_table = [{copies}]"
        )

    def _value(self, node: ast.expr, values: Values) -> Any:
        return eval(_code_of(node), self._tables, values)

    def _is_known(self, node: ast.expr, values: Values) -> bool:
        return names_in(node) <= values.keys()

    def _block(self, statements: list[ast.stmt], values: Values) -> list[ast.stmt]:
        block: list[ast.stmt] = []
        for statement in statements:
            if not (block and isinstance(block[-1], ast.Return)):
                block += self._statements(statement, values)
        return block

    def _statements(self, node: ast.stmt, values: Values) -> list[ast.stmt]:
        match node:
            case ast.If(test, body, otherwise) if values and self._is_known(test, values):
                return self._block(body if self._value(test, values) else otherwise, values)
            case ast.If(ast.BoolOp(ast.And(), [first, second])) if self._is_known(first, values):
                if not self._value(first, values):
                    return self._block(node.orelse, values)
                body, otherwise = self._block(node.body, values), self._block(node.orelse, values)
                return [ast.If(self._rewritten(second, values), body or [ast.Pass()], otherwise)]
            case ast.For(target, ast.Call(ast.Name("unrolled"), [rows]), body):
                names = [each.id for each in ast.walk(target) if isinstance(each, ast.Name)]
                block = []
                for row in self._value(rows, values):
                    row = row if isinstance(target, ast.Tuple) else [row]
                    block += self._block(body, {**values, **dict(zip(names, row, strict=True))})
                return block
        return [self._rewritten(node, values)]

    def _rewritten(self, node: Any, values: Values) -> Any:
        """The node itself is left as it is, and parts that need no change are shared."""
        if not isinstance(node, ast.AST):
            return node
        if names_in(node).isdisjoint(values) and names_in(node).isdisjoint(self._hinted):
            return node
        match node:
            case ast.Name(name) if name in values:
                return ast.parse(repr(int(values[name])), mode="eval").body
            case ast.Call(ast.Name(name), [first, *others]) if name in self._functions:
                others = [self._rewritten(each, values) for each in others]
                return ast.Call(self._callee(name, first, values), others, [])
        made = copy.copy(node)
        for field, child in ast.iter_fields(node):
            if child and isinstance(child, list) and isinstance(child[0], ast.stmt):
                setattr(made, field, self._block(child, values) or [ast.Pass()])
            elif isinstance(child, list):
                setattr(made, field, [self._rewritten(each, values) for each in child])
            else:
                setattr(made, field, self._rewritten(child, values))
        return made

    def _callee(self, name: str, first: ast.expr, values: Values) -> ast.expr:
        if self._is_known(first, values):
            self._wanted.append((name, value := self._value(first, values)))
            return ast.Name(f"{name}_{value}")
        if name not in self._with_tables:
            asked = copies_asked_for(self._functions[name])
            assert asked
            self._with_tables[name] = self._value(asked, {})
            self._wanted += [(name, value) for value in self._with_tables[name]]
        return ast.Subscript(ast.Name(f"{name}_table"), self._rewritten(first, values))


def _in_c(annotation: ast.expr | None) -> str:
    if isinstance(annotation, ast.Subscript):
        return _in_c(annotation.slice) + "*"
    assert annotation
    return ast.unparse(annotation).replace("float", "double")

"""Works out the values of a Python script from its syntax tree. Nothing of the script is compiled or imported.

What cannot be told is UNKNOWN, and spreads to whatever is made from it. The script can call only its own functions,
what the caller put in its scope, and the methods of plain values.
"""

# The user's Python may be 3.9, whose zip has no `strict`.
# ruff: noqa: B905

import ast
import operator
import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from pathlib import PurePath
from types import SimpleNamespace
from typing import Any

STEP_LIMIT = 1_000_000
PLAIN = (str, bytes, list, tuple, dict, set, int, float, re.Match, re.Pattern)
KEEPS_UNKNOWN = {"append", "insert", "add", "setdefault"}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.BitOr: operator.or_,
    ast.BitAnd: operator.and_,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}
UNKNOWN: Any = object()
Scope = ChainMap[str, Any]


class Jump(BaseException):
    """A return, break or continue."""

    def __init__(self, kind: type, value: Any = None) -> None:
        self.kind = kind
        self.value = value


class Stop(BaseException):
    """The script raises an exception, or exits."""

    def __init__(self, line: int, message: Any) -> None:
        self.line = line
        self.message = message if isinstance(message, str) else ""


def lenient(function: Callable[..., Any]) -> Callable[..., Any]:
    """Marks a function that is to be called even with unknown arguments."""
    function.takes_unknown = True  # type: ignore[attr-defined]
    return function


def has_unknown(value: Any) -> bool:
    return value is UNKNOWN or (isinstance(value, (list, tuple)) and any(item is UNKNOWN for item in value))


def items_of(value: Any) -> list[Any]:
    return [UNKNOWN] if value is UNKNOWN else list(value)


class Interpreter:
    def __init__(self, load: Callable[[str], Any], path_member: Callable[[Any, str], Any]) -> None:
        self.load = load
        self.path_member = path_member
        self.line = 0
        self.steps = 0
        self.open_tries = 0
        self.open_guesses = 0
        # The strings that stand in an arm which may not be taken.
        self.guessed: set[str] = set()

    def run(self, body: list[ast.stmt], scope: Scope) -> None:
        for statement in body:
            self.line = statement.lineno
            getattr(self, "run_" + type(statement).__name__.lower(), lambda *_: None)(statement, scope)

    def value(self, node: ast.AST, scope: Scope) -> Any:
        self.steps += 1
        if self.steps > STEP_LIMIT:
            raise SystemExit(f"it takes more than {STEP_LIMIT} steps")
        try:
            return getattr(self, "value_" + type(node).__name__.lower(), lambda *_: UNKNOWN)(node, scope)
        except Exception:
            # Outside a `try`, the likelier cause is something that this machine or this model lacks.
            if self.open_tries:
                raise
            return UNKNOWN

    def guess(self, body: list[ast.stmt], scope: Scope) -> None:
        """Runs what may not be run, for what it adds. It cannot end anything."""
        self.open_guesses += 1
        try:
            self.run(body, scope)
        except (Jump, Stop):
            pass
        finally:
            self.open_guesses -= 1

    def assign(self, target: ast.AST, value: Any, scope: Scope) -> None:
        if isinstance(target, ast.Name):
            is_global = target.id in scope.maps[0].get("<globals>", ())
            scope.maps[-2 if is_global else 0][target.id] = value
        elif isinstance(target, (ast.Tuple, ast.List)):
            items = list(value) if isinstance(value, (list, tuple)) else []
            for position, inner in enumerate(target.elts):
                self.assign(inner, items[position] if len(items) == len(target.elts) else UNKNOWN, scope)
        elif isinstance(target, ast.Subscript):
            owner, key = self.value(target.value, scope), self.value(target.slice, scope)
            if isinstance(owner, dict) or (isinstance(owner, list) and isinstance(key, int) and abs(key) < len(owner)):
                owner[key] = value
        elif isinstance(target, ast.Attribute) and isinstance(
            owner := self.value(target.value, scope), SimpleNamespace
        ):
            vars(owner)[target.attr] = value

    def member(self, owner: Any, name: str) -> Any:
        if isinstance(owner, SimpleNamespace):
            return vars(owner).get(name, UNKNOWN)
        if isinstance(owner, PurePath):
            return self.path_member(owner, name)
        return getattr(owner, name) if isinstance(owner, PLAIN) and not name.startswith("_") else UNKNOWN

    def run_expr(self, node: ast.Expr, scope: Scope) -> None:
        self.value(node.value, scope)

    def run_assign(self, node: ast.Assign, scope: Scope) -> None:
        value = self.value(node.value, scope)
        for target in node.targets:
            self.assign(target, value, scope)

    def run_annassign(self, node: ast.AnnAssign, scope: Scope) -> None:
        if node.value:
            self.assign(node.target, self.value(node.value, scope), scope)

    def run_augassign(self, node: ast.AugAssign, scope: Scope) -> None:
        old = self.value(node.target, scope)
        new = self.value(ast.BinOp(node.target, node.op, node.value), scope)
        # Other names may hold the same list.
        if isinstance(old, list):
            old[:] = items_of(new)
        else:
            self.assign(node.target, new, scope)

    def run_if(self, node: ast.If, scope: Scope) -> None:
        test = self.value(node.test, scope)
        if test is UNKNOWN:
            self.guess(node.orelse, scope)
            self.guess(node.body, scope)
        else:
            self.run(node.body if test else node.orelse, scope)

    def run_for(self, node: ast.For, scope: Scope) -> None:
        for item in items_of(self.value(ast.List([ast.Starred(node.iter)]), scope)):
            self.assign(node.target, item, scope)
            try:
                self.run(node.body, scope)
            except Jump as jump:
                if jump.kind is ast.Return:
                    raise
                if jump.kind is ast.Break:
                    return
        self.run(node.orelse, scope)

    def run_while(self, node: ast.While, scope: Scope) -> None:
        self.guess(node.body, scope)

    def run_with(self, node: ast.With, scope: Scope) -> None:
        for item in node.items:
            if item.optional_vars:
                self.assign(item.optional_vars, self.value(item.context_expr, scope), scope)
        self.run(node.body, scope)

    def run_try(self, node: ast.Try, scope: Scope) -> None:
        rest = node.orelse
        self.open_tries += 1
        try:
            self.run(node.body, scope)
        except (Exception, Stop):
            rest = node.handlers[0].body if node.handlers else []
        finally:
            self.open_tries -= 1
        self.run(rest + node.finalbody, scope)

    def run_raise(self, node: ast.Raise, scope: Scope) -> None:
        arguments = node.exc.args if isinstance(node.exc, ast.Call) else []
        raise Stop(node.lineno, self.value(arguments[0], scope) if arguments else "")

    def run_assert(self, node: ast.Assert, scope: Scope) -> None:
        if not self.value(node.test, scope):
            raise Stop(node.lineno, self.value(node.msg, scope) if node.msg else "")

    def run_return(self, node: ast.Return, scope: Scope) -> None:
        raise Jump(ast.Return, self.value(node.value, scope) if node.value else None)

    def run_break(self, node: ast.stmt, _: Scope) -> None:
        raise Jump(type(node))

    run_continue = run_break

    def run_global(self, node: ast.Global, scope: Scope) -> None:
        scope.maps[0].setdefault("<globals>", []).extend(node.names)

    def run_import(self, node: ast.Import, scope: Scope) -> None:
        for alias in node.names:
            top = alias.name.partition(".")[0]
            scope[alias.asname or top] = self.load(alias.name if alias.asname else top)

    def run_importfrom(self, node: ast.ImportFrom, scope: Scope) -> None:
        module = self.load(node.module or "")
        for alias in node.names:
            if alias.name == "*" and module is not UNKNOWN:
                scope.update(vars(module))
            elif (found := self.member(module, alias.name)) is not UNKNOWN:
                scope[alias.asname or alias.name] = found
            else:
                scope[alias.asname or alias.name] = self.load(f"{node.module}.{alias.name}")

    def run_functiondef(self, node: ast.FunctionDef, scope: Scope) -> None:
        scope[node.name] = self.function(node.args, node.body, scope)

    def function(self, parameters: ast.arguments, body: list[ast.stmt], scope: Scope) -> Callable[..., Any]:
        names = [one.arg for one in parameters.posonlyargs + parameters.args]
        given = [*zip(reversed(names), reversed(parameters.defaults))]
        given += [(one.arg, node) for one, node in zip(parameters.kwonlyargs, parameters.kw_defaults) if node]
        defaults = {name: self.value(node, scope) for name, node in given}

        @lenient
        def call(*arguments: Any, **named: Any) -> Any:
            own = {**defaults, **dict(zip(names, arguments)), **named}
            if parameters.vararg:
                own[parameters.vararg.arg] = arguments[len(names) :]
            if parameters.kwarg:
                own[parameters.kwarg.arg] = {key: value for key, value in named.items() if key not in names}
            try:
                self.run(body, scope.new_child(own))
            except Jump as jump:
                return jump.value
            return UNKNOWN if any(isinstance(one, ast.Return) for part in body for one in ast.walk(part)) else None

        return call

    def value_lambda(self, node: ast.Lambda, scope: Scope) -> Any:
        return self.function(node.args, [ast.copy_location(ast.Return(node.body), node)], scope)

    def value_constant(self, node: ast.Constant, _: Scope) -> Any:
        if self.open_guesses and isinstance(node.value, str):
            self.guessed.add(node.value)
        return node.value

    def value_name(self, node: ast.Name, scope: Scope) -> Any:
        return scope.get(node.id, UNKNOWN)

    def value_attribute(self, node: ast.Attribute, scope: Scope) -> Any:
        return self.member(self.value(node.value, scope), node.attr)

    def value_subscript(self, node: ast.Subscript, scope: Scope) -> Any:
        return self.apply(operator.getitem, self.value(node.value, scope), self.value(node.slice, scope))

    def value_slice(self, node: ast.Slice, scope: Scope) -> Any:
        return self.apply(slice, *(part and self.value(part, scope) for part in (node.lower, node.upper, node.step)))

    def value_list(self, node: Any, scope: Scope) -> list[Any]:
        items = []
        for inner in node.elts:
            is_spread = isinstance(inner, ast.Starred)
            items += items_of(self.value(inner.value, scope)) if is_spread else [self.value(inner, scope)]
        return items

    def value_tuple(self, node: ast.Tuple, scope: Scope) -> Any:
        return tuple(self.value_list(node, scope))

    def value_set(self, node: ast.Set, scope: Scope) -> Any:
        return set(self.value_list(node, scope))

    def value_dict(self, node: ast.Dict, scope: Scope) -> Any:
        result: dict[Any, Any] = {}
        for key, inner in zip(node.keys, node.values):
            value = self.value(inner, scope)
            result.update({self.value(key, scope): value} if key else value)
        return result

    def scopes_of(self, clauses: list[ast.comprehension], scope: Scope) -> Iterator[Scope]:
        if not clauses:
            yield scope
            return
        for item in items_of(self.value(clauses[0].iter, scope)):
            inner = scope.new_child()
            self.assign(clauses[0].target, item, inner)
            if all(self.value(test, inner) for test in clauses[0].ifs):
                yield from self.scopes_of(clauses[1:], inner)

    def value_listcomp(self, node: Any, scope: Scope) -> Any:
        return [self.value(node.elt, inner) for inner in self.scopes_of(node.generators, scope)]

    value_generatorexp = value_setcomp = value_listcomp

    def value_dictcomp(self, node: ast.DictComp, scope: Scope) -> Any:
        scopes = self.scopes_of(node.generators, scope)
        return {self.value(node.key, inner): self.value(node.value, inner) for inner in scopes}

    def value_joinedstr(self, node: ast.JoinedStr, scope: Scope) -> Any:
        return "".join(self.value(part, scope) for part in node.values)

    def value_formattedvalue(self, node: ast.FormattedValue, scope: Scope) -> Any:
        specification = self.value(node.format_spec, scope) if node.format_spec else ""
        return self.apply(format, self.value(node.value, scope), specification)

    def value_binop(self, node: ast.BinOp, scope: Scope) -> Any:
        left, right = self.value(node.left, scope), self.value(node.right, scope)
        if isinstance(node.op, ast.Add) and list in (type(left), type(right)):
            return items_of(left) + items_of(right)
        return UNKNOWN if has_unknown(right) else self.apply(OPERATORS[type(node.op)], left, right)

    def value_unaryop(self, node: ast.UnaryOp, scope: Scope) -> Any:
        return self.apply(OPERATORS[type(node.op)], self.value(node.operand, scope))

    def value_boolop(self, node: ast.BoolOp, scope: Scope) -> Any:
        is_sure = True
        for operand in node.values:
            value = self.value(operand, scope)
            is_sure &= value is not UNKNOWN
            if value is not UNKNOWN and bool(value) == isinstance(node.op, ast.Or):
                return value
        return value if is_sure else UNKNOWN

    def value_compare(self, node: ast.Compare, scope: Scope) -> Any:
        values = [self.value(operand, scope) for operand in (node.left, *node.comparators)]
        if any(map(has_unknown, values)):
            return UNKNOWN
        return all(OPERATORS[type(test)](a, b) for test, a, b in zip(node.ops, values, values[1:]))

    def value_ifexp(self, node: ast.IfExp, scope: Scope) -> Any:
        test = self.value(node.test, scope)
        return UNKNOWN if test is UNKNOWN else self.value(node.body if test else node.orelse, scope)

    def value_namedexpr(self, node: ast.NamedExpr, scope: Scope) -> Any:
        scope[node.target.id] = self.value(node.value, scope)
        return scope[node.target.id]

    def value_call(self, node: ast.Call, scope: Scope) -> Any:
        function = self.value(node.func, scope)
        arguments = self.value_list(ast.List(node.args), scope)
        named: dict[str, Any] = {}
        for keyword in node.keywords:
            value = self.value(keyword.value, scope)
            named.update({keyword.arg: value} if keyword.arg else {} if value is UNKNOWN else value)
        name = getattr(function, "__name__", "")
        if name == "extend":
            return function(items_of(arguments[0]))
        if hasattr(function, "takes_unknown") or name in KEEPS_UNKNOWN:
            return function(*arguments, **named)
        if function is UNKNOWN or any(value is UNKNOWN for value in named.values()):
            return UNKNOWN
        return self.apply(lambda *known: function(*known, **named), *arguments)

    @staticmethod
    def apply(function: Callable[..., Any], *arguments: Any) -> Any:
        return UNKNOWN if any(one is UNKNOWN for one in arguments) else function(*arguments)

"""The small language in which lessons quote and check the model. It is interpreted here, never executed."""

import ast
import math
import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.formulas.arithmetic import ARITHMETIC, COMPARISONS, ELEMENTARY
from regviz.model.quantities.catalogue import QUANTITIES
from regviz.model.scene import Scene

_MAX_LENGTH, _MAX_BRACKETS = 400, 40  # so that no expression can exhaust Python's parser
_MAX_ENTRIES = 10**6  # in any array, so that none can exhaust the memory
_ROUNDING = 1e-12  # a number this small is near 0
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: ARITHMETIC["+"],
    ast.Sub: ARITHMETIC["-"],
    ast.Mult: ARITHMETIC["*"],
    ast.Div: ARITHMETIC["/"],
    ast.Pow: ARITHMETIC["^"],
    ast.USub: np.negative,
    ast.Not: np.logical_not,
    ast.Lt: COMPARISONS["<"],
    ast.LtE: COMPARISONS["<="],
    ast.Gt: COMPARISONS[">"],
    ast.GtE: COMPARISONS[">="],
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def _near(one: Array, other: Array, share: float = 0.01) -> bool:
    one, other, share = _paired(one, other, share)
    return bool(np.allclose(one, other, rtol=share, atol=_ROUNDING))


def _of_one(function: Callable[[Array], Any]) -> Callable[[Array], Any]:
    """Return the function limited to one argument, since numpy would take a second as an array to write into."""
    return lambda values: function(values)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _of_one(function) for name, function in ELEMENTARY.items()},
    "sum": _of_one(np.sum),
    "norm": _of_one(lambda values: math.hypot(*np.atleast_1d(values))),
    "max": lambda *values: np.hstack(values).max(),
    "min": lambda *values: np.hstack(values).min(),
    "near": _near,
}
_SYNTAX = (ast.Constant, ast.Name, ast.Call, ast.keyword, ast.Subscript, ast.List, ast.Load, ast.And, ast.Or)
_COMPOUND = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare)


def _unusable(text: str) -> InputError:
    return InputError(tr("{text!r} is not an expression that a lesson can use.", text=text[:80]))


@lru_cache(maxsize=1024)
def parse(text: str) -> ast.expr:
    """Return the expression's syntax tree. Raises InputError if it has syntax or a name that lessons may not use."""
    if len(text) > _MAX_LENGTH or text.count("(") > _MAX_BRACKETS:
        raise _unusable(text)
    try:
        tree = ast.parse(text.strip(), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise _unusable(text) from None
    names = {*QUANTITIES, *FUNCTIONS, *Scene.model_fields, "at", "start"}
    for node in ast.walk(tree):
        if not isinstance(node, (*_SYNTAX, *_COMPOUND, *_OPERATORS)):
            raise _unusable(text)
        if isinstance(node, ast.Name) and node.id not in names:
            raise InputError(tr("{name!r} is not a known quantity.", name=node.id))
    return tree


def evaluate(text: str, now: Analysis, start: Analysis) -> Any:
    """Return the expression's value for the scene of `now`.

    `start(…)` looks at the step's opening scene, and `at(…, lam=0)` at the scene with settings changed.
    """
    tree = parse(text)
    try:
        with np.errstate(all="ignore"):
            return _quotable(_value(tree, now, start))
    except InputError:
        raise
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError, RecursionError):
        raise _unusable(text) from None


def holds(text: str, now: Analysis, start: Analysis) -> bool:
    """Return whether the expression is true. One whose value does not exist, or is not ready, is false."""
    try:
        return _is_true(evaluate(text, now, start))
    except Unavailable:
        return False


def _is_true(value: Any) -> bool:
    return bool(np.count_nonzero(value) == np.size(value))  # np.all takes no words


def _quotable(value: Any) -> Any:
    """Return the value if it is a number, a word, or a list of either. Raises TypeError for such as the data."""
    if np.asarray(value).dtype.kind not in "biufU":
        raise TypeError
    return value


def _limit_entries(count: int) -> None:
    if count > _MAX_ENTRIES:
        raise InputError(tr("An expression can work on at most {limit:,} numbers at once.", limit=_MAX_ENTRIES))


def _paired(*operands: Any) -> tuple[Any, ...]:
    """Return operands that meet entry by entry, once their broadcast size is known to be within the limit."""
    _limit_entries(math.prod(np.broadcast_shapes(*map(np.shape, operands))))
    return operands


def _value(node: ast.expr, now: Analysis, start: Analysis) -> Any:
    def of(child: ast.expr) -> Any:
        return _value(child, now, start)

    def each_of(children: list[ast.expr]) -> list[Any]:
        values: list[Any] = []
        entries = 0
        for child in children:
            values.append(of(child))
            _limit_entries(entries := entries + np.size(values[-1]))
        return values

    match node:
        case ast.Constant(value=str() | bool() as value):
            return value
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.List(elts=items):
            return np.array(each_of(items), float)
        case ast.Name(id=name):
            found = QUANTITIES[name](now) if name in QUANTITIES else getattr(now.scene, name)
            if found is None:
                raise Unavailable(tr("{name} is not defined here.", name=name))
            return found
        case ast.Subscript(value=vector, slice=index):
            values, position = np.asarray(of(vector), float), int(of(index))
            if not -len(values) <= position < len(values):
                raise Unavailable(tr("{name} is not defined here.", name=ast.unparse(node)))
            return values[position]
        case ast.UnaryOp(op=op, operand=operand):
            return _OPERATORS[type(op)](float(of(operand)) if isinstance(op, ast.Not) else of(operand))
        case ast.BinOp(left=left, op=op, right=right):
            return _OPERATORS[type(op)](*_paired(np.asarray(of(left), float), np.asarray(of(right), float)))
        case ast.BoolOp(op=op, values=parts):
            return (all if isinstance(op, ast.And) else any)(_is_true(of(part)) for part in parts)
        case ast.Compare(left=left, ops=ops, comparators=others):
            terms = each_of([left, *others])
            return all(np.all(_OPERATORS[type(op)](*_paired(*terms[i : i + 2]))) for i, op in enumerate(ops))
        case ast.Call(func=ast.Name(id="start"), args=[inner], keywords=[]):
            return _value(inner, start, start)
        case ast.Call(func=ast.Name(id="at"), args=[inner], keywords=keywords):
            changes = {str(keyword.arg): np.asarray(of(keyword.value)).tolist() for keyword in keywords}
            return _value(inner, now.variant(**changes), start)
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            return FUNCTIONS[name](*(np.asarray(argument, float) for argument in each_of(arguments)))
    raise ValueError

"""A typed function of x. It is parsed and interpreted here, and never executed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.formulas.arithmetic import ARITHMETIC, COMPARISONS, Operation
from regviz.model.formulas.tokens import CONSTANTS, OF_ONE, OF_TWO, FormulaError, Token, fault_at, tokens_of

MAX_NESTING = 20


@dataclass(frozen=True, eq=False)
class Formula:
    """An operation on other formulas. With no operands, it is an operation on x itself."""

    operation: Operation
    operands: tuple["Formula", ...] = ()

    def __call__(self, x: Array) -> Array:
        return self.parts(x)[self]

    def parts(self, x: Array) -> dict["Formula", Array]:
        """Return the values at x of every part of the formula, itself included. Each has x's shape."""
        values: dict[Formula, Array] = {}

        def evaluate(part: Formula) -> Array:
            if part not in values:
                operands = [evaluate(operand) for operand in part.operands] or [x]
                values[part] = np.asarray(part.operation(*operands), float)
            return values[part]

        with np.errstate(all="ignore"):
            evaluate(self)
        return values


def _constant(value: float) -> Formula:
    return Formula(lambda x: np.full(np.shape(x), value))


def _times(left: Formula, right: Formula) -> Formula:
    return Formula(ARITHMETIC["*"], (left, right))


class _Parser:
    """A recursive descent parser, loosest binding first. What people read in two ways, such as 1/2x, is refused."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = tokens_of(text)
        self._index = 0
        self._depth = 0
        self._is_between_bars = False

    def whole(self) -> Formula:
        formula = self._comparison()
        if self._next.word == ")":
            raise self._fault(tr("this bracket was never opened"))
        if self._next.kind != "end":
            raise self._fault(tr("an operator such as + or * should come here"))
        return formula

    @property
    def _next(self) -> Token:
        return self._tokens[self._index]

    def _take(self) -> Token:
        self._index += 1
        return self._tokens[self._index - 1]

    def _fault(self, reason: str) -> FormulaError:
        return fault_at(self._text, self._next.start, reason)

    def _ambiguity(self) -> FormulaError:
        return self._fault(tr("this can be read in two ways, so add brackets"))

    def _expect(self, symbol: str) -> None:
        if self._next.word != symbol:
            raise self._fault(tr("{symbol!r} should come here", symbol=symbol))
        self._take()

    def _nested(self, parse: Callable[[], Formula]) -> Formula:
        if self._depth == MAX_NESTING:
            raise self._fault(tr("a formula can be nested {limit} deep", limit=MAX_NESTING))
        self._depth += 1
        formula = parse()
        self._depth -= 1
        return formula

    def _starts_factor(self) -> bool:
        """Return whether a factor follows with no sign between. A number may not, since x2 could mean x²."""
        token = self._next
        return token.kind == "name" or token.word == "(" or (token.word == "|" and not self._is_between_bars)

    def _comparison(self) -> Formula:
        """Return a sum, or a test that is 1 where it holds and 0 elsewhere. In 0 < x < 1 both links must hold."""
        sides, tests = [self._sum()], []
        while self._next.word in COMPARISONS:
            tests.append(COMPARISONS[self._take().word])
            sides.append(self._sum())
        links = [_compared(test, *pair) for test, pair in zip(tests, pairwise(sides), strict=True)]
        formula = links[0] if links else sides[0]
        for link in links[1:]:
            formula = _times(formula, link)
        return formula

    def _sum(self) -> Formula:
        formula = self._product()
        while self._next.word in ("+", "-"):
            formula = Formula(ARITHMETIC[self._take().word], (formula, self._product()))
        return formula

    def _product(self) -> Formula:
        formula, symbol = self._signed(), "*"
        while self._next.word in ("*", "/") or self._starts_factor():
            if self._starts_factor() and symbol == "/":
                raise self._ambiguity()
            symbol = "*" if self._starts_factor() else self._take().word
            formula = Formula(ARITHMETIC[symbol], (formula, self._signed()))
        return formula

    def _signed(self) -> Formula:
        if self._next.word not in ("+", "-"):
            return self._power()
        is_negative = self._take().word == "-"
        operand = self._nested(self._signed)
        return Formula(np.negative, (operand,)) if is_negative else operand

    def _power(self) -> Formula:
        base = self._atom()
        if self._next.word != "^":
            return base
        caret = self._take()
        exponent = self._nested(self._signed)
        last = self._tokens[self._index - 1]
        is_open_ended = last.word != ")" and last.start != caret.start  # unlike x^(2) and x²
        if is_open_ended and self._next.word in ("x", *CONSTANTS) and self._next.start == last.end:
            raise self._ambiguity()  # e^2x
        return Formula(ARITHMETIC["^"], (base, exponent))

    def _atom(self) -> Formula:
        token = self._next
        if token.kind not in ("number", "name") and token.word not in ("(", "|"):
            raise self._fault(tr("a number, x or a function should come here"))
        self._take()
        if token.kind == "number":
            return _constant(float(token.word))
        if token.word == "x":
            return Formula(np.positive)
        if token.word in CONSTANTS:
            return _constant(CONSTANTS[token.word])
        if token.word == "(":
            return self._up_to(")")
        if token.word == "|":
            return Formula(OF_ONE["abs"], (self._up_to("|"),))
        if token.word in OF_TWO:
            self._expect("(")
            return Formula(OF_TWO[token.word], (self._up_to(","), self._up_to(")")))
        return Formula(OF_ONE[token.word], (self._nested(self._argument),))

    def _up_to(self, closing: str) -> Formula:
        outside, self._is_between_bars = self._is_between_bars, closing == "|"
        formula = self._nested(self._comparison)
        self._is_between_bars = outside
        self._expect(closing)
        return formula

    def _argument(self) -> Formula:
        """Return a function's argument, which is in brackets or is a plain product, as in sin 2πx."""
        if self._next.word == "(":
            self._take()
            return self._up_to(")")
        if self._next.kind == "end" or self._next.word in ARITHMETIC:
            self._expect("(")
        formula = self._power()
        while self._next.word in ("x", *CONSTANTS):
            formula = _times(formula, self._power())
        if self._next.word in ("*", "/", "("):
            raise self._ambiguity()
        return formula


def _compared(test: Operation, left: Formula, right: Formula) -> Formula:
    """Return the comparison as a test of the difference, whose change of sign marks the step."""
    return Formula(lambda gap: test(gap, 0), (Formula(ARITHMETIC["-"], (left, right)),))


@lru_cache(maxsize=32)
def parse_formula(text: str) -> Formula:
    return _Parser(text).whole()

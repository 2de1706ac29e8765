"""Each book's symbols. Text is written once, in Lin's, and is respelled as it is typeset.

Only names change, never numbers: every replacement has exactly the value of what it replaces. So where a book's own
λ or learning rate is twice Lin's, Lin's is written as half of it. A book's own sums, such as RSS, appear in its
objective, whose numbers are scaled to match.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from regviz.language import later
from regviz.model.scene import Scene


class Objective(NamedTuple):
    """A book's error + coefficient·Ω, which is E_aug times a constant. Like all text, it has Lin's letters."""

    name: str  # empty where the book has none
    error: str
    is_sum: bool = False  # over the points, and not their mean
    is_halved: bool = False

    def scale(self, n: int) -> float:
        """Return what E_in and E_aug are multiplied by."""
        return (n if self.is_sum else 1) / (2 if self.is_halved else 1)

    def divisor(self, n: int) -> int:
        """Return what λ is divided by."""
        return (1 if self.is_sum else n) * (2 if self.is_halved else 1)

    @property
    def coefficient(self) -> str:
        """Return what Ω is multiplied by, as a formula."""
        if self.is_sum:
            return "(λ/2)" if self.is_halved else "λ"
        return "(λ/(2N))" if self.is_halved else "(λ/N)"

    def scaled(self, mean: str) -> str:
        """Return `scale` times this symbol, as a formula."""
        return f"{'N·' if self.is_sum else ''}{mean}{'/2' if self.is_halved else ''}"


@dataclass(frozen=True)
class Book:
    title: str
    symbols: Mapping[str, str]
    losses: Mapping[str, tuple[Objective, Mapping[str, str]]]  # each one's objective, and the symbols that depend on it
    words: Mapping[str, str] = field(default_factory=dict)  # in pictures, for those of WORDS that it does not use


WORDS = ("weight", "Weight", "权重")  # Lin's, which a book may replace


def _errors(mean: str) -> dict[str, str]:
    kinds = {"in": "train", "aug": "pen", "out": "test", "test": "test", "cv": "cv"}
    return {f"E_{{{lins}}}": f"{mean}_{{{kind}}}" for lins, kind in kinds.items()}


_LINS = Objective("E_{aug}", "E_{in}")
_HALF_LAMBDA = {"λ": "λ/2", "2λ": "λ"}  # Bishop and Ng halve the penalty, but not the logistic loss
_HALF_RATE = {"η": "α/2", "2η": "α", "ηλ/N": "αλ/(2m)", "η∇E_{in}": "α∇J_{train}"}  # Ng descends half the MSE

# η is the learning rate, t the step and τ the prior's width. A letter that a book needs for something else makes way.
BOOKS = {
    "lin": Book(later("Lin: Machine Learning Foundations"), {}, {}),
    "islr": Book(
        later("ISLR: An Introduction to Statistical Learning"),
        {"w": "β", "𝐰": "β", "w_{LIN}": "β̂", "𝐰_{LIN}": "β̂", "w_{REG}": "β̂_λ", "𝐰_{REG}": "β̂_λ"}
        | {"N": "n", "n": "i", "Q": "d", "Q_{f}": "d_{true}", "q": "j", "Z": "X", "d_{eff}": "df"}
        | {"C": "s", "s": "δ", "s_{y}": "s_y"},
        {
            "squared": (Objective("", "RSS", is_sum=True), _errors("MSE")),
            "logistic": (Objective("", "−ℓ(𝐰)", is_sum=True), _errors("NLL")),
        },
        dict(zip(WORDS, ("coefficient", "Coefficient", "系数"), strict=True)),
    ),
    "bishop": Book(
        later("Bishop: Pattern Recognition and Machine Learning"),
        {"w_{LIN}": "w_{ML}", "𝐰_{LIN}": "𝐰_{ML}", "w_{REG}": "w_{MAP}", "𝐰_{REG}": "𝐰_{MAP}"}
        | {"Q": "M", "q": "j", "Z": "Φ", "z": "φ", "𝐳": "𝛗", "h": "y", "y": "t", "𝐲": "𝐭"}
        | {"C": "η", "η": "ε", "t": "τ", "τ": "κ"},
        {
            "squared": (Objective("Ẽ(𝐰)", "E_D", is_sum=True, is_halved=True), _errors("MSE")),
            "logistic": (Objective("Ẽ(𝐰)", "E_D", is_sum=True), _errors("CE") | _HALF_LAMBDA | {"2ηλ": "ελ"}),
        },
    ),
    "ng": Book(
        later("Ng: Machine Learning"),
        {"w": "θ", "𝐰": "θ", "w_{LIN}": "θ_{ML}", "𝐰_{LIN}": "θ_{ML}", "w_{REG}": "θ_λ", "𝐰_{REG}": "θ_λ"}
        | {"N": "m", "n": "i", "Q": "d", "Q_{f}": "d_{true}", "q": "j", "Z": "X", "η": "α"},
        {
            "squared": (Objective("J(𝐰)", "J_{train}", is_halved=True), _errors("MSE") | _HALF_RATE),
            "logistic": (_LINS, _errors("J") | _HALF_LAMBDA | {"E_{aug}": "J", "2ηλ": "αλ", "λ/N": "λ/(2m)"}),
        },
        dict(zip(WORDS, ("parameter", "Parameter", "参数"), strict=True)),
    ),
}


@dataclass(frozen=True, eq=False)
class Notation:
    """A book's symbols under one loss."""

    loss: str
    symbols: Mapping[str, str]  # by Lin's symbol or short phrase, with any subscript in braces
    objective: Objective
    words: Mapping[str, str]


@cache
def notation(book: str, loss: str) -> Notation:
    objective, errors = BOOKS[book].losses.get(loss, (_LINS, {}))  # a loss that the book does not treat
    return Notation(loss, {**BOOKS[book].symbols, **errors}, objective, BOOKS[book].words)


def notation_of(scene: Scene) -> Notation:
    return notation(scene.notation, scene.loss)


LIN = notation("lin", "squared")

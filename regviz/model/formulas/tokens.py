"""The words of a typed formula, however they are spelled, and messages that point at one."""

import math
import re
import unicodedata
from typing import Literal, NamedTuple

import numpy as np

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.formulas.arithmetic import ELEMENTARY, Operation

MAX_LENGTH = 200
_QUOTED_BEFORE, _QUOTED_AFTER = 30, 20  # characters around a mistake
CONSTANTS = {"pi": math.pi, "e": math.e}
OF_ONE: dict[str, Operation] = {
    **ELEMENTARY,
    "exp": np.exp,
    "ln": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "sinc": np.sinc,
    "sign": np.sign,
    "step": lambda values: np.heaviside(values, 1.0),
    "floor": np.floor,
    "ceil": np.ceil,
}
OF_TWO: dict[str, Operation] = {"min": np.minimum, "max": np.maximum}

_SPELLINGS = {
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("×·", "*"),
    **{"÷": "/", "**": "^", "≤": "<=", "≥": ">=", "π": "pi", "√": "sqrt", "sgn": "sign"},
    **{"arcsin": "asin", "arccos": "acos", "arctan": "atan"},
}
_NAMES = sorted({"x", *CONSTANTS, *OF_ONE, *OF_TWO, *filter(str.isalpha, _SPELLINGS)}, key=len, reverse=True)
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_HEADING = re.compile(r"\s*(?:y|f|f\s*\(\s*x\s*\))\s*=")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+−]?[0-9]+)?)"
    r"|(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    rf"|(?:np\.|numpy\.|math\.)?(?P<name>{'|'.join(_NAMES)}|√)"
    r"|(?P<symbol>\*\*|<=|>=|[-−–+*×·/÷^<>≤≥(),|])"
)


class FormulaError(InputError):
    place = 0  # the index of the character at fault


class Token(NamedTuple):
    kind: Literal["number", "name", "symbol", "end"]
    word: str
    start: int
    end: int


def fault_at(text: str, place: int, reason: str) -> FormulaError:
    """Return the error for a mistake at this index, with the text around it quoted."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text)
    start, end = max(place - _QUOTED_BEFORE, 0), place + _QUOTED_AFTER
    before = ("…" if start > 0 else "") + shown[start:place]
    after = shown[place:end] + ("…" if end < len(text) else "")
    message = tr(
        "The target has a mistake at character {place}, in “{marked}”: {reason}.",
        place=place + 1,
        marked=f"{before} → {after}".strip(),
        reason=reason,
    )
    error = FormulaError(message)
    error.place = place
    return error


def _folded(letter: str) -> str:
    """Return the letter in lower case and ordinary width. It stays one letter, so places stay as they were typed."""
    plain = unicodedata.normalize("NFKC", letter).lower()
    return plain if len(plain) == 1 and unicodedata.category(letter) != "No" and letter != "⁻" else letter


def _unknown(text: str, folded: str, place: int) -> FormulaError:
    if not folded[place].isalpha():
        return fault_at(text, place, tr("{symbol!r} has no meaning in a formula", symbol=text[place]))
    start, end = next(word.span() for word in re.finditer(r"[^\W\d_]+", folded) if word.end() > place)
    names = ", ".join(["x", *CONSTANTS, *OF_ONE, *OF_TWO])
    return fault_at(text, start, tr("{name!r} is none of {names}", name=text[start:end], names=names))


def _follows_function(tokens: list[Token], place: int) -> bool:
    return bool(tokens) and tokens[-1].end == place and tokens[-1].word in OF_ONE and tokens[-1].word != "sqrt"


def tokens_of(text: str) -> list[Token]:
    """Return the formula's tokens, the last of which is of the kind "end".

    Letters that run together, as in 2pix, are read as the longest known names.
    """
    if len(text) > MAX_LENGTH:
        raise fault_at(text, MAX_LENGTH, tr("a formula can have {limit} characters", limit=MAX_LENGTH))
    folded = "".join(map(_folded, text))
    heading = _HEADING.match(folded)
    place = heading.end() if heading else 0
    tokens: list[Token] = []
    while place < len(text):
        if folded[place].isspace():
            place += 1
            continue
        found = _TOKEN.match(folded, place)
        if found is None or (found["name"] == "e" and _follows_function(tokens, place)):  # "sine" is not sin e
            raise _unknown(text, folded, place)
        span, word = found.span(), found[str(found.lastgroup)]
        if found["raised"]:
            tokens += [Token("symbol", "^", *span), Token("number", word.translate(_RAISED), *span)]
        elif found["number"]:
            tokens.append(Token("number", word.replace("−", "-"), *span))
        else:
            tokens.append(Token("name" if found["name"] else "symbol", _SPELLINGS.get(word, word), *span))
        place = found.end()
    return [*tokens, Token("end", "", len(text), len(text))]

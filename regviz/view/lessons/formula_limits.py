"""Refusing a formula that would take too long to typeset, before any of it is typeset."""

import re
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from regviz.errors import InputError
from regviz.language import tr

_MAX_LENGTH = 500
_MAX_PLACINGS = 6000  # about a second
_MAX_MACROS = 3
_MAX_HEIGHT = 20  # in em; a bracket is built up piece by piece to the height that it encloses
_DEFINITION = re.compile(r"\\(?:newcommand|newenvironment|def\s*\\[A-Za-z]+[\s#\d]*|def)")
_HEIGHTS = ("height", "depth", "voffset", "minsize", "mathsize", "rowspacing", "linethickness")
_LENGTH = re.compile(r"(\d*\.?\d+(?:[eE][+-]?\d+)?)\.?\s*([a-z%]*)")
_EM_IN = {"in": 7.2, "cm": 2.8, "mm": 0.28, "pt": 0.1, "px": 0.1, "ex": 0.5, "mu": 0.06, "%": 0.01}


@contextmanager
def typesetting(latex: str) -> Iterator[None]:
    """Turn any failure of the LaTeX libraries into an InputError that quotes the formula."""
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of their own imports
            yield
    except Exception:  # the parser raises a dozen kinds
        raise InputError(tr("The formula {text!r} cannot be typeset.", text=latex[:80])) from None


@lru_cache(maxsize=512)
def checked_placings(latex: str) -> int:
    """Return how many times the typesetter would place a symbol. Raises InputError past any limit."""
    shown = latex[:80]
    if len(latex) > _MAX_LENGTH:
        raise InputError(tr("A formula can have at most {limit:,} characters.", limit=_MAX_LENGTH))
    if _could_multiply(latex):
        text = tr("A formula can define at most {limit} macros, and each can use an argument once.", limit=_MAX_MACROS)
        raise InputError(text)
    with typesetting(latex):
        from ziamath.tex import tex2mml

        tree = fromstring(_as_xml(tex2mml(latex)))
        placings = _placings(tree)
    if placings > _MAX_PLACINGS:
        raise InputError(tr("The formula {text!r} is nested too deeply. Split it into simpler ones.", text=shown))
    lengths = _LENGTH.findall(" ".join(element.get(name, "") for element in tree.iter() for name in _HEIGHTS))
    if any(float(number) * _EM_IN.get(unit, 1) > _MAX_HEIGHT for number, unit in lengths):
        raise InputError(tr("The formula {text!r} has a height above {limit} em.", text=shown, limit=_MAX_HEIGHT))
    return placings


def _as_xml(mathml: str) -> str:
    """Return the MathML as well-formed XML. The converter leaves & and < bare where they are symbols."""
    return re.sub(r"&|<(?![A-Za-z/])", "?", mathml)


def _could_multiply(latex: str) -> bool:
    """Return whether the formula's macros could expand it exponentially."""
    bodies = _DEFINITION.split(latex)[1:]
    uses = (count for body in bodies for count in Counter(re.findall(r"#\s*(\d)", body)).values())
    return len(bodies) > _MAX_MACROS or any(count > 1 for count in uses)


def _placings(element: Element) -> int:
    """Return how many placings the element takes. Each row is laid out twice, so nesting doubles the work."""
    kind = element.tag.rpartition("}")[2]
    is_wrapper = kind in ("math", "msqrt", "menclose", "mpadded", "mphantom")
    is_row = kind in ("mrow", "mtd") or (is_wrapper and len(element) > 1)
    return 1 + (2 if is_row else 1) * sum(_placings(child) for child in element)

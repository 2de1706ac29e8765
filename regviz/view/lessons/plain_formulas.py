"""A displayed formula as one line of plain text, for screen readers."""

import re
import unicodedata
from html import escape
from xml.etree.ElementTree import Element, fromstring

_SIGNS = {  # that join the parts of each MathML element
    "mfrac": "/",
    "mroot": "√",
    "msub": "_",
    "munder": "_",
    "msup": "^",
    "mover": "^",
    "msubsup": "_^",
    "munderover": "_^",
}
_SEPARATORS = {"mtable": "; ", "mtr": ", "}
_BARE_SYMBOL = re.compile(r"&(?!#x[0-9A-Fa-f]+;)|<(?![A-Za-z/])")  # the converter does not escape these
_RELATION = re.compile(r"\s*([=<>≤≥≠≈∈∝←→])\s*")


def plain_formula(latex: str) -> str:
    from latex2mathml.converter import convert

    mathml = _BARE_SYMBOL.sub(lambda symbol: escape(symbol[0]), convert(latex))
    text = unicodedata.normalize("NFKC", _written(fromstring(mathml)))
    return " ".join(_RELATION.sub(r" \1 ", text).split())


def _written(element: Element) -> str:
    kind, parts = element.tag.rpartition("}")[2], [_written(child) for child in element]
    if kind in _SIGNS and parts:
        first, *rest = parts
        text = _grouped(first) if kind == "mfrac" else first.strip()
        text += "".join(sign + _grouped(part) for sign, part in zip(_SIGNS[kind], rest, strict=False))
        return f" {text} "
    if kind == "msqrt":
        return "√" + _grouped("".join(parts))
    return " " if kind == "mspace" else (element.text or "") + _SEPARATORS.get(kind, "").join(parts)


def _grouped(text: str) -> str:
    text = text.strip()
    return text if text.isalpha() or text.isdigit() or len(text) == 1 else f"({text})"

"""Replacing Lin's symbols by another book's, in the mathematics of markup and in LaTeX. Words are left alone."""

import re
from collections.abc import Mapping

from regviz.charts.style.notation import Notation

AS_WRITTEN = "\u2060"  # invisible; mathematics that starts with it is someone's own, and keeps its symbols
UPRIGHT = r"\b(?:sin|cos|exp|log|ln|sign|tr|min|max|rank|df)(?![A-Za-z])|RSS|MSE|NLL|CE"

_WORD = r"[A-Za-z][a-z]{2,}(?![a-z])|ln|tr|sd|N\(0,"  # the last is the normal distribution
_SYMBOL = re.compile(
    rf"(?P<word>[_^]\{{[A-Za-z]{{2,}}\}}|{UPRIGHT}|{_WORD})|(?P<letter>[^\W\d_])(?P<sub>_(?:\{{[^{{}}]*\}}|\w))?"
)
_NAMED = r"\\(?:math(?:rm|sf|it|tt|cal|bb|scr|frak)|text[a-z]*|operatorname\*?|begin|end|color|hspace|rule)"
_LATEX_SYMBOL = re.compile(
    rf"(?P<word>\\begin\{{array\}}\{{[^{{}}]*\}}|{_NAMED}\s*(?:\{{[^{{}}]*\}}|[A-Za-z])|[_^]\{{[A-Za-z]{{2,}}\}}|N\(0,)"
    r"|(?:\\(?:mathbf|boldsymbol)(?:\s*\{(?P<bold>[a-z])\}|\s+(?P<bare_bold>[a-z]))|(?P<letter>\\[A-Za-z]+|\\?[^\W\d_]))"
    r"(?P<sub>_(?:\{\\(?:mathrm|text)\{[A-Za-z]+\}\}|\\(?:mathrm|text)\{[A-Za-z]+\}|\{[A-Za-z]+\}|[A-Za-z]))?"
)
_LATEX_GREEK = {"\\eta": "η", "\\tau": "τ"}  # those that a book replaces


def respelled(formula: str, notation: Notation) -> str:
    """Return what stands between two dollar signs, in this notation."""
    symbols = notation.symbols
    if formula.startswith(AS_WRITTEN) or not symbols:
        return formula.removeprefix(AS_WRITTEN)

    def replace(found: re.Match[str]) -> str:
        if found["word"]:
            return found[0]
        letter, sub = found["letter"], found["sub"] or ""
        whole = symbols.get(f"{letter}_{{{sub[1:].strip('{}')}}}")
        return whole or symbols.get(letter, letter) + _SYMBOL.sub(replace, sub)

    return _SYMBOL.sub(replace, formula)


def respelled_latex(latex: str, notation: Notation) -> str:
    symbols = notation.symbols
    if latex.startswith(AS_WRITTEN) or not symbols:
        return latex.removeprefix(AS_WRITTEN)
    return _respelled_latex(latex, symbols)


def _respelled_latex(latex: str, symbols: Mapping[str, str]) -> str:
    def replace(found: re.Match[str]) -> str:
        if found["word"]:
            return found[0]
        bold, sub = found["bold"] or found["bare_bold"], found["sub"] or ""
        letter = chr(ord("𝐚") + ord(bold) - ord("a")) if bold else _LATEX_GREEK.get(found["letter"], found["letter"])
        script = re.sub(r"\\[a-z]+|[_{}]", "", sub)
        if whole := symbols.get(f"{letter}_{{{script}}}"):
            return _as_latex(whole)
        head = _as_latex(symbols[letter]) if letter in symbols else found[0].removesuffix(sub)
        return head + _respelled_latex(sub, symbols)

    return _LATEX_SYMBOL.sub(replace, latex)


def _as_latex(symbol: str) -> str:
    """The space keeps it apart from a command that comes before."""
    upright = re.sub(r"[A-Za-z]{2,}", r"\\mathrm{\g<0>}", symbol)
    return " " + re.sub("(.)\u0302", r"\\hat{\1}", upright)

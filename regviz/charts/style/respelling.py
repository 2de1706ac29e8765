"""Replacing Lin's symbols by another book's, in the mathematics of markup and in LaTeX. Words are left alone."""

import re
from collections.abc import Callable, Mapping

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
_LATEX_GREEK = {"\\eta": "η", "\\tau": "τ", "\\lambda": "λ"}  # those that a book replaces
_LATEX_FORMS = {"η": r"\\eta", "λ": r"\\lambda", "∇": r"\\nabla", "E_{in}": r"E_\{(?:in|\\mathrm\{in\})\}"}
_ONE_SYMBOL = re.compile(r".(_\{\w+\})?")
_BINDS_BEFORE, _BINDS_AFTER = re.compile(r"[\w)/√]$"), re.compile(r"[\w(/^]|\s*\\(?!to|le|ge|right|approx)")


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
        return whole or _bracketed(symbols.get(letter, letter), found) + _SYMBOL.sub(replace, sub)

    phrases = {re.escape(lins): symbols[lins] for lins in _phrases(symbols)}
    return _around_phrases(formula, phrases, lambda rest: _SYMBOL.sub(replace, rest))


def respelled_latex(latex: str, notation: Notation) -> str:
    symbols = notation.symbols
    if latex.startswith(AS_WRITTEN) or not symbols:
        return latex.removeprefix(AS_WRITTEN)

    def replace(found: re.Match[str]) -> str:
        if found["word"]:
            return found[0]
        bold, sub = found["bold"] or found["bare_bold"], found["sub"] or ""
        letter = chr(ord("𝐚") + ord(bold) - ord("a")) if bold else _LATEX_GREEK.get(found["letter"], found["letter"])
        script = re.sub(r"\\[a-z]+|[_{}]", "", sub)
        if whole := symbols.get(f"{letter}_{{{script}}}"):
            return _as_latex(whole)
        head = _as_latex(_bracketed(symbols[letter], found)) if letter in symbols else found[0].removesuffix(sub)
        return head + _LATEX_SYMBOL.sub(replace, sub)

    phrases = {_latex_pattern(lins): _as_latex(symbols[lins]) for lins in _phrases(symbols)}
    return _around_phrases(latex, phrases, lambda rest: _LATEX_SYMBOL.sub(replace, rest))


def _phrases(symbols: Mapping[str, str]) -> list[str]:
    """Return the products, such as 2η, that the book writes in a way of its own. The longest come first."""
    return sorted((lins for lins in symbols if not _ONE_SYMBOL.fullmatch(lins)), key=len, reverse=True)


def _latex_pattern(phrase: str) -> str:
    return r"\s*".join(_LATEX_FORMS.get(symbol[0], symbol[0]) for symbol in _ONE_SYMBOL.finditer(phrase))


def _around_phrases(formula: str, phrases: Mapping[str, str], respell: Callable[[str], str]) -> str:
    """Return the formula with each phrase, given as a pattern, replaced, and the rest passed to `respell`."""
    for pattern, spelling in phrases.items():
        if found := re.search(rf"(?<![\d.^]){pattern}", formula):
            before, after = formula[: found.start()], formula[found.end() :]
            return _around_phrases(before, phrases, respell) + spelling + _around_phrases(after, phrases, respell)
    return respell(formula)


def _bracketed(spelling: str, found: re.Match[str]) -> str:
    """Return the spelling, in brackets if it is a fraction such as λ/2 that stands as a factor."""
    is_factor = _BINDS_BEFORE.search(found.string, 0, found.start()) or _BINDS_AFTER.match(found.string, found.end())
    return f"({spelling})" if "/" in spelling and is_factor else spelling


def _as_latex(symbol: str) -> str:
    """Return the symbol as LaTeX, after a space that keeps it apart from a command before it."""
    upright = re.sub(r"[A-Za-z]{2,}", r"\\mathrm{\g<0>}", symbol)
    return " " + re.sub("(.)\u0302", r"\\hat{\1}", upright)

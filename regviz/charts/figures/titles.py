r"""A user's title is text, apart from LaTeX between `\(` and `\)`. That keeps its symbols under every notation."""

import re

from regviz.charts.style.inline import inline_markup
from regviz.charts.style.markup import DOLLAR, as_written, literal
from regviz.errors import InputError
from regviz.language import tr
from regviz.model.scene.figure import MAX_TITLE

_MATHEMATICS = re.compile(r"\\\((.+?)\\\)")


def title_markup(title: str) -> str:
    """Return the title as markup. A formula that cannot be set stays as it was typed."""

    def set_in_line(found: re.Match[str]) -> str:
        try:
            return as_written(f"${inline_markup(found[1])}$")
        except InputError:
            return found[0]

    return _MATHEMATICS.sub(set_in_line, literal(title, MAX_TITLE))


def check_title(title: str) -> None:
    """Refuse a title whose mathematics cannot be set."""
    for formula in _MATHEMATICS.findall(literal(title, MAX_TITLE)):
        try:
            inline_markup(formula)
        except InputError:
            typed = "".join(filter(str.isprintable, formula.replace(DOLLAR, "$")))
            raise InputError(tr("{text} cannot be set on a title's one line.", text=typed)) from None

"""Some parts of a figure are named after a table's own words, and saved scenes spell those names as is done here."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from regviz.model.bases.base import Basis

_GREEK = re.compile("[α-ω]")
_LONGEST = 150  # with a panel's name before it and "-label" after, it must still fit in a saved scene


def spelled(text: str) -> str:
    """Return the text's letters and digits in lower case, with hyphens between words and Greek letters spelled out."""
    words = unicodedata.normalize("NFKC", text).lower()
    words = _GREEK.sub(lambda letter: f" {unicodedata.name(letter[0]).split()[-1].lower()} ", words)
    return "-".join(re.findall(r"[^\W_]+", words.replace("lamda", "lambda").replace("'s", "")))


@lru_cache(maxsize=4)
def feature_ids(basis: Basis, input_names: tuple[str, ...]) -> tuple[str, ...]:
    """Return a different ID for each feature of several inputs, from its full name. The first is the intercept."""
    names = [basis.feature_name(index, input_names) for index in range(1, len(basis.orders))]
    return _distinct(["intercept", *(spelled(name)[:_LONGEST] or "value" for name in names)])


def _distinct(ids: Iterable[str]) -> tuple[str, ...]:
    """Number the repeats, such as those of `pay[<=30K]` and `pay[>30K]`, which differ only in their signs."""
    taken: dict[str, None] = {}
    for wanted in ids:
        candidate, count = wanted, 1
        while candidate in taken:
            count += 1
            candidate = f"{wanted}-{count}"
        taken[candidate] = None
    return tuple(taken)

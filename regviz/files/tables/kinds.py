"""What a column holds, judged from its different cells and how often each occurs."""

import re
from collections import Counter
from collections.abc import Callable, Collection
from typing import Literal

from regviz.files.tables.cells import is_error, is_flag_word, is_unit, is_value, level_key, stands_for_number
from regviz.files.tables.date_forms import MONTHS, is_date

MAX_LEVELS = 60
_STRAY_SHARE = 0.1  # fewer cells than this are slips in a column of another kind
_LEAST_CODES = 3

# Among "words" a number is a fault, and among "levels" it is one more level.
Kind = Literal["numbers", "dates", "months", "words", "levels"]

_QUANTITY = re.compile(r"[-+−]?[\d.,]*\d(?P<unit>\s*\D+[23]?)")
_TIME = re.compile(r"\d+:\d\d(?::\d\d)?(?:\.\d+)?(?: ?[ap]m)?", re.IGNORECASE)
_CODE = re.compile(r"(?![OI][\d.,]+$)[A-Z].*\d\d.*")  # "PC 17599", but not "O25", which is a mistyped number
_OPEN_END = re.compile(r"\d+(?:\+|\s?(?:or |and )?(?:more|over|plus))|more", re.IGNORECASE)


def kind_of(cells: Counter[str]) -> Kind:
    """Returns the kind of a column with these cells, none of which is missing.

    A column that may be mistyped numbers is one of numbers, so that its faults are reported.
    """
    if share_of(is_date, cells) >= 0.5:
        return "dates"
    words = Counter({cell: uses for cell, uses in cells.items() if not is_value(cell)})
    if not words or _are_amounts(words):
        return "numbers"
    if len(words) == len(cells):
        are_months = all(word.lower() in MONTHS for word in words)
        return "months" if are_months and not are_levels(words) else "words"
    if share_of(stands_for_number, words) > 0.5:
        return "numbers"
    word_share = words.total() / cells.total()
    are_names = word_share > 0.5 and not are_levels(words)
    if are_names or _are_codes(words, word_share) or (are_levels(cells) and all(map(_OPEN_END.fullmatch, words))):
        return "levels"
    return "words" if word_share > 1 - _STRAY_SHARE else "numbers"


def share_of(holds: Callable[[str], bool], cells: Counter[str]) -> float:
    return sum(uses for cell, uses in cells.items() if holds(cell)) / max(cells.total(), 1)


def levels_of(cells: Collection[str]) -> set[str]:
    return set(map(level_key, cells))


def are_levels(cells: Counter[str]) -> bool:
    """Tells a category's levels, which are few and recur, from names and codes."""
    levels = levels_of(cells)
    return len(levels) <= MAX_LEVELS and (2 * len(levels) <= cells.total() + 1 or all(map(is_flag_word, levels)))


def _are_amounts(words: Counter[str]) -> bool:
    """Tells whether most are like "5 kg" or "10:30", which would lose their size as levels."""
    units = {word: parts["unit"] for word in words if (parts := _QUANTITY.fullmatch(word))}
    has_one_unit = len(set(units.values())) == 1

    def is_amount(word: str) -> bool:
        if word not in units:
            return is_error(word) or bool(_TIME.fullmatch(word))
        # The letters of the classes 1A and 1B are no amperes and bytes.
        return is_unit(units[word].strip()) and (len(units[word]) > 1 or has_one_unit)

    return share_of(is_amount, words) >= 0.5


def _are_codes(words: Counter[str], word_share: float) -> bool:
    """Tells whether the column is like one of tickets, of which only some have letters."""
    is_common = word_share >= _STRAY_SHARE and len(words) >= _LEAST_CODES
    return is_common and share_of(lambda word: bool(_CODE.fullmatch(word)), words) >= 0.5

"""What the text of one cell, or one row, looks like."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import lru_cache

from regviz.files.tables.date_forms import HALF_WIDTH, is_date

MARKED = "#MISSING!"  # stands in a grid for a mark that the user gave with --missing
DOTS = frozenset({".", "..", "..."})  # statistical offices write these for a missing number
MISSING = frozenset({"", "?", "NA", "na", "N/A", "n/a", "#N/A", "NaN", "nan", "NAN", MARKED}) | DOTS
TRUTH_WORDS = {"t": True, "true": True, "1": True, "1.0": True, "yes": True, "y": True} | dict.fromkeys(
    ("f", "false", "0", "0.0", "no", "n"), False
)
HELD_OUT_WORDS = {"train": False, "training": False, "test": True, "testing": True}
UNCALCULATED = "#FORMULA!"  # stands in a grid for a formula with no stored value

GROUP_SPACES = " \u00a0\u202f\u2009'’"


def _number_pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?P<group>[{group}{GROUP_SPACES}])[0-9]{{3}}(?:(?P=group)[0-9]{{3}})*"
    digits = rf"(?:[0-9]+|{grouped})(?:[{mark}][0-9]*)?|[{mark}][0-9]+"
    return re.compile(rf"[-+−]?(?:{digits})(?:[eE][-+−]?[0-9]+)?")


NUMBER_WITH = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}

_TO_PYTHON = {
    ".": str.maketrans("−", "-", "," + GROUP_SPACES),
    ",": str.maketrans("−,", "-.", "." + GROUP_SPACES),
}
_MONEY = r"(?:US|HK|NT|NZ|CA|AU|[ACRS])?\$|[€£¥￥￡₹₩₽₺₪฿]"
_WITH_SIGN = re.compile(
    rf"""(?P<minus>[-+−]?) (?P<before>{_MONEY}) \s* (?!000$) (?P<price>\S.*)
    | (?P<amount>.*\d) \s? (?P<after>{_MONEY}|[%‰元])""",
    re.VERBOSE,
)
_OWED = re.compile(rf"(?:\((?P<inside>{_MONEY})\s?|(?P<outside>{_MONEY})\s*\()(?P<amount>[0-9.,]+)\)")
_WRITTEN_WITH_POINT = re.compile(r"(?:US|HK)?\$|[£￡¥￥元₹₩]")
_NUMBER_START = re.compile(r"[-+−–$€£¥<>]?[.,]?\d|[-+−]?(?i:inf|infinity)$")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?]|#{3,})$")
_NO_READING = re.compile(
    r"[<>≤≥＜＞~≈].*(?<!>)|n[./]?d\.?|n\.a\.?|b[dq]l|blo?q|null|missing|not detected|below .+|未检出|缺失",
    re.IGNORECASE,
)
_GENOTYPE = re.compile(r"(?:([a-z])/?\1)+", re.IGNORECASE)  # AA, Aa and aa are three things
_WHOLE_NUMBER = re.compile(r"\+?(-?[0-9]+)(?:\.0+)?")
_RULE = re.compile(r"[-=_+|:*~` ]*")
_UNIT = re.compile(
    r"""[(\[].*[)\]] | [-–—] | in\ .+ | .*[%‰°℃²³$€£¥].* | (?:1|[^\W\d]{1,4})[/·^]\S+ | 10(?:00|\^\S+)\ \D+
    | [pnuµμmcdhkMG]?(?:m|g|s|A|K|V|W|J|N|L|l|Hz|Pa|mol|eV|Wh|Ω|ohm|bar|rad|cal|B|Bq|Gy|Sv|Da|Nm|Ah|VA)[23]?
    | (?i:a\.?u\.?|c|f|h|hrs?|min|sec|yrs?|deg[cf]?|ft|in|mi|lbs?|oz|mph|mpg|hp|rpm|psi|pp[mb]|usd|eur|cny|pct
        |kips?|mils?|ksi|psf|lbf|kgf|atm|torr|mmhg|dbm?|bpm|kph|yd|gal|ha|lux|ntu|gbp|jpy|rmb
        |(?:ton|tonne|acre|knot|yard|gallon|ounce|lit(?:er|re)|newton|joule|watt|amp|ampere|ohm|micron|radian)s
        |units?|counts?|none|percent|(?:milli|centi|kilo)?(?:second|met(?:er|re)|gram|volt)s?
        |(?:minute|hour|day|year|degree|dollar|euro|franc|pound|mile)s|feet|inches|kelvin|celsius)
    | [千毫厘]?[米克秒升] | [万亿]?[元吨] | 摄氏度 | 度 | 个 | 公[斤里顷] | 分钟 | 小时""",
    re.VERBOSE,
)


def digits_and_sign(cell: str) -> tuple[str, str]:
    """Returns the number in ordinary characters, and its currency or percent sign if it has one."""
    if not cell.isascii():
        cell = cell.translate(HALF_WIDTH)
    elif "$" not in cell and "%" not in cell:  # nearly every cell
        return cell, ""
    if cell.endswith(")") and (owed := _OWED.fullmatch(cell)):  # accountants write ($5) for −$5
        return "-" + owed["amount"], owed["inside"] or owed["outside"]
    if not (parts := _WITH_SIGN.fullmatch(cell)):
        return cell, ""
    return (parts["minus"] + parts["price"], parts["before"]) if parts["before"] else (parts["amount"], parts["after"])


@lru_cache(maxsize=16_384)  # the import dialog looks at the same cells after every click
def is_number(cell: str) -> bool:
    """Tells whether the cell is a number with either decimal mark."""
    return bool(NUMBER_WITH["."].fullmatch(cell) or marks_that_fit(cell))


def is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)


def marks_that_fit(cell: str) -> list[str]:
    """Returns the decimal marks with which the cell is a number."""
    return marks_for(*digits_and_sign(cell))


def marks_for(digits: str, sign: str) -> list[str]:
    marks = [mark for mark, pattern in NUMBER_WITH.items() if pattern.fullmatch(digits)]
    return ["."] if len(marks) == 2 and "," in digits and _WRITTEN_WITH_POINT.fullmatch(sign) else marks  # $1,200


def number_in(cell: str, mark: str) -> float:
    return value_of(digits_and_sign(cell)[0], mark)


def value_of(digits: str, mark: str) -> float:
    return float(digits.translate(_TO_PYTHON[mark]))


def starts_like_number(cell: str) -> bool:
    """This holds for most dates and mistyped numbers too."""
    return bool(_NUMBER_START.match(cell) or _NUMBER_START.match(digits_and_sign(cell)[0])) or is_error(cell)


def is_error(cell: str) -> bool:
    """Tells whether it is a spreadsheet's error, such as #DIV/0!."""
    return bool(_SPREADSHEET_ERROR.match(cell))


def stands_for_number(cell: str) -> bool:
    """Tells whether it is what a laboratory writes where it has no reading, such as "<LOD" or "n.d."."""
    return bool(_NO_READING.fullmatch(cell))


def is_unit(cell: str) -> bool:
    return bool(_UNIT.fullmatch(cell))


def level_key(word: str) -> str:
    """Returns the same for spellings that differ only in case, width, the coding of accents, a closing point or .0."""
    word = unicodedata.normalize("NFKC", word).removesuffix(".")
    if whole := _WHOLE_NUMBER.fullmatch(word):
        return whole[1]
    return word if _GENOTYPE.fullmatch(word) else word.casefold()


def is_flag_word(cell: str) -> bool:
    return cell.lower() in TRUTH_WORDS or cell.lower() in HELD_OUT_WORDS


def is_comment(cells: list[str]) -> bool:
    first = cells[0]
    return first.startswith(("#", "//", "% ")) and not (len(cells) > 1 and _SPREADSHEET_ERROR.match(first))


def is_blank_or_rule(cells: list[str]) -> bool:
    """A lone dash is not a rule: it may stand for a value."""
    content = "".join(cells)
    return not content or (bool(_RULE.fullmatch(content)) and any(len(cell) >= 3 for cell in cells))


def mostly(looks_right: Callable[[str], bool], column: Iterable[str], missing: frozenset[str] = MISSING) -> bool:
    """Tells whether at least half of the cells that are present look right."""
    present = [cell for cell in column if cell not in missing]
    return bool(present) and 2 * sum(map(looks_right, present)) >= len(present)

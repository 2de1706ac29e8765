"""The ways in which a date or a month is written. Month names are English whatever the locale."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from regviz.model.samples.data import DateOrder

HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # for str.translate
ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")
FIRST_SHORT_YEAR = 1930  # as in spreadsheets, 30 is 1930 and 29 is 2029
DAY = 86_400

_NAMES = "january february march april may june july august september october november december"
MONTHS = {
    spelling: number
    for number, name in enumerate(_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:3] + ".", f"{number}月")
} | {"sept": 9, "sept.": 9}

_YEAR, _NAME, _DAY = r"(?P<y>[12]\d{3})", r"(?P<m>[a-z]{3,9}\.?)", r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_TIME = r"""(?: (?:T|,?\ +) (?P<hour>\d\d?) : (?P<minute>[0-5]\d) (?: :(?P<second>[0-5]\d(?:\.\d+)?) )?
    (?: \ ?(?P<half>[ap])m )? \ ? (?: Z | UTC | GMT | (?P<zone>[-+][01]\d) :? (?P<zone_minute>[0-5]\d)? )? )?"""
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6},?\ )?"
_FORMS = [
    re.compile(form, re.IGNORECASE | re.VERBOSE | re.ASCII)
    for form in (
        rf"{_YEAR} (?P<gap>[-/.]) (?P<m>\d\d?) (?P=gap) (?P<d>\d\d?) {_TIME}",
        rf"(?P<a>\d\d?) (?P<gap>[-/.]) (?P<b>\d\d?) (?P=gap) (?P<c>[12]\d{{3}}|\d\d) {_TIME}",
        rf"{_YEAR} [-/M] (?P<m>0?[1-9]|1[0-2])",
        rf"(?P<m>0?[1-9]|1[0-2]) [-/] {_YEAR}",
        rf"{_YEAR} 年 (?P<m>\d\d?) 月 (?:(?P<d>\d\d?) [日号] {_TIME})?",
        rf"{_WEEKDAY} {_DAY} \.?[-/\ ]? {_NAME} [-/,]?\ ? (?P<y>[12]\d{{3}}|\d\d) {_TIME}",
        rf"{_WEEKDAY} {_NAME} [-/\ ] {_DAY} (?:,\ ?|[-/\ ]) {_YEAR} {_TIME}",
        rf"{_NAME} (?:,?\ |[-/]) {_YEAR}",
        rf"{_NAME} - (?P<y>\d\d)",
        rf"{_YEAR} [-/\ ] {_NAME} (?:[-/\ ] {_DAY})?",
        rf"{_YEAR} [-\ ]? Q(?P<quarter>[1-4])",
        rf"Q(?P<quarter>[1-4]) [-/\ ] {_YEAR}",
    )
]
_HAS_YEAR = re.compile(r"\d\d")


class Written(NamedTuple):
    """A date as a cell has it."""

    parts: dict[DateOrder, tuple[str, str, str]]  # the year, month and day in each order that the form allows
    seconds: float  # into the day
    zone: int | None  # seconds ahead of UTC


def is_date(cell: str) -> bool:
    """Judges by the form alone: 31 February is one, so that it is reported as a date that does not exist."""
    return written_date(cell) is not None


@lru_cache(maxsize=4096)
def written_date(cell: str) -> Written | None:
    if not 5 < len(cell) < 60 or not _HAS_YEAR.search(cell):
        return None
    if not cell.isascii():
        cell = " ".join(cell.translate(HALF_WIDTH).split())
    for form in _FORMS:
        if match := form.fullmatch(cell):
            return _from_fields(match.groupdict())
    return None


def _from_fields(fields: dict[str, str]) -> Written | None:
    parts: dict[DateOrder, tuple[str, str, str]]
    if "a" in fields:
        a, b, c = fields["a"], fields["b"], fields["c"]
        parts = {"dmy": (c, b, a), "mdy": (c, a, b)}
        if len(a) == len(c):
            parts["ymd"] = a, b, c
    else:
        month = fields.get("m") or str(3 * int(fields["quarter"]) - 2)
        if not month.isdigit():
            if month.lower() not in MONTHS:
                return None
            month = str(MONTHS[month.lower()])
        parts = dict.fromkeys(ORDERS, (fields["y"], month, fields.get("d") or "1"))
    if not fields.get("hour"):
        return Written(parts, 0.0, None)
    hour, half, zone = int(fields["hour"]), fields["half"], fields["zone"]
    if hour > (12 if half else 24):
        return None
    if half:
        hour = hour % 12 + (12 if half in "pP" else 0)
    seconds = 3600 * hour + 60 * int(fields["minute"]) + float(fields["second"] or 0)
    ahead = 3600 * int(zone) + 60 * int(zone[0] + (fields["zone_minute"] or "0")) if zone else None
    return Written(parts, seconds, ahead)


def day_of(year: str, month: str, day: str) -> date | None:
    full_year = int(year) if len(year) == 4 else FIRST_SHORT_YEAR + (int(year) - FIRST_SHORT_YEAR) % 100
    try:
        return date(full_year, int(month), int(day))
    except ValueError:
        return None

"""Round dates on an axis that counts days: years, months, days or times of day, as the view needs."""

import math
from datetime import date, datetime, timedelta
from functools import lru_cache

from regviz.charts.axes import Ticks, ticks
from regviz.language import language, later, tr
from regviz.model.samples.data import NO_YEAR

_DAY = 86_400  # seconds
_FINEST = 0.2  # seconds between ticks; a closer view would hold too few whole seconds
_MEAN_MONTH = 30.5  # days
_SECONDS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200)
_DAYS_OF_MONTH = {1: range(1, 32), 2: range(1, 30, 2), 4: (1, 5, 10, 15, 20, 25), 7: (1, 8, 15, 22), 15: (1, 15)}
_MONTHS = (1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)))
_MONTH_NAMES = later("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec")
_CYCLE = 2000  # the calendar repeats after so many years

_Moments = tuple[list[datetime], list[str], str]  # the ticks, their labels, and a note


def date_ticks(low: float, high: float, most: int, origin: date) -> Ticks:
    """Return at most about `most` ticks, for a view from `low` to `high` days after `origin`."""
    return _date_ticks(low, high, most, origin, language())


@lru_cache(maxsize=64)
def _date_ticks(low: float, high: float, most: int, origin: date, _language: str) -> Ticks:
    has_years = origin.year != NO_YEAR
    zero = datetime(origin.year if has_years else NO_YEAR + _CYCLE, origin.month, origin.day)
    least = (high - low) / most  # days
    try:
        first, last = zero + timedelta(low), zero + timedelta(high)
        moments, labels, note = _round_moments(first, last, least, has_years)
    except (OverflowError, ValueError):  # the view has left the calendar
        moments = []
    if len(moments) == 1 and most < 8:  # one gives no scale
        return _date_ticks(low, high, most + 1, origin, _language)
    if not moments:
        days = ticks(low, high, most, False)
        return days._replace(note=f"{tr('days from {date}', date=written_day(origin))} {days.note}".strip())
    return Ticks(tuple((moment - zero) / timedelta(1) for moment in moments), tuple(labels), note)


def _round_moments(first: datetime, last: datetime, least: float, has_years: bool) -> _Moments:
    """Return ticks at least `least` days apart, their labels, and a note of what those leave out."""
    if least * _DAY < _FINEST:
        return [], [], ""
    if seconds := next((step for step in _SECONDS if step >= least * _DAY), 0):
        return _times_of_day(first, last, seconds, has_years)
    if days := next((step for step in _DAYS_OF_MONTH if step >= least), 0):
        return _days_of_month(first, last, days, has_years)
    months = next((step for step in _MONTHS if _MEAN_MONTH * step >= least), _MONTHS[-1])
    return _firsts_of_month(first, last, months, has_years)


def _times_of_day(first: datetime, last: datetime, seconds: int, has_years: bool) -> _Moments:
    midnight = datetime(first.year, first.month, first.day)
    start, end = ((moment - midnight).total_seconds() / seconds for moment in (first, last))
    moments = [midnight + timedelta(seconds=k * seconds) for k in range(math.ceil(start), math.floor(end) + 1)]
    clock = "%H:%M:%S" if seconds < 60 else "%H:%M"
    labels = [_day(moment) if moment.time() == midnight.time() else moment.strftime(clock) for moment in moments]
    is_one_day = first.date() == last.date()
    return moments, labels, written_day(first) if is_one_day and has_years else _years(moments, has_years)


def _days_of_month(first: datetime, last: datetime, days: int, has_years: bool) -> _Moments:
    midnight = datetime(first.year, first.month, first.day)
    every_day = (midnight + timedelta(k) for k in range((last - midnight).days + 1))
    moments = [day for day in every_day if day >= first and day.day in _DAYS_OF_MONTH[days]]
    return moments, list(map(_day, moments)), _years(moments, has_years)


def _firsts_of_month(first: datetime, last: datetime, months: int, has_years: bool) -> _Moments:
    start, end = (12 * moment.year + moment.month - 1 for moment in (first, last))
    counts = range(math.ceil(start / months) * months, end + 1, months)
    starts = (datetime(count // 12, count % 12 + 1, 1) for count in counts)
    moments = [moment for moment in starts if moment >= first]
    if has_years and months >= 12:
        return moments, [str(moment.year) for moment in moments], ""
    if not has_years or len({moment.year for moment in moments}) == 1:
        return moments, list(map(_month, moments)), _years(moments, has_years)
    return moments, [tr("{month} {year}", month=_month(moment), year=moment.year) for moment in moments], ""


def written_day(day: date) -> str:
    return _day(day) if day.year == NO_YEAR else tr("{day} {year}", day=_day(day), year=day.year)


def _day(day: date) -> str:
    return tr("{day} {month}", day=day.day, month=_month(day))


def _month(day: date) -> str:
    return tr(_MONTH_NAMES).split()[day.month - 1]


def _years(moments: list[datetime], has_years: bool) -> str:
    return "–".join(map(str, sorted({moment.year for moment in moments}))) if has_years else ""

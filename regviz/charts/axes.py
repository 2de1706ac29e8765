"""An axis says what it must show, and its ticks are chosen here."""

import math
from datetime import date
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from regviz.charts.style.markup import number, power_of_ten
from regviz.model.arrays import Span

_LONGEST_LABEL = 5  # letters of a tick on a log axis
_HEADROOM = 0.12  # added on a side that the subject outgrew, so that the next glide is not soon


class Axis(NamedTuple):
    label: str
    span: Span = (0.0, 0.0)  # what the problem needs in view, in data units; it should not depend on λ or C
    log: bool = False
    pad: float = 0.06
    names: tuple[str, ...] | None = None  # the labels of positions 0, 1, 2…, instead of round numbers
    places: tuple[float, ...] | None = None  # the positions of those names, if they are others
    steady: bool = True  # False: at rest, always show exactly the span
    subject: Span | None = None  # what moves with λ or C; the view widens for it once the hand lets go
    floor: float = -math.inf  # nothing exists below this, so it gets no ticks and no spare room
    ceiling: float = math.inf  # likewise, it gets no ticks above this; both are in the plot's own coordinates
    is_ticked_in_ln: bool = False  # on a log axis, the ticks give the natural logarithm
    origin: date | None = None  # if it counts days from this date, and so is ticked with dates

    @property
    def meaning(self) -> tuple[object, ...]:
        """Return what must stay the same for a view along this axis to be kept."""
        return self.label, self.log, self.names

    def wanted(self) -> Span:
        """Return a good view, in the plot's own coordinates."""
        return self._padded(self.pad, _HEADROOM)

    def needed(self) -> Span:
        """Return the least that a view must hold."""
        return self._padded(self.pad / 3, 0.0)

    def _own(self, span: Span) -> Span:
        low, high = (math.log10(min(max(end, 1e-307), 1e307)) if self.log else float(end) for end in span)
        low, high = (min(max(end, -1e305), 1e305) if end == end else 0.0 for end in (low, high))
        return low, high

    def _padded(self, pad: float, headroom: float) -> Span:
        """Return the span with room around it and around the subject. It is never empty."""
        low, high = self._own(self.span)
        size = max(abs(low), abs(high))
        if high - low > max(size * 2e-12, 1e-299):
            low, high = low - pad * (high - low), high + pad * (high - low)
        else:
            half = size / 2 if size > 1e-300 and not self.log else 1.0
            low, high = low - half, low + half
        if self.subject is None:
            return low, high
        least, most = self._own(self.subject)
        room = headroom * (max(high, most) - min(low, least))
        return least - room if least < low else low, most + room if most > high else high


def from_log(place: float) -> float:
    """Return the value at this place on a log axis. A view's padding can reach past the range of floats."""
    return math.pow(10, min(max(place, -300), 300))


class Ticks(NamedTuple):
    positions: tuple[float, ...]
    labels: tuple[str, ...]
    note: str = ""  # a factor or offset taken out of the labels to keep them short


@lru_cache(maxsize=256)
def ticks(low: float, high: float, most: int, log: bool, names: tuple[str, ...] | None = None) -> Ticks:
    """Return at most about `most` round values."""
    if log and abs(low) < 9 and 0.9 <= high - low <= most / 2.2:  # there is room for 1, 2 and 5 in each decade
        steps = [factor * 10.0**power for power in range(math.floor(low), math.floor(high) + 1) for factor in (1, 2, 5)]
        values = [value for value in steps if low <= math.log10(value) <= high]
        if all(len(number(value)) <= _LONGEST_LABEL for value in values):
            return Ticks(tuple(map(math.log10, values)), tuple(map(number, values)))
    if names is not None or (log and high - low >= 1.5):
        every = max(math.ceil((high - low) / most - 0.2), 1)
        places = [every * k for k in range(math.ceil(low / every), math.floor(high / every) + 1)]
        if names is not None:
            places = [place for place in places if 0 <= place < len(names)]
            return Ticks(tuple(places), tuple(names[place] for place in places))
        return Ticks(tuple(places), tuple(number(10.0**p) if abs(p) < 3 else power_of_ten(p) for p in places))
    if log:
        low, high = from_log(low), from_log(high)
        values = _round_values(low, high, min(most, 4))[0] if high > low else []
        values = [value for value in values if value > 0]
        written = tuple(number(value, 5) for value in values)
        if low > 1 and values and max(map(len, written)) > _LONGEST_LABEL:  # their power of ten goes to the title
            linear = ticks_between(ticks(low, high, min(most, 4), log=False), low, math.inf)
            return linear._replace(positions=tuple(map(math.log10, linear.positions)))
        return Ticks(tuple(map(math.log10, values)), written)

    values, step = _round_values(low, high, most)
    size, offset, note = max(abs(low), abs(high)), 0.0, ""
    if size > 3e4 * step:
        coarse = 10.0 ** math.ceil(math.log10(high - low))
        offset = math.floor(low / coarse) * coarse
        size, note = high - offset, f" {'+' if offset > 0 else '−'} {number(abs(offset), 14)}"
    exponent = 0 if step >= 0.001 and size < 1e5 else math.floor(math.log10(size))
    if exponent:
        note = f"×{power_of_ten(exponent)}{note}"
    decimals = max(exponent - math.floor(math.log10(step) + 1e-9), 0)
    labels = (f"{round((value - offset) / 10.0**exponent, decimals) + 0.0:.{decimals}f}" for value in values)
    return Ticks(tuple(values), tuple(text.replace("-", "−") if float(text) else "0" for text in labels), note.strip())


def natural_log_ticks(low: float, high: float, most: int) -> Ticks:
    """Return round values of the natural logarithm, for an axis whose own coordinates are powers of ten."""
    found = ticks(low * math.log(10), high * math.log(10), most, log=False)
    return found._replace(positions=tuple(position / math.log(10) for position in found.positions))


def placed_ticks(low: float, high: float, places: tuple[float, ...], names: tuple[str, ...]) -> Ticks:
    """Return a tick for each name whose place is in view."""
    in_view = [low <= place <= high for place in places]
    return Ticks(tuple(compress(places, in_view)), tuple(compress(names, in_view)))


def ticks_between(all_ticks: Ticks, floor: float, ceiling: float) -> Ticks:
    """Return the ticks without those where nothing exists."""
    exists = [floor - 1e-9 <= position <= ceiling for position in all_ticks.positions]
    return all_ticks._replace(
        positions=tuple(compress(all_ticks.positions, exists)), labels=tuple(compress(all_ticks.labels, exists))
    )


def _round_values(low: float, high: float, most: int) -> tuple[list[float], float]:
    least = (high - low) / most
    decade = 10.0 ** math.floor(math.log10(least))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least * 0.999)
    values = [k * step for k in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    return (values, step) if len(values) > 1 or most > 5 else _round_values(low, high, most + 1)  # one gives no scale

"""A user's ranges as the limits of one panel's axes."""

import re
from collections.abc import Collection, Iterable

import numpy as np

from regviz.charts.axes import Axis, from_log
from regviz.charts.chart import AxisLimits, Plot
from regviz.charts.marks import Dots, Line, Mark, Role
from regviz.model.arrays import Span

_AXIS = re.compile(r"(?:(?P<panel>[^.]+\.)(?:(?P<plot>\d{1,3})\.)?)?(?P<axis>[xy])")
_ROOM = 0.12  # above and below what a close-up shows, as a share of its height


def limits_of(ranges: Iterable[tuple[str, Span]], scopes: Collection[str]) -> tuple[AxisLimits, ...]:
    """Return the ranges, such as `x`, `error.x` and `strip.2.y`, that are in a panel's scopes, widest first."""
    limits = []
    for name, span in sorted(ranges, key=lambda each: (each[0].count("."), len(each[0]))):
        if (axis := _AXIS.fullmatch(name)) and (axis["panel"] or "") in scopes:
            limits.append(AxisLimits(int(axis["plot"]) - 1 if axis["plot"] else None, axis["axis"], span))
    return tuple(limits)


def close_up(plot: Plot, marks: Iterable[Mark]) -> Span | None:
    """Return the part of a graph's y axis that its curves and points take up, if that is much less than all of it."""
    shapes = [
        mark.points for mark in marks if isinstance(mark, Dots) or (isinstance(mark, Line) and mark.role is Role.RESULT)
    ]
    left, right, bottom, top = plot.seen
    x, y = np.vstack([np.zeros((0, 2)), *shapes]).T
    heights = y[(left <= x) & (x <= right) & np.isfinite(y)].clip(bottom, top)
    if plot.kind != "graph" or not len(heights) or heights.min() == heights.max():
        return None
    low, high = Axis("", (heights.min(), heights.max()), plot.y.log, _ROOM).wanted()
    if high - low >= plot.box[3] - plot.box[2]:
        return None
    return (from_log(low), from_log(high)) if plot.y.log else (low, high)

"""Finding the handle under the pointer, and listing them all for the keyboard."""

from typing import NamedTuple

import numpy as np

from regviz.charts.chart import Chart, Plot
from regviz.charts.marks import Handle
from regviz.model.arrays import Array

_POINT_REACH, _LINE_REACH = 9.0, 5.0  # pixels
NEAR_MISS = 2.4  # times those: a drag that starts so close was meant for the handle, not for panning


class Grip(NamedTuple):
    plot: Plot
    handle: Handle
    row: int = 0

    @np.errstate(all="ignore")
    def position(self) -> Array:
        """Return where it is on the page: the point itself, a place on the line, or the middle of the plot."""
        points, rect = self.handle.points, self.plot.rect
        if points is None or len(points) == 0:
            return np.array([rect.left + rect.width / 2, rect.top + rect.height / 2])
        page = self.plot.to_page(points)
        middle = (len(page) - 1) // 2
        return page[middle : middle + 2].mean(axis=0) if self.handle.is_line else page[self.row]


def plot_at(chart: Chart, x: float, y: float) -> Plot | None:
    return next((plot for plot in chart.plots if plot.rect.holds(x, y)), None)


@np.errstate(all="ignore")
def grip_at(plot: Plot, x: float, y: float, slack: float = 1.0) -> Grip | None:
    """Return the first handle within reach or, failing that, the nearest within `slack` times its reach."""
    near = []
    for handle in plot.handles:
        if handle.points is None:
            return Grip(plot, handle)
        if len(handle.points) == 0:
            continue
        offsets = np.clip(plot.to_page(handle.points) - (x, y), -1e9, 1e9)
        if handle.is_line:
            steps = np.diff(offsets, axis=0)
            shares = -np.sum(offsets[:-1] * steps, axis=1) / np.maximum(np.sum(steps * steps, axis=1), 1e-9)
            offsets = offsets[:-1] + shares.clip(0, 1)[:, None] * steps
        reaches = np.hypot(*offsets.T) / (_LINE_REACH if handle.is_line else _POINT_REACH)
        grip = Grip(plot, handle, int(reaches.argmin()))
        if reaches.min() <= 1:
            return grip
        if reaches.min() <= slack:
            near.append((float(reaches.min()), grip))
    return min(near, key=lambda each: each[0])[1] if near else None


def all_grips(chart: Chart) -> list[Grip]:
    return [
        Grip(plot, handle, row)
        for plot in chart.plots
        for handle in plot.handles
        for row in range(1 if handle.points is None or handle.is_line else max(len(handle.points), 1))
    ]

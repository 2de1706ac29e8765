"""A bar for each weight, with exact zeros marked."""

from contextlib import suppress

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.view.markup import number, plain
from regviz.view.plot.axes import Axis
from regviz.view.plot.chart import Chart, Column
from regviz.view.plot.marks import Arrows, Bars, Dots, Line, xy
from regviz.view.plot.names import weight_name
from regviz.view.theme import GUIDE, PENALTY_NAMES, SMALL, Marker, Pen, Style, Wash

_UNREGULARIZED = Marker("e_in", 2.8, "cross")


def draw(analysis: Analysis, chart: Chart) -> None:
    scene = analysis.scene
    fits = {scene.penalty: analysis.fit.w}
    if scene.show_other or {"l1", "l2"} <= set(scene.panels):
        with suppress(Unavailable):
            fits[analysis.other_penalty] = analysis.fit_for(analysis.other_penalty).w
    fits = dict(sorted(fits.items(), key=lambda item: item[0] != "l2"))
    least_squares = None
    if scene.show_unregularized:
        with suppress(Unavailable):
            least_squares = analysis.unregularized.w
    keys: list[tuple[str, Style]] = [(PENALTY_NAMES[penalty], _wash(penalty, len(fits))) for penalty in fits]
    keys += [("$λ = 0$", _UNREGULARIZED)] * (least_squares is not None)
    chart.key(*keys, (tr("exactly 0"), Marker("muted", 2.8, hollow=True)))

    # A free intercept follows y's origin and could dwarf the rest, so it is quoted instead of drawn.
    first = int(analysis.gamma[0] == 0 and scene.size > 1)
    orders = np.arange(scene.size - first, dtype=float)
    names = tuple(weight_name(analysis, q, 14) for q in range(first, scene.size))
    shown = np.array(list(fits.values()))[:, first:]
    values = Axis(tr("weight"), (min(shown.min(), 0), max(shown.max(), 0)), pad=0.12)
    places = Axis("", (-0.5, len(orders) - 0.5), pad=0.01, names=names, steady=False)
    sideways = scene.inputs > 1  # column names need the room of the y axis
    if sideways:
        orders, places = orders[::-1], places._replace(names=names[::-1])
    plot = chart.plot(*((values, places) if sideways else (places, values)), kind="table")

    def at(place: Array | list[float], value: Array | float) -> Array:
        return xy(value, place) if sideways else xy(place, value)

    def bars(middles: Array, heights: Array, half: float, wash: Wash) -> Bars:
        return Bars(np.hstack([at(middles - half, 0.0), at(middles + half, heights)]).reshape(-1, 2), wash)

    low, high = plot.seen[:2] if sideways else plot.seen[2:]
    plot.still.append(Line(at([-1.0, float(len(orders))], 0.0), GUIDE))
    if least_squares is not None:
        wild = least_squares[first:]
        edge = np.clip(wild, low, high)
        plot.still.append(Dots(at(orders, wild)[edge == wild], _UNREGULARIZED))
        pointers = np.hstack([at(orders, edge - np.sign(wild - edge) * (high - low) / 16), at(orders, edge)])
        plot.still.append(Arrows(pointers[edge != wild].reshape(-1, 2), Pen("e_in", 1.2)))
    half = min(0.38, len(orders) / 14) / len(fits)
    for index, (penalty, w) in enumerate(zip(fits, shown, strict=True)):
        middles = orders + (2 * index + 1 - len(fits)) * half * (-1 if sideways else 1)
        plot.marks.append(bars(middles, w, half * 0.92, _wash(penalty, len(fits))))
        plot.marks.append(Dots(at(middles[w == 0], 0.0), Marker(penalty, 2.8, hollow=True)))
    if chart.lit is not None and chart.lit >= first:
        place, value = orders[[chart.lit - first]], analysis.fit.w[chart.lit]
        plot.marks.insert(0, Bars(np.vstack([at(place - 0.5, low), at(place + 0.5, high)]), Wash("hand", 0.16)))
        plot.label(
            number(value),
            at(place, value)[0],
            "hand",
            (value or 1, 0) if sideways else (0, value or 1),
            SMALL,
        )

    def weight_at(point: Array) -> int | None:
        distances = np.abs(orders - point[int(sideways)])
        return int(distances.argmin()) + first if distances.min() <= 0.5 else None

    plot.weight_at = weight_at
    parts = [
        tr(
            "{penalty}: {count} of {size} non-zero",
            penalty=PENALTY_NAMES[name],
            count=np.count_nonzero(w),
            size=len(w),
        )
        for name, w in fits.items()
    ]
    if first:
        parts.append(tr("free $w_0$ = {value}", value=number(analysis.fit.w[0], 4)))
    chart.status = " · ".join(parts)

    def numbers() -> list[Column]:
        labels = [plain(weight_name(analysis, q, 1000)) for q in range(scene.size)]
        extra = [] if least_squares is None else [("λ = 0", least_squares.tolist())]
        return [("weight", labels), *((PENALTY_NAMES[name], w.tolist()) for name, w in fits.items()), *extra]

    chart.numbers = numbers


def _wash(penalty: str, count: int) -> Wash:
    """With two sets of bars L2's are the paler, so that greyscale tells them apart."""
    return Wash(penalty, 0.6 if count > 1 and penalty == "l2" else 1.0)

"""This panel shows fits at four strengths, from the least to the most: values of λ or, for the best subset, sizes."""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from regviz.charts import needs
from regviz.charts.chart import Chart
from regviz.charts.marks import Handle, Line, Role, xy
from regviz.charts.names import e_out_id, e_out_name
from regviz.charts.panel import Panel
from regviz.charts.plots import class_space
from regviz.charts.plots.data_space import data_plot, with_room_for_a_note
from regviz.charts.plots.strength_axis import sizes_note
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.language import later, tr
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.scene import Scene
from regviz.model.studies.boundary import still_decision
from regviz.model.studies.diagnosis import diagnose
from regviz.model.studies.strip import strip_fits
from regviz.model.studies.subsets import subset_path


class _Tile(NamedTuple):
    strength: float
    w: Array | None  # None where rounding defeats the solver
    is_regularized: bool


def _choose(setting: str, strength: float, analysis: Analysis, *_: object) -> Scene:
    return changed(analysis, **{setting: strength})


def _by_size(analysis: Analysis) -> tuple[list[_Tile], str]:
    """Return up to four sizes, from the largest to none, and a note if larger ones could not be searched."""
    subsets = subset_path(analysis).result
    note, most = sizes_note(analysis, subsets), len(subsets.sizes) - 1
    sizes = range(most, -1, -1) if most < 4 else [most, round(most**0.5), 1, 0]
    return [_Tile(size, subsets.weights[size], size < most or bool(note)) for size in sizes], note


def _verdict(analysis: Analysis, tiles: list[_Tile]) -> str:
    """Return what the errors that these fits show bear out. E_in alone cannot tell overfitting from a good fit."""
    errors = [None if tile.w is None else analysis.prepared.e_out(tile.w) for tile in tiles]
    overfits = underfits = False
    if all(error is not None for error in errors):
        overfits, underfits = diagnose(analysis, np.array(errors))
    if overfits and underfits:
        return tr("From overfitting to underfitting.")
    if overfits:
        return tr("The first fit overfits.")
    return tr("The last fit underfits.") if underfits else tr("From the least regularization to the most.")


def draw(analysis: Analysis, chart: Chart) -> None:
    if analysis.penalty.counts_weights:
        setting, symbol, heading = "C", "$k$", "k"
        tiles, note = _by_size(analysis)
        chart.hint(_verdict(analysis, tiles))
        chart.status = note or chart.status
    else:
        setting, symbol, heading = "lam", "$λ$", "lambda"
        tiles = [_Tile(lam, None if fit is None else fit.w, lam > 0) for lam, fit, _ in strip_fits(analysis)]
        is_rising = all(one.strength <= other.strength for one, other in pairwise(tiles))
        chart.hint(_verdict(analysis, tiles) if is_rising else tr("At the values of $λ$ that you chose."))
    columns: dict[str, list[float]] = {}
    for (strength, w, is_regularized), cell in zip(
        tiles, chart.tiles(len(tiles), shares_y=not class_space.has_boundary(analysis)), strict=True
    ):
        title, pen = f"{symbol} = {number(strength)}", theme.fit_pen(analysis.penalty.ink if is_regularized else "e_in")
        if is_flat := class_space.has_boundary(analysis):
            plot = class_space.input_plane(analysis, chart, cell, title)
        else:
            span = with_room_for_a_note(analysis)
            plot, x = data_plot(analysis, chart, cell, title, span, with_y_label=cell.left < 20)
        if w is None:
            plot.note(tr("lost to rounding"), plot.top_middle, "muted", (0, -1), theme.SMALL, id="lost-to-rounding")
            continue
        e_out, column = analysis.prepared.e_out(w), f"{heading} = {strength:g}"
        if is_flat:
            decision = still_decision(analysis, w.tobytes(), plot.box, *class_space.grid_of(plot))
            plot.still += [*class_space.shading(decision), Line(decision.boundary, pen, "fit", Role.RESULT)]
            columns[f"{column} across"], columns[f"{column} up"] = decision.boundary.T.tolist()
        else:
            values = analysis.curves(w, x)
            plot.still.append(Line(xy(x, values), pen, "fit", Role.RESULT))
            columns |= {"x": columns.get("x", x.tolist()), column: values.tolist()}
        name, error = ("$E_{in}$", analysis.prepared.e_in(w)) if e_out is None else (e_out_name(analysis), e_out)
        id = "e-in" if e_out is None else e_out_id(analysis)
        plot.note(f"{name} = {number(float(error))}", plot.top_middle, "text", (0, -1), id=id)
        plot.handles.append(Handle(xy([], []), partial(_choose, setting, strength), "", takes_clicks=True))
    chart.numbers = lambda: list(columns.items())


PANEL = Panel(
    later("Four fits"),
    draw,
    ("show_target", "strip_lambdas"),
    is_wide=True,
    height=0.8,
    needs=(needs.curve_or_boundary,),
    solves_every_lambda=True,
)

"""This panel shows the low orders only, the best few weights, and a soft budget, side by side on one data set."""

import numpy as np

from regviz.charts import needs
from regviz.charts.chart import Chart
from regviz.charts.marks import Line, Role, xy
from regviz.charts.names import e_out_id, e_out_name
from regviz.charts.panel import Panel
from regviz.charts.plots.data_space import data_plot, with_room_for_a_note
from regviz.charts.plots.pointers import point_at_curve
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.bases.family import Family
from regviz.model.penalties.subset import L0
from regviz.model.scene import Scene
from regviz.model.studies.rivals import Rival, hard_and_soft


def _hard_titles(scene: Scene, size: int, best: Rival) -> tuple[str, str]:
    """Return the titles of the two hard constraints.

    ℋ_Q means every polynomial up to degree Q, so chosen terms and bumps are named by their weights.
    """
    chosen = [] if best.fit is None else np.flatnonzero(best.fit.w).tolist()
    basis, anything = scene.raw_basis, tr("any {count}", count=size)
    if isinstance(basis, Family) and basis.is_nested and basis.is_complete:
        orders = tr("orders {orders}", orders=", ".join(map(str, chosen))) if chosen else anything
        return f"$ℋ_{{{size - 1}}}$: " + tr("orders up to {degree}", degree=size - 1), f"$ℋ′_{{{size - 1}}}$: {orders}"
    first, kept = (", ".join(f"$w_{{{scene.orders[q]}}}$" for q in indices) for indices in (range(size), chosen))
    return (
        tr("the first {count}: {weights}", count=size, weights=first),
        tr("the best {count}: {weights}", count=size, weights=kept) if chosen else anything,
    )


def _search(scene: Scene, size: int, best: Rival) -> str:
    if size == scene.size:
        return tr("$k$ = {count} allows every weight, so the hard constraints change nothing.", count=scene.subset_size)
    return tr(
        "The best {count} of {size} weights took a search of {searched:,} subsets.",
        count=size,
        size=scene.size,
        searched=best.searched,
    )


def draw(analysis: Analysis, chart: Chart) -> None:
    scene = analysis.scene
    rivals = low, best, _ = hard_and_soft(analysis)
    size = min(scene.subset_size, scene.size)
    titles = (
        *_hard_titles(scene, size, best),
        "$ℋ(C)$: $Ω(𝐰) ≤$ " + number(None if rivals[2].fit is None else rivals[2].fit.C),
    )
    chart.status = next((rival.refusal for rival in rivals if rival.refusal), "") or _search(scene, size, best)
    columns: dict[str, list[float]] = {}
    inks, names = ("e_in", L0.ink, analysis.penalty.ink), ("low orders", "best subset", "soft constraint")
    for rival, title, ink, name, cell in zip(rivals, titles, inks, names, chart.tiles(3, shares_y=True), strict=True):
        plot, x = data_plot(analysis, chart, cell, title, with_room_for_a_note(analysis), with_y_label=cell.left < 20)
        if rival.fit is None:
            continue
        values = analysis.curves(np.pad(rival.fit.w, (0, scene.size - len(rival.fit.w))), x)
        line = Line(xy(x, values), theme.fit_pen(ink), "fit", Role.RESULT)
        (plot.still if rival in (low, best) else plot.marks).append(line)
        point_at_curve(plot, line, tr("fit"))
        notes = {"e-in": f"$E_{{in}}$ = {number(rival.fit.e_in)}"}
        if rival.e_out is not None:
            notes[e_out_id(analysis)] = f"{e_out_name(analysis)} = {number(rival.e_out)}"
        if plot.rect.width > 210:  # there is room for both on one line
            notes = {"e-in": "   ".join(notes.values())}
        for index, (id, text) in enumerate(notes.items()):
            top = plot.from_page(plot.rect.left + plot.rect.width / 2, plot.rect.top + 17 * index)
            plot.note(text, top, "text", (0, -1), id=id)
        columns |= {"x": columns.get("x", x.tolist()), name: values.tolist()}
    chart.numbers = lambda: list(columns.items())


PANEL = Panel(
    later("Hard and soft constraints"),
    draw,
    ("show_target", "subset_size"),
    is_wide=True,
    needs=(needs.squared_error, needs.single_input),
)

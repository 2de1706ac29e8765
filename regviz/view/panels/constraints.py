"""The low orders only, the best few weights, and a soft budget, side by side on one data set."""

import numpy as np

from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.penalties.subset import L0
from regviz.model.studies.rivals import hard_and_soft
from regviz.view.plot.chart import Chart
from regviz.view.plot.data_space import data_plot
from regviz.view.plot.marks import Line, xy
from regviz.view.plot.names import e_out_name
from regviz.view.plot.panel import Panel
from regviz.view.plot.pointers import point_at_curve
from regviz.view.style import theme
from regviz.view.style.markup import number


def draw(analysis: Analysis, chart: Chart) -> None:
    scene = analysis.scene
    rivals = low, best, _ = hard_and_soft(analysis)
    size = min(scene.subset_size, scene.size)
    highest = scene.orders[size - 1]
    chosen = "" if best.fit is None else ", ".join(str(scene.orders[q]) for q in np.flatnonzero(best.fit.w))
    titles = (
        f"$ℋ_{{{highest}}}$: " + tr("orders up to {degree}", degree=highest),
        f"$ℋ′_{{{highest}}}$: " + (tr("orders {orders}", orders=chosen) if chosen else tr("any {count}", count=size)),
        "$ℋ(C)$: $Ω(𝐰) ≤$ " + number(None if rivals[2].fit is None else rivals[2].fit.C),
    )
    chart.status = next((rival.refusal for rival in rivals if rival.refusal), "") or tr(
        "The best {count} of {size} weights took a search of {searched:,} subsets.",
        count=size,
        size=scene.size,
        searched=best.searched,
    )
    columns: dict[str, list[float]] = {}
    inks, names = ("e_in", L0.ink, analysis.penalty.ink), ("low orders", "best subset", "soft constraint")
    for rival, title, ink, name, cell in zip(rivals, titles, inks, names, chart.tiles(3), strict=True):
        plot, x = data_plot(analysis, chart, cell, title, with_y_label=cell.left < 20)
        if rival.fit is None:
            continue
        values = analysis.curves(np.pad(rival.fit.w, (0, scene.size - len(rival.fit.w))), x)
        (plot.still if rival in (low, best) else plot.marks).append(Line(xy(x, values), theme.fit_pen(ink)))
        point_at_curve(plot, xy(x, values), ink, tr("fit"))
        errors = {"$E_{in}$": rival.fit.e_in, e_out_name(analysis): rival.e_out}
        lines = [f"{symbol} = {number(value)}" for symbol, value in errors.items() if value is not None]
        for index, line in enumerate(["   ".join(lines)] if plot.rect.width > 210 else lines):
            top = plot.from_page(plot.rect.left + plot.rect.width / 2, plot.rect.top + 17 * index)
            plot.label(line, top, "text", (0, -1), theme.SMALL + 1)
        columns |= {"x": columns.get("x", x.tolist()), name: values.tolist()}
    chart.numbers = lambda: list(columns.items())


PANEL = Panel(later("Hard and soft constraints"), draw, ("show_target", "subset_size"), is_wide=True)

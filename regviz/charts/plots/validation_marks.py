"""E_cv is drawn with its two choices: the least, and the strongest within one standard error of that."""

import numpy as np

from regviz.charts.chart import Chart, Plot
from regviz.charts.marks import Dots, Line, Role, joined, xy
from regviz.charts.plots.pointers import mark_on_graph
from regviz.charts.style import theme
from regviz.charts.style.markup import number
from regviz.charts.style.theme import SMALL, Marker, Pen
from regviz.errors import Pending, Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.studies.folds import Validation
from regviz.model.studies.quick_validation import has_quick_validation, quick_validation
from regviz.model.studies.validation import scheme_name, validate

_CAP = 4.0  # pixels on each side of the error bar


def validation_so_far(analysis: Analysis, chart: Chart) -> tuple[Validation | None, Array | None]:
    """Return the cross-validation or, until that is finished, the points of an estimate. Either may be missing.

    Also set the status to validation's choices, or to why there are none.
    """
    validation, has_estimate = None, has_quick_validation(analysis)
    try:
        progress = validate(analysis, wants_rough=not has_estimate)
        validation, chart.fraction = progress.result, progress.fraction
        chart.status = _choices(validation)
    except Pending as note:
        chart.status = str(note)
    except Unavailable as reason:
        chart.status = str(reason)
        return None, None
    if has_estimate and (validation is None or chart.fraction < 1):
        chart.status = tr("$E_{cv}$ is an estimate until validation has finished.")
        return None, xy(*quick_validation(analysis, analysis.penalty))
    return validation, None


def _choices(validation: Validation) -> str:
    text = tr(
        "{scheme} picks {symbol} = {best}, or {cautious} by one standard error",
        scheme=scheme_name(validation.folds, validation.is_grouped),
        symbol="$λ$" if validation.setting == "lam" else "$k$",
        best=number(validation.strengths[validation.best]),
        cautious=number(validation.strengths[validation.one_standard_error]),
    )
    return text + tr(". Fits with a lower error run wild between the points") if validation.passes_over_least else text


def mark_choice(
    plot: Plot, strength: float, error: float, marker: Marker, name: str, side: tuple[int, int], id: str
) -> None:
    """Mark a choice of strength. One that is out of view, as λ = 0 always is, gets a pointer that gives its value."""
    place, is_in_view = mark_on_graph(plot, Dots(xy(strength, error), marker, id, Role.RESULT))
    text = name if is_in_view else f"{name}: {'$λ$' if plot.x.log else '$k$'} = {number(strength)}"
    plot.label(text, place, marker.ink, side, SMALL + 1, id=id)


def draw_validation(plot: Plot, validation: Validation) -> None:
    strengths, mean = validation.strengths, validation.mean
    best, cautious, marker = validation.best, validation.one_standard_error, Marker("validation", 4.0, "square")
    _draw_the_rule(plot, validation)
    plot.still.append(Line(xy(strengths, mean), theme.VALIDATION, "e-cv", Role.RESULT))
    stronger = 1 if validation.setting == "lam" else -1  # the side on which the cautious choice lies
    name = tr("chosen") if validation.passes_over_least else tr("least {error}", error="$E_{cv}$")
    mark_choice(plot, strengths[best], mean[best], marker, name, (-stronger, -1), "least-e-cv")
    if cautious != best:
        hollow = marker._replace(hollow=True)
        mark_choice(plot, strengths[cautious], mean[cautious], hollow, tr("+1 s.e."), (stronger, -1), "one-se")


def _draw_the_rule(plot: Plot, validation: Validation) -> None:
    """Draw the one error bar that the rule uses, and the level that leads from its top to the cautious choice."""
    best, cautious = validation.strengths[[validation.best, validation.one_standard_error]]
    least, spread = validation.mean[validation.best], validation.standard_error[validation.best]
    ends = [least - spread, least + spread]
    across = plot.page_point(best, least)[0]
    cap = [plot.from_page(across + side * _CAP, 0)[0] for side in (-1, 1)]
    bar = joined(np.array([xy(best, ends), *(xy(cap, end) for end in ends)]))
    level = xy([max(best, plot.seen[0]), cautious], ends[1])
    plot.obstacles.append(xy(best, np.linspace(ends[0], ends[1], 8)))
    plot.still.append(Line(bar, Pen("validation", 1.5), "e-cv", Role.CONTEXT))
    if cautious != best:
        plot.still.append(Line(level, Pen("validation", 1.2, "dotted"), "one-se", Role.CONTEXT))

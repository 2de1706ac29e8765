"""A figure's parts are listed in the words that the figure itself has for them, or else by what they look like."""

from typing import NamedTuple

from regviz.charts.figures.editing import EditedPanel
from regviz.charts.figures.parts import Part
from regviz.charts.marks import Area, Arrows, Bars, Density, Dots, Line, Mark
from regviz.language import later, tr

_AROUND_THE_PLOTS = {
    "title": later("Title"),
    "plot-title": later("Title"),
    "x-title": later("Title of the x axis"),
    "y-title": later("Title of the y axis"),
    "status": later("Line of numbers"),
    "hint": later("Hint"),
    "explanation": later("Explanation"),
    "key": later("Key"),
    "ghost-label": later("Label of the ghost"),
}
_BY_THEIR_IDS = {  # marks that a figure does not name, or only by a symbol
    "band": later("Band of uncertainty"),
    "chosen": later("Line at the chosen setting"),
    "contours": later("Contours"),
    "current": later("Dots at the current setting"),
    "cursor": later("Line at the current setting"),
    "d-eff": later("Effective dimension"),
    "field": later("Small arrows downhill"),
    "fit": later("Fit"),
    "floor": later("Axes of the weights"),
    "functions": later("Basis functions"),
    "ghost": later("Ghost"),
    "gram": later("Gram matrix"),
    "grid": later("Grid"),
    "guides": later("Guide lines"),
    "knots": later("Ticks at the knots"),
    "l2-bars": later("Bars of shrinkage"),
    "likelihood": later("Likelihood"),
    "likelihood-curves": later("Curves from the likelihood"),
    "lower-class": later("Points of the lower class"),
    "penalty-step": later("The penalty's steps"),
    "points": later("Data points"),
    "posterior": later("Posterior"),
    "posterior-curves": later("Curves from the posterior"),
    "prior": later("Prior"),
    "prior-curves": later("Curves from the prior"),
    "region": later("Constraint region"),
    "shading": later("Shading"),
    "tangent-contour": later("Contour through the solution"),
    "target": later("Target"),
    "text-lines": later("Brackets"),
    "toward-zero": later("Line towards zero"),
    "trail": later("Trail of the solutions"),
    "unregularized": later("Unregularized fit"),
    "upper-class": later("Points of the upper class"),
    "vertex": later("Corners"),
    "zeros": later("Marks at zero"),
}
_SHAPES = {
    Line: later("Line: {name}"),
    Dots: later("Dot: {name}"),
    Arrows: later("Arrow: {name}"),
    Bars: later("Bars: {name}"),
    Area: later("Area: {name}"),
    Density: later("Area: {name}"),
}


class Listed(NamedTuple):
    part: Part
    words: str
    ink: str | None = None  # of a mark


def listed_parts(panel: EditedPanel, weights: dict[str, str]) -> list[Listed]:
    """Return the panel's parts, with each label after its mark. `weights` has the names of paths, by their IDs."""
    plots, plain = panel.draft.plots, panel.draft.typesetter.plain
    marks: dict[str, Mark] = {mark.id: mark for plot in plots for mark in (*plot.still, *plot.marks)}
    labels = {label.name: label.text for plot in panel.chart.plots for label in plot.labels}
    names = {label.id: label.text for plot in plots for label in plot.labels} | weights
    names |= {entry.id: entry.text for entry in panel.draft.key_entries}

    def listed(part: Part) -> Listed:
        if part.kind == "plot":
            title = plain(plots[part.plot - 1].title) if part.plot and part.plot <= len(plots) else ""
            return Listed(part, ": ".join(filter(None, [tr("Plot {number}", number=part.plot), title])))
        if part.kind == "label":
            text = labels.get(part.address) or names.get(part.groups[1], part.name)
            return Listed(part, tr("Label: {name}", name=plain(text)))
        if part.kind != "mark":
            return Listed(part, tr(_AROUND_THE_PLOTS.get(part.name, part.name)))
        mark = marks.get(part.name)
        ink = mark.style.ink if mark else None
        if part.name in _BY_THEIR_IDS:
            return Listed(part, tr(_BY_THEIR_IDS[part.name]), ink)
        name = plain(names[part.name]) if part.name in names else part.name.replace("-", " ")
        return Listed(part, tr(_SHAPES[type(mark)], name=name) if mark else name, ink)

    parts = list({part.address: part for part in panel.shown}.values())  # marks of two roles may share a name
    places = {(part.plot, part.name): place for place, part in enumerate(parts) if part.kind != "label"}

    def order(part: Part) -> tuple[int, float]:
        of_its_mark = places.get((part.plot, part.groups[1]), len(parts)) + 0.5 if part.kind == "label" else None
        return part.plot or 0, of_its_mark or places[part.plot, part.name]

    return [listed(part) for part in sorted(parts, key=order)]

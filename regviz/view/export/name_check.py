"""A caller's name for a part is refused if the figure has no such part."""

from collections.abc import Mapping, Sequence
from typing import Any

from regviz.charts.camera import is_drawable
from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.figures.parts import Part
from regviz.files.relevance import NoEffect
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.view.painting.text import FONTS
from regviz.view.platform import application

_KINDS = {"hide": None, "keep": None, "titles": "title", "moved": "label"}  # what each setting can name


def check_names(analyses: Sequence[Analysis], options: FigureOptions, settings: Mapping[str, Any]) -> None:
    """Refuse a name that is in none of the figures. A saved scene's own are not in `settings`, and may be stale."""
    given = Scene().replace(**{setting: settings[setting] for setting in (*_KINDS, "ranges") if setting in settings})
    application(needs_window=False)
    figures = [Figure(analysis, FONTS, options, in_series=len(analyses) > 1) for analysis in analyses]
    parts = [part for figure in figures for part in figure.parts]
    _check_ranges(figures[0], given)
    for setting, kind in _KINDS.items():
        candidates = [part for part in parts if kind in (None, part.kind)]
        known = {alias for part in candidates for alias in part.aliases}
        for entry in getattr(given, setting):
            if (name := entry if kind is None else entry[0]) not in known:
                names = _listed(candidates) or tr("None")
                raise NoEffect(
                    setting, tr("there is no such part as {name!r}. Choose from {names}", name=name, names=names)
                )


def _check_ranges(figure: Figure, given: Scene) -> None:
    for name, (low, high) in given.ranges:
        axes = [panel.axes[name] for panel in figure.panels.values() if name in panel.axes]
        if not axes:
            names = [f"{panel.name}.{axis}" for panel in figure.panels.values() if panel.axes for axis in "xy"]
            cause = tr("there is no such axis as {name!r}. Choose from {names}", name=name, names=", ".join(names))
            raise NoEffect("ranges", cause if names else tr("no panel has axes"))
        if low <= 0 and any(getattr(plot, axis).log for plot, axis in axes):
            raise NoEffect("ranges", tr("{name} is logarithmic, so its limits must be above 0", name=name))
        if not is_drawable((low, high, low, high)):
            raise NoEffect("ranges", tr("the limits of {name} are too close together to draw", name=name))


def _listed(parts: list[Part]) -> str:
    """Return the parts' names panel by panel, with numbered labels under their common name."""
    panels: dict[str, list[str]] = {}
    for part in parts:
        name = part.groups[0] if part.kind == "label" else part.address if part.kind == "plot" else part.name
        panels.setdefault(part.panel, []).append(name)
    return "; ".join(f"{panel}: {', '.join(dict.fromkeys(names))}" for panel, names in panels.items())

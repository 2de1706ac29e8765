"""A caller's name for a part is refused if the figure has no such part."""

from collections.abc import Mapping, Sequence
from typing import Any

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
    given = Scene().replace(**{setting: settings[setting] for setting in _KINDS if setting in settings})
    application(needs_window=False)
    parts = [
        part for analysis in analyses for part in Figure(analysis, FONTS, options, in_series=len(analyses) > 1).parts
    ]
    for setting, kind in _KINDS.items():
        candidates = [part for part in parts if kind in (None, part.kind)]
        known = {alias for part in candidates for alias in part.aliases}
        for entry in getattr(given, setting):
            if (name := entry if kind is None else entry[0]) not in known:
                names = _listed(candidates) or tr("None")
                raise NoEffect(
                    setting, tr("there is no such part as {name!r}. Choose from {names}", name=name, names=names)
                )


def _listed(parts: list[Part]) -> str:
    """Return the parts' names panel by panel, with numbered labels under their common name."""
    panels: dict[str, list[str]] = {}
    for part in parts:
        panels.setdefault(part.panel, []).append(part.groups[0] if part.kind == "label" else part.name)
    return "; ".join(f"{panel}: {', '.join(dict.fromkeys(names))}" for panel, names in panels.items())

"""`regviz.show`, `regviz.export` and `regviz.figure`. Qt is imported only when one of them is called."""

import os
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import ArrayLike

from regviz.errors import InputError
from regviz.files.arrays import ARRAY_KEYWORDS, data_from_arrays
from regviz.files.presets import DEFAULT
from regviz.files.presets import preset as preset_scene
from regviz.files.relevance import NoEffect
from regviz.files.requests import requested_scene
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.samples.data import Data
from regviz.model.scene import Scene
from regviz.view.export.request import FIGURE_KEYWORDS, ExportRequest
from regviz.view.isolation import call_in_new_process, why_qt_is_unsafe_here
from regviz.view.libraries import explaining_missing_libraries

Value = TypeVar("Value")


def _start(x: ArrayLike | None, y: ArrayLike | None, preset: str | None, settings: dict[str, Any]) -> Scene | Data:
    """Return the rows or the preset. What concerns the columns is taken out of `settings`."""
    names = {key: value for key in ARRAY_KEYWORDS if (value := settings.pop(key, None)) is not None}
    if "data" in settings:
        raise InputError(tr("Give the data as x and y."))
    if x is None and y is None:
        if names:
            raise NoEffect(next(iter(names)), tr("it is for a table, not for generated data"))
        return preset_scene(DEFAULT if preset is None else preset)
    if x is None or y is None:
        raise InputError(tr("Give the data as x and y."))
    if preset is not None:
        raise NoEffect("preset", tr("a preset is a whole scene, with points of its own"))
    return data_from_arrays(x, y, **names)


def show(
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    preset: str | None = None,
    topic: str | None = None,
    **settings: Any,
) -> None:
    """Open the window on these arrays, or on a preset, and return when it closes. Call it from the main thread.

    x has one column for each input. `settings` are a scene's, such as degree=5, penalty="l1" or lam=0.1,
    and `x_names`, `y_name`, `category`, `positive` and `negative`. Without `lam`, `C` or `prior_width`, data open at
    the strength that validation picks. `topic` is the tab to open on.
    Ctrl+C, or a notebook's Interrupt, closes the window and raises KeyboardInterrupt.
    """
    if reason := why_qt_is_unsafe_here():
        raise InputError(tr("The window cannot open here: {cause}.", cause=reason))
    with explaining_missing_libraries():
        from regviz.charts.openings import default_start, opening
        from regviz.charts.panel_rules import PANEL_RULES
        from regviz.view.launch import open_window, run

    topic = None if topic is None else str(topic)
    start = _start(x, y, preset, settings)
    if isinstance(start, Scene) and preset is None:
        start = default_start(settings, topic)
    scene = requested_scene(start, settings, "window", rules=PANEL_RULES)
    scene, topic = opening(Analysis(scene), topic, settings, is_whole=preset is not None and "penalty" not in settings)
    run(open_window(scene, topic=topic))


def export(
    path: str | os.PathLike[str],
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    preset: str | None = None,
    **settings: Any,
) -> None:
    """Write a PNG, SVG, PDF, GIF, HTML page or CSV. It needs no display, and works from any thread or process.

    Besides `show`'s settings, including `panels`, it takes `size`, `width`, `height`, `dpi`, `font_size`, `columns`,
    `theme`, `transparent`, `caption`, `embed_data`, `sweep` and `frames`, and the edits `title`, `titles`, `hide`,
    `keep`, `moved`, `ranges` and `plain`.
    """
    request = ExportRequest.of(Path(path), _figure_keywords(settings))
    _where_qt_is_safe(partial(_export, request, _start(x, y, preset, settings), settings))


def figure(
    x: ArrayLike | None = None, y: ArrayLike | None = None, *, preset: str | None = None, **settings: Any
) -> "NotebookFigure":
    """Return a figure that shows itself in a notebook and has `save(path)`. The arguments are `export`'s others."""
    keywords = _figure_keywords(settings)
    shown = ExportRequest.shown_inline(keywords)
    scene = _where_qt_is_safe(partial(_checked_scene, shown, _start(x, y, preset, settings), settings))
    return NotebookFigure(scene, settings, keywords, shown)


class NotebookFigure:
    """The figure is drawn when it is first shown, with a slider if it is a sweep."""

    def __init__(self, scene: Scene, settings: dict[str, Any], keywords: dict[str, Any], shown: ExportRequest) -> None:
        self._scene, self._settings, self._keywords, self._shown = scene, settings, keywords, shown

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write what `regviz.export` would, given the same arguments."""
        request = ExportRequest.of(Path(path), self._keywords)
        _where_qt_is_safe(partial(_write, request, self._scene, self._settings))

    @cached_property
    def _forms(self) -> object:
        return _where_qt_is_safe(partial(_notebook_forms, self._shown, self._scene))

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> object:
        return self._forms

    def __repr__(self) -> str:
        return f"<regviz figure: {', '.join(self._scene.panels)}>"


def _figure_keywords(settings: dict[str, Any]) -> dict[str, Any]:
    """Take the options that belong to the figure out of `settings`, and return them."""
    return {name: settings.pop(name) for name in FIGURE_KEYWORDS if name in settings}


def _where_qt_is_safe(call: Callable[[], Value]) -> Value:
    with explaining_missing_libraries():
        return call_in_new_process(call) if why_qt_is_unsafe_here() else call()


def _scene(start: Scene | Data, settings: dict[str, Any]) -> Scene:
    from regviz.charts.panel_rules import PANEL_RULES

    return requested_scene(start, settings, "figure", rules=PANEL_RULES)


def _checked(request: ExportRequest, scene: Scene, settings: dict[str, Any]) -> Analysis:
    from regviz.charts.panels import check_panels
    from regviz.view.platform import application

    check_panels(scene.panels)
    application(needs_window=False)
    analysis = Analysis(scene)
    request.check_against(analysis, settings)
    return analysis


def _checked_scene(request: ExportRequest, start: Scene | Data, settings: dict[str, Any]) -> Scene:
    return _checked(request, _scene(start, settings), settings).scene


def _export(request: ExportRequest, start: Scene | Data, settings: dict[str, Any]) -> None:
    _write(request, _scene(start, settings), settings)


def _write(request: ExportRequest, scene: Scene, settings: dict[str, Any]) -> None:
    from regviz.view.export.writing import write_export

    write_export(request, _checked(request, scene, settings))


def _notebook_forms(request: ExportRequest, scene: Scene) -> object:
    from regviz.view.export.notebook import notebook_forms
    from regviz.view.platform import application

    application(needs_window=False)
    return notebook_forms(request, Analysis(scene))

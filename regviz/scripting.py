"""`regviz.show` and `regviz.export`. Qt is imported only when one of them is called."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from regviz.errors import InputError
from regviz.files.arrays import data_from_arrays
from regviz.files.presets import DEFAULT
from regviz.files.presets import preset as preset_scene
from regviz.files.relevance import NoEffect
from regviz.files.requests import requested_scene
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.scene.data import Data
from regviz.view.export.request import FIGURE_KEYWORDS, ExportRequest
from regviz.view.isolation import call_in_new_process, why_qt_is_unsafe_here


def _start(x: ArrayLike | None, y: ArrayLike | None, preset: str | None, settings: dict[str, Any]) -> Scene | Data:
    """The rows or the preset. The names of the columns are taken out of `settings`."""
    names = {key: value for key in ("x_names", "y_name") if (value := settings.pop(key, None)) is not None}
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


def show(x: ArrayLike | None = None, y: ArrayLike | None = None, *, preset: str | None = None, **settings: Any) -> None:
    """Open the window on these arrays, or on a preset, and return when it closes. Call it from the main thread.

    x has one column for each input. `settings` are a scene's, such as degree=5, penalty="l1" or lam=0.1,
    and `x_names` and `y_name`. Without `lam` or `C`, data open at the strength that validation picks.
    """
    if reason := why_qt_is_unsafe_here():
        raise InputError(tr("The window cannot open here: {cause}.", cause=reason))
    from regviz.view.launch import open_window, run

    run(open_window(requested_scene(_start(x, y, preset, settings), settings, "window")))


def export(
    path: str | os.PathLike[str],
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    preset: str | None = None,
    **settings: Any,
) -> None:
    """Write a PNG, SVG, PDF, GIF or CSV. It needs no display, and works from any thread or process.

    Besides `show`'s settings, including `panels`, it takes `size`, `width`, `height`, `dpi`, `font_size`, `columns`,
    `theme`, `transparent`, `caption`, `embed_data`, `sweep` and `frames`, and the edits `title`, `titles`, `hide`,
    `keep` and `moved`.
    """
    request = ExportRequest.of(Path(path), {name: settings.pop(name) for name in FIGURE_KEYWORDS if name in settings})
    write = partial(_write, request, _start(x, y, preset, settings), settings)
    if why_qt_is_unsafe_here():
        call_in_new_process(write)
    else:
        write()


def _write(request: ExportRequest, start: Scene | Data, settings: dict[str, Any]) -> None:
    from regviz.view.export.writing import write_export
    from regviz.view.panels import drawn_by
    from regviz.view.platform import application

    analysis = Analysis(requested_scene(start, settings, "figure", drawn_by=drawn_by()))
    request.check_against(analysis, settings)
    application(needs_window=False)
    write_export(request, analysis)

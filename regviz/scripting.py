"""`regviz.show` and `regviz.export`. Qt is imported only when one of them is called."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from regviz.files.presets import DEFAULT
from regviz.files.presets import preset as preset_scene
from regviz.model.analysis import Analysis
from regviz.model.basis import finite_array
from regviz.model.data import Data, Source, fingerprint
from regviz.model.edits import validated, with_data
from regviz.model.scene import Scene


def _scene(x: ArrayLike | None, y: ArrayLike | None, preset: str, settings: dict[str, Any]) -> Scene:
    scene = preset_scene(preset)
    if isinstance(settings.get("panels"), str):
        settings["panels"] = (settings["panels"],)
    if x is None and y is None:
        return scene.replace(**settings)
    inputs, outputs = finite_array(x, "x").copy(), finite_array(y, "y").copy()
    inputs = inputs[:, None] if inputs.ndim == 1 else inputs
    count = inputs.shape[1] if inputs.ndim == 2 else 1
    names: Sequence[str] = settings.pop("x_names", ["x"] if count == 1 else [f"x{i + 1}" for i in range(count)])
    source = Source(fingerprint=fingerprint(inputs, outputs, None, None))
    data = Data(inputs, outputs, tuple(map(str, names)), str(settings.pop("y_name", "y")), source=source)
    scene = with_data(scene, data).replace(**settings)
    return scene if settings.keys() & {"lam", "C"} else validated(Analysis(scene))


def show(x: ArrayLike | None = None, y: ArrayLike | None = None, *, preset: str = DEFAULT, **settings: Any) -> None:
    """Open the window on these arrays, or on a preset, and return when it closes.

    x has one column for each input. `settings` are a scene's, such as degree=5, penalty="l1" or lam=0.1,
    and `x_names` and `y_name`. Without `lam` or `C`, data open at the λ that validation picks.
    """
    from regviz.view.launch import open_window, run

    run(open_window(_scene(x, y, preset, settings)))


def export(
    path: str | os.PathLike[str],
    x: ArrayLike | None = None,
    y: ArrayLike | None = None,
    *,
    preset: str = DEFAULT,
    **settings: Any,
) -> None:
    """Write a PNG, SVG or PDF. No display is needed.

    Besides `show`'s settings, including `panels`, it takes `width`, `height`, `dpi`, `font_size`, `columns`,
    `theme`, `transparent`, `caption` and `embed_data`.
    """
    from regviz.view.export.figure import Figure
    from regviz.view.export.formats import write_figure
    from regviz.view.export.options import FigureOptions
    from regviz.view.platform import application

    options = FigureOptions.checked(
        {name: settings.pop(name) for name in FigureOptions.model_fields if name in settings}
    )
    scene = _scene(x, y, preset, settings)
    application(needs_window=False)
    write_figure(Figure(Analysis(scene), options), Path(path))

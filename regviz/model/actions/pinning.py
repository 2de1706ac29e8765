"""Pinning the current setting as a ghost, and the analysis of what is pinned."""

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.actions.edits import changed, is_editable
from regviz.model.analysis import Analysis
from regviz.model.scene import PINNABLE, Scene


def pinned(analysis: Analysis) -> Scene:
    """Return the scene with its current setting as its ghost.

    Imported rows are never copied into a ghost, which every figure carries among its settings.
    """
    scene, sample = analysis.scene, analysis.sample
    ghost = scene.model_dump(mode="json", include=set(PINNABLE))
    if scene.data is None:
        ghost["points"] = ()
    elif not scene.imported and is_editable(analysis):
        columns = *sample.x.T, sample.base, sample.draws, sample.held_out.astype(float)
        ghost["points"] = [column.tolist() for column in columns]
    return changed(analysis, ghost=ghost)


def ghost_scene(analysis: Analysis) -> Scene:
    """Return the pinned setting, seen along the same axes of weight space as the current one."""
    ghost = analysis.scene.ghost
    return changed(analysis, ghost=None).replace(probe=None, show_cloud=False, **(ghost.changes() if ghost else {}))


def typed_ghost(entries: list[str]) -> dict[str, object]:
    """Return a ghost's settings from words such as `lambda=0.1` and `terms=2,9`.

    The Scene checks them, and reads numbers from text.
    """
    ghost: dict[str, object] = {}
    for entry in entries:
        name, is_pair, value = entry.partition("=")
        if not is_pair:
            raise InputError(tr("A ghost's setting is written like lambda=0.1, not {text!r}.", text=entry))
        name = {"lambda": "lam", "gamma": "factors"}.get(name, name.replace("-", "_"))
        is_list = name == "terms" or ("," in value and name != "target")
        ghost[name] = tuple(value.split(",")) if is_list else value
    return ghost

"""Pinning the current setting as a ghost, and the analysis of what is pinned."""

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

"""The leading penalty: the one that λ, C and the read-outs belong to. It is always one that is on show."""

from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.fitting.penalty import Penalty
from regviz.model.scene import Scene


def penalty_of_the_regions(scene: Scene) -> Penalty:
    """Return the selected penalty, unless only other penalties have a region on show; then return the first of those.

    The best subset keeps its place, because no region can be drawn at its strength.
    """
    selected = scene.regularizer
    if scene.penalty in scene.regions or selected.counts_weights:
        return selected
    return next(filter(scene.error_measure.takes, map(scene.penalty_named, scene.regions)), selected)


def leading_penalty(scene: Scene) -> Penalty:
    """Return the selected penalty if any panel draws it, and otherwise the first whose region is on show."""
    shows_only_regions = len(scene.regions) == len(scene.panels)
    return penalty_of_the_regions(scene) if shows_only_regions else scene.regularizer


def with_leading_penalty(analysis: Analysis) -> Analysis:
    """Return the analysis of the same picture with its leading penalty selected."""
    penalty = leading_penalty(analysis.scene)
    if penalty == analysis.penalty:
        return analysis
    return Analysis(changed(analysis, penalty=penalty.name), analysis.worker)

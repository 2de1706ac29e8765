"""Editing points of two classes: a point moves in its inputs alone, and its class is flipped, not dragged."""

import numpy as np

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.actions.edits import changed, columns_of, new_draw, validated, with_rows
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.losses import FOR_CLASSES, FOR_CURVES
from regviz.model.prepared import check_rows, origin_of
from regviz.model.samples.classes import FIRST_SHAPE
from regviz.model.scene import Scene


def task_chosen(analysis: Analysis, classifies: bool) -> Scene:
    """Return the scene turned to classification, or to regression.

    A table keeps its points and gets a λ for its new loss. Generated points give way to ones of the other kind.
    """
    scene = analysis.scene
    if not scene.imported:
        is_same = scene.generates_classes == classifies
        return scene if is_same else changed(analysis, target=FIRST_SHAPE if classifies else Scene().target)
    if scene.error_measure.classifies == classifies:
        return scene
    other = Analysis(changed(analysis, loss=FOR_CLASSES if classifies else FOR_CURVES), analysis.worker)
    check_rows(other.loss, len(other.sample.base), other.scene.size, other.scene.has_classes)
    return validated(other)


def _keeping_both_classes(analysis: Analysis, x: Array, base: Array, draws: Array, held_out: Array) -> Scene:
    if base.min() == base.max():
        raise InputError(tr("Each class needs at least one point."))
    return with_rows(analysis, x, base, draws, held_out)


def _unblurred(analysis: Analysis, place: Array, draw: float) -> Array:
    """Return where a point must be kept, for the noise to carry it to this place."""
    classes = origin_of(analysis.scene).classes
    return place if classes is None else place - classes.blur(np.array([draw]))[0]


def point_moved(analysis: Analysis, row: int, place: Array) -> Scene:
    inputs, base, draws, held_out = columns_of(analysis)
    inputs[row] = _unblurred(analysis, place, draws[row])
    return with_rows(analysis, inputs, base, draws, held_out)


def point_flipped(analysis: Analysis, row: int) -> Scene:
    inputs, base, draws, held_out = columns_of(analysis)
    base[row] = base.min() if base[row] == base.max() else base.max()
    return _keeping_both_classes(analysis, inputs, base, draws, held_out)


def point_added(analysis: Analysis, place: Array, is_upper: bool) -> Scene:
    base, draw = analysis.sample.base, new_draw(analysis)
    row = _unblurred(analysis, place, draw), base.max() if is_upper else base.min(), draw, 0.0
    pairs = zip(columns_of(analysis), row, strict=True)
    return with_rows(analysis, *(np.concatenate([column, [value]]) for column, value in pairs))


def point_deleted(analysis: Analysis, row: int) -> Scene:
    return _keeping_both_classes(analysis, *(np.delete(column, row, axis=0) for column in columns_of(analysis)))

"""Penalties by name, with their default parameters."""

from regviz.model.geometry.space import WeightSpace
from regviz.model.scene import Scene


def named(name):
    return Scene().penalty_named(name)


def space_of(analysis, name):
    return WeightSpace(analysis, analysis.scene.penalty_named(name))

"""Scenes saved in older formats become scenes of today, with the same numbers and the same picture."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Any

from regviz.errors import InputError
from regviz.files.part_names import feature_ids, spelled
from regviz.model.analysis import Analysis
from regviz.model.geometry.space import first_admitted, plane_pair
from regviz.model.prepared import origin_of
from regviz.model.samples.data import Data
from regviz.model.samples.sample import sample_of
from regviz.model.scene import Scene

# Format 2 named a weight's curve after its label. These are each kind's prefix, and the length of its labels.
_LABEL_LENGTHS = {"path-": 11, "": 18}
_PART = re.compile(r"(?P<scope>(?:.*\.)?)(?P<id>.*?)(?P<label>-label(?:-(?P<number>[0-9]+))?)?", re.DOTALL)


def scene_from_version_1(settings: dict[str, Any], data: Data | None) -> Scene:
    """Return a scene as format 1 drew it: a slice, linear in several inputs, with x mapped by its training rows."""
    linear = {"degree": 1} if data is not None and data.x.shape[1] > 1 else {}
    scene = Scene.checked({**settings, **linear, "space": "slice", "data": data})
    if not (scene.imported and scene.inputs == 1 and scene.scale == "auto"):
        return scene
    sample = sample_of(origin_of(scene))
    low, high = float(sample.x[sample.train].min()), float(sample.x[sample.train].max())
    if (low, high) == sample.x_span:
        return scene
    if low == high:  # a single value was shifted and not scaled
        reach = max(1.0, abs(low) * 1e-15)
        low, high = low - reach, high + reach
    return scene.replace(x_range=(low, high))


def with_first_weight_across(scene: Scene) -> Scene:
    """Return the scene with the fold's weight that formats 1 and 2 took by default: the first that L1 admits."""
    if scene.across is None and plane_pair(scene) is None:
        with suppress(InputError):  # such a scene has no picture to keep
            return scene.replace(across=first_admitted(Analysis(scene)))
    return scene


def with_full_curve_names(scene: Scene, may_be_current: bool = False) -> Scene:
    """Return the scene with its figure edits addressed by the columns' full names, which format 2 shortened.

    A lesson has no version, so its names `may_be_current`. Then one that is a curve's full name means that curve alone.
    """
    if scene.data is None or scene.inputs == 1 or not (scene.hide or scene.keep or scene.moved):
        return scene
    curves = _curves_by_old_id(scene, scene.data.x_names)
    if may_be_current:
        current = {id for ids in curves.values() for id in ids}
        curves = {old: ids for old, ids in curves.items() if old not in current}

    def renamed(names: tuple[str, ...]) -> list[str]:
        return list(dict.fromkeys(new for name in names for new in _new_names(name, curves)))

    moved = {new: offset for name, offset in scene.moved for new in _new_names(name, curves)}
    return scene.replace(hide=renamed(scene.hide), keep=renamed(scene.keep), moved=moved)


def _curves_by_old_id(scene: Scene, input_names: tuple[str, ...]) -> dict[str, list[str]]:
    """Return the IDs that each old one stood for. There are several where labels were shortened to the same text."""
    curves = defaultdict(list)
    for index, id in enumerate(feature_ids(scene.raw_basis, input_names)[1:], 1):
        for prefix, length in _LABEL_LENGTHS.items():
            label = _old_label(scene.raw_basis.feature_name(index, input_names), length)
            old = spelled(re.split(r"\s=|:", prefix + label)[0])
            curves[old if any(map(str.isalpha, old)) else "value"].append(prefix + id)
    return dict(curves)


def _old_label(name: str, length: int) -> str:
    """Return a feature's label as format 2 shortened it. A category's level got six more letters."""
    column, bracket, level = name.partition("[")
    if bracket:
        length += 6
        kept = max(length - len(level) - 2, 3)
        name = f"{column[:kept]}…[{level}" if len(column) > kept + 1 else name
    line = " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())
    return line if len(line) <= length else line[: length - 1] + "…"


def _new_names(name: str, curves: dict[str, list[str]]) -> list[str]:
    """Return what the name of a part becomes. Labels that were numbered are taken in the order of their columns."""
    part = _PART.fullmatch(name)
    if part is None or part["id"] not in curves:
        return [name]
    ids = curves[part["id"]]
    if part["number"]:
        ids = ids[int(part["number"]) - 1 :][:1]
    names = [part["scope"] + id + ("-label" if part["label"] else "") for id in ids]
    # Without the prefix, the old name may also be that of another part, such as `target`.
    return names if part["id"].startswith("path-") else list(dict.fromkeys([name, *names]))

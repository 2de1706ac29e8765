"""Named starting scenes, and the way that presets and lessons write settings down."""

import tomllib
from dataclasses import dataclass
from functools import cache
from typing import Any

from regviz.bundled import RESOURCES
from regviz.errors import InputError
from regviz.files.scenes import Rows
from regviz.language import tr
from regviz.model.scene import Scene

DEFAULT = "overfit"
FIRST_SCREEN = "two-terms"


@dataclass(frozen=True)
class Preset:
    title: str
    scene: Scene


def with_settings(scene: Scene, settings: dict[str, Any]) -> Scene:
    """`settings` names a Scene's fields, with `x` and `y` for explicit points, and perhaps their noise's `draws`."""
    changes = dict(settings)
    if "x" in changes or "y" in changes:
        rows = {"x": [changes.pop("x", [])], "y": changes.pop("y", []), "draws": changes.pop("draws", None)}
        changes["data"] = Rows.checked(rows).as_data()
    if changes.keys() & {"plane", "across"}:
        changes.setdefault("plane_chosen", True)
    if changes.keys() & {"plane", "probe"} and "across" not in changes:  # both are in a slice's coordinates
        changes.setdefault("space", "slice")
    return scene.replace(**changes)


@cache
def presets() -> dict[str, Preset]:
    tables = tomllib.loads((RESOURCES / "presets.toml").read_text(encoding="utf-8"))
    return {name: Preset(table.pop("title"), with_settings(Scene(), table)) for name, table in tables.items()}


def preset(name: str = DEFAULT) -> Scene:
    if name not in presets():
        raise InputError(
            tr("There is no preset {name!r}. Choose from {choices}.", name=name, choices=", ".join(presets()))
        )
    return presets()[name].scene

"""These functions say what a click, a drag or new words in the export preview do to a Scene."""

from typing import Any

from regviz.charts.figures.editing import FURNITURE
from regviz.charts.figures.figure import HEADING
from regviz.charts.figures.parts import Part
from regviz.charts.figures.plain import is_plain
from regviz.model.scene import Scene
from regviz.model.scene.figure import FigureEdits


def edits_of(scene: Scene) -> dict[str, Any]:
    return {name: getattr(scene, name) for name in FigureEdits.model_fields}


def _without(names: tuple[str, ...], part: Part) -> tuple[str, ...]:
    return tuple(name for name in names if name != part.address)


def hidden(scene: Scene, part: Part) -> Scene:
    return scene.replace(hide=(*_without(scene.hide, part), part.address), keep=_without(scene.keep, part))


def shown(scene: Scene, part: Part) -> Scene:
    """Show the part again. It must be kept by name if figures omit it by default, or if a wider name hides it."""
    hide, keep = _without(scene.hide, part), _without(scene.keep, part)
    is_left_out = part.role in FURNITURE or (scene.plain and not is_plain(part, scene))
    is_still_hidden = is_left_out or hide == scene.hide or not part.aliases.isdisjoint(hide)
    return scene.replace(hide=hide, keep=(*keep, part.address) if is_still_hidden else keep)


def is_the_figures_title(scene: Scene, part: Part) -> bool:
    """A figure's title also stands in for that of its only panel."""
    return part == HEADING or (part.name == "title" and bool(scene.title) and len(scene.panels) == 1)


def retitled(scene: Scene, part: Part, words: str) -> Scene:
    """Rewrite a title, or remove it if `words` is empty."""
    if is_the_figures_title(scene, part):
        return scene.replace(title=words or (None if part == HEADING else ""))
    return scene.replace(titles={**dict(scene.titles), part.address: words}) if words else hidden(scene, part)


def moved(scene: Scene, part: Part, right: float, down: float) -> Scene:
    return scene.replace(moved={**dict(scene.moved), part.address: (round(right, 1), round(down, 1))})


def with_every_part(scene: Scene) -> Scene:
    """Return the scene without the edits that hide, move or rewrite a part."""
    return unedited(scene).replace(ranges=scene.ranges)


def unedited(scene: Scene) -> Scene:
    return scene.replace(**dict(FigureEdits()))

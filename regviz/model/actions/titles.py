"""When the titles that a user gave a figure stop describing it.

Nothing can tell what the words mean, so a title is taken to describe the data, the features, the loss and the penalty.
It outlasts a change of strength, as it does in a sweep, unless it quotes a number.
"""

import re
from collections.abc import Collection

from regviz.model.scene import Scene
from regviz.model.scene.settings import STRENGTHS, DataSettings, DescentSettings, FeatureSettings, RegularizerSettings

Title = tuple[str | None, str]  # the name of a part, or None for the whole figure, and the words

_STRENGTH = {*STRENGTHS, "subset_size", "step", "rate"}
_GROUPS = DataSettings, FeatureSettings, RegularizerSettings, DescentSettings
_SUBJECT = {name for group in _GROUPS for name in group.model_fields} - _STRENGTH | {"path_axis", "noise_curves"}
_NUMBER = re.compile(r"(?<![A-Za-z\d])\d|∞")  # but not the digit in a name such as L1


def typed_titles(scene: Scene) -> list[Title]:
    """Return the titles that have words. An empty one only hides regviz's own, and so describes nothing."""
    return [(name, words) for name, words in ((None, scene.title), *scene.titles) if words]


def stale_titles(before: Scene, after: Scene) -> list[Title]:
    """Return the titles of `before` that do not describe `after`."""

    def differ_in(settings: set[str]) -> bool:
        return any(getattr(before, name) != getattr(after, name) for name in settings)

    def is_stale(name: str | None, words: str) -> bool:
        has_lost_a_panel = name is None and not set(before.panels) <= set(after.panels)
        return has_lost_a_panel or differ_in(_SUBJECT | _STRENGTH if _NUMBER.search(words) else _SUBJECT)

    return [title for title in typed_titles(before) if is_stale(*title)]


def without_titles(scene: Scene, titles: Collection[Title]) -> Scene:
    """Return the scene with regviz's own words in place of those of `titles` that it has."""
    if not titles:
        return scene
    title = None if (None, scene.title) in titles else scene.title
    return scene.replace(title=title, titles=tuple(each for each in scene.titles if each not in titles))


def with_titles(scene: Scene, titles: Collection[Title]) -> Scene:
    """Return the scene with `titles` added to its own, or in their place."""
    named = dict((*scene.titles, *titles))
    return scene.replace(title=named.pop(None, scene.title), titles=named)

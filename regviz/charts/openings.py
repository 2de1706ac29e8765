"""The scene and the tab that a window opens on, given a caller's options."""

from collections.abc import Mapping
from typing import Any

from regviz.charts.topic_rules import drawing_settings, on_these_data, topic_for, topic_for_model, with_topics_panels
from regviz.errors import InputError
from regviz.files.lessons import wording
from regviz.files.presets import preset
from regviz.files.topics import FIRST_TOPIC, topic, topics
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.scene.settings import STRENGTHS


def default_start(settings: Mapping[str, Any], name: str | None) -> Scene:
    """Return the scene that options apply to, where the caller names neither a file nor a preset."""
    is_bare = not settings.keys() - {"panels", "notation"}
    return topic(name or FIRST_TOPIC).opening() if name or is_bare else preset()


def opening(analysis: Analysis, name: str | None, settings: Mapping[str, Any], is_whole: bool) -> tuple[Scene, str]:
    """Return the scene to show, and the ID of its topic. A scene that `is_whole` was saved with its own panels."""
    scene = analysis.scene
    if name is None and (is_whole or "panels" in settings):
        return scene, topic_for(scene)
    if name is None:
        name = topic_for_model(scene)
        return with_topics_panels(topics()[name], scene), name
    chosen = topic(name)
    if "penalty" in settings and not chosen.offers(scene.penalty):
        message = tr(
            "The topic {name} takes these penalties: {choices}.", name=name, choices=", ".join(chosen.penalties or ())
        )
        raise InputError(message)
    try:
        shown = on_these_data(chosen, analysis)
    except InputError as reason:
        raise InputError(
            tr("{topic} cannot show these data. {reason}", topic=wording(chosen.title), reason=reason)
        ) from None
    if settings.keys() & STRENGTHS and (shown.penalty, shown.loss) == (scene.penalty, scene.loss):
        shown = shown.replace(**{strength: getattr(scene, strength) for strength in STRENGTHS})  # the caller's is held
    asked_for = settings.keys() & {"panels", "test_share", *drawing_settings(chosen)}
    return shown.replace(**{setting: getattr(scene, setting) for setting in asked_for}), name

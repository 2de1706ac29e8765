"""A file's suffix says which kind of thing it is. Anything not listed is a table."""

from pathlib import Path

from regviz.files.figures import FIGURE_SUFFIXES, load_figure
from regviz.files.scenes import AwaitingData, load_scene
from regviz.model.jobs import Report, ignore_progress
from regviz.model.scene import Scene

SCENE_SUFFIXES = (".json", ".regviz")


def is_lesson(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def is_scene(path: Path) -> bool:
    return path.suffix.lower() in SCENE_SUFFIXES


def is_figure(path: Path) -> bool:
    return path.suffix.lower() in FIGURE_SUFFIXES


def holds_scene(path: Path) -> bool:
    return is_scene(path) or is_figure(path)


def load_document(path: Path, report: Report = ignore_progress) -> Scene | AwaitingData:
    return load_scene(path, report) if is_scene(path) else load_figure(path)

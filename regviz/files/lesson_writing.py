"""Adding a scene to a lesson file as its last step. What the file holds already, comments too, stays as it is."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from regviz.errors import InputError
from regviz.files.disk import check_suffix, read_bytes, write_together
from regviz.files.lesson_folder import MAX_FOLDER_BYTES, LessonFolder, too_much_data
from regviz.files.lessons import MAX_BYTES, QUOTED, Lesson, blaming, load_lesson, parse_lesson
from regviz.files.presets import DEFAULT, preset, with_settings
from regviz.files.scenes import encode
from regviz.language import tr
from regviz.model.actions.edits import with_data
from regviz.model.actions.titles import typed_titles, without_titles
from regviz.model.scene import Scene

_MAX_LISTED = 100  # points; more go in a file of their own


class Addition(NamedTuple):
    """An Addition is a longer lesson that is not yet on the disk."""

    lesson: Lesson
    files: dict[Path, bytes]  # the lesson's own comes last

    def write(self) -> None:
        write_together(self.files.items())


def _settings_from(start: Scene, scene: Scene, points: dict[str, Any]) -> dict[str, Any] | None:
    """Return the few settings that turn `start` into `scene`, or None if one must be unset, which TOML cannot say."""
    wanted = scene.model_dump(mode="json", exclude={"data"}, exclude_none=True)
    settings: dict[str, Any] = {}
    reached = start
    with suppress(InputError):
        # One setting may imply another, which the next round then corrects.
        while True:
            wrong = {name: value for name, value in wanted.items() if getattr(reached, name) != getattr(scene, name)}
            if scene.terms is None and reached.terms is not None:
                wrong["degree"] = scene.degree
            is_stuck = wrong.keys() <= settings.keys()
            settings |= wrong
            reached = with_settings(start, settings | points)
            if is_stuck:
                break
        is_writable = None not in settings.get("ghost", {}).values()
        if is_writable and vars(reached) | {"data": None} == vars(scene) | {"data": None}:
            return settings | points
    return None


def _starts(scene: Scene) -> Iterator[tuple[Scene | None, dict[str, Any]]]:
    """Yield the ways to begin, the most readable first: a scene to save beside the lesson or None, and any points."""
    data = scene.data
    if data is None:
        yield None, {}
    elif scene.imported:
        yield with_data(Scene(), data), {}  # later steps on the same table share it
    elif scene.inputs == 1 and len(data.y) <= _MAX_LISTED and data.held_out is None:
        draws = {} if data.draws is None else {"draws": data.draws.tolist()}
        yield None, {"x": data.x[:, 0].tolist(), "y": data.y.tolist(), **draws}
    yield scene.replace(notation="lin"), {}


def _place_for(content: bytes, lesson: Path) -> Path:
    """Return a free name beside the lesson, or the file that holds just this already."""
    for number in count(1):
        path = lesson.with_name(f"{lesson.stem.lstrip('.')}-scene-{number}.json")
        if not os.path.lexists(path):
            return path
        with suppress(InputError):
            if not path.is_symlink() and read_bytes(path, len(content)) == content:
                return path
    raise AssertionError


def _step_as_toml(step: dict[str, Any]) -> str:
    import tomlkit

    text = tomlkit.string(step["text"], multiline="\n" in step["text"])
    return tomlkit.dumps({"step": [step | {"text": text}]})


def with_step(path: Path, scene: Scene, title: str, text: str, controls: list[str], lesson_title: str = "") -> Addition:
    """Return the lesson with one more step, which has a title of its own and so takes none of a figure's.

    If there is no such lesson yet, it is begun, with `lesson_title` or else the file's name as its title.
    """
    import tomlkit

    scene = without_titles(scene, typed_titles(scene))
    check_suffix(path, [".toml"])
    if scene.data is not None and scene.data.x.size + scene.data.y.size > MAX_FOLDER_BYTES // 4:
        raise too_much_data()
    before = tomlkit.dumps({"title": lesson_title or path.stem}).encode()
    if os.path.lexists(path):
        load_lesson(path)  # never add to some other kind of TOML file
        before = read_bytes(path, MAX_BYTES)
    saved, settings = next(
        (saved, settings)
        for saved, points in _starts(scene)
        if (settings := _settings_from(saved or preset(), scene, points)) is not None
    )
    files, folder, start = {}, LessonFolder(path), DEFAULT
    if saved is not None:
        content = encode(saved)
        beside = _place_for(content, path)
        files, start = {} if beside.exists() else {beside: content}, beside.name
        folder.expect(start, saved, len(content))
    step = {"title": title, "text": text, **({"live": True} if QUOTED.search(text) else {})}
    step |= {"preset": start, "controls": controls, "scene": settings}
    addition = "\n" + _step_as_toml(step)
    if b"\r\n" in before:
        addition = addition.replace("\n", "\r\n")
    files[path] = before + (b"" if before.endswith(b"\n") else b"\n") + addition.encode(errors="replace")
    with blaming(path.name):
        if len(files[path]) > MAX_BYTES:
            raise InputError(tr("The lesson would be larger than {limit} MB.", limit=MAX_BYTES // 10**6))
    return Addition(parse_lesson(files[path], path.name, folder), files)

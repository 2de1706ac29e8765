"""The tables and saved scenes that a lesson names. It may come from a stranger, so only its own folder is read."""

import os
from contextlib import suppress
from pathlib import Path, PureWindowsPath

from pydantic import model_validator

from regviz.errors import InputError
from regviz.files import tables
from regviz.files.scenes import AwaitingData, load_scene
from regviz.language import tr
from regviz.model.samples.data import Data, TableChoices
from regviz.model.scene import Scene

MAX_FOLDER_BYTES = 20 * 10**6
_MAX_READINGS = 20
_LISTS = ("x", "skip", "category", "missing")  # each may be given as one string


class Table(TableChoices):
    """A file's name, alone or with the choices for reading it."""

    file: str
    test: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _spelled_out(cls, given: object) -> object:
        if isinstance(given, dict):
            return given | {name: [given[name]] for name in _LISTS if isinstance(given.get(name), str)}
        return {"file": given} if isinstance(given, str) else given


def too_much_data() -> InputError:
    return InputError(tr("A lesson can read at most {limit} MB of tables and scenes.", limit=MAX_FOLDER_BYTES // 10**6))


class LessonFolder:
    """A lesson's folder, in which each file is read once however many steps use it."""

    def __init__(self, lesson: Path) -> None:
        self._folder = Path(os.path.realpath(lesson.parent))
        self._tables: dict[Table, Data] = {}
        self._scenes: dict[str, Scene] = {}
        self._bytes = 0

    def _admitted(self, name: str) -> Path:
        """Return the path of the named file. Raises InputError if it is outside the folder, or too large."""
        outside = InputError(tr("A lesson can read only files in its own folder, and {name!r} is not one.", name=name))
        spelled = PureWindowsPath(name)  # it knows both kinds of slash, drives and network shares
        # The spelling is judged first, because merely resolving a share's name would contact its host.
        if spelled.anchor or "\0" in name or any(part.startswith(".") for part in spelled.parts):
            raise outside
        path = Path(os.path.realpath(self._folder.joinpath(*spelled.parts)))
        if not path.is_relative_to(self._folder):
            raise outside
        with suppress(OSError):  # reading it explains
            self._count(path.stat().st_size)
        return path

    def _count(self, size: int) -> None:
        self._bytes += size
        if self._bytes > MAX_FOLDER_BYTES:
            raise too_much_data()

    def expect(self, name: str, scene: Scene, size: int) -> None:
        """Count and remember a scene that is about to be saved here, as if it had been read."""
        self._count(size)
        self._scenes[name] = scene

    def table(self, table: Table) -> Data:
        if table not in self._tables:
            if len(self._tables) == _MAX_READINGS:
                raise InputError(tr("A lesson can read at most {limit} different tables.", limit=_MAX_READINGS))
            choices = TableChoices.checked({name: getattr(table, name) for name in TableChoices.model_fields})
            test = None if table.test is None else self._admitted(table.test)
            self._tables[table] = tables.load_unasked(self._admitted(table.file), choices, test=test)
        return self._tables[table]

    def scene(self, name: str) -> Scene:
        if name not in self._scenes:
            scene = load_scene(self._admitted(name))
            if isinstance(scene, AwaitingData):
                raise InputError(tr("{name} does not hold its data.", name=name))
            self._scenes[name] = scene
        return self._scenes[name]

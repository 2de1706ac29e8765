"""Where the window's work came from, and so what closing it or writing a file could destroy."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from regviz.model.jobs import Report, ignore_progress
from regviz.model.samples.data import Data, Source
from regviz.model.scene import Scene
from regviz.model.scene.figure import FigureEdits
from regviz.view.dialogs.figure_edits import edits_of
from regviz.view.dialogs.figure_output import NextFile
from regviz.view.export.reopening import ReopenedFigure

_BLOCK_BYTES = 4_000_000
_NO_EDITS = dict(FigureEdits())


def digest(path: Path, report: Report = ignore_progress) -> bytes | None:
    """Return a hash of an ordinary file, or else None. Dates and sizes miss some changes, and invent others."""
    try:
        if not path.is_file():
            return None
        size, content = path.stat().st_size, hashlib.sha256()
        with path.open("rb") as file:
            while block := file.read(_BLOCK_BYTES):
                report(file.tell() / max(size, 1))
                content.update(block)
        return content.digest()
    except OSError:
        return None


def has_figure_edits(scene: Scene) -> bool:
    return edits_of(scene) != _NO_EDITS


class Draft(NamedTuple):
    """The export dialog reopens on its last figure for as long as the window's scene stays the same."""

    window: Scene
    panel: str | None  # the one that was exported alone
    figure: Scene


class Document:
    """What one tab's work was opened from, and where it is saved."""

    def __init__(self, scene: Scene) -> None:
        self.opened = scene  # what Reset goes back to
        self.origins = Origins(scene)
        self.name = ""
        self.path: Path | None = None  # the scene file that Save writes to
        self.digest: bytes | None = None  # of that file, when it was read or written
        self.figure: ReopenedFigure | None = None  # the figure that it was opened from
        self.draft: Draft | None = None
        self.next_files: dict[Source | None, NextFile] = {}  # by table, so that one's rows never go out for another's


class Origins:
    def __init__(self, scene: Scene) -> None:
        self._stored_data = scene.data  # points that can be had again
        self._stored_scene: Scene | None = None
        self._stored_edits = edits_of(scene)  # those of a figure that can be had again
        self._settings_matter = False  # those of a preset or a table are only play
        self._without_file: set[str] = set()  # fingerprints of tables, kept because Undo can bring one back

    def start_from(self, scene: Scene) -> None:
        self._stored_data, self._stored_scene, self._settings_matter = scene.data, None, False
        self.note_edits_stored(scene)

    def note_stored(self, scene: Scene) -> None:
        """A scene file or a figure holds this scene."""
        self._stored_data, self._stored_scene, self._settings_matter = scene.data, scene, True
        self.note_edits_stored(scene)

    def note_edits_stored(self, scene: Scene) -> None:
        """A file holds this scene's edits to its figure."""
        self._stored_edits = edits_of(scene)

    def note_only_copy(self, scene: Scene) -> None:
        """No file holds this scene: it was pasted or recovered, or its file was replaced."""
        self._stored_data, self._stored_scene, self._settings_matter = None, None, True
        if scene.data is not None and scene.data.source is not None:
            self._without_file.add(scene.data.source.fingerprint)

    def has_unsaved_points(self, data: Data | None) -> bool:
        if data is None or data == self._stored_data:
            return False
        return data.edited or (data.source is not None and data.source.fingerprint in self._without_file)

    def has_unsaved_edits(self, scene: Scene) -> bool:
        return has_figure_edits(scene) and edits_of(scene) != self._stored_edits

    def is_unsaved(self, scene: Scene) -> bool:
        has_unsaved_settings = self._settings_matter and scene != self._stored_scene
        return has_unsaved_settings or self.has_unsaved_points(scene.data) or self.has_unsaved_edits(scene)

"""A scene is saved as one readable, versioned JSON document. Reading one only ever parses and validates."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from regviz.errors import InputError
from regviz.files.disk import reading, write_together
from regviz.files.long_json import parsed, pieces_of
from regviz.files.migrations import scene_from_version_1, with_first_weight_across, with_full_curve_names
from regviz.language import tr
from regviz.model.arrays import Array, Mask
from regviz.model.checked import CheckedModel
from regviz.model.jobs import Report, ignore_progress
from regviz.model.samples.data import Data, Source
from regviz.model.scene import Scene

FORMAT = "regviz scene"
VERSION = 3
MAX_BYTES = 1000 * 10**6
BLOCK_BYTES = 80_000
_BLOCK_ROWS = 4096


def _unless_read_already(value: object, check: ValidatorFunctionWrapHandler) -> object:
    return value if isinstance(value, np.ndarray) else check(value)


Numbers = Annotated[list[float], WrapValidator(_unless_read_already)]


class Labels(CheckedModel):
    """These are all the fields of Data but the numbers."""

    x_names: tuple[str, ...] = ("x",)
    y_name: str = "y"
    x_origins: tuple[date | None, ...] = ()
    y_levels: tuple[str, str] | None = None
    source: Source | None = None
    edited: bool = False

    @classmethod
    def of(cls, data: Data) -> Self:
        return cls.model_construct(**{name: getattr(data, name) for name in cls.model_fields})

    def around(self, x: Array, y: Array, held_out: Mask | None, draws: Array | None) -> Data:
        labels = {name: getattr(self, name) for name in Labels.model_fields}
        return Data(x, y, held_out=held_out, draws=draws, **labels)


class Rows(Labels):
    """These are data as they are written down, where x is a list of columns."""

    x: list[Numbers]
    y: Numbers
    held_out: list[bool] | None = None
    draws: Numbers | None = None

    def as_data(self) -> Data:
        if any(len(column) != len(self.y) for column in self.x):
            raise InputError(tr("The columns have different numbers of rows."))
        held_out = None if self.held_out is None else np.array(self.held_out, bool)
        draws = None if self.draws is None else np.array(self.draws)
        x = np.empty((len(self.y), len(self.x)))
        for start in range(0, len(x) if self.x else 0, _BLOCK_ROWS):  # with no third copy of a large table
            rows = slice(start, start + _BLOCK_ROWS)
            x[rows] = np.transpose([column[rows] for column in self.x])
        return self.around(x, np.array(self.y), held_out, draws)


class Withheld(CheckedModel):
    """This stands in for imported rows that a figure does not carry."""

    source: Source
    edited: bool = False


class _Document(CheckedModel):
    format: str
    version: int = Field(ge=1)
    settings: dict[str, Any]
    data: Rows | None = None
    withheld: Withheld | None = None


@dataclass(frozen=True)
class AwaitingData:
    """These are a figure's settings, which become a scene again once the user supplies the table."""

    settings: dict[str, Any]
    withheld: Withheld
    version: int

    def complete(self, data: Data) -> Scene:
        if data.source is None or data.source.fingerprint != self.withheld.source.fingerprint:
            raise InputError(tr("These are not the data that the figure was made from."))
        return _scene(self.settings, data, self.version)


def _scene(settings: dict[str, Any], data: Data | None, version: int) -> Scene:
    if version < 3:  # the errors always had E_aug
        settings = {**settings, "show_e_aug": True}
    scene = scene_from_version_1(settings, data) if version == 1 else Scene.checked({**settings, "data": data})
    return with_first_weight_across(with_full_curve_names(scene)) if version < 3 else scene


def encode(scene: Scene, with_imported_rows: bool = True) -> bytes:
    return b"".join(_encoded(scene, with_imported_rows, ignore_progress))


def _encoded(scene: Scene, with_imported_rows: bool, report: Report) -> Iterator[bytes]:
    document: dict[str, Any] = {"format": FORMAT, "version": VERSION}
    document["settings"] = scene.model_dump(mode="json", exclude={"data"})
    data = scene.data
    if data is not None and data.source is not None and not (with_imported_rows or data.source.is_public):
        document["withheld"] = Withheld(source=data.source, edited=data.edited).model_dump(mode="json")
    elif data is not None:
        arrays = {"x": data.x.T, "y": data.y, "held_out": data.held_out, "draws": data.draws}
        document["data"] = Labels.of(data).model_dump(mode="json") | arrays
    total = 1 if data is None else data.x.size + 2 * len(data.y)
    size = done = 0
    for piece, numbers in pieces_of(document):
        size, done = size + len(piece), done + numbers
        if size >= MAX_BYTES:
            raise InputError(tr("The scene is larger than the limit of {limit:,} MB.", limit=MAX_BYTES // 10**6))
        report(done / total)
        yield piece
    yield b"\n"


def decode(content: bytes, name: str) -> Scene | AwaitingData:
    return _decoded((content[start : start + BLOCK_BYTES] for start in range(0, len(content), BLOCK_BYTES)), name)


def _decoded(blocks: Iterable[bytes], name: str) -> Scene | AwaitingData:
    try:
        raw = parsed(blocks)
    except (ValueError, RecursionError) as error:
        raise InputError(tr("{name} is damaged: {reason}", name=name, reason=error)) from None
    if not isinstance(raw, dict) or not isinstance(raw.get("format"), str) or raw["format"] != FORMAT:
        raise InputError(tr("{name} is not a regviz scene.", name=name))
    if isinstance(raw.get("version"), int) and raw["version"] > VERSION:
        raise InputError(tr("{name} was saved by a newer regviz. Upgrade regviz to open it.", name=name))
    try:
        document = _Document.checked(raw)
        if document.withheld is None:
            return _scene(document.settings, document.data.as_data() if document.data else None, document.version)
        stand_in = Data(np.zeros((1, 1)), np.zeros(1), source=document.withheld.source)
        waiting = AwaitingData(document.settings, document.withheld, document.version)
        waiting.complete(stand_in)  # find bad settings before asking for a file
        return waiting
    except InputError as error:
        raise InputError(tr("{name} is damaged: {reason}", name=name, reason=error)) from None


def save_scene(scene: Scene, path: Path, report: Report = ignore_progress) -> bytes:
    """Write the scene, and return the file's SHA-256 digest. If `report` cancels, the old file stays."""
    digest = hashlib.sha256()

    def content() -> Iterator[bytes]:
        for piece in _encoded(scene, True, report):
            digest.update(piece)
            yield piece

    def files() -> Iterator[tuple[Path, Iterator[bytes]]]:
        yield path, content()
        report(1.0)  # the disk may have taken a while, and this is the last moment before the rename

    write_together(files())
    return digest.digest()


def load_scene(path: Path, report: Report = ignore_progress) -> Scene | AwaitingData:
    with reading(path, MAX_BYTES) as (file, size):

        def blocks() -> Iterator[bytes]:
            for start in range(0, size, BLOCK_BYTES):
                report(start / size)
                yield file.read(BLOCK_BYTES)

        return _decoded(blocks(), path.name)

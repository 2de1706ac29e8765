"""A scene as one readable, versioned JSON document. Reading one only ever parses and validates."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field

from regviz.errors import InputError
from regviz.files.disk import read_bytes, write_bytes
from regviz.files.migrations import scene_from_version_1
from regviz.language import tr
from regviz.model.scene import Scene
from regviz.model.scene.checked import CheckedModel
from regviz.model.scene.data import Data, Source

FORMAT = "regviz scene"
VERSION = 2
MAX_BYTES = 1000 * 10**6


class Rows(CheckedModel):
    """Data as they are written down: x is a list of columns."""

    x_names: tuple[str, ...] = ("x",)
    y_name: str = "y"
    source: Source | None = None
    edited: bool = False
    x: list[list[float]]
    y: list[float]
    held_out: list[bool] | None = None
    draws: list[float] | None = None

    def as_data(self) -> Data:
        if any(len(column) != len(self.y) for column in self.x):
            raise InputError(tr("The columns have different numbers of rows."))
        held_out = None if self.held_out is None else np.array(self.held_out, bool)
        draws = None if self.draws is None else np.array(self.draws)
        x = np.array(self.x).T.copy()
        return Data(x, np.array(self.y), self.x_names, self.y_name, held_out, draws, self.source, self.edited)


class Withheld(CheckedModel):
    """What stands in for imported rows that a figure does not carry."""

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
    """A figure's settings, which become a scene again once the user supplies the table."""

    settings: dict[str, Any]
    withheld: Withheld
    version: int

    def complete(self, data: Data) -> Scene:
        if data.source is None or data.source.fingerprint != self.withheld.source.fingerprint:
            raise InputError(tr("These are not the data that the figure was made from."))
        return _scene(self.settings, data, self.version)


def _scene(settings: dict[str, Any], data: Data | None, version: int) -> Scene:
    if version == 1:
        return scene_from_version_1(settings, data)
    return Scene.checked({**settings, "data": data})


def encode(scene: Scene, with_imported_rows: bool = True) -> bytes:
    document: dict[str, Any] = {"format": FORMAT, "version": VERSION}
    document["settings"] = scene.model_dump(mode="json", exclude={"data"})
    data = scene.data
    if data is not None and data.source is not None and not (with_imported_rows or data.source.is_public):
        document["withheld"] = Withheld(source=data.source, edited=data.edited).model_dump(mode="json")
    elif data is not None:
        document["data"] = {
            "x_names": data.x_names,
            "y_name": data.y_name,
            "source": data.source and data.source.model_dump(mode="json"),
            "edited": data.edited,
            "x": data.x.T,
            "y": data.y,
            "held_out": data.held_out,
            "draws": data.draws,
        }
    content = (_one_entry_a_line(document) + "\n").encode(errors="backslashreplace")
    if len(content) > MAX_BYTES:
        raise InputError(tr("The scene is larger than the limit of {limit:,} MB.", limit=MAX_BYTES // 10**6))
    return content


def _one_entry_a_line(value: object, indent: str = "") -> str:
    """Like json's own indenting, but a column of numbers stays on one line."""
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=np.ndarray.tolist)
    inner = indent + "  "
    entries = (f"{inner}{json.dumps(key)}: {_one_entry_a_line(item, inner)}" for key, item in value.items())
    return "{\n" + ",\n".join(entries) + f"\n{indent}}}"


def decode(content: bytes, name: str) -> Scene | AwaitingData:
    try:
        raw = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(tr("{name} is damaged: {reason}", name=name, reason=error)) from None
    if not isinstance(raw, dict) or raw.get("format") != FORMAT:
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


def save_scene(scene: Scene, path: Path) -> None:
    write_bytes(path, encode(scene))


def load_scene(path: Path) -> Scene | AwaitingData:
    return decode(read_bytes(path, MAX_BYTES), path.name)

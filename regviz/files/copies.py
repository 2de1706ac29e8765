"""A recovery copy: a scene file, with a large table's rows beside it in binary.

As JSON the rows would take seconds to write, and again after each edit.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from regviz.errors import InputError
from regviz.files.disk import write_bytes
from regviz.files.scenes import AwaitingData, Labels, encode, load_scene
from regviz.language import tr
from regviz.model.jobs import Report, ignore_progress
from regviz.model.samples.data import Data, Source
from regviz.model.scene import Scene

_MAX_INLINE_CELLS = 2000  # so many are written as JSON with no wait


def _rows_path(path: Path, source: Source) -> Path:
    """Return the file for this table's rows.

    Each table has its own name, so a crash between the two writes leaves the older copy whole.
    """
    return path.with_suffix(f".{hashlib.sha256(ascii(source.fingerprint).encode()).hexdigest()[:16]}.rows")


def _write_rows(data: Data, path: Path) -> None:
    arrays = {name: value for name in ("x", "y", "held_out", "draws") if (value := getattr(data, name)) is not None}
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        meanings = json.dumps(Labels.of(data).model_dump(mode="json", include={"x_origins", "y_levels"}))
        np.savez(file, names=json.dumps([*data.x_names, data.y_name]), meanings=meanings, **arrays)
        file.flush()
        os.fsync(file.fileno())
    unfinished.replace(path)


def _delete_rows(path: Path, keep: Path | None = None) -> None:
    for other in path.parent.glob(f"{path.stem}.*.*"):
        if other != keep:
            other.unlink(missing_ok=True)


def write_copy(scene: Scene, path: Path, previous: Scene | None) -> None:
    """Write the scene's recovery copy. `previous` is what the copy holds now, whose rows need no rewriting."""
    data, rows = scene.data, None
    if data is not None and data.source is not None and data.x.size > _MAX_INLINE_CELLS and not data.source.is_public:
        rows = _rows_path(path, data.source)
        if previous is None or previous.data != data or not rows.exists():
            _write_rows(data, rows)
    write_bytes(path, encode(scene, with_imported_rows=rows is None))
    _delete_rows(path, keep=rows)


def load_copy(path: Path, report: Report = ignore_progress) -> Scene | AwaitingData:
    document = load_scene(path, report)
    if isinstance(document, Scene) or not (rows := _rows_path(path, document.withheld.source)).exists():
        return document
    try:
        with rows.open("rb") as file, np.load(file) as stored:
            *x_names, y_name = json.loads(stored["names"].item())
            meanings = json.loads(str(stored.get("meanings", "{}")))
            x, y, held_out, draws = stored["x"], stored["y"], stored.get("held_out"), stored.get("draws")
    except (OSError, ValueError, EOFError, KeyError, BadZipFile) as error:
        raise InputError(tr("{name} is damaged: {reason}", name=rows.name, reason=error)) from None
    labels = Labels.checked({"x_names": x_names, "y_name": y_name, **meanings, **dict(document.withheld)})
    return document.complete(labels.around(x, y, held_out, draws))


def delete_copy(path: Path) -> None:
    with suppress(OSError):
        path.unlink(missing_ok=True)
        _delete_rows(path)

"""An exported figure carries its scene and its options as ASCII stamps, the same in PNG, SVG and PDF metadata."""

import base64
import json
import os
import re
import zlib
from collections.abc import Mapping
from pathlib import Path

from regviz.errors import InputError
from regviz.files.disk import read_bytes
from regviz.files.scenes import AwaitingData, decode, encode
from regviz.language import tr
from regviz.model.scene import Scene

FIGURE_SUFFIXES = (".png", ".svg", ".pdf")
_MAX_FIGURE_BYTES = 200 * 10**6
_MAX_SCENE_BYTES = 100 * 10**6
_LINE = 4096  # XML readers limit the length of a text node, so a long stamp is cut into several
_STAMP = re.compile(rb"regviz-scene:([A-Za-z0-9+/=]*);")
_OPTIONS = re.compile(rb"regviz-options:([A-Za-z0-9+/=]{1,4096});")


def stamp(scene: Scene, with_imported_rows: bool) -> list[str]:
    """Return the pieces of text to put, in order, in a figure's metadata."""
    content = encode(scene, with_imported_rows)
    if len(content) > _MAX_SCENE_BYTES:
        raise InputError(tr("The data are too large to embed in a figure. Save the scene instead."))
    text = base64.b64encode(zlib.compress(content)).decode()
    return [f"regviz-scene:{text[start : start + _LINE]};" for start in range(0, len(text), _LINE)]


def options_stamp(options: Mapping[str, object]) -> str:
    """Return the text that records a figure's size, theme and other options."""
    return f"regviz-options:{base64.b64encode(json.dumps(options).encode()).decode()};"


def stamped_options(path: Path) -> object:
    """Return the options that a figure records, unchecked, or None if it records none."""
    found = _OPTIONS.search(read_bytes(path, _MAX_FIGURE_BYTES))
    try:
        return found and json.loads(base64.b64decode(found[1]))
    except (ValueError, RecursionError):
        return None


def frame_mark(number: int) -> str:
    """Return what goes beside the stamp of a sweep's frame, so that a later sweep can tell it from a figure to keep."""
    return f"regviz-frame:{number};"


def _content(path: Path) -> bytes:
    """Return the file's bytes, or none for what regviz cannot have written: a link, a folder or an unreadable file."""
    if os.path.islink(path) or not os.path.isfile(path):  # noqa: PTH113, PTH114  (pathlib's raise on a long name)
        return b""
    try:
        return read_bytes(path, _MAX_FIGURE_BYTES)
    except InputError:
        return b""


def is_frame(path: Path, number: int) -> bool:
    return frame_mark(number).encode() in _content(path)


def carries_scene(path: Path) -> bool:
    return _STAMP.search(_content(path)) is not None


def load_figure(path: Path) -> Scene | AwaitingData:
    pieces = _STAMP.findall(read_bytes(path, _MAX_FIGURE_BYTES))
    if not pieces:
        raise InputError(
            tr(
                "{name} carries no scene: it is not a figure that regviz exported, or another program rewrote it.",
                name=path.name,
            )
        )
    unpacker = zlib.decompressobj()
    try:
        content = unpacker.decompress(base64.b64decode(b"".join(pieces)), _MAX_SCENE_BYTES)
    except (ValueError, zlib.error):
        content = b""
    if not unpacker.eof:
        raise InputError(tr("The scene inside {name} is damaged.", name=path.name))
    return decode(content, path.name)

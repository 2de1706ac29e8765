"""Scenes whose columns are written and read in pieces."""

import hashlib
import json
from contextlib import suppress

import numpy as np
import pytest

from regviz.errors import Cancelled, InputError
from regviz.files import scenes
from regviz.files.long_json import parsed
from regviz.files.scenes import decode, encode, load_scene, save_scene
from regviz.model.samples.data import Data, Source
from regviz.model.scene import Scene


def large_scene(rows):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, 2)) * 10.0 ** random.integers(-300, 150, (rows, 2))
    x[:3, 0] = 5e-324, -0.0, 1e22
    data = Data(x, x[:, 1].copy(), ("a [1, 2", 'b"]'), held_out=x[:, 1] > 0, source=Source(fingerprint="any"))
    return Scene(data=data, target=None)


def test_every_bit_comes_back_and_the_file_is_plain_json(tmp_path):
    scene, path = large_scene(30_000), tmp_path / "scene.json"
    assert save_scene(scene, path) == hashlib.sha256(path.read_bytes()).digest()
    assert json.loads(path.read_bytes())["data"]["x"] == scene.data.x.T.tolist()
    assert load_scene(path) == scene


@pytest.mark.parametrize(("version", "indent"), [(1, None), (2, None), (2, 4)])
@pytest.mark.parametrize("block", [97, 16_001, 500_000])
def test_other_writers_files_open_wherever_the_blocks_end(monkeypatch, version, indent, block):
    scene = large_scene(900)
    content = json.dumps(json.loads(encode(scene)) | {"version": version}, indent=indent).encode()
    monkeypatch.setattr(scenes, "BLOCK_BYTES", block)
    assert decode(content, "scene").data == scene.data


def test_cancelling_at_any_point_leaves_the_old_file(tmp_path):
    scene, path, fractions = large_scene(900), tmp_path / "scene.json", []
    save_scene(scene, path, fractions.append)
    assert fractions == sorted(fractions)
    path.write_text("old")
    for last in sorted(set(fractions)):

        def report(fraction, last=last):
            if fraction >= last:
                raise Cancelled

        with pytest.raises(Cancelled):
            save_scene(scene, path, report)
        assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_damaged_columns_are_read_as_json_reads_them_or_refused(capped):
    original, random = encode(large_scene(900)), np.random.default_rng(1)
    pieces = [b"", b",", b"]", b"[", b"1e999", b"NaN", b'"', b"-", b"null", b"7", b" ", b"{", b"\xff"]
    opened = 0
    for _ in range(150):
        start = random.integers(len(original))
        content = original[:start] + pieces[random.integers(len(pieces))] + original[start + random.integers(3) :]
        with suppress(InputError):
            data = decode(content, "scene").data
            assert data.x.T.tolist() == json.loads(content)["data"]["x"]
            opened += 1
    assert 10 < opened < 140
    with pytest.raises(ValueError, match="ends in the middle"):
        parsed([original[:20_000]])

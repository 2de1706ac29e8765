"""Saved scenes, the scenes inside figures, and lesson files: what opens, and how the rest is refused."""

import base64
import errno
import json
import os
import signal
import subprocess
import sys
import zlib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from regviz import InputError
from regviz.bundled import RESOURCES
from regviz.errors import Unavailable
from regviz.files import tables
from regviz.files.disk import write_bytes
from regviz.files.figures import load_figure, stamp
from regviz.files.lessons import check_steps, load_lesson
from regviz.files.presets import preset, presets
from regviz.files.scenes import VERSION, AwaitingData, decode, encode, load_scene, save_scene
from regviz.model.actions import class_edits, edits
from regviz.model.analysis import Analysis
from regviz.model.quantities.expressions import evaluate
from regviz.model.scene import Scene
from regviz.model.scene.settings import View

RELEASED = Path(__file__).parent / "released"
fuzzing = settings(max_examples=250, suppress_health_check=[HealthCheck.function_scoped_fixture])


def test_every_format_version_has_a_file_that_still_opens():
    assert {path.name for path in RELEASED.iterdir()} == {f"version-{n}.json" for n in range(1, VERSION + 1)}
    scene = load_scene(RELEASED / "version-1.json")
    analysis = Analysis(scene)
    assert analysis.fit.w == pytest.approx([3, 0.4])
    assert analysis.e_out == pytest.approx(1.3**2)
    assert (scene.data.x_names, scene.data.source.dropped_rows, scene.plane) == (("dose",), 1, (1, 0))
    assert scene.views == (View(panel="fit", plot=0, box=(0, 40, -1, 8), by_hand=True),)
    analysis = Analysis(load_scene(RELEASED / "version-2.json"))
    assert (analysis.scene.terms, analysis.scene.x_range, analysis.scene.across) == ((0, 1, 3), (0, 40), 1)
    assert analysis.e_out == pytest.approx((4.5 - (3 + 0.4 * 0.25)) ** 2)
    analysis = Analysis(load_scene(RELEASED / "version-3.json"))
    assert analysis.fit.w == pytest.approx([1, 2, -1])
    assert analysis.scene.hide == ("path.path-annual-household-income",)


def test_generated_points_are_those_of_the_released_version():
    """A scene stores only its seed, so a change in the random streams would change saved work."""
    analysis = Analysis(Scene(seed=5, target="legendre", n=2))
    assert [*analysis.sample.x[:, 0], *analysis.prepared.y] == pytest.approx(
        [0.61000585, 0.61588158, 0.8101993, 0.25771253]
    )


@pytest.mark.parametrize("name", presets())
def test_a_scene_comes_back_exactly(tmp_path, name):
    start = Analysis(preset(name))
    moved = class_edits.point_flipped(start, 0) if start.scene.has_classes else edits.point_moved(start, 0, 0.1, 1 / 3)
    for scene in (preset(name), moved.replace(factors=(0, 1e-3))):
        save_scene(scene, tmp_path / "scene.json")
        assert load_scene(tmp_path / "scene.json") == scene


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:200], "damaged: .*line"),
        (lambda text: text.replace('"version": 1', '"version": 99'), "newer regviz"),
        (lambda text: text.replace('"degree": 1', '"degree": 99'), "degree must be at most 30"),
        (lambda text: text.replace("[1.0, 2.0,", "[NaN, 2.0,"), "finite"),
        (lambda text: text.replace("[1.0, 2.0,", "[2.0,"), "numbers of rows"),
        (lambda _: "[1]", "not a regviz scene"),
        (lambda _: "[" * 100_000, "damaged"),
    ],
)
def test_damage_is_named(damage, message):
    with pytest.raises(InputError, match=message):
        decode(damage((RELEASED / "version-1.json").read_text()).encode(), "scene.json")


def test_withheld_rows_are_recognised_in_any_form():
    scene = edits.with_data(Scene(), tables.load(tables.Pasted("x,y\n1.5,271828\n2,3\n4,1\n")))
    content = encode(scene, with_imported_rows=False)
    assert b"271828" not in content
    waiting = decode(content, "figure")
    assert isinstance(waiting, AwaitingData)
    assert waiting.complete(tables.load(tables.Pasted("x;y\n1,5;271828\n2;3\n4;1\n"))).data.y[0] == 271828
    with pytest.raises(InputError, match="not the data"):
        waiting.complete(tables.load(tables.Pasted("x,y\n1.5,271829\n2,3\n4,1\n")))


def test_a_figure_that_unpacks_without_end_is_refused(tmp_path):
    bomb = base64.b64encode(zlib.compress(b" " * 101 * 10**6))
    (tmp_path / "a.png").write_bytes(b"regviz-scene:" + bomb + b";")
    with pytest.raises(InputError, match="damaged"):
        load_figure(tmp_path / "a.png")


def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (tmp_path / "work.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_scene(Scene(), tmp_path / "work.json")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals, links and modes")
def test_a_kill_leaves_the_old_file_whole(tmp_path):
    (tmp_path / "work.json").write_text("old")
    code = (
        "import os, pathlib, sys; from regviz.files.disk import write_bytes;"
        "os.fsync = lambda _: os.kill(os.getpid(), 9); write_bytes(pathlib.Path(sys.argv[1]), b'new')"
    )
    assert subprocess.run([sys.executable, "-c", code, tmp_path / "work.json"]).returncode == -signal.SIGKILL
    assert (tmp_path / "work.json").read_text() == "old"


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX signals, links and modes")
def test_saving_keeps_a_link_and_a_private_mode(tmp_path):
    real, link = tmp_path / "real.json", tmp_path / "link.json"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write_bytes(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)


@pytest.mark.parametrize(
    "text",
    ["__import__('os')", "w.tofile('x')", "[x for x in w]", "(lambda: 1)()", "'a' * 10**9", "open('x')", "abs(w, w)"],
)
def test_a_lesson_cannot_run_code(text):
    analysis = Analysis(Scene())
    with pytest.raises(InputError):
        evaluate(text, analysis, analysis)


@st.composite
def mutated(draw, original):
    """A few splices of the original, with pieces of itself and with awkward values."""
    content = original
    awkward = st.sampled_from(
        [b"", b"1e999", b"-1", b"null", b'"', b"[[", b"9" * 400, b"\xff", b"{{", b"true", b"\\ud800"]
    )
    for _ in range(draw(st.integers(1, 3))):
        start, source = draw(st.integers(0, len(content))), draw(st.integers(0, len(original)))
        piece = draw(awkward | st.just(original[source : source + 30]))
        content = content[:start] + piece + content[start + draw(st.integers(0, 6)) :]
    return content


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=6,
)


def opens_or_is_refused(read):
    try:
        scene = read()
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert isinstance(scene, Scene | AwaitingData)
        with suppress(Unavailable):
            assert isinstance(scene, AwaitingData) or Analysis(scene).fit.e_in >= 0


@fuzzing
@given(mutated((RELEASED / "version-1.json").read_bytes()))
def test_fuzzed_scene_text(capped, content):
    opens_or_is_refused(lambda: decode(content, "scene.json"))


@fuzzing
@given(st.data(), JSON)
def test_fuzzed_scene_values(capped, data, value):
    document = json.loads((RELEASED / "version-1.json").read_text())
    table = data.draw(st.sampled_from([document, document["settings"], document["settings"], document["data"]]))
    table[data.draw(st.sampled_from(sorted(table)))] = value
    opens_or_is_refused(lambda: decode(json.dumps(document).encode(), "scene.json"))


@fuzzing
@given(mutated("".join(stamp(Scene(), False)).encode()))
def test_fuzzed_figures(capped, tmp_path, content):
    (tmp_path / "figure.svg").write_bytes(content)
    opens_or_is_refused(lambda: load_figure(tmp_path / "figure.svg"))


@settings(fuzzing, max_examples=120)
@given(mutated(min((RESOURCES / "lessons").glob("*.toml")).read_bytes()))
def test_fuzzed_lessons(capped, tmp_path, content):
    def read():
        lesson = load_lesson(tmp_path / "mine.toml")
        check_steps(lesson, "mine.toml")
        return lesson.step[0].opening()

    (tmp_path / "mine.toml").write_bytes(content)
    opens_or_is_refused(read)

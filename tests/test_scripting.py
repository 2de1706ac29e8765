"""`regviz.show`, `regviz.export` and `regviz.figure` build the scene that the command line does."""

import base64
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from jupyter_client.manager import run_kernel, start_new_kernel
from PIL import Image

import regviz
from regviz.cli import main
from regviz.files.figures import load_figure

X = np.linspace(0, 3, 20)
Y = np.sin(2 * X) + np.random.default_rng(0).normal(0, 0.3, 20)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)


def exported(*arrays, **settings):
    regviz.export("a.svg", *arrays, panels="fit", embed_data=bool(arrays), **settings)
    return load_figure(Path("a.svg"))


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic", "l0"])
def test_the_strength_is_the_command_lines(penalty):
    np.savetxt("d.csv", np.column_stack([X, Y]))
    assert main(["export", "d.csv", "--degree", "4", "--folds", "4", "--penalty", penalty, "-o", "cli.svg"]) == 0
    expected = load_figure(Path("cli.svg")).settings
    for unset in ({}, {"lam": None}, {"C": None}, {"lam": None, "C": None}):
        scene = exported(X, Y, degree=4, folds=4, penalty=penalty, **unset)
        assert (scene.lam, scene.C) == (expected["lam"], expected["C"])
    assert (scene.lam, scene.C) != (1, None)


def test_settings_change_a_preset_as_options_do():
    assert exported(lam=None).lam == 2
    assert exported(penalty="l0").C == 3
    assert exported(target_degree=3).target == "legendre"
    resampled = exported(preset="five-points", n=20)
    assert (resampled.data, resampled.n) == (None, 20)


def test_a_name_need_not_be_text():
    assert exported(X, Y, lam=1, x_names=2020).data.x_names == ("2020",)
    with pytest.raises(regviz.InputError, match="There is no topic"):
        regviz.show(topic=["noise"])


def test_pandas_names_are_kept():
    def names(x, y, **settings):
        data = exported(x, y, lam=1, **settings).data
        return *data.x_names, data.y_name

    frame = pd.DataFrame({"heat": X, "stir": X**2, "yield": Y})
    assert names(frame["heat"], frame["yield"]) == ("heat", "yield")
    assert names(frame[["heat", "stir"]], frame[["yield"]]) == ("heat", "stir", "yield")
    assert names(frame["heat"], frame["yield"], x_names="warmth", y_name="crop") == ("warmth", "crop")
    assert names(pd.DataFrame(np.column_stack([X, X**2])), pd.Series(Y)) == ("x1", "x2", "y")
    with pytest.raises(regviz.InputError, match="different orders"):
        names(frame["heat"], frame["yield"].sort_values())


@pytest.mark.parametrize(
    ("arrays", "settings", "cause"),
    [
        ((X,), {}, "x and y"),
        ((), {"data": None}, "x and y"),
        ((), {"plane": (0, 11)}, "from 0 to 10"),
        ((), {"degree": 1, "factors": [1, 2, 3]}, "only 2 weights"),
        ((), {"sweep": "degree"}, "must be one of lambda"),
        ((), {"show_gap": True, "panels": "l2"}, "show_gap would have no effect: it needs one of these panels: fit"),
    ],
)
def test_bad_calls_name_the_cause(arrays, settings, cause):
    with pytest.raises(regviz.InputError, match=cause):
        regviz.export("a.png", *arrays, **settings)


def test_export_takes_all_the_figure_options():
    regviz.export("a.gif", panels="fit", sweep="C", frames=3, size="400x300")
    with Image.open("a.gif") as gif:
        assert (gif.size, gif.n_frames) == ((400, 300), 4)
    regviz.export("a.csv", panels="weights")
    assert len(Path("a.csv").read_bytes().splitlines()) == 12


def test_a_figure_saves_what_export_writes():
    arguments = {"degree": 3, "panels": "fit", "size": "half-slide", "theme": "dark", "caption": True}
    figure = regviz.figure(X, Y, **arguments)
    for name in ("a.png", "a.svg"):
        regviz.export(name, X, Y, **arguments)
        written = Path(name).read_bytes()
        figure.save(name)
        assert Path(name).read_bytes() == written
    with pytest.raises(regviz.InputError, match="size would have no effect"):
        figure.save("a.csv")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"panels": "fot"}, "no panel"), ({"size": "huge"}, "size must be"), ({"frames": 1}, "at least 2")],
)
def test_a_bad_figure_is_refused_before_it_is_shown(settings, cause):
    with pytest.raises(regviz.InputError, match=cause):
        regviz.figure(**settings)


def test_figures_show_themselves_in_a_kernel(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(Path(regviz.__file__).parent.parent))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)

    def shown(code):
        messages = []
        reply = kernel.execute_interactive(code, output_hook=messages.append, timeout=120)
        assert reply["content"]["status"] == "ok", reply["content"]
        (output,) = (each["content"] for each in messages if each["msg_type"] not in ("status", "execute_input"))
        return output["data"]

    with run_kernel() as kernel:
        still = shown("""
import pandas, regviz
table = pandas.DataFrame({"heat": [1, 2, 3, 4], "crop": [1, 4, 2, 5]})
regviz.figure(table.heat, table.crop, degree=2, panels="fit", size="800x500")""")
        sweep = shown("regviz.figure(table[['heat']], table.crop, panels='fit', sweep='lambda', frames=3)")
    assert still.keys() == {"text/plain", "image/png"}
    assert Image.open(io.BytesIO(base64.b64decode(still["image/png"]))).size == (800, 500)
    assert "type=&quot;range&quot;" in sweep["text/html"]
    assert "&gt;crop&lt;" in sweep["text/html"]


def test_interrupting_a_kernel_closes_the_window_and_keeps_the_variables(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(Path(regviz.__file__).parent.parent))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    start = """
import regviz
from PySide6.QtCore import QTimer
from regviz.view.platform import application
app, kept = application(needs_window=True), 42
"""
    show = "QTimer.singleShot(0, lambda: print('open', flush=True)); regviz.show(panels='fit')"
    check = "assert kept == 42 and not any(each.isVisible() for each in app.topLevelWidgets())"

    def interrupt_once_open(message):
        if message["content"].get("text", "").startswith("open"):
            manager.interrupt_kernel()

    def run(code):
        reply = kernel.execute_interactive(code, output_hook=interrupt_once_open, stop_on_error=False, timeout=60)
        return reply["content"].get("ename")

    manager, kernel = start_new_kernel()
    try:
        errors = [run(code) for code in (start, show, check, show, check)]
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)
    assert errors == [None, "KeyboardInterrupt", None, "KeyboardInterrupt", None]

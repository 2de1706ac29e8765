"""Threads, forks, dead displays, and the standard streams of other systems."""

import errno
import io
import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from PySide6.QtWidgets import QMessageBox

from regviz.cli import desktop_main, main

ROOT = Path(__file__).parent.parent
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs fork or Wayland")
PRELUDE = """
import os, sys, regviz

def export(name, **settings):
    regviz.export(name, [1, 2, 3], [1, 4, 2], panels="fit", size="400x300", **settings)
    assert os.path.getsize(name) > 1000

def refusal(call, *arguments, **settings):
    try:
        call(*arguments, **settings)
    except regviz.InputError as error:
        return str(error)
"""


@pytest.fixture
def run_script(tmp_path):
    """In a process of its own, with no display. It must end cleanly."""

    def run(code, **environment):
        kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
        kept["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), kept.get("PYTHONPATH")]))
        command = [sys.executable, "-c", PRELUDE + textwrap.dedent(code) + "\nprint('finished')"]
        result = subprocess.run(command, env=kept | environment, cwd=tmp_path, capture_output=True, timeout=120)
        assert (result.returncode, result.stdout.strip()) == (0, b"finished"), result.stderr.decode(errors="replace")

    return run


def test_from_a_thread_export_works_and_show_raises(run_script):
    run_script("""
        from concurrent.futures import ThreadPoolExecutor
        with ThreadPoolExecutor() as pool:
            pool.submit(export, "a.png").result()
            assert "degree must be at most 30" in pool.submit(refusal, export, "b.png", degree=31).result()
            shown = pool.submit(lambda: regviz.figure(panels="fit")._repr_mimebundle_()).result()
            assert shown[0]["image/png"].startswith("iVBOR")
            assert "main thread" in pool.submit(refusal, regviz.show).result()
        assert "PySide6" not in sys.modules
    """)


@on_linux
def test_after_a_fork_export_works_and_show_raises(run_script):
    run_script("""
        import multiprocessing
        export("a.png")
        with multiprocessing.get_context("fork").Pool(1) as pool:
            pool.apply(export, ["b.png"])
            assert "forked" in pool.apply(refusal, [regviz.show])
        assert open("a.png", "rb").read() == open("b.png", "rb").read()
    """)


@on_linux
@pytest.mark.parametrize("variable", ["WAYLAND_DISPLAY", "QT_QPA_PLATFORM"])
def test_with_a_dead_display_export_works_and_show_raises(run_script, tmp_path, variable):
    code = """
        assert "gone" in refusal(regviz.show)
        export("a.png")
        assert "gone" in refusal(regviz.show)
    """
    run_script(code, **{variable: "gone", "XDG_RUNTIME_DIR": str(tmp_path), "XDG_SESSION_TYPE": "tty"})


@on_linux
@pytest.mark.parametrize("library", ["libEGL.so.1", "libxcb-cursor.so.0"])
def test_a_missing_system_library_is_named_with_the_packages(run_script, tmp_path, library):
    (tmp_path / library).touch()  # the loader finds this one first, and cannot load it
    code = f"""
        from concurrent.futures import ThreadPoolExecutor
        from regviz.cli import main

        messages = [refusal(regviz.show)]
        assert main([], explain=messages.append) == 2
        if "EGL" in {library!r}:
            messages += [refusal(regviz.figure), refusal(export, "a.png")]
            messages += [ThreadPoolExecutor().submit(refusal, regviz.figure).result()]
            assert main(["export", "-o", "a.png"], explain=messages.append) == 2
        else:
            export("a.png")  # only a window needs it
        for message in messages:
            assert {library!r} in message and "scripts/" not in message, message
            assert {{"apt-get", "libegl1", "libxcb-cursor0"}} <= set(message.split()), message
    """
    run_script(code, LD_LIBRARY_PATH=str(tmp_path), DISPLAY="unused")


@on_linux
@pytest.mark.parametrize("opening_a_dialog", ["window.exports.figure()", "window.close()"])
def test_ctrl_c_ends_the_command_and_leaves_unsaved_work_to_recover(run_script, opening_a_dialog):
    code = f"""
        import signal
        from PySide6.QtCore import QTimer
        from regviz.cli import main
        from regviz.files.scenes import load_scene
        from regviz.view import launch

        def edit_and_interrupt(window):
            window.store.edit(title="Mine")
            windows.append(window)
            QTimer.singleShot(0, lambda: os.kill(os.getpid(), signal.SIGINT))
            {opening_a_dialog}

        windows, run = [], launch.run
        launch.run = lambda window: run(window, edit_and_interrupt)
        assert main([]) == 130
        assert not windows[0].isVisible()
        assert load_scene(windows[0].recovery.path).title == "Mine"
    """
    run_script(code, QT_QPA_PLATFORM="offscreen")


def test_the_first_theme_sets_the_font_of_menus(run_script):
    """Where the desktop has a font for menus, Qt restores it along with a style. This sets one at the same moment."""
    run_script("""
        from PySide6.QtGui import QFont
        from PySide6.QtWidgets import QApplication, QMenu
        from regviz.view.appearance import apply_theme
        from regviz.charts.style.theme import EM, THEMES

        class Desktop(QApplication):
            def setStyleSheet(self, sheet):
                is_first = not self.styleSheet()
                super().setStyleSheet(sheet)
                if is_first:
                    self.setFont(QFont("Serif", 8), "QMenu")

        app = Desktop(["test", "-platform", "offscreen"])
        apply_theme(THEMES["light"])
        assert QMenu().font().pixelSize() == EM
    """)


@pytest.mark.parametrize(("platform", "chosen"), [("win32", ""), ("win32", "cp1252"), ("linux", "cp1252")])
def test_a_legacy_code_page(monkeypatch, tmp_path, platform, chosen):
    output = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setenv("PYTHONIOENCODING", chosen)
    monkeypatch.setattr(
        "regviz.cli.streams.sys", type("System", (), {"platform": platform, "stdout": output, "stderr": None})
    )
    monkeypatch.setattr(sys, "stdout", output)
    assert main(["homework", "--students", "1", "-o", str(tmp_path / "作业"), "--lang", "zh"]) == 0
    with pytest.raises(SystemExit, match="0"):
        main(["fit", "--help", "--lang", "zh"])
    assert (rb"\u4f5c\u4e1a" if chosen else "作业".encode()) in output.buffer.getvalue()


def test_pythonw_has_no_streams(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)
    assert (main(["fit"]), main(["fit", "--degree", "99"])) == (0, 2)


def test_the_launcher_without_a_console_explains_in_a_box(monkeypatch, qapp):
    shown = []
    monkeypatch.setattr(sys, "stderr", None)
    monkeypatch.setattr(sys, "argv", ["regviz-desktop", "gone.csv"])
    monkeypatch.setattr(QMessageBox, "exec", lambda box: shown.append(box.text()))
    assert desktop_main() == 2
    assert shown == ["The file gone.csv does not exist."]


@on_linux
def test_the_menu_entry_points_into_the_bundle(tmp_path):
    folder = shutil.copytree(ROOT / "scripts" / "desktop", tmp_path / "my $ 100%")
    subprocess.run([folder / "add-to-menu"], env=os.environ | {"XDG_DATA_HOME": str(tmp_path)}, check=True)
    lines = (tmp_path / "applications" / "regviz-desktop.desktop").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if line.startswith(("Exec", "Icon"))] == [
        rf'Exec="{tmp_path}/my \\$ 100%%/regviz-desktop" %f',
        f"Icon={folder}/regviz.png",
    ]


@pytest.mark.parametrize(("number", "status"), [(errno.EPIPE, 0), (errno.EINVAL, 0), (errno.ENOSPC, 2)])
def test_a_closed_pipe_is_no_failure_but_a_full_disk_is(monkeypatch, capsys, number, status):
    class Failing(io.StringIO):
        def write(self, text):
            raise OSError(number, os.strerror(number))

    monkeypatch.setattr(sys, "stdout", Failing())
    assert main(["fit"]) == status
    assert capsys.readouterr().err.count("\n") == bool(status)


def test_a_file_that_the_system_hands_over_as_an_event_is_opened(tmp_path):
    (tmp_path / "points.csv").write_text("x,y\n0,1\n1,2\n2,6\n")
    script = """
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication
from regviz.files.presets import preset
from regviz.view.launch import open_window, run

def hand_over(window):
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent("points.csv"))
    print(window.documents.current.name, window.store.scene.data.y.tolist())
    window.close()

run(open_window(preset()), hand_over)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout) == (0, "points.csv [1.0, 2.0, 6.0]\n")

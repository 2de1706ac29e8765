"""Regenerate the pictures in docs/pictures, with regviz itself. Given `gallery`, it draws only the gallery's."""

import contextlib
import os
import re
import shlex
import sys
import tempfile
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"

from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import regviz
from regviz.bundled import RESOURCES
from regviz.cli import main
from regviz.files.lessons import lessons
from regviz.files.scenes import save_scene
from regviz.files.topics import topics
from regviz.view.launch import open_window

PICTURES = Path(__file__).parent.parent / "docs" / "pictures"


def screenshot(name, prepare=lambda window: None, language="en", theme="light", topic="geometry"):
    window = open_window(topics()[topic].opening(), language, topic)
    window.prefer("theme", theme)
    window.resize(1280, 800)
    window.notice.hide()
    prepare(window)
    QTest.qWait(2000)  # for the results that come from the background
    window.reset_views()
    QApplication.processEvents()
    window.grab().save(str(PICTURES / name))
    window.close()


def gallery():
    """Run the gallery's own commands, and keep each picture at half its size and in few colours."""
    page = (PICTURES.parent / "gallery.md").read_text(encoding="utf-8")
    (PICTURES / "gallery").mkdir(exist_ok=True)
    for command in re.findall(r"```sh\n(.*?)```", page, re.DOTALL):
        _, *words, name = shlex.split(command.replace("\\\n", ""))
        path = (PICTURES / "gallery" / name).absolute()
        with contextlib.chdir(RESOURCES / "examples"):
            assert main([*words, str(path), "--lang", "en"]) == 0
        Image.open(path).reduce(2).quantize(256, Image.Quantize.MEDIANCUT).save(path, optimize=True)


def others():
    with tempfile.TemporaryDirectory() as home:
        os.environ["REGVIZ_HOME"] = home
        first_screen = Path(home) / "first.json"
        save_scene(topics()["geometry"].opening().replace(panels=("fit", "weights", "l2", "l1")), first_screen)
        sweep = [str(first_screen), "--sweep", "lambda", "--frames", "24", "--size", "1000x640", "--lang", "en"]
        assert main(["export", *sweep, "-o", str(PICTURES / "sweep.gif")]) == 0
        regviz.export(
            PICTURES / "planes.png",
            preset="two-weights",
            panels=["l2", "l1"],
            lam=8,
            probe=(0.1, 1),
            show_basins=True,
            width=1500,
            height=720,
        )
        regviz.export(PICTURES / "fold.png", panels=["l2", "l1"], lam=0.4, show_field=True, width=1500, height=600)
        screenshot("window.png")
        screenshot("choosing.png", theme="dark", topic="choosing")
        screenshot("lesson-zh.png", lambda window: window.course.go_to(lessons()["lagrange"], 1), "zh")


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    gallery()
    if sys.argv[1:] != ["gallery"]:
        others()

"""Pages from the window."""

from regviz.files.lessons import Lesson
from tests.test_pages import films
from tests.view.driving import click, command, when_dialog_opens
from tests.view.exporting import Exporter


def test_the_dialog_writes_a_page_of_its_own_panels(window, tmp_path, choose_file):
    def fill_in(dialog):
        Exporter(dialog).remove(0, 2, 3)
        click(dialog, "save")

    before = window.store.scene
    choose_file(tmp_path / "a.html")
    when_dialog_opens(fill_in)
    command(window, "export")
    (film,) = films(tmp_path / "a.html")
    assert len(film["reels"]["opening"]["rows"][0]) == 61
    assert [tile["title"] for tile in film["reels"]["opening"]["layouts"][-1]] == ["Weights"]
    assert window.store.scene == before


def test_the_open_lesson_becomes_a_page(window, tmp_path, choose_file):
    step = {"title": "S", "text": "Words.", "controls": ["basis"], "scene": {"panels": ["weights"]}}
    window.course.go_to(Lesson.checked({"title": "T", "step": [step]}))
    choose_file(tmp_path / "a.html")
    command(window, "deck")
    (film,) = films(tmp_path / "a.html")
    readings = [frame["readings"][0] for frame in film["reels"]["opening"]["rows"][0]]
    assert readings[:2] == ["Legendre", "Monomial"]

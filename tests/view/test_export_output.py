"""What is set on the export dialog's Output page is work like any other edit."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from regviz.charts.figures.options import FigureOptions
from regviz.files.figures import load_figure
from regviz.view.dialogs.export import ExportDialog
from tests.view.driving import child, command, press, when_dialog_opens
from tests.view.exporting import Exporter


@pytest.fixture
def user(window):
    dialog = ExportDialog(window.store.scene, window.exports.options, window.store.worker, window)
    dialog.show()
    (user := Exporter(dialog)).go_to("Output")
    yield user
    dialog.reject()


def type_number(box, text, finish=True):
    box.setFocus()
    box.selectAll()
    QTest.keyClicks(box, text)
    if finish:
        press(box, Qt.Key.Key_Return)


def in_the_dialog(window, work, leave_by):
    """Return the options and the sweep that the dialog opened with."""
    opened = []

    def act(dialog):
        opened.extend([dialog.output.options(), dialog.output.swept])
        (user := Exporter(dialog)).go_to("Output")
        work(user)
        user.press(leave_by)

    when_dialog_opens(act)
    command(window, "export")
    return tuple(opened)


def reopened(window):
    return in_the_dialog(window, lambda _: None, "cancel")


def open_a_table(window, path, step):
    path.write_text("x,y\n" + "".join(f"{row},{row * step % 11}\n" for row in range(12)))
    assert window.documents.open(path)


@pytest.mark.parametrize("finish", [True, False])
def test_escape_asks_about_a_new_height_even_while_it_is_being_typed(user, finish):
    asked, height = [], user.dialog.output.pixels[1]
    type_number(height, "700", finish)
    when_dialog_opens(lambda box: (asked.append(box.text()), box.button(QMessageBox.StandardButton.Cancel).click()))
    press(height, Qt.Key.Key_Escape)
    assert asked == ["Discard your edits to the figure?"]
    assert user.dialog.isVisible() and user.figure.options.height == 700


def test_undo_and_reset_cover_the_output_in_order_with_other_edits(user):
    user.choose("size", "A row")
    QTest.keyClicks(user.dialog.title, "Mine")
    user.choose("theme", "Dark")
    user.press("reset-edits")
    seen = []
    for _ in range(5):
        seen.append((user.figure.options.height, user.figure.scene.title, user.figure.options.theme))
        user.press("undo-edit")
    start = 1080, None, "light"
    assert seen == [start, (600, "Mine", "dark"), (600, "Mine", "light"), (600, None, "light"), start]
    assert not child(user.dialog, "keep-edits").isEnabled()


def test_a_size_that_is_refused_cannot_be_kept_but_can_be_undone(user):
    for box in user.dialog.output.pixels:
        type_number(box, "20000")
    assert not child(user.dialog, "keep-edits").isEnabled()
    user.press("undo-edit")
    assert child(user.dialog, "keep-edits").isEnabled() and user.dialog.output.options().height == 1080


def test_the_output_is_kept_with_the_edits(window):
    def change(user):
        type_number(user.dialog.output.pixels[1], "700")
        type_number(child(user.dialog, "columns"), "2")
        user.choose("theme", "Dark")
        user.choose("sweep", "λ")

    in_the_dialog(window, change, "keep-edits")
    assert reopened(window) == (FigureOptions(height=700, columns=2, theme="dark"), "lambda")


def test_the_tick_to_embed_is_kept_for_its_own_table_until_a_file_is_written(window, tmp_path, choose_file):
    open_a_table(window, tmp_path / "a.csv", 3)
    in_the_dialog(window, lambda user: user.toggle("embed"), "keep-edits")
    open_a_table(window, tmp_path / "b.csv", 5)
    assert not reopened(window)[0].embed_data
    command(window, "undo")
    choose_file(tmp_path / "a.svg")
    assert in_the_dialog(window, lambda _: None, "save")[0].embed_data
    assert load_figure(tmp_path / "a.svg").data == window.store.scene.data
    assert not reopened(window)[0].embed_data


def test_the_button_that_keeps_the_edits_has_one_name(user):
    user.go_to("Panels")
    user.remove(0)
    assert user.dialog.is_rearranged and child(user.dialog, "keep-edits").text() == "Keep the edits"

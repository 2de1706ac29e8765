"""Opening, saving and not losing work."""

import errno
import os
import threading
import warnings

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QMessageBox, QProgressDialog

import regviz
from regviz.cli import main
from regviz.errors import Cancelled, Unavailable
from regviz.files import copies
from regviz.files.figures import load_figure, stamped_options
from regviz.files.lessons import lessons
from regviz.files.presets import preset
from regviz.files.scenes import AwaitingData, load_scene, save_scene
from regviz.model.actions import edits
from regviz.model.geometry.space import fold_weight
from regviz.model.samples.data import TableChoices
from regviz.view.dialogs.export import SAVE, ExportDialog
from regviz.view.dialogs.help import CrashDialog
from regviz.view.dialogs.import_table import ImportDialog
from regviz.view.launch import reporting_errors
from regviz.view.shell import recovery
from regviz.view.shell.window import Window
from regviz.view.state.waiting import wait_for
from tests.view import driving
from tests.view.driving import child, click, command, labels, pixel, settle, wait_until, when_dialog_opens

TABLE = "year;height $m$\n" + "".join(f"{2000 + i};{100 + i * i % 7},5\n" for i in range(12)) + "2013;NA\n"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "trees.csv").write_text(TABLE)
    return tmp_path / "trees.csv"


def move_a_point(window):
    window.store.apply(lambda now: edits.point_moved(now, 0, 0.1, 0.2))
    settle()


def answer(name):
    """Presses a standard button, or the one with this text, in the next question. Returns a list for its text."""
    asked = []

    def press(box):
        asked.append(box.text())
        standard = QMessageBox.StandardButton.__members__.get(name)
        (box.button(standard) if standard else next(b for b in box.buttons() if b.text() == name)).click()

    when_dialog_opens(press)
    return asked


def paste(window, rows=3):
    QApplication.clipboard().setText("a\tb\n" + "".join(f"{i}\t{i * i % 11}\n" for i in range(rows)))
    command(window, "paste")


@pytest.fixture
def prompt_copies(monkeypatch):
    """Windows that open after this do not wait before they write a recovery copy."""
    monkeypatch.setattr(recovery, "_DELAY_MS", 10)


def crash(window):
    window.recovery._lock.unlock()  # as when the process dies


@pytest.fixture
def mine(window, tmp_path):
    """A scene file, open in the window."""
    save_scene(preset(), tmp_path / "mine.json")
    window.documents.open(tmp_path / "mine.json")
    settle()
    return tmp_path / "mine.json"


def test_a_table_opens_in_its_own_units(window, table, choose_file):
    choose_file(table)
    command(window, "open")
    chart = child(window, "fit").chart
    assert "(year − 2005.5) / 5.5 ∈ [−1, 1]" in chart.status
    assert chart.plots[0].box[:2] == pytest.approx((2000, 2011), abs=0.5)
    assert (window.store.scene.intercept, window.store.scene.noise) == ("free", 0)
    assert window.readouts.note.endswith("missing value: 1")
    assert window.preferences.lines("recent") == [str(table)]


def test_paste_and_drop(window, table):
    QApplication.clipboard().setText("a\tb\n1\t2\n3\t5\n4\t4\n")
    command(window, "paste")
    assert window.store.scene.data.y.tolist() == [2, 5, 4]
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(table))])
    rest = Qt.DropAction.CopyAction, content, driving.LEFT, driving.PLAIN
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # QPointF needs PySide6 6.12
        QApplication.sendEvent(window, QDragEnterEvent(QPoint(600, 300), *rest))
    answer("Discard")
    QApplication.sendEvent(window, QDropEvent(QPointF(600, 300), *rest))
    wait_until(lambda: window.documents.current.name == "trees.csv")


def test_an_ambiguous_table_asks(window, tmp_path):
    (tmp_path / "many.csv").write_text("a,b,c\n5,2,3\n1,5,9\n7,8,2\n")
    asked = []
    when_dialog_opens(lambda dialog: (asked.append(type(dialog)), dialog.reject()))
    assert not window.documents.open(tmp_path / "many.csv")
    assert (asked, window.store.scene) == ([ImportDialog], preset())


def test_several_inputs_are_named_everywhere(window):
    command(window, "example-longley")
    assert "observed employment" in labels(child(window, "fit"))
    assert "unemployed" in child(window, "weights").chart.plots[0].frame.y_ticks.labels
    names = window.store.scene.data.x_names
    assert {f"weight of {names[fold_weight(window.store.analysis) - 1]}", "other 5 weights: $b = Σ|w_q|$"} <= set(
        labels(child(window, "l1"))
    )


@pytest.mark.parametrize("name", ["bad.csv", "bad.json", "bad.png", "bad.toml", "bad.xlsx"])
def test_a_bad_file_leaves_the_window_as_it_was(window, tmp_path, name):
    (tmp_path / name).write_text("x,y\n1,2\n3,oops\n")
    assert not window.documents.open(tmp_path / name)
    assert child(window, "message").text()
    assert window.store.scene == preset()


def test_a_long_task_shows_progress_and_can_be_cancelled(window):
    def endless(report):
        while True:
            report(0.5)

    when_dialog_opens(QProgressDialog.cancel)
    with pytest.raises(Cancelled):
        wait_for(window, "", endless)


def test_a_saved_scene_reopens_with_the_same_picture(window, launch, tmp_path, choose_file):
    move_a_point(window)
    driving.scroll(child(window, "l2"), pixel(child(window, "l2"), (0.5, 0.5)), 2)
    driving.type_into(window, "lambda-entry", "7")
    choose_file(tmp_path / "work")
    command(window, "save")
    other = launch()
    other.documents.open(tmp_path / "work.json")
    for each in (window, other):
        driving.rest(each)
    assert other.store.scene == window.store.scene
    assert other.grid.grab().toImage() == window.grid.grab().toImage()


@pytest.mark.parametrize("answer", ["Cancel", "Discard", "Save"])
def test_edited_points_are_not_lost_without_asking(window, tmp_path, choose_file, answer):
    move_a_point(window)
    choose_file(tmp_path / "kept.json")
    when_dialog_opens(lambda box: box.button(QMessageBox.StandardButton[answer]).click())
    assert window.close() == (answer != "Cancel")
    assert (tmp_path / "kept.json").exists() == (answer == "Save")


@pytest.mark.usefixtures("prompt_copies")
def test_work_is_recovered_after_a_crash_and_only_then(window, launch):
    move_a_point(window)
    wait_until(window.recovery.path.exists)
    assert not launch().recovery.orphans()
    window.recovery._lock.unlock()  # as when the process dies
    other = launch()
    click(other, "notice-action")
    assert other.store.scene == window.store.scene
    assert other.documents.has_unsaved_work


def test_the_layout_is_remembered_and_the_lesson_offered_once(launch):
    first = launch()
    assert child(first, "notice-action").text() == "Start lesson 1"
    assert QApplication.activeModalWidget() is None
    command(first, "panel-path")
    first.close()
    second = launch(topic="geometry")
    command(second, "topic-my-panels")
    assert second.store.scene.panels == ("fit", "weights", "l2", "l1", "path")
    assert not second.notice.isVisible()


def test_an_unexpected_error_is_shown_and_the_work_survives(window):
    move_a_point(window)
    with reporting_errors(window):
        QTimer.singleShot(0, lambda: 1 / 0)
        wait_until(lambda: window.findChild(CrashDialog))
    dialog = window.findChild(CrashDialog)
    next(b for b in dialog.findChild(QDialogButtonBox).buttons() if b.text() == "Copy details").click()
    assert "ZeroDivisionError" in QApplication.clipboard().text()
    assert load_scene(window.recovery.path) == window.store.scene


@pytest.mark.parametrize("fault", ["a full disk", "no folder"])
@pytest.mark.usefixtures("prompt_copies")
def test_a_copy_that_cannot_be_written_is_reported_and_tried_again(launch, monkeypatch, fault):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(recovery, "_RETRY_MS", 10)
    window = launch()
    window.notice.hide()
    folder = window.recovery.path.parent
    with monkeypatch.context() as failing:
        if fault == "no folder":
            folder.write_text("a file is in its place")
        else:
            failing.setattr(copies, "write_bytes", full_disk)
        driving.type_into(window, "lambda-entry", "3")
        assert not window.recovery.write()
        settle()
        assert not window.notice.isVisible()  # there is no work to lose yet
        move_a_point(window)
        wait_until(window.notice.isVisible)
        assert str(folder) in window.notice.label.text()
        driving.type_into(window, "lambda-entry", "4")
        assert not window.recovery.write()
        assert window.notice.isVisible()
    if fault == "no folder":
        folder.unlink()
    wait_until(window.notice.isHidden)
    assert load_scene(window.recovery.path) == window.store.scene


def test_show_opens_the_window_on_arrays(qapp):
    seen = []

    def look_and_close():
        window = next(widget for widget in qapp.topLevelWidgets() if isinstance(widget, Window) and widget.isVisible())
        seen.extend(window.store.analysis.fit.w)
        window.close()

    QTimer.singleShot(0, look_and_close)
    regviz.show([-1, 0, 1], [1, 2, 6], degree=1, lam=2)
    assert seen == pytest.approx([3, 1.25])


def test_resampling_asks_before_it_replaces_edited_points(window):
    move_a_point(window)
    edited = window.store.scene
    when_dialog_opens(lambda box: box.button(QMessageBox.StandardButton.Cancel).click())
    driving.type_into(window, "n-spin", "40")
    assert (window.store.scene, child(window, "n-spin").value()) == (edited, 15)
    when_dialog_opens(lambda box: box.button(QMessageBox.StandardButton.Discard).click())
    click(window, "resample")
    assert window.store.scene.data is None


def test_a_reopened_scene_with_edited_points_asks_only_when_they_would_go(window):
    move_a_point(window)
    window.documents.adopt(window.store.scene)
    window.store.apply(lambda now: edits.point_moved(now, 1, 0.3, 0.4))
    assert window.store.edit(lam=3)
    when_dialog_opens(lambda box: box.button(QMessageBox.StandardButton.Cancel).click())
    click(window, "reset")
    assert window.store.scene.lam == 3


def test_undo_cannot_put_another_scene_under_an_opened_files_name(window, tmp_path):
    save_scene(preset("five-points"), tmp_path / "mine.json")
    window.documents.open(tmp_path / "mine.json")
    window.store.undo()
    command(window, "save")
    assert load_scene(tmp_path / "mine.json").data == preset("five-points").data


def test_recovered_work_can_be_discarded(window, launch):
    move_a_point(window)
    window.recovery.write()
    window.recovery._lock.unlock()
    click(launch(), "notice-close")
    assert not window.recovery.path.exists()


def test_a_pasted_table_is_unsaved_until_it_is_saved(window, tmp_path, choose_file):
    paste(window)
    driving.type_into(window, "lambda-entry", "7")
    assert window.windowTitle().startswith("*")
    asked = answer("Cancel")
    assert not window.close()
    assert "pasted or recovered" in asked[0]
    choose_file(tmp_path / "kept.json")
    answer("Save")
    assert window.close()
    assert load_scene(tmp_path / "kept.json").data.y.tolist() == [0, 1, 4]


def test_a_pasted_table_that_undo_brings_back_is_still_unsaved(window):
    paste(window)
    answer("Discard")
    command(window, "preset-five-points")
    assert not window.windowTitle().startswith("*")
    command(window, "undo")
    assert window.windowTitle().startswith("*")


def test_playing_with_a_preset_or_a_table_asks_nothing(window, table):
    driving.type_into(window, "lambda-entry", "7")
    assert not window.windowTitle().startswith("*")
    window.documents.open(table)
    driving.type_into(window, "lambda-entry", "8")
    assert not window.windowTitle().startswith("*")
    assert window.close()


def test_an_opened_scenes_settings_are_work(window, mine):
    assert window.windowTitle() == "mine.json — regviz"
    driving.type_into(window, "lambda-entry", "7")
    assert window.windowTitle() == "*mine.json — regviz"
    command(window, "undo")
    assert window.windowTitle() == "mine.json — regviz"
    click(window, "resample")
    command(window, f"lesson-{next(iter(lessons()))}")
    answer("Save")
    assert window.close()
    assert load_scene(mine).seed == preset().seed + 1


def test_saving_on_the_way_to_reopening_a_file_opens_what_was_saved(window, mine):
    driving.type_into(window, "lambda-entry", "7")
    answer("Save")
    assert window.documents.open(mine)
    assert window.store.scene.lam == load_scene(mine).lam == 7


@pytest.mark.parametrize(("choice", "lam"), [("Cancel", 5), ("Replace it", 7), ("Save the scene as…", 5)])
def test_save_asks_about_a_file_that_changed_on_disk(window, mine, tmp_path, choose_file, choice, lam):
    driving.type_into(window, "lambda-entry", "7")
    before = mine.stat()
    save_scene(preset().replace(lam=5), mine)
    os.utime(mine, ns=(before.st_atime_ns, before.st_mtime_ns))
    choose_file(tmp_path / "other.json")
    asked = answer(choice)
    command(window, "save")
    assert "changed on disk" in asked[0]
    assert load_scene(mine).lam == lam
    assert (tmp_path / "other.json").exists() == (choice == "Save the scene as…")
    assert window.documents.has_unsaved_work == (choice == "Cancel")


def test_save_does_not_ask_about_its_own_changes_or_a_deleted_file(window, mine):
    for lam, meddle in ((2, mine.touch), (3, mine.touch), (4, mine.unlink)):
        meddle()
        driving.type_into(window, "lambda-entry", str(lam))
        command(window, "save")
        assert load_scene(mine).lam == lam


@pytest.mark.usefixtures("prompt_copies")
def test_a_large_pasted_table_is_recovered_whole(window, launch):
    paste(window, 41_000)
    wait_until(window.recovery.path.exists)
    crash(window)
    other = launch()
    click(other, "notice-action")
    assert other.store.scene == window.store.scene
    driving.type_into(other, "lambda-entry", "7")
    answer("Discard")
    assert other.close()
    assert not list(window.recovery.path.parent.iterdir())


@pytest.mark.usefixtures("prompt_copies")
def test_the_copys_rows_are_written_once_and_off_the_windows_thread(window, monkeypatch):
    threads, savez = [], np.savez
    monkeypatch.setattr(np, "savez", lambda *a, **k: (threads.append(threading.current_thread()), savez(*a, **k)))
    paste(window, 2100)
    wait_until(window.recovery.path.exists)
    driving.type_into(window, "lambda-entry", "7")
    wait_until(lambda: copies.load_copy(window.recovery.path).lam == 7)
    assert len(threads) == 1
    assert threads[0] is not threading.main_thread()


def test_recovered_points_do_not_make_every_slider_ask(window, launch):
    move_a_point(window)
    window.recovery.write()
    crash(window)
    other = launch()
    click(other, "notice-action")
    driving.type_into(other, "lambda-entry", "7")
    assert other.store.scene.lam == 7


def test_a_copy_is_kept_until_its_successor_is_written(window, launch, monkeypatch):
    def full_disk(*_):
        raise OSError

    paste(window)
    window.recovery.write()
    crash(window)
    monkeypatch.setattr(copies, "write_bytes", full_disk)
    click(launch(), "notice-action")
    assert window.recovery.path.exists()


def test_numbers_are_not_exported_over_the_open_table(window, table, tmp_path, choose_file):
    window.documents.open(table)
    (tmp_path / "folder").mkdir()
    choose_file(tmp_path / "folder" / ".." / table.name)
    window.exports.numbers("fit")
    assert "trees.csv is open" in child(window, "message").text()
    assert table.read_text() == TABLE


def test_a_reopened_figure_finds_its_table_and_is_saved_over_itself(window, table, tmp_path, choose_file, monkeypatch):
    figure = tmp_path / "a.pdf"
    assert main(["export", str(table), "--panel=fit", "--size=column", "--theme=dark", "-o", str(figure)]) == 0
    options, suggested = stamped_options(figure), []
    assert window.documents.open(figure)
    assert table.name in window.notice.label.text()
    driving.type_into(window, "lambda-entry", "7")
    assert window.windowTitle().startswith("*")
    monkeypatch.setattr(ExportDialog, "exec", lambda _: SAVE)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *asked: suggested.extend(asked[2:]) or (asked[2], ""))
    command(window, "export")
    assert suggested[0] == str(figure) and suggested[1].startswith("PDF")
    assert (stamped_options(figure), load_figure(figure).settings["lam"]) == (options, 7)
    assert not window.windowTitle().startswith("*")
    choose_file(table)
    window.exports.numbers("fit")
    assert "trees.csv is open" in child(window, "message").text() and table.read_text() == TABLE


@pytest.mark.parametrize("where", ["open", "edited", "recent"])
def test_a_figure_in_another_folder_uses_the_table_at_hand(launch, table, tmp_path, where):
    (figure := tmp_path / "figures" / "a.pdf").parent.mkdir()
    assert main(["export", str(table), "--panel=fit", "--title=Mine", "-o", str(figure)]) == 0
    window = launch()
    assert window.documents.open(table)
    rows = window.store.scene.data
    if where == "open":
        table.unlink()
    elif where == "edited":
        move_a_point(window)
        window.documents.current.origins.note_stored(window.store.scene)
    else:
        window = launch()
    assert window.documents.open(figure)
    assert (window.store.scene.data, window.store.scene.title) == (rows, "Mine")
    message = child(window, "message").text()
    assert ("the table that was open" if where == "open" else table.name) in message and "Export (" in message


def test_a_figure_asks_for_its_table_if_another_is_open(window, table, tmp_path, monkeypatch):
    (figure := tmp_path / "figures" / "a.pdf").parent.mkdir()
    assert main(["export", str(table), "--panel=fit", "-o", str(figure)]) == 0
    (other := tmp_path / "other.csv").write_text(TABLE.replace("2003;", "1993;"))
    assert window.documents.open(other)
    asked = []
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *given: asked.append(given[1]) or (str(table), ""))
    assert window.documents.open(figure)
    assert len(asked) == 1 and not window.notice.isVisible()


def test_a_figure_keeps_its_embedded_rows_and_passes_them_to_no_other(
    window, table, tmp_path, choose_file, monkeypatch
):
    figure, other = tmp_path / "a.svg", tmp_path / "b.svg"
    assert main(["export", str(table), "--panel=fit", "--embed-data", "-o", str(figure)]) == 0
    rows = load_figure(figure).data
    assert window.documents.open(figure)
    monkeypatch.setattr(ExportDialog, "exec", lambda _: SAVE)
    choose_file(figure, other, figure)
    command(window, "export")
    command(window, "export")
    assert load_figure(figure).data == rows and isinstance(load_figure(other), AwaitingData)
    window.store.show(preset())  # as Undo could
    command(window, "export")
    assert "carries other rows" in child(window, "message").text() and load_figure(figure).data == rows


def test_numbers_are_not_exported_over_a_lessons_table(window, table, choose_file):
    lesson = table.with_name("mine.toml")
    lesson.write_text(f"title = 'T'\ntable = '{table.name}'\n[[step]]\ntitle = 'S'\ntext = 'Look.'\n")
    assert window.documents.open(lesson)
    choose_file(table)
    window.exports.numbers("fit")
    assert "trees.csv is open" in child(window, "message").text() and table.read_text() == TABLE


def test_rank_lost_among_several_raw_inputs_shows_no_solution(window, tmp_path):
    rows = [",".join(str(float(year) ** q) for q in range(1, 9)) + f",{year % 7}\n" for year in range(1990, 2020)]
    (tmp_path / "powers.csv").write_text("a,b,c,d,e,f,g,h,y\n" + "".join(rows))
    window.documents.open(tmp_path / "powers.csv", choices=TableChoices(x=tuple("abcdefgh"), y="y"))
    window.store.edit(scale="none")
    driving.type_into(window, "lambda-entry", "0")
    with pytest.raises(Unavailable, match="Rounding defeats"):
        window.store.analysis.fit  # noqa: B018


def test_a_cancelled_save_keeps_the_old_file_and_the_unsaved_work(window, tmp_path, monkeypatch):
    path = tmp_path / "work.json"
    save_scene(preset(), path)
    old, has_ended = path.read_bytes(), threading.Event()
    window.documents.open(path)
    move_a_point(window)

    def endless(_):
        try:
            while True:
                yield b"", 0
        finally:
            has_ended.set()

    window.recovery.close()  # it would write without end too
    monkeypatch.setattr("regviz.files.scenes.pieces_of", endless)
    when_dialog_opens(QProgressDialog.cancel)
    window.documents.save()
    assert has_ended.wait(10)
    wait_until(lambda: not list(tmp_path.glob(".regviz-*")))
    assert (path.read_bytes(), window.documents.has_unsaved_work) == (old, True)

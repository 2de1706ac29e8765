"""Each tab has its own scene and its own few controls, and none is ever blank."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QGridLayout,
    QLineEdit,
    QMessageBox,
)
from shiboken6 import isValid

from regviz.charts.camera import Cameras
from regviz.charts.panels import build_chart
from regviz.charts.sliders import SLIDERS
from regviz.charts.topic_rules import on_these_data, topic_for, why_not
from regviz.cli import main
from regviz.files.arrays import data_from_arrays
from regviz.files.presets import preset, presets
from regviz.files.requests import requested_scene
from regviz.files.topics import topics
from regviz.model.actions.edits import changed, point_added
from regviz.model.analysis import Analysis
from regviz.model.jobs import QuickWorker
from regviz.view import launch as launching
from tests.typesetter import TYPESETTER
from tests.view.driving import LEFT, PLAIN, child, click, command, press, settle, type_into, wait_until

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(40, 4))
SIGNAL = X[:, 0] - X[:, 1] + RANDOM.normal(size=40)
TABLES = {
    "curve": (X[:, 0], SIGNAL, {}),
    "several": (X, SIGNAL, {}),
    "classes": (X[:, :2], np.sign(SIGNAL), {"loss": "logistic"}),
}


def table_scene(name):
    x, y, settings = TABLES[name]
    return requested_scene(data_from_arrays(x, y), settings, "window")


@pytest.fixture
def fresh(launch):
    window = launch(topics()["geometry"].opening(), is_unfolded=False, topic=None)
    window.notice.hide()
    settle()
    return window


@pytest.fixture
def answers(monkeypatch):
    """The user's answers to the questions about saving, which are taken in turn."""
    queue = []
    monkeypatch.setattr(QMessageBox, "question", lambda *_: QMessageBox.StandardButton[queue.pop(0)])
    return queue


def click_tab(window, name):
    bar = window.top_bar.tabs
    QTest.mouseClick(bar, LEFT, PLAIN, bar.tabRect(list(topics()).index(name)).center())
    settle()


def paste(window, x, y):
    content = QMimeData()
    content.setText("x,y\n" + "".join(f"{a},{b}\n" for a, b in zip(x, y, strict=True)))
    window.documents.receive(content)
    settle()


def controls_on_show(window):
    kinds = QAbstractButton, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit
    found = [each for kind in kinds for each in window.left_column.sidebar.findChildren(kind) if each.isVisible()]
    return [each for each in found if not isinstance(each.parent(), QAbstractSpinBox)]


def test_the_first_screen_has_few_controls_and_the_rest_are_remembered(fresh, launch):
    assert len(controls_on_show(fresh)) <= 14
    heights = {name: child(fresh, name).mapTo(fresh, child(fresh, name).pos() * 0).y() for name in ("lambda", "noise")}
    assert heights["lambda"] < heights["noise"] < child(fresh, "resample").mapTo(fresh, fresh.pos() * 0).y()
    assert "budget" in child(fresh, "topic-question").accessibleName()
    click(fresh, "more-settings")
    assert len(controls_on_show(fresh)) > 25
    assert "E_{aug}" in fresh.readouts.headline
    assert fresh.preferences.text("more-settings")


def test_each_tab_keeps_its_scene_and_its_undo_and_reset_restores_its_own(fresh):
    type_into(fresh, "lambda-entry", "3")
    geometry = fresh.store.scene
    click_tab(fresh, "classification")
    assert fresh.store.scene == topics()["classification"].opening()
    click(fresh, "resample")
    command(fresh, "panel-path")
    moved = fresh.store.scene
    click_tab(fresh, "geometry")
    assert fresh.store.scene == geometry
    command(fresh, "undo")
    assert fresh.store.scene == topics()["geometry"].opening()
    click_tab(fresh, "classification")
    assert fresh.store.scene == moved
    click(fresh, "reset")
    assert fresh.store.scene == topics()["classification"].opening()


def test_eleven_weights_has_more_points_than_weights_and_goes_back_without_loss(fresh):
    fresh.store.apply(lambda now: point_added(now, 0.1, 0.5))
    edited = fresh.store.scene
    click(fresh, "eleven-weights")
    assert fresh.store.analysis.prepared.problem.n > fresh.store.scene.size == 11
    click(fresh, "two-weights")
    assert fresh.store.scene == edited


def test_the_other_topics_are_in_the_menu_and_the_bar_fits(fresh):
    bar = fresh.top_bar.tabs
    entry = child(fresh, "more-workspaces").menu().actions()[-3]
    entry.trigger()
    settle()
    assert (fresh.tabs.name, bar.tabText(bar.currentIndex())) == ("my-panels", entry.text())
    assert sum(map(bar.isTabVisible, range(bar.count()))) == 8
    assert bar.sizeHint().width() <= bar.width()


def test_a_tab_offers_only_the_penalties_that_it_can_draw(fresh):
    def offered():
        box = child(fresh, "penalty-choice")
        return " ".join(map(box.itemText, range(box.count())))

    assert "L1" in offered()
    assert "subset" not in offered()
    command(fresh, "topic-my-panels")
    assert "subset" in offered()


def test_a_table_is_shared_and_a_tab_that_cannot_use_it_says_why(fresh, answers):
    paste(fresh, X[:, 0], SIGNAL)
    table, bar, names = fresh.store.scene, fresh.top_bar.tabs, list(topics())
    for name in ("noise", "classification"):
        assert not bar.isTabEnabled(names.index(name))
    assert "two values" in bar.tabToolTip(names.index("classification"))
    click_tab(fresh, "penalties")
    assert (fresh.store.scene.data, fresh.store.scene.penalty) == (table.data, "lp")
    assert 0 in fresh.store.analysis.fit.w
    click_tab(fresh, "choosing")
    assert (fresh.store.scene.penalty, fresh.store.scene.lam) == ("l2", table.lam)
    command(fresh, "undo")
    assert fresh.tabs.name == "penalties"
    answers.append("Discard")
    command(fresh, "share")
    assert fresh.store.scene == topics()["penalties"].opening()


def test_descent_borrows_a_table_at_a_visible_decay_and_with_rows_to_stop_by(fresh):
    paste(fresh, X[:, 0], 5 * X[:, 0] + X[:, 1])
    table = fresh.store.scene
    click_tab(fresh, "descent")
    analysis = fresh.store.analysis
    at_rest, at_zero = analysis.prepared.problem.descent(np.array([analysis.fit.w, analysis.prepared.problem.base]))
    assert np.linalg.norm(at_rest) > 0.45 * np.linalg.norm(at_zero)
    assert len(analysis.sample.test) == 8
    click(fresh, "early-stopping")
    assert "E_{test}" in child(fresh, "descent-errors").chart.status
    click_tab(fresh, "choosing")
    assert (fresh.store.scene.lam, fresh.store.scene.test_share) == (table.lam, 0)


def test_early_stopping_promises_only_what_its_errors_show(launch):
    line = requested_scene(data_from_arrays(X[:, 0], 5 * X[:, 0]), {"degree": 1}, "window")
    window = launch(line.replace(panels=("descent",), early_stop=True))
    overfit = preset("overfit").replace(panels=("descent",), early_stop=True)
    cases = {"Hold out": window.store.scene, "not pay": window.store.scene.replace(test_share=0.2), "overfits": overfit}
    for words, scene in cases.items():
        window.store.show(scene)
        settle()
        assert any(words in text for _, text in child(window, "descent").texts), words


def test_early_stopping_gives_the_start_back(fresh):
    click_tab(fresh, "descent")
    start = fresh.store.scene.start
    for name in ("early-stopping", "one-step", "resample"):
        click(fresh, name)
        assert fresh.store.scene.start is None
    click(fresh, "with-penalty")
    assert fresh.store.scene.start == start == (-0.5, 1.3)


def test_the_hidden_target_of_priors_is_not_shared_with_its_points(fresh):
    click_tab(fresh, "priors")
    command(fresh, "share")
    assert not fresh.store.scene.show_target
    click_tab(fresh, "choosing")
    assert fresh.store.scene.show_target


def test_another_penalty_does_not_empty_a_tables_fit(qapp):
    before = Analysis(table_scene("several").replace(lam=150.0, panels=("descent",)))
    assert Analysis(changed(before, penalty="l1")).state == "origin"
    after = Analysis(SLIDERS["penalty"].with_value(before, "l1"))
    assert after.fit.e_in == pytest.approx(before.fit.e_in, rel=0.1)
    assert after.state != "origin"


def test_the_tab_bar_keeps_the_focus_when_a_tab_renames_the_errors(fresh):
    fresh.store.choose_notation("bishop")
    settle()
    fresh.top_bar.tabs.setFocus()
    click_tab(fresh, "classification")
    assert fresh.focusWidget() is fresh.top_bar.tabs


@pytest.mark.parametrize("penalty", ["l2", "l1", "elastic"])
def test_a_classifiers_steps_can_be_seen(qapp, penalty):
    scene = on_these_data(topics()["descent"], Analysis(table_scene("classes").replace(penalty=penalty, lam=1e-3)))
    (plot,) = build_chart("descent", Analysis(scene), TYPESETTER, (600, 600), Cameras().of("descent")).plots
    places = {mark.id: mark.points for mark in plot.marks}
    assert np.linalg.norm(places["iterate"] - places["start"]) > 25 * plot.pixel
    assert np.linalg.norm(np.diff(places["penalty-step"], axis=0)) > 5 * plot.pixel


def test_generated_points_are_shared_on_request(fresh):
    points = fresh.store.analysis.sample.x
    command(fresh, "share")
    click_tab(fresh, "choosing")
    assert "error" in fresh.store.scene.panels
    assert np.array_equal(fresh.store.analysis.sample.x, points)


def test_two_shared_weights_disable_the_tabs_that_need_more(fresh):
    command(fresh, "share")
    assert [name for name in topics() if fresh.tabs.why_disabled(name)] == ["classification", "constraints", "bases"]


def test_a_classifier_of_several_inputs_is_drawn_at_the_descents_step(qapp):
    scene = requested_scene(data_from_arrays(X, np.sign(SIGNAL)), {"loss": "logistic"}, "window")
    start = Analysis(scene.replace(panels=("descent", "fit"), step=0))
    (plot,) = build_chart("fit", start, TYPESETTER, (600, 400), Cameras().of("fit")).plots
    assert {x for mark in plot.marks for x in mark.points[:, 0].round(9)} == {0.5}


def test_unsaved_work_in_a_tab_behind_is_asked_about(fresh, answers):
    fresh.store.apply(lambda now: point_added(now, 0.1, 0.5))
    click_tab(fresh, "descent")
    assert fresh.windowTitle().startswith("*")
    for discard in (fresh.close, lambda: paste(fresh, [1, 2, 3], [1, 0, 2]), lambda: command(fresh, "preset-sparse")):
        answers.append("Cancel")
        discard()
        assert not answers
        assert fresh.isVisible()
        click_tab(fresh, "geometry")
        assert fresh.store.scene.data.edited
        click_tab(fresh, "descent")


def test_every_tabs_work_is_recovered(fresh, launch):
    scenes = {}
    for name in ("geometry", "choosing"):
        click_tab(fresh, name)
        fresh.store.apply(lambda now: point_added(now, 0.1, 0.5))
        scenes[name] = fresh.store.scene
    assert fresh.abandon()
    second = launch(topic=None)
    click(second, "notice-action")
    assert second.recovery.orphans() == []
    for name, scene in scenes.items():
        click_tab(second, name)
        assert second.store.scene == scene


def test_a_preset_opens_on_its_tab_with_its_own_panels(fresh):
    homes = {name: topic_for(each.scene) for name, each in presets().items()}
    expected = {"two-terms": "geometry", "sparse": "geometry", "lp": "penalties", "two-points": "noise"}
    assert expected.items() | {("noise", "noise"), ("double-descent", "capacity")} <= homes.items()
    assert "my-panels" not in homes.values()
    command(fresh, "preset-ring")
    assert (fresh.tabs.name, fresh.store.scene) == ("classification", preset("ring"))


def test_presenting_keeps_the_tabs_and_the_topics_controls(fresh):
    command(fresh, "present")
    click_tab(fresh, "priors")
    assert child(fresh, "prior-width")
    fresh.activateWindow()
    press(fresh.focusWidget() or fresh, Qt.Key.Key_5)
    assert fresh.tabs.name == "descent"
    before = fresh.store.scene
    command(fresh, "play")
    wait_until(lambda: fresh.store.scene.step > before.step)
    assert fresh.store.scene.lam == before.lam


def test_a_refused_panel_offers_the_button_that_mends_it(launch):
    window = launch(preset().replace(penalty="l0", C=3, panels=("l1",)))
    assert child(window, "mend").text() == "Use L2"
    click(window, "mend")
    assert child(window, "l1").chart.plots


def test_a_refused_panel_with_settings_of_its_own_can_be_hidden(launch):
    window = launch(preset("moons").replace(panels=("fit", "draws:penalty=elastic")))
    click(window, "mend")
    assert window.store.scene.panels == ("fit",)


def test_the_sidebar_leaves_no_layout_behind_to_outlive_its_controls(launch):
    window = launch(preset())
    sidebar = window.left_column.sidebar
    layouts = sidebar.layout().findChildren(QGridLayout)
    sidebar.sync(window.store.analysis, ["lambda"], can_unfold=True, has_details=False)
    assert layouts
    assert not any(map(isValid, layouts))


@pytest.mark.parametrize(
    ("line", "topic", "penalty"),
    [
        ("", "geometry", "l2"),
        ("--topic priors --penalty l1", "priors", "l1"),
        ("--penalty l0", "subsets", "l0"),
        ("--target ring", "classification", "l2"),
        ("--preset sparse --topic descent", "descent", "l1"),
        ("--panel matrices --degree 2", "my-panels", "l2"),
    ],
)
def test_the_command_line_opens_a_tab_that_suits(qapp, monkeypatch, line, topic, penalty):
    opened = []
    monkeypatch.setattr(launching, "open_window", lambda scene, _, name, **__: opened.append((name, scene.penalty)))
    monkeypatch.setattr(launching, "run", lambda _: None)
    assert main(line.split()) == 0
    assert opened == [(topic, penalty)]


@pytest.mark.parametrize("line", ["--topic nothing", "--topic penalties --penalty l1", "--preset moons --topic noise"])
def test_a_topic_that_cannot_be_had_is_refused(qapp, line):
    assert main(line.split()) == 2


@pytest.mark.parametrize("data", [None, *TABLES])
@pytest.mark.parametrize("name", topics())
def test_no_enabled_tab_is_blank_under_any_penalty_that_it_offers(qapp, name, data):
    topic = topics()[name]
    if data is not None and why_not(topic, table_scene(data)):
        return
    scene = topic.opening() if data is None else on_these_data(topic, Analysis(table_scene(data)))
    for penalty in filter(lambda each: scene.error_measure.takes(scene.penalty_named(each)), topic.penalties or ()):
        analysis = Analysis(changed(Analysis(scene), penalty=penalty), QuickWorker())
        for panel in scene.panels:
            chart = build_chart(panel, analysis, TYPESETTER, (600, 400), Cameras().of(panel))
            assert chart.plots or chart.is_pending, (penalty, panel, chart.refusal)

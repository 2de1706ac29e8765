"""The bundled course as a page: a student can do all that it asks. A lecturer's own lesson is told what it loses."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from regviz.charts.figures.options import FigureOptions
from regviz.charts.page.step_controls import StepControls
from regviz.cli import main
from regviz.errors import InputError
from regviz.files.lessons import Lesson, lessons, wording, wordings
from regviz.model.actions.edits import validated
from regviz.model.analysis import Analysis
from regviz.model.jobs import INLINE, ignore_progress
from regviz.view.export.lesson_page import lessons_page
from regviz.view.lessons.opening import check_lesson
from tests.test_pages import FAULTS, PHONE, SHOWN, browser, films, visit  # noqa: F401

pytestmark = [pytest.mark.xdist_group("browser"), pytest.mark.usefixtures("qapp")]
STEPS = {
    f"{number}.{index}": step
    for number, lesson in enumerate(lessons().values(), 1)
    for index, step in enumerate(lesson.step, 1)
}
# This is the control that each task names, by the setting that its solution changes.
NAMED = {
    "lam": "strength",
    "C": "budget",
    "prior_width": "prior width",
    "noise": "noise",
    "correlation": "correlation",
    "units": "units",
    "p": "shape",
    "step": "step",
    "rate": "learning rate",
    "degree": "Degree",
    "target_degree": "Degree",
    "n": "Points",
    "basis": "Basis",
    "factors": "Factors",
    "target": "Target",
}
DRAGGED = {"y", "probe", "lone_weight"}
ONLY_IN_THE_WINDOW = re.compile(
    r"(?i)point (at|anywhere)|click|\btype\b|the cross at|leave the|鼠标|双击|单击平面|退出"
)
BUTTONS = {"Resample": "resample", "Validated λ": "validate", "Slide down": "play", "Switch the penalty": "penalty"}


def page_of(path, lessons, warn=pytest.fail, frames=2):
    path.write_bytes(lessons_page(lessons, FigureOptions(), frames, INLINE, ignore_progress, warn))
    return path


@pytest.fixture(scope="module")
def course(tmp_path_factory, qapp):
    """It has only the tasks, each with only the panel that a phone shows first. The steps keep their numbers."""
    blank = {"task": None, "question": None, "controls": [], "text": "", "live": False, "preset": "two-weights"}

    def cut(step):
        if step.task is None:
            return type(step).checked(blank | {"title": "-", "scene": {"panels": ["weights"]}})
        panels = [step.page.panel or step.opening().panels[0]]
        return step.model_copy(update={"formulas": [], "scene": step.scene | {"panels": panels}})

    short = [lesson.model_copy(update={"step": list(map(cut, lesson.step))}) for lesson in lessons().values()]
    return page_of(tmp_path_factory.mktemp("course") / "course.html", short)


def drags(page):
    """Drag to each of several places in the picture, as a student hunts for the answer."""
    box = page.locator(SHOWN + "figure > svg:visible").bounding_box()
    for across, down in ((0.3, 0.5), (0.6, 0.35), (0.8, 0.45), (0.33, 0.5)):
        page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + 0.6 * box["height"])
        page.mouse.down()
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"])
        page.mouse.up()
        yield


def tries(page, setting):
    """Work through the stops of the control for this setting."""
    if setting in DRAGGED:
        yield from drags(page)
    elif setting == "seed":
        yield page.locator(SHOWN + ".controls").get_by_text("Resample").click()
    elif (control := page.locator(SHOWN + ".controls").get_by_label(NAMED[setting])).get_attribute("type") == "range":
        for stop in range(int(control.get_attribute("max")) + 1):
            yield control.fill(str(stop), force=True)
    else:
        for index in range(control.locator("option").count()):
            yield control.select_option(index=index, force=True)


def test_on_a_phone_every_task_is_in_view_and_can_be_done_by_the_control_that_it_names(visit, course):  # noqa: F811
    page = visit(course, viewport=PHONE["viewport"])
    done = page.locator(SHOWN + ".done")
    for name, step in STEPS.items():
        if step.task is not None:
            assert page.evaluate(f"name => turnTo(names.indexOf(name)).then(() => {FAULTS})", name) == [], name
            assert not done.text_content(), name
            assert any(done.text_content() for _ in tries(page, list(step.task.solution)[-1])), name
    page.goto(course.as_uri() + "#3")
    expect(page.get_by_role("combobox", name="Lessons")).to_have_value("3.1")


def test_play_runs_a_descent_downhill_once_and_that_does_its_task(visit, tmp_path):  # noqa: F811
    descent = lessons()["descent"].model_copy(update={"step": [STEPS["9.1"].model_copy(update={"formulas": []})]})
    page = visit(page_of(tmp_path / "a.html", [descent], frames=4))
    page.clock.install()
    slider = page.get_by_role("slider")
    for _ in range(2):
        page.get_by_role("button", name="Play").click()
        stops = [int(slider.input_value())]
        while page.get_by_role("button", name="Stop").count():
            page.clock.run_for(500)
            stops.append(int(slider.input_value()))
        assert stops == sorted(stops) and stops[0] < stops[-1] == int(slider.get_attribute("max"))
        expect(page.locator(SHOWN + ".done")).to_contain_text("Done.")


def test_no_frame_of_a_task_prints_an_ellipsis_for_a_number(course):
    for name, film in zip(STEPS, films(course), strict=True):
        frames = [frame for row in film["reels"]["opening"]["rows"] for frame in row]
        texts = [film["pieces"][piece] for frame in frames for piece in frame["words"].values()]
        assert "…" not in "".join(texts), name


@pytest.mark.parametrize("name", STEPS)
def test_a_steps_page_never_asks_for_what_it_lacks(name):
    step = STEPS[name].as_on_a_page()
    assert not [words for words in step.wordings() if ONLY_IN_THE_WINDOW.search(words)]
    controls = step.controls if step.page.controls is None else step.page.controls
    said = " ".join(step.wordings())
    assert [words for words, control in BUTTONS.items() if words in said and control not in controls] == []


def own(**step):
    return Lesson.checked({"title": "T", "step": [{"title": "S", "text": "W", "scene": {"panels": ["fit"]}} | step]})


def test_words_for_one_place_are_said_only_there():
    (step,) = own(text="See[[window:  {{w[x[0]]}}, or click]][[page:  it]]. [[1, 2]]").step
    assert wordings(step.text) == ["See {{w[x[0]]}}, or click. [[1, 2]]", "See it. [[1, 2]]"]
    assert [wording(step.text), wording(step.as_on_a_page().text)] == wordings(step.text)


def test_a_lecturer_hears_what_a_step_loses(tmp_path):
    task = {"text": "Drop the wiggles.", "check": "nonzero == 2", "solution": {"terms": [0, 2]}}
    heard = []
    path = page_of(tmp_path / "a.html", [own(controls=["lambda", "noise", "terms"], task=task)], heard.append)
    assert heard == [
        "On a page, step 1 loses these controls: noise, terms.",
        "On a page, only Show me can do the task of step 1.",
    ]
    assert "Show me gives the result." in path.read_text(encoding="utf-8")
    assert films(path)[0]["scenes"]["solved"]["reel"] == "solved"


def test_the_command_line_names_the_step_that_loses_a_control(tmp_path, capsys):
    step = 'title = "S"\ntext = "W"\ncontrols = ["lambda", "pin"]\nscene = { panels = ["weights"] }'
    (tmp_path / "a.toml").write_text(f'title = "T"\n[[step]]\n{step}', encoding="utf-8")
    assert main(["export", str(tmp_path / "a.toml"), "--frames", "2", "-o", str(tmp_path / "a.html")]) == 0
    assert capsys.readouterr().err == "regviz: On a page, step 1 loses these controls: pin.\n"


def test_sliding_the_probe_lowers_the_error_that_is_read_out(course):
    film = films(course)[list(STEPS).index("3.2")]
    readouts = [film["pieces"][frame["words"]["readouts"]] for frame in film["reels"]["opening"]["rows"][0]]
    errors = [float(re.search("at the probe <b>(.*?)</b>", each)[1]) for each in readouts]
    assert errors[0] > 2 * errors[-1]


def test_the_tick_that_moves_w_lin_into_a_wedge_makes_a_weight_vanish():
    step = STEPS["7.6"]
    start = Analysis(step.opening())
    reel = StepControls(step, start, step.controls).reel(start, 2, [], lambda _: True)
    assert [np.count_nonzero(Analysis(row[reel.start[0]]).fit.w) for row in reel.rows] == [2, 1]


def test_a_second_control_keeps_the_first_and_validation_follows_it(visit, tmp_path):  # noqa: F811
    lesson = own(controls=["lambda", "validate", "resample"], scene={"panels": ["error"]})
    page, start = visit(page_of(tmp_path / "a.html", [lesson])), lesson.step[0].opening()
    reading = page.locator(".slider output")
    page.get_by_role("button", name="Resample").click()
    expect(reading).to_have_text(f"{start.lam:g}")
    page.get_by_role("button", name="Validated λ").click()
    expect(reading).to_have_text(f"{validated(Analysis(start.replace(seed=start.seed + 1))).lam:.3g}")


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ({"panel": "l1"}, "not one of the step's"),
        ({"controls": ["pin"]}, "cannot have the control 'pin'"),
        ({"options": [1, 2]}, "second of the page's controls"),
        ({"controls": ["lambda", "basis"], "options": ["fourier-ish"]}, "fourier-ish"),
        ({"controls": ["lambda", "step"], "options": ["many"]}, "must be numbers"),
        ({"tick": {"text": "Tick", "scene": {"degree": -1}}}, "degree"),
    ],
)
def test_a_slip_in_a_steps_page_is_found_on_opening(page, cause):
    with pytest.raises(InputError, match=f"step 1, page: .*{cause}"):
        check_lesson(own(page=page), "mine.toml")

"""A lecturer's own lessons: their markup, their tables, and adding a step from the window."""

import re
import shutil

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLineEdit

from regviz.bundled import RESOURCES
from regviz.charts.style.inline import inline_markup
from regviz.charts.style.markup import plain, runs
from regviz.charts.style.notation import LIN
from regviz.cli import main
from regviz.errors import InputError
from regviz.files import lessons as lesson_files
from regviz.files.examples import EXAMPLES
from regviz.files.lesson_writing import with_step
from regviz.files.lessons import lessons, load_lesson
from regviz.files.presets import preset, presets
from regviz.model.actions import edits
from regviz.model.actions.pinning import pinned
from regviz.model.analysis import Analysis
from regviz.model.samples.data import TableChoices
from regviz.view.controls.catalogue import CONTROLS
from regviz.view.dialogs.control_labels import control_label
from regviz.view.lessons.opening import find_lessons
from regviz.view.lessons.prose import converted, markup_faults, paragraphs
from tests.view.driving import child, click, command, press, settle, type_into, when_dialog_opens

TABLE = "age,w,C\n" + "".join(f"{i},{i * i % 7},{i % 3}\n" for i in range(12))


@pytest.fixture
def write(tmp_path):
    (folder := tmp_path / "course").mkdir()
    (folder / "own.csv").write_text(TABLE)

    def lesson(step="", text="Look.", head=""):
        content = f"title = 'Mine'\n{head}\n[[step]]\ntitle = 'One'\ntext = '''{text}'''\n{step}\n"
        (folder / "mine.toml").write_text(content, encoding="utf-8")
        return folder / "mine.toml"

    return lesson


@pytest.mark.parametrize(
    ("latex", "markup"),
    [
        (r"\lambda", "λ"),
        (r"\lambda\ge 0", "λ ≥ 0"),
        (r"E_{\mathrm{in}}+\frac{\lambda}{N}\mathbf{w}^\top\mathbf w", "E_{in} + (λ/N)𝐰^T𝐰"),
        (r"\sum_j |\beta_j| \le s", "Σ_j|β_j| ≤ s"),
        (r"\hat\beta_\lambda = -\frac{a+b}{2}", "β̂_λ = -(a + b)/2"),
        (r"\|\mathbf{w}\|_2^2 \in \mathbb{R}, \mathcal{H}", "‖𝐰‖_2^2 ∈ ℝ, ℋ"),
        (r"\sqrt{C}\times 10^{-3}", "√C × 10^{-3}"),
        (r"\log\lambda + \exp(x)", "log\u2009λ + exp(x)"),
    ],
)
def test_inline_latex_is_set_as_its_unicode_twin(latex, markup):
    assert runs(f"${inline_markup(latex)}$", LIN) == runs(f"${markup}$", LIN)


@pytest.mark.parametrize(
    "text",
    [
        r"$\lamda$",
        r"$\frac{a}$",
        r"$e^{-x^2}$",
        r"$x_$",
        r"$\begin{matrix}a\end{matrix}$",
        r"$\sqrt[3]{x}$",
        r"$$x = 1$$",
        r"a lone $ sign, then w_q",
        r"$5 or $6",
        "Income is in $1,000s and Balance in $.",
        r"bare \lambda",
        r"\(x\)",
        "**unclosed",
        "*slanted*",
        "`code`",
        "# Heading",
        "[a link](page.html)",
        "<b>bold</b>",
        "{{lam",
        "| a | b |",
        "$" + "\\sqrt" * 90 + "$",
    ],
)
def test_markup_that_cannot_be_set_is_reported_and_shown_as_typed(qapp, text):
    assert markup_faults(text)
    document = QTextDocument()
    document.setHtml(paragraphs(converted(text, []), LIN, 14))
    assert document.toPlainText().replace("\u00a0", " ") == text


def test_good_markup_is_not_reported():
    texts = [text for lesson in lessons().values() for step in lesson.step for text in step.wordings()]
    texts += [r"It costs \$5, and 2 * 3 * 4 < $\lambda = {{lam}}$.", "* one\n* **two**"]
    assert [fault for text in texts for fault in markup_faults(text)] == []
    assert plain(converted(r"\$5 or \$6", []), LIN) == "$5 or $6"


def test_lists(qapp):
    document = QTextDocument()
    document.setHtml(paragraphs("Since\n2020. Try:\n- **a**\n  and b\n- $x\n- y$\n\n1. c\n2. d\n\nEnd", LIN, 14))
    blocks = [document.findBlockByNumber(index) for index in range(document.blockCount())]
    assert [block.text() for block in blocks] == ["Since 2020. Try:", "a and b", "𝑥 − 𝑦", "c", "d", "End"]
    assert [block.textList() is not None for block in blocks] == [False, True, True, True, True, False]
    assert blocks[4].textList().itemText(blocks[4]) == "2."


def test_a_lesson_with_bad_markup_still_opens_and_says_where(window, write, capsys):
    path = write(text=r"Good $\lambda$, bad $\lamda$.")
    assert window.documents.open(path)
    settle()
    assert child(window, "lesson-text").accessibleName() == r"Good λ, bad $\lamda$."
    assert child(window, "message").text().startswith(r"mine.toml, step 1, text: \lamda cannot be set")
    assert main(["export", "--lesson", str(path), "-o", str(path.with_suffix(".pdf"))]) == 0
    assert r"step 1, text: \lamda" in capsys.readouterr().err


@pytest.mark.parametrize(("head", "shown"), [("", "w C s"), ("follows_notation = true", "β s δ")])
def test_a_lecturers_symbols_are_replaced_only_on_request(window, write, head, shown):
    command(window, "notation-islr")
    window.documents.open(write("formulas = ['w C s']", "$w$ $C$ $s$", head))
    settle()
    assert child(window, "lesson-text").accessibleName() == shown
    names = ["".join(widget.accessibleName().split()) for widget in window.left_column.pane.children()[1:]]
    assert names.count(shown.replace(" ", "")) == 2


def test_a_lesson_on_the_lecturers_own_table(window, write):
    step = "scene = { lam = 2, panels = ['weights'] }\n[[step]]\ntitle = 'Two'\ntext = ''\npreset = 'sparse'"
    window.documents.open(write(step, "{{n}} rows", "table = { file = 'own.csv', x = ['w', 'C'], y = 'age' }"))
    settle()
    assert child(window, "lesson-text").accessibleName() == "12 rows"
    assert child(window, "weights").chart.plots[0].y.names == ("C", "w")
    click(window, "next")
    assert window.store.scene == preset("sparse")


@pytest.mark.parametrize("name", ["../secret", "{outside}/secret", "..\\secret", "link", "door/secret", ".hidden/own"])
@pytest.mark.parametrize(
    "key", ["table = '{}.csv'", "table = {{ file = 'own.csv', test = '{}.csv' }}", "preset = '{}.json'"]
)
def test_a_lesson_reads_nothing_outside_its_folder(tmp_path, write, key, name):
    path = write(key.format(name.format(outside=tmp_path)))
    for suffix in (".csv", ".json"):
        (tmp_path / f"secret{suffix}").write_text(TABLE)
        (path.parent / f"link{suffix}").symlink_to(tmp_path / f"secret{suffix}")
    (path.parent / "door").symlink_to(tmp_path)
    with pytest.raises(InputError, match=r"step 1, (table|preset): A lesson can read only files in its own folder"):
        load_lesson(path)


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ("table = 'missing.csv'", "missing.csv does not exist"),
        ("table = { file = 'own.csv', x = 'height', y = 'w' }", "height"),
        ("table = 'own.csv'\npreset = 'sparse'", "not both"),
        ("table = 'big.csv'", "at most 20 MB"),
    ],
)
def test_a_bad_table_is_explained(write, step, cause):
    path = write(step)
    with (path.parent / "big.csv").open("wb") as file:
        file.truncate(21 * 10**6)
    with pytest.raises(InputError, match=f"mine.toml, step 1, .*{cause}"):
        load_lesson(path)


def test_any_scene_comes_back_from_its_step(tmp_path):
    table = edits.with_data(preset(), EXAMPLES["engel"].load())
    twins = Analysis(preset("twins"))
    scenes = [each.scene for each in presets().values()]
    scenes += [
        preset().replace(penalty="lp", p=float("inf"), C=2, factors=(1.0, 0.0), degree=1, notation="ng"),
        preset().replace(across=2, probe=(0.5, 0.5), space="fold"),
        preset().replace(basis="gaussian", degree=8, terms=(0, 3)),
        edits.point_moved(Analysis(preset()), 0, 0.1, 0.2),
        twins.scene.replace(intercept="penalized", data=twins.sample.data),
        table.replace(lam=3),
        table.replace(penalty="l1", degree=3, test_share=0.2),
    ]
    path, text = tmp_path / "new.toml", 'A "quote", a \\lambda,\n"""and""" more\\'
    for scene in scenes:
        with_step(path, scene, "标题", text, ["C"]).write()
    for step, scene in zip(load_lesson(path).step, scenes, strict=True):
        assert (step.title, step.text, step.controls) == ("标题", text, ["C"])
        back, wanted = Analysis(step.opening()), Analysis(scene)
        assert back.scene.model_dump(exclude={"data"}) == scene.model_dump(exclude={"data"})
        assert back.fit.w.tolist() == wanted.fit.w.tolist()
    assert sorted(file.name for file in tmp_path.glob("new*")) == ["new-scene-1.json", "new-scene-2.json", "new.toml"]


def test_every_control_has_a_label_of_its_own():
    analysis = Analysis(preset())
    assert len({control_label(name, analysis) for name in CONTROLS}) == len(CONTROLS)


def test_adding_a_step_from_the_window(window, write):
    path = write("# a comment to keep")
    before = path.read_bytes()
    window.documents.open(path.with_name("own.csv"), choices=TableChoices(x=("age",), y="w"))
    type_into(window, "lambda-entry", "0.25")
    scene, degree = window.store.scene, child(window, "degree-spin").accessibleName()

    def fill(dialog):
        child(dialog, "step-file").setText(str(path))
        assert not dialog.findChild(QLineEdit, "lesson-title").isVisible()
        child(dialog, "step-title").setText("Mine too")
        for text, cause in ((r"$\lamda$", r"\lamda"), ("{{lamda}}", "'lamda' is not a known quantity")):
            child(dialog, "step-text").setPlainText(text)
            click(dialog, "add-step")
            assert cause in child(dialog, "step-error").text()
            assert sorted(file.name for file in path.parent.iterdir()) == ["mine.toml", "own.csv"]
        child(dialog, "step-text").setPlainText(r"At $\lambda$ = {{lam}}")
        controls = child(dialog, "step-controls")
        labels = [controls.item(row).text() for row in range(controls.count())]
        assert "Pin as a ghost" in labels and not {"pin", "factors", "degree"} & set(labels)
        controls.setCurrentRow(labels.index(degree))
        press(controls, Qt.Key.Key_Space)
        click(dialog, "add-step")

    when_dialog_opens(fill)
    command(window, "add-step")
    assert path.read_bytes().startswith(before)
    click(window, "notice-action")
    assert (window.course.index, window.store.scene) == (1, scene)
    assert child(window, "lesson-text").accessibleName() == "At λ = 0.25"
    assert window.course.step.controls == ["lambda", "degree"]
    moved = shutil.move(path.parent, path.parent.with_name("elsewhere"))
    assert find_lessons(f"{moved}/mine.toml")[0].step[1].opening() == scene


def test_a_new_lesson_is_asked_for_its_title(window, tmp_path):
    def fill(dialog):
        child(dialog, "step-file").setText(str(tmp_path / "week-3.toml"))
        child(dialog, "step-title").setText("One")
        type_into(dialog, "lesson-title", 'Ridge, and "the lasso"')

    when_dialog_opens(fill)
    command(window, "add-step")
    assert find_lessons(str(tmp_path / "week-3.toml"))[0].title.endswith('Ridge, and "the lasso"')


def test_a_file_that_is_no_lesson_is_left_alone(tmp_path):
    (path := tmp_path / "pyproject.toml").write_text("[project]\n")
    with pytest.raises(InputError, match=re.escape("pyproject.toml")):
        with_step(path, preset(), "One", "", [])


def test_bundled_lessons_sort_by_their_number(tmp_path, monkeypatch):
    (tmp_path / "lessons").mkdir()
    for name in ("10-c", "2-a", "9-b"):
        shutil.copy(RESOURCES / "lessons" / "6-vc.toml", tmp_path / "lessons" / f"{name}.toml")
    monkeypatch.setattr(lesson_files, "RESOURCES", tmp_path)
    assert list(lessons.__wrapped__()) == ["a", "b", "c"]


def test_the_first_steps_name_no_penalty_and_draw_the_zeros_that_they_speak_of(window):
    command(window, "lesson-overfitting")
    assert "L2" not in child(window, "fit").chart.description
    click(window, "next")
    click(window, "show-me")
    chart = child(window, "weights").chart
    assert (chart.status, "L2" in chart.description) == ("3 of 11 non-zero", False)
    rings = [mark.points for mark in chart.plots[0].marks if getattr(mark.style, "hollow", False)]
    assert rings[0].tolist() == [[order, 0] for order in range(3, 11)]


def test_a_step_keeps_its_ghost_and_its_numbers_are_live(tmp_path):
    scene, path = pinned(Analysis(preset("descent"))).replace(lam=3), tmp_path / "mine.toml"
    with_step(path, scene, "Two", "At {{lam}}", ["lambda"]).write()
    (step,) = load_lesson(path).step
    assert step.live
    assert step.opening() == scene

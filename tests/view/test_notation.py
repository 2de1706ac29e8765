"""Each book's symbols reach all that is shown, and every number still agrees with the symbol beside it."""

import ast
import re
import subprocess
import unicodedata
from typing import get_args

import numpy as np
import pytest
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel

from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.panels import PANELS
from regviz.charts.readouts import objective, readings
from regviz.charts.style.glossary import explain
from regviz.charts.style.markup import as_written, plain, runs
from regviz.charts.style.notation import BOOKS, LIN, notation
from regviz.charts.style.objective import error_definition
from regviz.charts.style.respelling import respelled_latex
from regviz.cli import main
from regviz.files.arrays import data_from_arrays
from regviz.files.figures import load_figure
from regviz.files.lessons import QUOTED, lessons
from regviz.files.presets import preset
from regviz.language import catalogue
from regviz.model.actions.edits import with_data
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.view.lessons.formulas import formula_svg
from regviz.view.lessons.prose import converted
from regviz.view.painting.text import FONTS
from tests.view.driving import child, click, command, labels, rest, settle, type_into
from tests.view.test_language import source_nodes

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:ziamath")

# Written apart from the table: those of Lin's symbols that each book never uses.
_ERRORS = r"(?<![A-Z])E_(in|out|aug|cv|test)|LIN|REG"
LEFT_OVER = {
    "islr": rf"{_ERRORS}|d_eff|[wNQqCZ]",
    "bishop": rf"{_ERRORS}|[QqCZz]|(?<![a-z])h(?![a-z])",
    "ng": rf"{_ERRORS}|[wNQqZη]",
}
IN_WORDS = {"islr": "CNQZ", "bishop": "CQZ", "ng": "NQZ"}
STEPS = [step for lesson in lessons().values() for step in lesson.step]


def left_over(markup, book):
    found = []
    for run in runs(markup, notation(book, "squared")):
        if not run.is_math and "scikit-learn" not in markup:  # it has a C of its own
            found += re.findall(rf"(?<![A-Za-z+-])[{IN_WORDS[book]}](?![A-Za-z])", run.text)
    for formula in markup.split("$")[1::2]:
        symbols = re.sub(r"N\(0,|NLL|VC|(?!test)[a-z]{4,}", "", plain(f"${formula}$", notation(book, "squared")))
        found += [match[0] for match in re.finditer(LEFT_OVER[book], symbols)]
    return found


def all_markup():
    """Of the source, the translations and the lessons."""
    docstrings = {node.value for node in source_nodes() if isinstance(node, ast.Expr)}
    texts = [node.value for node in source_nodes() if isinstance(node, ast.Constant) and node not in docstrings]
    texts = [text for text in (*texts, *catalogue("zh").values()) if isinstance(text, str) and "\\" not in text]
    texts = [re.sub(r"(?<![_^{])\{[a-z]\w*[^{}]*\}", "", text).replace("{{", "{").replace("}}", "}") for text in texts]
    texts += [converted(QUOTED.sub("0", text), []) for step in STEPS for text in step.wordings()]
    return [f"${formula}$" for text in texts if text.count("$") % 2 == 0 for formula in text.split("$")[1::2]]


def test_the_table_has_every_notation_and_loss():
    assert tuple(BOOKS) == get_args(Scene.model_fields["notation"].annotation)
    assert all(set(book.losses) == {"squared", "logistic"} for name, book in BOOKS.items() if name != "lin")


@pytest.mark.parametrize("book", LEFT_OVER)
def test_no_symbol_is_left_over_in_any_lesson_step_or_message(book):
    texts = [converted(QUOTED.sub("0", text), []) for step in STEPS for text in step.wordings()]
    assert {text: found for text in (*texts, *all_markup()) if (found := left_over(text, book))} == {}
    for latex in {latex for step in STEPS for latex in step.formulas}:
        spelled = respelled_latex(latex, notation(book, "squared")).replace("\\eta", "η")
        bare = re.sub(r"\\(?:math(?:cal|bb|sf)|text|operatorname)\{[^}]*\}|\\[A-Za-z]+|[{} ]", "", spelled)
        assert not left_over(as_written(f"${bare}$"), book), latex


@pytest.mark.parametrize("book", LEFT_OVER)
def test_no_letter_gets_two_meanings(book):
    formulas = [*all_markup(), *(converted(f"${latex}$", []) for step in STEPS for latex in step.formulas)]
    text = " ".join(
        run.text for each in formulas for run in runs(re.sub(r"\w_\{[A-Za-z]{2,}\}", "", each), LIN) if run.is_math
    )
    in_use = set(unicodedata.normalize("NFKC", re.sub(r"[𝑎-𝑧ℎ]{3,}", "", re.sub("[A-Za-z]", " ", text))))
    symbols = BOOKS[book].symbols
    brought_in = {unicodedata.normalize("NFKC", new) for new in symbols.values()}
    assert brought_in & in_use - set(symbols) - {"i"} == set()  # i is only ever an index


@pytest.mark.usefixtures("few_trials")
def test_every_panel_and_control_follows_the_menu(window):
    painted = []  # as markup, which is the same in every notation
    for scene in (preset("two-weights").replace(C=1, probe=(0.0, 1.0)), preset().replace(penalty="l1")):
        for name in PANELS:
            window.store.show(scene.replace(panels=(name,)))
            settle()
            chart = window.grid.shown()[0].chart
            painted += labels(window.grid.shown()[0])
            painted += [tick for plot in chart.plots for axis in (plot.x, plot.y) for tick in axis.names or ()]
    assert len(set(painted)) > 100
    for book in LEFT_OVER:
        command(window, f"notation-{book}")
        column = window.left_column
        texts = [*painted, window.readouts.headline, *(name for name, _ in window.readouts.readings)]
        texts += [label.accessibleName() for label in column.findChildren(QLabel)]
        texts += [each.text() for each in column.findChildren(QAbstractButton)]
        texts += [box.itemText(index) for box in column.findChildren(QComboBox) for index in range(box.count())]
        assert {text: found for text in texts if (found := left_over(text, book))} == {}, book


@pytest.mark.parametrize(
    ("book", "lins", "expected"),
    [
        ("islr", "$𝐰_{REG} = (Z^TZ + λI)^{-1}Z^T𝐲$", "β̂_λ = (X^TX + λI)^−1X^Ty"),
        ("islr", "$s^2/(s^2 + λ), s_y, √C, ℋ_Q, γ_qw_q$", "δ^2/(δ^2 + λ), s_y, √s, H_d, γ_jβ_j"),
        ("islr", "$ln N + sin(x_n) + min(w_{10})$", "ln n + sin(x_i) + min(β_10)"),
        ("bishop", "$λ = N/(2ηt), Ω ≤ C, h(x_n) − y_n$", "λ = N/(2ετ), Ω ≤ η, y(x_n) − t_n"),
        ("ng", "$𝐰 ← (1 − 2ηλ/N)𝐰 − η∇E_{in}$ for N and w", "θ ← (1 − αλ/m)θ − α∇J_train for N and w"),
        ("ng", "$η$ = 0.1, $ηλ/N, λ = N/(2ηt), η < 1, ηs$", "α/2 = 0.1, αλ/(2m), λ = m/(αt), α/2 < 1, (α/2)s"),
    ],
)
def test_symbols_are_replaced_once_and_words_never(book, lins, expected):
    assert plain(lins, notation(book, "squared")) == expected


def test_formulas_are_respelled_and_still_typeset(qapp):
    latex = r"\mathbf{w}_{\mathrm{REG}}^{\mathsf{T}} \le \sum_{q=0}^Q \frac\eta N w_q \text{ when } \ln E_\mathrm{in}"
    expected = r"\hat{β}_λ^{\mathsf{T}}\le\sum_{j=0}^d\frac\etanβ_j\text{when}\ln\mathrm{MSE}_{\mathrm{train}}"
    assert respelled_latex(latex, notation("islr", "squared")).replace(" ", "") == expected
    drawings = set()
    for book in BOOKS:
        drawings.add(formula_svg(respelled_latex(latex, notation(book, "squared"))))
    assert len(drawings) == 4


def numbers_in(text):
    return [float(number) for number in re.findall(r"(?<![\w^])\d+\.?\d*", re.sub(r"\$.*?\$", "", text))]


@pytest.mark.parametrize("penalty", ["l2", "l1"])
@pytest.mark.parametrize(
    ("book", "start", "error_factor", "price_factor"),
    [
        ("lin", "E_aug = E_in + (λ/N)", 1 / 15, 1 / 15),
        ("islr", "RSS + λ", 1, 1),
        ("bishop", "Ẽ(w) = E_D + (λ/2)", 1 / 2, 1 / 2),
        ("ng", "J(θ) = J_train + (λ/(2m))", 1 / 30, 1 / 30),
    ],
)
def test_the_objective_is_the_books_and_its_numbers_are_true(book, start, error_factor, price_factor, penalty):
    analysis = Analysis(preset().replace(notation=book, penalty=penalty, lam=0.7))
    z, y, w = np.polynomial.legendre.legvander(analysis.sample.x[:, 0], 10), analysis.prepared.y, analysis.fit.w
    rss, omega = np.sum((z @ w - y) ** 2), np.sum(np.abs(w) ** (2 if penalty == "l2" else 1))
    headline = objective(analysis)
    assert unicodedata.normalize("NFC", plain(headline, notation(book, "squared"))).startswith(
        unicodedata.normalize("NFC", f"Minimise {start} Σ")
    )
    error, lam, *divisor, size, total = numbers_in(headline)
    assert (lam, divisor or [1]) == (0.7, [pytest.approx(1 / price_factor)])
    expected = [rss * error_factor, omega, rss * error_factor + 0.7 * price_factor * omega]
    assert [error, size, total] == pytest.approx(expected, rel=5e-3)
    pull = 2 * w if penalty == "l2" else np.sign(w)
    slope = error_factor * 2 * z.T @ (z @ w - y) + 0.7 * price_factor * pull
    assert slope[w != 0] == pytest.approx(0, abs=1e-9)
    assert numbers_in(objective(analysis.variant(C=omega)))[0] == pytest.approx(rss * error_factor, rel=5e-3)
    name, value = readings(analysis)[0]
    assert plain(name, notation(book, "squared")) == ("E_in" if book == "lin" else "MSE_train")
    assert float(value) == pytest.approx(rss / 15, rel=5e-3)


@pytest.mark.parametrize(
    ("book", "error", "coefficient", "mean"),
    [
        ("lin", "E_{in} = (1/N)Σln", "(λ/N)", None),
        ("islr", "−ℓ(𝐰) = Σln", "λ", "NLL_{train}"),
        ("bishop", "E_D = Σln", "λ", "CE_{train}"),
        ("ng", "E_{in} = (1/N)Σln", "(λ/N)", "J_{train}"),
    ],
)
def test_logistic_objectives_in_lins_symbols(book, error, coefficient, mean):
    logistic = notation(book, "logistic")
    assert error_definition(logistic).startswith(error)
    assert (logistic.objective.coefficient, logistic.symbols.get("E_{in}")) == (coefficient, mean)


@pytest.mark.parametrize(
    ("book", "lins", "expected"),
    [
        ("ng", "$E_{aug} = E_{in} + (λ/N)Ω$ at $λ$ = 0.1", "J = J_train + (λ/(2m))Ω at λ/2 = 0.1"),
        ("ng", "$(1 − 2ηλ/N)𝐰 − η∇E_{in}, −(2λ/N)𝐰$", "(1 − αλ/m)θ − α∇J_train, −(λ/m)θ"),
        ("bishop", "$E_D + λΩ$ at $λ$ = 0.1", "E_D + (λ/2)Ω at λ/2 = 0.1"),
        ("islr", "$λΩ$ at $λ$ = 0.1", "λΩ at λ = 0.1"),
    ],
)
def test_a_classifiers_lambda_is_true_in_the_books_own_objective(book, lins, expected):
    assert plain(lins, notation(book, "logistic")) == expected


def test_ngs_step_is_his_own_in_a_displayed_formula():
    step = r"\left(1 - \frac{2 \eta \lambda}{N}\right) - \eta \nabla E_{\mathrm{in}}, \eta < 1"
    expected = r"\left(1-\frac{α\lambda}{m}\right)-α∇J_{\mathrm{train}},α/2<1"
    assert respelled_latex(step, notation("ng", "squared")).replace(" ", "") == expected


def test_a_tooltip_defines_the_books_own_sum():
    analysis = Analysis(preset().replace(notation="islr"))
    tip = unicodedata.normalize("NFKC", re.sub("<.*?>", "", explain(objective(analysis), notation("islr", "squared"))))
    assert "RSS = Σ(h(xi) − yi)2 = n·MSEtrain" in tip
    assert explain(as_written("$s$"), notation("islr", "squared")) == ""


@pytest.mark.parametrize(("names", "y_name"), [(["w", "C", "$N$"], "Q"), (["x"], "y"), (["w"], "C")])
@pytest.mark.parametrize("book", ["islr", "bishop"])
def test_a_users_columns_keep_their_names(qapp, book, names, y_name):
    x = np.random.default_rng(0).normal(size=(12, len(names)))
    data = data_from_arrays(x, x.sum(1), x_names=names, y_name=y_name)
    scene = with_data(Scene(notation=book, panels=("fit", "weights")), data)
    charts = Figure(Analysis(scene), FONTS, FigureOptions()).charts.values()
    axes = [axis for _, chart in charts for axis in (chart.plots[0].x, chart.plots[0].y)]
    assert {*names, y_name} <= {
        word
        for axis in axes
        for text in (axis.label, *(axis.names or ()))
        for word in plain(text, notation(book, "squared")).split()
    }


def test_the_choice_survives_presets_tables_reset_undo_lessons_and_a_restart(window, launch):
    type_into(window, "lambda-entry", "3")
    before = child(window, "l2").grab().toImage()
    command(window, "notation-islr")
    assert child(window, "l2").grab().toImage() != before
    for name in ("undo", "reset", "preset-sparse", "example-engel", "lesson-lagrange", "next", "answer"):
        command(window, name)
        assert window.store.scene.notation == "islr", name
    assert "−∇MSE_train" in child(window, "lesson-text").accessibleName()
    command(window, "notation-ng")
    assert "you are at θ_λ" in child(window, "task-done").accessibleName()
    click(window, "next")
    assert "2λ/m" in child(window, "lesson-text").accessibleName()
    click(window, "leave")
    assert (window.store.scene.notation, window.store.scene.imported) == ("ng", True)
    assert launch(remembered_notation=True).store.scene.notation == "ng"


def test_going_back_to_lins_gives_the_same_pixels(window):
    rest(window)
    before = window.grid.grab().toImage(), window.readouts.grab().toImage()
    command(window, "notation-bishop")
    command(window, "notation-lin")
    rest(window)
    assert (window.grid.grab().toImage(), window.readouts.grab().toImage()) == before


def test_figures_and_slides_take_the_option(qapp, tmp_path):
    assert main(["export", "--notation", "ng", "--panel", "l2", "-o", str(tmp_path / "a.svg")]) == 0
    assert "θ_λ" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert load_figure(tmp_path / "a.svg").notation == "ng"
    assert main(["export", "--notation", "ng", "--lesson", "vc", "-o", str(tmp_path / "a.pdf")]) == 0
    slides = subprocess.run(["pdftotext", tmp_path / "a.pdf", "-"], capture_output=True, check=True).stdout.decode()
    assert "MSE" in slides
    assert not re.search(r"\baug\b", slides)

"""A figure is in the book's words, and a user's own words stay as they are."""

import numpy as np
import pytest

import regviz
from regviz.files.arrays import data_from_arrays
from regviz.files.presets import preset
from regviz.language import set_language
from regviz.model.actions.edits import with_data
from regviz.model.scene import Scene
from tests.test_own_settings import figure_of

pytestmark = pytest.mark.usefixtures("qapp")


def drawn(figure, markup):
    return "".join(piece.text for piece in figure.typesetter.line(markup).pieces)


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        (r"At \(\lambda = 10^{-3}\)", "At 𝜆 = 10−3"),
        (r"\(w_1\) stays w_1", "𝑤1 stays w_1"),
        (r"$5 or $6, \(x$\), and a lone \(", r"$5 or $6, 𝑥$, and a lone \("),
        (r"\(\nonsense\) in a saved title", r"\(\nonsense\) in a saved title"),
        ("Weights by weight", "Weights by weight"),
    ],
)
def test_a_title_is_text_apart_from_its_formulas(title, expected):
    scene = preset().replace(notation="islr", title=title, titles={"x-title": title})
    figure = figure_of(scene.replace(panels=["fit", ("path", {"title": title})]))
    chart = figure.charts["path"][1]
    assert {drawn(figure, words) for words in (*figure.heading, chart.title, chart.plots[0].x.label)} == {expected}


def test_a_formula_that_cannot_be_set_is_refused(tmp_path):
    with pytest.raises(regviz.InputError, match=r"\\lamda cannot be set"):
        regviz.export(tmp_path / "figure.png", title=r"\(\lamda\)")


@pytest.mark.parametrize(("book", "word"), [("lin", "weight"), ("islr", "coefficient"), ("ng", "parameter")])
def test_a_book_has_its_own_word_for_a_weight_but_a_column_keeps_its_name(book, word):
    x = np.random.default_rng(0).normal(size=(20, 2))
    table = with_data(Scene(), data_from_arrays(x, x @ [1, 2], x_names=["weight", "age"]))
    figure = figure_of(table.replace(panels=["path", "d-eff"], notation=book))
    chart = figure.charts["path"][1]
    assert drawn(figure, chart.title).startswith(f"{word.capitalize()} paths")
    assert drawn(figure, chart.plots[0].y.label) == f"standardised {word}"
    assert {drawn(figure, label.text) for label in chart.plots[0].labels} == {"weight", "age"}
    assert ("VC" in figure.description) == (book == "lin")
    assert drawn(figure, "weight decay, weighted") == "weight decay, weighted"


def test_so_has_its_chinese_translation():
    set_language("zh")
    try:
        assert figure_of(preset().replace(panels=["path"], notation="islr")).description.startswith("系数")
    finally:
        set_language("en")

"""No output lets a reader solve for the inputs of a table's rows, unless its maker allows that."""

import numpy as np
import pytest
from scipy.special import logit

import regviz
from regviz.charts.figures.figure import Figure
from regviz.charts.marks import Dots
from regviz.cli import main
from regviz.model.analysis import Analysis

pytestmark = pytest.mark.usefixtures("qapp")
RANDOM = np.random.default_rng(4)
X = RANDOM.normal(size=(32, 3)) @ [[1, 0.8, 0], [0, 0.6, 0.3], [0, 0, 1]]
X = (X - X.mean(axis=0)) / X.std(axis=0)  # as regviz will have them
Y = X @ [3, -1, 2] + RANDOM.normal(size=32)
SMALL = "--panel fit --size 500x400"
LESSON = "title = 'Ours'\ntable = { file = 'rows.csv', all_inputs = true, y = 'y' }\n" + "".join(
    f"[[step]]\ntitle = 'A'\ntext = 'B'\nscene = {{ lam = {lam}, panels = ['fit'] }}\n" for lam in (0, 3, 20, 100, 999)
)


@pytest.fixture
def painted(monkeypatch, tmp_path):
    """The figures that reach a file."""
    monkeypatch.chdir(tmp_path)
    np.savetxt("rows.csv", np.column_stack([X, Y]), delimiter=",", header="age,mass,dose,y")
    np.savetxt("classes.csv", np.column_stack([X, Y > 1]), delimiter=",", header="age,mass,dose,y")
    (tmp_path / "lesson.toml").write_text(LESSON)
    figures, paint = [], Figure.paint
    monkeypatch.setattr(Figure, "paint", lambda figure, *rest: (figures.append(figure), paint(figure, *rest))[1])
    return figures


def dots(figure):
    plot = figure.charts["fit"][1].plots[0]
    return [mark.points for mark in (*plot.still, *plot.marks) if isinstance(mark, Dots) and len(mark.points)]


def rows_recovered(figures):
    """Least squares on each dot's place in every frame, against that frame's weights."""
    weights = np.array([Analysis(figure.scene).fit.w for figure in figures])
    if figures[0].scene.loss == "logistic":
        scores = np.array([logit(np.vstack(dots(figure))[:, 0]) for figure in figures])
    else:
        scores = np.array([dots(figure)[-1][:, 1] for figure in figures])
    solved = np.linalg.lstsq(weights[:, 1:], scores - weights[:, :1], rcond=None)[0].T
    return np.count_nonzero(np.abs(X[:, None] - solved).max(axis=2).min(axis=1) < 0.02)


@pytest.mark.parametrize(
    "line",
    [
        f"rows.csv --all-inputs --y y {SMALL} --frames 6 -o out.html",
        f"rows.csv --all-inputs --y y {SMALL} --sweep C --frames 6 -o out.gif",
        f"rows.csv --all-inputs --y y {SMALL} --sweep lambda --frames 6 -o out.svg",
        f"classes.csv --all-inputs --y y {SMALL} --loss logistic --sweep lambda --frames 6 -o out.gif",
        "--lesson lesson.toml -o out.pdf",
        "--lesson lesson.toml --frames 2 -o out.html",
    ],
)
def test_the_rows_can_be_solved_for_only_with_permission(painted, line):
    assert main(["export", *line.split()]) == 0
    assert rows_recovered(painted) == 0
    assert all(0 < sum(map(len, dots(figure))) <= 2 * (len(X) // 5) for figure in painted)
    painted.clear()
    assert main(["export", *line.split(), "--embed-data"]) == 0
    assert rows_recovered(painted[1:]) >= len(X) - 1  # a probability may round to 1


def test_a_notebooks_picture_and_page_have_only_groups(painted):
    regviz.figure(X, Y, panels="fit", sweep="lambda", frames=6, width=500, height=400)._repr_mimebundle_()
    assert rows_recovered(painted) == 0
    assert {len(points) for figure in painted for points in dots(figure)} == {6}


@pytest.mark.parametrize(
    ("settings", "counts"),
    [
        ({"panels": "fit"}, [32]),
        ({"panels": "fit", "embed_data": True}, [32, 32]),
        ({"panels": "fit", "ghost": {"lam": 30}}, [6, 6, 6]),
        ({"panels": ("fit", "descent")}, [6, 6, 6]),
        ({"panels": "fit", "degree": 2, "ghost": {"lam": 30}}, [3, 3, 3]),
    ],
)
def test_a_still_figure_has_each_row_under_one_set_of_weights_at_most(painted, settings, counts):
    regviz.export("out.png", X, Y, lam=1, **settings)
    assert list(map(len, dots(painted[-1]))) == counts


def test_the_groups_are_the_same_under_every_seed_and_are_true_means(painted):
    for seed in (1, 2):
        regviz.export("out.png", X, Y, lam=1, panels="fit", test_share=0.3, seed=seed, ghost={"lam": 3})
    means = [rows.mean() for rows in np.array_split(np.sort(Y), 6)]
    assert all(points[:, 0] == pytest.approx(means) for figure in painted for points in dots(figure))


def test_four_rows_are_not_drawn_at_all(painted):
    regviz.export("out.gif", X[:4], Y[:4], panels="fit", frames=2, width=500, height=400)
    assert dots(painted[0]) == []
    assert "too few rows" in painted[0].charts["fit"][1].status

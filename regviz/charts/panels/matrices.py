"""This panel shows (ZᵀZ + λΓ)·w = Zᵀy with its live numbers, for a problem small enough to read."""

import numpy as np

from regviz.charts import needs
from regviz.charts.axes import Axis
from regviz.charts.chart import Chart, Plot
from regviz.charts.marks import Line, Role, joined
from regviz.charts.panel import Panel
from regviz.charts.style.markup import number
from regviz.charts.style.theme import EM, SMALL, Pen
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.penalties.l2 import L2
from regviz.model.scene import Scene
from regviz.model.studies.ridge_algebra import normal_equations

_MAX_SIZE = 5
_COLUMN = 2.5  # a cell's width, in rows


def _few_weights(scene: Scene) -> None:
    if scene.size > _MAX_SIZE:
        raise Unavailable(tr("The matrices are shown for up to {limit} weights. Lower $Q$.", limit=_MAX_SIZE))


def draw(analysis: Analysis, chart: Chart) -> None:
    size = analysis.scene.size
    equations, chart.penalties = normal_equations(analysis), (L2,)
    identity, ridge_id = ("I", "lambda-i") if set(analysis.gamma) == {1} else ("Γ", "lambda-gamma")
    block = size * _COLUMN + 1.6
    width, height = 3 * block - 1.6, 2 * size + 4.6
    plot = chart.plot(Axis("", (0, width), steady=False), Axis("", (-height, 0), steady=False), kind="bare")
    row_height = plot.rect.height / (plot.box[3] - plot.box[2])
    legible = min(row_height * 0.85, SMALL)  # in a small panel the type fills more of its cell
    type_size = int(np.clip(max(row_height * 0.56, legible), 6, EM + 5))
    summed = f"$Z^TZ + λ{identity}$"
    indent = (width - block - 2 * _COLUMN - 1.6) / 2
    rows = [
        (
            0.0,
            0.0,
            [
                ("$Z^TZ$", "z-tz", equations.gram, "+"),
                (f"$λ{identity}$", ridge_id, equations.ridge, "="),
                (summed, f"z-tz-{ridge_id}", equations.sum, ""),
            ],
        ),
        (
            indent,
            size + 2.9,
            [
                (summed, f"z-tz-{ridge_id}", equations.sum, "×"),
                ("$𝐰_{REG}$", "w-reg", equations.w[:, None], "="),
                ("$Z^T𝐲$", "z-ty", equations.moments[:, None], ""),
            ],
        ),
    ]
    for left, top, terms in rows:
        for name, id, matrix, sign in terms:
            ink = L2.ink if id in (ridge_id, "w-reg") else "text"
            left = _matrix(plot, left, -top, name, id, matrix, ink, type_size) + 1.6
            plot.note(sign, (left - 0.8, -top - 1.5 - size / 2), "text", (0, 0), type_size + 2, id="value")
    least, lifted = (number(value) for value in equations.least_eigenvalues)
    chart.status = tr("L2. Least eigenvalue: {least} without $λ$, {lifted} with it.", least=least, lifted=lifted)
    chart.numbers = lambda: [
        *((f"ZtZ {q}", column.tolist()) for q, column in enumerate(equations.gram.T)),
        ("lambda gamma", np.diagonal(equations.ridge).tolist()),
        ("w", equations.w.tolist()),
        ("Zty", equations.moments.tolist()),
    ]


def _matrix(plot: Plot, left: float, top: float, name: str, id: str, matrix: Array, ink: str, size: int) -> float:
    """Draw it with its name above, and return its right edge."""
    right, upper = left + matrix.shape[1] * _COLUMN, top - 1.5
    lower = upper - len(matrix)
    plot.label(name, ((left + right) / 2, top - 0.7), ink, (0, 0), size + 1, id=id, role=Role.RESULT)
    for (row, column), value in np.ndenumerate(matrix):
        text = number(value, 3 if 1e-2 < abs(value) < 1e5 else 1)
        plot.label(
            text,
            (left + (column + 0.5) * _COLUMN, upper - row - 0.5),
            ink if value else "muted",
            (0, 0),
            size,
            id="value",
            role=Role.RESULT,
        )
    brackets = [[(x + lip, upper), (x, upper), (x, lower), (x + lip, lower)] for x, lip in ((left, 0.2), (right, -0.2))]
    plot.still.append(Line(joined(np.array(brackets)), Pen("text", 1.2), "text-lines", Role.RESULT))
    return right


PANEL = Panel(
    later("The normal equations"), draw, is_wide=True, needs=(_few_weights, needs.squared_error, needs.path_in_lambda)
)

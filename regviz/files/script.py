"""A short Python script that reproduces the current weights. Users' text enters it only through repr."""

import math
import textwrap

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.fitting.path import trusted
from regviz.model.scene import Scene
from regviz.model.studies.library_calls import call_text, scikit_learn_call

_MAX_NUMBERS, _MAX_UNREDUCED_NUMBERS = 2000, 200_000


def _array(name: str, values: Array) -> str:
    lines = textwrap.wrap(repr(values.tolist()), 88, break_on_hyphens=False, subsequent_indent="    ")
    return f"{name} = np.array(" + "\n".join(lines) + ")"


def _problem_lines(analysis: Analysis) -> list[str]:
    sample, prepared = analysis.sample, analysis.prepared
    basis, data = prepared.basis, sample.data
    lines = [f"x_names, y_name = {list(data.x_names)!r}, {data.y_name!r}"] if data.source else []
    if not _lists_rows(analysis):
        lines.append(f"# The {prepared.problem.n} training rows, reduced by QR to a few with the same solution.")
        return [*lines, _array("Z", prepared.problem.Z), _array("y", prepared.problem.y)]
    x, centres, scales = sample.x[sample.train], list(basis.centres), list(basis.scales)
    y = _array("y", prepared.problem.y if analysis.loss.classifies else prepared.y[sample.train])
    if x.shape[1] > 1:
        scaled = f"(x - {centres}) / {scales}"
    else:
        x, scaled = x[:, 0], "x" if (centres, scales) == ([0], [1]) else f"(x - {centres[0]!r}) / {scales[0]!r}"
    if features := basis.python_lines(scaled):
        return [*lines, _array("x", x), y, *features]
    return [*lines, _array("Z", basis.features(x)), y]


def _lists_rows(analysis: Analysis) -> bool:
    """Return whether the script lists the training rows. Only the squared error can do without them."""
    count = len(analysis.sample.train) * (analysis.scene.inputs + 1)
    if not analysis.loss.is_quadratic and count > _MAX_UNREDUCED_NUMBERS:
        raise Unavailable(tr("A script would have to list more than {limit:,} numbers.", limit=_MAX_UNREDUCED_NUMBERS))
    return count <= _MAX_NUMBERS or not analysis.loss.is_quadratic


def _scikit_learn_lines(analysis: Analysis) -> list[str] | None:
    """Return the import and the fit, or None if scikit-learn lacks this model or would stop short of its weights."""
    if not _lists_rows(analysis):
        return None
    try:
        call = scikit_learn_call(analysis)
    except Unavailable:
        return None
    return [
        f"from sklearn.linear_model import {call.estimator}",
        *call.fitting_lines,
        f"w = np.r_[model.intercept_, {call.weights}]" if call.fits_intercept else f"w = {call.weights}",
    ]


def regviz_lines(analysis: Analysis) -> list[str]:
    scene = analysis.scene
    arguments: dict[str, object] = {"penalty": repr(scene.penalty)}
    if scene.loss != Scene().loss:
        arguments["loss"] = repr(scene.loss)
    arguments |= {"lam": analysis.given_lambda} if scene.C is None else {"C": scene.C}
    if set(analysis.gamma) != {1}:
        arguments["gamma"] = list(analysis.gamma)
    for name, value in analysis.penalty.parameters.items():
        arguments[name] = value if math.isfinite(value) else "np.inf"
    call = call_text("regviz.solve", arguments).replace("(", "(Z, y, ", 1)
    return [
        "import regviz",
        "# scikit-learn's solvers cannot be relied on for this problem.",
        f"w = {call}.w",
    ]


def python_script(analysis: Analysis) -> str:
    trusted(analysis.attempt)  # without a solution there is nothing to reproduce
    importing, *solving = _scikit_learn_lines(analysis) or regviz_lines(analysis)
    lines = [
        "import numpy as np",
        importing,
        "",
        *_problem_lines(analysis),
        "",
        *solving,
        "print(w.tolist())",
    ]
    return "\n".join(lines) + "\n"

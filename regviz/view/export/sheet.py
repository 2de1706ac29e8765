"""The sheet that students get with their homework. It is the same for all, so it can hold nobody's answers."""

import textwrap
from collections.abc import Mapping
from dataclasses import replace

from regviz.charts.style.markup import plain
from regviz.charts.style.notation import notation_of
from regviz.charts.style.objective import error_definition, penalized_formula, penalty_formula
from regviz.errors import Unavailable
from regviz.files.script import regviz_lines
from regviz.language import later, tr
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.studies.library_calls import ScikitLearnCall, scikit_learn_call

_OWN_FILE = later("Put your file's name in place of FILE.")
_SEARCH = """
def excess(lam):
    return omega(fit(lam)) - budget


def search():
    lam = 1.0
    while excess(lam) > 0:
        lam *= 2
    while excess(lam / 2) < 0:
        lam /= 2
    return brentq(excess, lam / 2, lam, xtol=1e-14 * lam)

"""


def _code(lines: list[str]) -> str:
    return textwrap.indent("\n".join(lines).strip("\n"), "    ")


def _question(analysis: Analysis) -> list[str]:
    scene, first = analysis.scene, tr("Find the weights $𝐰$ that solve the problem below.")
    last = tr("What is the penalty $Ω(𝐰)$ of those weights?")
    if scene.C is not None and analysis.penalty.is_convex:
        last = tr("Which $λ$ gives the same weights with no budget?")
    asks = first, tr("What is their mean error on your points, $E_{in}$?"), last
    lead = tr(
        "Your file has $N$ = {count} points. Its last column is the output, $y$.", count=analysis.prepared.problem.n
    )
    return [tr("QUESTION"), lead, "\n".join(f"{number}. {ask}" for number, ask in enumerate(asks, 1))]


def _objective(analysis: Analysis) -> list[str]:
    scene, notation = analysis.scene, notation_of(analysis.scene)
    penalty, objective = f"$Ω(𝐰) = {penalty_formula(analysis)}$", notation.objective
    priced = tr("Minimise {formula}", formula=f"${penalized_formula(analysis)}$")
    if scene.C is None:
        lines = [priced, f"$λ$ = {scene.lam!r}"]
    else:
        budget = tr("Minimise {error} subject to $Ω(𝐰) ≤ C$", error=f"${objective.error}$")
        lines = [budget, f"$C$ = {scene.C!r}"]
        if analysis.penalty.is_convex:
            lines.append(tr("With no budget: {objective}", objective=priced))
    mean = objective.scaled("E_{in}")
    lines += [f"${error_definition(notation)}{'' if mean == objective.error else f' = {mean}'}$", penalty]
    lines += [
        f"${'r' if name == 'l1_ratio' else name}$ = {value!r}" for name, value in analysis.penalty.parameters.items()
    ]
    if set(analysis.gamma) != {1}:
        lines.append(f"$γ$ = {list(analysis.gamma)}")
    features = tr("Here $h(x) = 𝐰^T𝐳$, and the features $𝐳$ are a row of the matrix Z that the code builds.")
    if scene.raw_basis.has_intercept:
        is_free = analysis.gamma[0] == 0
        features += "\n" + (
            tr("The intercept $w_0$ is not penalized.") if is_free else tr("The intercept $w_0$ is penalized too.")
        )
    return [tr("OBJECTIVE"), _code(lines), features]


def _loading(analysis: Analysis) -> list[str]:
    basis, is_single = analysis.prepared.basis, analysis.scene.inputs == 1
    scaled = "x"
    if analysis.scene.scale == "auto":  # a single input is mapped by the domain, which all students share
        scaled = f"(x - {basis.centres[0]!r}) / {basis.scales[0]!r}" if is_single else "(x - x.mean(0)) / x.std(0)"
    return [
        'table = np.loadtxt("FILE", delimiter=",", skiprows=1)',
        f"x, y = table[:, {'0' if is_single else ':-1'}], table[:, -1]",
        *(basis.python_lines(scaled) or ["Z = ...  # " + tr("one row of features for each point")]),
    ]


def _strength(call: ScikitLearnCall, lam: float) -> tuple[str, str]:
    """Return the argument that carries λ, and its value as an expression in `lam`."""
    name, value = next((name, value) for name, value in call.arguments.items() if name in ("alpha", "C"))
    if lam == 0 or value == 0 or not isinstance(value, float):  # an infinite C is written out already
        return name, str(value)
    if name == "C":
        return name, f"{value * lam:.15g} / lam"
    return name, f"lam / {lam / value:.15g}".removesuffix(" / 1")


def _scikit_learn(scene: Scene, analysis: Analysis, call: ScikitLearnCall) -> list[str]:
    """`call` solves `analysis`, which is the homework's `scene` for one student, at some λ."""
    name, strength = _strength(call, analysis.fit.lam)
    fitting = replace(call, arguments=call.arguments | {name: strength}).fitting_lines
    weights = "np.append(model.intercept_, model.coef_)" if call.fits_intercept else "model.coef_.ravel()"
    imports = ["import numpy as np", f"from sklearn.linear_model import {call.estimator}"]
    lines = [*_loading(analysis), "", "", "def fit(lam):", *(f"    {line}" for line in fitting)]
    lines += [f"    return {weights}", "", ""]
    if scene.C is None:
        lines += [f"w = fit({scene.lam!r})"]
    else:
        imports.insert(1, "from scipy.optimize import brentq")
        share, factor = analysis.penalty.l1_share or 0.0, analysis.gamma[-1]
        sizes = {"np.abs({}).sum()": factor * share, "np.square({}).sum()": factor * (1 - share)}
        terms = (f"{times:.15g} * {size}".removeprefix("1 * ") for size, times in sizes.items() if times)
        omega = " + ".join(terms).replace("{}", "w[1:]" if call.fits_intercept else "w")
        lines += ["def omega(w):", f"    return {omega}", "", _SEARCH, f"budget = {scene.C!r}"]
        if analysis.loss.is_quadratic:
            lines += ["lam, w = 0.0, np.linalg.lstsq(Z, y, rcond=1e-15)[0]", "if omega(w) > budget:"]
            lines += ["    lam = search()", "    w = fit(lam)"]
        else:
            lines += ["lam = search()", "w = fit(lam)"]
    notes = [tr(_OWN_FILE)]
    if "lam" in strength and strength != "lam":
        text = tr(
            "{estimator} scales the objective differently, so its {name} is not $λ$ but {strength}.",
            estimator=call.estimator,
            name=name,
            strength="$λ/(2N)$"
            if call.estimator == "Lasso" and analysis.gamma[-1] == 1
            else strength.replace("lam", "$λ$"),
        )
        notes.append(text)
    return [tr("WITH SCIKIT-LEARN"), "\n".join(notes), _code([*imports, "", *lines, "print(w.tolist())"])]


def _regviz(analysis: Analysis, reason: str) -> list[str]:
    importing, *_, solving = regviz_lines(analysis)
    lines = ["import numpy as np", importing, "", *_loading(analysis), solving, "print(w.tolist())"]
    return [tr("WITH REGVIZ"), f"{reason}\n{tr(_OWN_FILE)}", _code(lines)]


def _priced(analysis: Analysis) -> tuple[Analysis, ScikitLearnCall]:
    """The call must not show that a budget holds nobody back, so it is then taken at another λ."""
    call = scikit_learn_call(analysis)
    if analysis.scene.C is None or analysis.fit.lam > 0:
        return analysis, call
    if not analysis.loss.is_quadratic:
        raise Unavailable(tr("scikit-learn takes no budget."))
    priced = analysis.variant(lam=1.0)
    return priced, scikit_learn_call(priced)


def _features(analysis: Analysis) -> list[str]:
    return [tr("FEATURES"), tr(_OWN_FILE), _code(["import numpy as np", "", *_loading(analysis)])]


def _solutions(anyone: Analysis, problems: Mapping[str, Scene]) -> list[str]:
    """Return the scripts that give the key. scikit-learn's is offered only for the files that it solves."""
    example, reasons = None, {}
    for name, scene in problems.items():
        try:
            example = _priced(Analysis(scene))
        except Unavailable as refusal:
            reasons[name] = str(refusal)
    parts = []
    if example is not None:
        parts += _scikit_learn(anyone.scene, *example)
    if reasons:
        reason = next(iter(reasons.values()))
        if example is not None:
            reason = tr(
                "scikit-learn may miss the weights of these files, so use this: {names}", names=", ".join(reasons)
            )
        parts += _regviz(anyone, reason)
    return parts


def homework_sheet(problems: Mapping[str, Scene], with_script: bool = False) -> str:
    """Return the sheet for `problems`, which are the students' own, by their files' names."""
    anyone = Analysis(next(iter(problems.values())))
    code = _solutions(anyone, problems) if with_script else _features(anyone)
    parts = [*_question(anyone), *_objective(anyone), *code]
    return "\n\n".join(plain(part, notation_of(anyone.scene)) for part in parts) + "\n"

"""What is minimised, as each book writes it, with numbers that agree with its symbols."""

from regviz.charts.style.markup import number
from regviz.charts.style.notation import Notation, notation_of
from regviz.language import tr
from regviz.model.analysis import Analysis

_ON_BOUNDARY = 1e-9  # Ω falls short of an active budget by less than this share, through rounding
_POINT_ERRORS = {"squared": "(h(x_n) − y_n)^2", "logistic": "ln(1 + exp(−y_n𝐰^T𝐳_n))"}


def penalty_formula(analysis: Analysis) -> str:
    return analysis.penalty.formula.replace("@", "" if set(analysis.gamma) == {1} else "γ_q")


def error_definition(notation: Notation) -> str:
    """Return the objective's first term, written out."""
    objective = notation.objective
    share = "" if objective.coefficient == "λ" else objective.coefficient.replace("λ", "1")
    return f"{objective.error} = {share}Σ{_POINT_ERRORS.get(notation.loss, 'err(h(x_n), y_n)')}"


def penalized_formula(analysis: Analysis) -> str:
    objective = notation_of(analysis.scene).objective
    total = f"{objective.error} + {objective.coefficient} {penalty_formula(analysis)}"
    return f"{objective.name} = {total}" if objective.name else total


def error_alone(analysis: Analysis) -> str:
    objective = notation_of(analysis.scene).objective
    formula = " = ".join(dict.fromkeys([objective.error, objective.scaled("E_{in}")]))
    return tr("Minimise {formula}", formula=f"${formula}$")


def within_budget(analysis: Analysis) -> str:
    objective, fit = notation_of(analysis.scene).objective, analysis.fit
    return tr(
        "Minimise {error} subject to {penalty} ≤ $C$:   {error} = {value} at {omega} {relation} $C$",
        error=f"${objective.error}$",
        penalty=f"${penalty_formula(analysis)}$",
        value=number(fit.e_in * objective.scale(analysis.prepared.problem.n)),
        omega=f"$Ω$ = {number(fit.omega)}",
        relation="≤" if fit.omega < fit.C * (1 - _ON_BOUNDARY) else "=",
    )


def penalized_objective(analysis: Analysis) -> str:
    """Return the penalized objective as a sentence, with the fit's numbers put in."""
    objective = notation_of(analysis.scene).objective
    fit, n = analysis.fit, analysis.prepared.problem.n
    scale = objective.scale(n)
    coefficient = number(fit.lam) if objective.coefficient == "λ" else f"({number(fit.lam)}/{objective.divisor(n)})"
    total = number(analysis.e_aug and analysis.e_aug * scale)
    sums = f"{number(fit.e_in * scale)} + {coefficient} × {number(fit.omega)} = {total}"
    mean = objective.scaled("E_{aug}")  # ties it to the read-out
    formula = f"${penalized_formula(analysis)}$ = {sums}{'' if mean == objective.name else f' = ${mean}$'}"
    return tr("Minimise {formula}", formula=formula)

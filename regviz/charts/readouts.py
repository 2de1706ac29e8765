"""The read-outs under the panels: the objective with its current numbers, and the errors."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple, get_args

from regviz.charts.names import e_out_name, nonzero_count
from regviz.charts.on_show import is_read, penalties_on_show
from regviz.charts.panels import company_of
from regviz.charts.style.markup import number
from regviz.charts.style.objective import error_alone, penalized_objective, within_budget
from regviz.errors import Unavailable
from regviz.files.lessons import Readout
from regviz.language import tr
from regviz.model.actions.leading import with_leading_penalty
from regviz.model.analysis import Analysis
from regviz.model.geometry.space import probe_weights
from regviz.model.studies.descent import descent_for
from regviz.model.studies.misclassification import misclassified
from regviz.model.studies.validation import quick_leave_one_out_error

_ALL: tuple[Readout, ...] = get_args(Readout)


class ReadOuts(NamedTuple):
    headline: str  # markup
    readings: list[tuple[str, str]]  # each is a name in markup and a value in plain text


def read_outs(analysis: Analysis, only: Collection[Readout] | None = None) -> ReadOuts:
    """Return the leading penalty's read-outs, or the reason why there are none. A lesson may ask for `only` some."""
    shown = _ALL if only is None else only
    try:
        if company_of(analysis.scene).stops_early:
            return ReadOuts(tr("Descend $E_{in}$ alone, and compare with ridge."), _of_step(analysis, shown))
        leading = with_leading_penalty(analysis)
        headline, numbers = objective(leading, shown), readings(leading, shown)
    except Unavailable as reason:
        return ReadOuts(str(reason), [])
    if numbers and len(penalties_on_show(analysis.scene)) > 1:
        numbers.insert(0, (tr("Penalty"), leading.penalty.symbol))
    return ReadOuts(headline, numbers)


def objective(analysis: Analysis, shown: Collection[Readout] = _ALL) -> str:
    """Return what is minimised, in the terms that are `shown`. Until E_aug is taught, a λ is stated as its budget."""
    scene = analysis.scene
    if "e_aug" not in shown and scene.lam == 0:
        return error_alone(analysis)
    if "e_aug" not in shown and "omega" not in shown:
        return ""
    return within_budget(analysis) if scene.C is not None or "e_aug" not in shown else penalized_objective(analysis)


def readings(analysis: Analysis, shown: Collection[Readout] = _ALL) -> list[tuple[str, str]]:
    """Return the name and the value of each of the fit's numbers that is `shown`."""
    fit = analysis.fit
    named = {"e_in": ("$E_{in}$", number(fit.e_in)), "e_aug": ("$E_{aug}$", number(analysis.e_aug))}
    if analysis.e_out is not None and (analysis.scene.show_target or analysis.scene.imported):
        named["e_out"] = e_out_name(analysis), number(analysis.e_out)
    wants_validation = "e_cv" in shown and (analysis.scene.imported or is_read("folds", analysis.scene))
    if wants_validation and not analysis.scene.folds and (e_cv := quick_leave_one_out_error(analysis)) is not None:
        named["e_cv"] = "$E_{cv}$", number(e_cv, 5)
    named |= {"omega": ("$Ω(𝐰)$", number(fit.omega)), "d_eff": ("$d_{eff}$", number(fit.d_eff))}
    count, size = nonzero_count(analysis, fit.w)
    named["nonzero"] = tr("non-zero"), f"{count}/{size}"
    found = [reading for name, reading in named.items() if name in shown]
    if "e_in" in shown and is_read("probe", analysis.scene) and (probe := probe_weights(analysis)) is not None:
        found.insert(0, (tr("$E_{in}$ at the probe"), number(float(analysis.prepared.e_in(probe)))))
    if analysis.scene.has_classes:
        text = "…"
        with suppress(Unavailable):
            shares = [f"{share:.1%}" for share in misclassified(analysis) or () if share is not None]
            text = shares[0]
            if len(shares) > 1 and analysis.scene.imported:
                text = tr("{train}, held out {test}", train=shares[0], test=shares[1])
            elif len(shares) > 1 and "e_out" in named:
                text = tr("{train}, fresh {test}", train=shares[0], test=shares[1])
        found.append((tr("0/1 error"), text))
    return found


def _of_step(analysis: Analysis, shown: Collection[Readout]) -> list[tuple[str, str]]:
    w = descent_for(analysis).w
    errors = {"e_in": ("$E_{in}$", analysis.prepared.e_in(w))}
    e_out = analysis.prepared.e_out(w)
    if e_out is not None and (analysis.scene.show_target or analysis.scene.imported):
        errors["e_out"] = e_out_name(analysis), e_out
    return [(name, number(float(value))) for key, (name, value) in errors.items() if key in shown]

"""The state of a constraint, in words."""

from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.geometry import Slice
from regviz.view.markup import number
from regviz.view.plot.names import weight_name


def longest_status(analysis: Analysis) -> str:
    state = tr("on a vertex: {zeros}", zeros="$w_{10}$ = 0")
    converted = " = 0.123·$s_y$" * analysis.scene.imported
    return f"$λ$ = 0.00123{converted} · $C$ = 0.0123 · {state} · {tr('slice of {size} weights', size=11)}"


def status(analysis: Analysis, penalty: str, plane: Slice) -> str:
    fit, selected = plane.fit, analysis.attempt.lam
    strength = number(fit.lam)
    if fit.lam != selected:  # imported data: the same λ once y is standardised
        strength += f" = {number(selected)}{'·' if penalty == 'l1' else '/'}$s_y$"
    parts = [f"$λ$ = {strength}", f"$C$ = {number(fit.C)}", _state(analysis, plane)]
    if not plane.is_whole_space:
        parts.append(tr("slice of {size} weights", size=plane.problem.size))
    return " · ".join(parts)


def _state(analysis: Analysis, plane: Slice) -> str:
    if plane.fit.lam == 0:
        return tr("inactive")
    if not plane.is_active:
        return tr("both weights are free")
    if not plane.fit.unique:
        return tr("not unique")
    zeros = " = ".join(weight_name(analysis, q) for q in plane.zeros) + " = 0"
    if plane.region.budget == 0:
        return zeros
    if plane.zeros and plane.region.mix > 0:
        return tr("on a vertex: {zeros}", zeros=zeros)
    return tr("on an edge") if plane.region.mix == 1 else tr("on the boundary")

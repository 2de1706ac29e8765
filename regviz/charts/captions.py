"""These functions put a scene's settings into words, for a figure's caption and a ghost's label."""

from contextlib import suppress

from regviz.charts.names import hypothesis_form, parameter_values, target_form
from regviz.charts.on_show import is_read
from regviz.charts.style.markup import number
from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.actions.leading import leading_penalty
from regviz.model.analysis import Analysis
from regviz.model.bases import BASES
from regviz.model.fitting.penalty import Penalty
from regviz.model.penalties.factors import FACTORS
from regviz.model.samples.targets import RANDOM, TWINS
from regviz.model.studies.descent import descent_for


def strength_phrases(analysis: Analysis, penalty: Penalty) -> list[str]:
    parts = [tr(penalty.title), *parameter_values(penalty)]
    with suppress(Unavailable):
        fit = analysis.fit_for(penalty)
        parts += [f"$λ$ = {number(fit.lam)}"] * fit.has_lambda + [f"$C$ = {number(fit.C)}"]
    if analysis.scene.prior_width is not None and penalty == analysis.penalty:
        parts.append(f"$τ$ = {number(analysis.scene.prior_width)}")
    return parts


def problem_phrases(analysis: Analysis) -> list[str]:
    scene, parts = analysis.scene, []
    if scene.has_classes:
        parts.append(tr(analysis.loss.error_name))
    if scene.factors != "uniform":
        typed = ", ".join(number(factor) for factor in analysis.gamma)
        parts.append("$γ$: " + (tr(FACTORS[scene.factors].title) if isinstance(scene.factors, str) else typed))
    if scene.inputs == 1:
        parts += [tr(BASES[scene.basis].title), hypothesis_form(scene)]
    elif scene.degree != 1:
        parts.append(tr("products up to degree {degree}", degree=scene.degree))
    if scene.raw_basis.has_intercept:
        parts.append(tr("$w_0$ free") if analysis.has_free_intercept else tr("$w_0$ penalized"))
    parts.append(f"$N$ = {len(analysis.sample.train):,}")
    if scene.data is None:
        parts.append(f"$σ^2$ = {number(scene.noise)}")
    elif scene.noise:  # given points have noise of their own, which nobody knows
        parts.append(tr("added noise $σ^2$ = {noise}", noise=number(scene.noise)))
    if scene.target is not None:
        parts.append("$f$: " + target_form(scene, scene.target))
    if scene.target == TWINS:
        parts += [f"$ρ$ = {number(scene.correlation)}", f"$u$ = {number(scene.units)}"]
        parts.append(tr("{count} standardised inputs", count=2) if scene.scale == "auto" else tr("raw inputs"))
    if scene.target == RANDOM:
        parts.append(f"$Q_f$ = {scene.target_degree}")
    if scene.data is None or scene.noise or scene.test_share:
        parts.append(tr("seed {seed}", seed=scene.seed))
    if is_read("step", scene):
        with suppress(Unavailable):
            descent = descent_for(analysis)
            parts += [tr("step {step:,}", step=descent.step), f"$η$ = {number(descent.rule.rate)}"]
        if scene.early_stop:
            parts.append(tr("Early stopping"))
    return parts


def caption(analysis: Analysis) -> str:
    parts = [*strength_phrases(analysis, leading_penalty(analysis.scene)), *problem_phrases(analysis)]
    return " · ".join(part if len(part) > 40 else part.replace(" ", "\u00a0") for part in parts)

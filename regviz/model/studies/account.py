"""A sentence on what validation chose for a table, and how."""

from collections.abc import Collection

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.studies.degree import chooses_degree
from regviz.model.studies.overshoot import can_overshoot
from regviz.model.studies.validation import validation_job


def how_chosen(analysis: Analysis, chosen: Collection[str] = ("degree", "strength")) -> str | None:
    """Return plain text, or None if there was nothing to choose. `chosen` is what the user left to validation."""
    scene, picks = analysis.scene, []
    if "degree" in chosen and chooses_degree(scene):
        picks.append(tr("degree {degree}", degree=scene.degree))
    if "strength" in chosen:
        picks.append(f"λ = {scene.lam:.3g}" if scene.C is None else f"C = {scene.C:.3g}")
    try:
        job = validation_job(analysis) if picks else None
    except Unavailable:
        return None
    if job is None or job.parts.count < 2:
        return None
    what = picks[0] if len(picks) == 1 else tr("{one} and {other}", one=picks[0], other=picks[1])
    how = tr("one of {count} folds", count=job.folds) if job.folds else tr("one row")
    if job.parts.are_groups:
        how = tr("{folds}, with equal inputs together,", folds=how) if job.folds else tr("all rows of equal inputs")
    if can_overshoot(job.prepared):
        return tr(
            "Validation chose {what}, leaving out {how} at a time, among curves that stay near the points.",
            what=what,
            how=how,
        )
    return tr("Validation chose {what}, leaving out {how} at a time.", what=what, how=how)

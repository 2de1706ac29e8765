"""What a user's actions do to a Scene."""

import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from regviz.errors import InputError, Unavailable
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.fitting.penalty import Penalty
from regviz.model.geometry.ellipses import Quadratic
from regviz.model.geometry.space import WeightSpace, fold_weight, plane_pair, slice_pair
from regviz.model.penalties import PENALTIES
from regviz.model.penalties.l1 import L1
from regviz.model.penalties.prior import prior_width_at
from regviz.model.prepared import origin_of
from regviz.model.samples.classes import SHAPES
from regviz.model.samples.data import Data
from regviz.model.samples.domains import Twins
from regviz.model.samples.sample import Origin
from regviz.model.samples.targets import TWINS
from regviz.model.scene import Scene
from regviz.model.scene.settings import MAX_BUDGET, MAX_LAMBDA, MAX_SEED, STRENGTHS
from regviz.model.studies.degree import chooses_degree, validated_degree
from regviz.model.studies.paths import sweep
from regviz.model.studies.subsets import largest_budget
from regviz.model.studies.validation import validate

MAX_EDITABLE = 2000
_FEW_WEIGHTS = 40
_HIGHEST_DEFAULT_DEGREE = 10
_FINITE_DIFFERENCE = 0.01  # of the drag's length: the step that measures how the contours' centre follows y
_LEAST_RESPONSE = 0.05  # of the strongest; a direction in which the centre follows less than this is left alone
_LONGEST_STEP = 10  # times the drag's length
_PROBE_STEP = math.radians(5)
_NEW_POINTS = {"n", "seed", "target", "target_degree"}
_NEW_PROBLEM = _NEW_POINTS | {"degree", "terms", "basis", "scale", "x_range", "intercept", "factors", "loss"}


def changed(analysis: Analysis, **given: Any) -> Scene:
    """Return the scene after a control's change, with the other changes that it implies."""
    scene = analysis.scene
    if "degree" in given:  # even the same degree brings back every order
        given.setdefault("terms", None)
    changes = {name: value for name, value in given.items() if getattr(scene, name) != value}
    implied = _implied_data(scene, changes) | _implied_resets(scene, changes) | _implied_axes(analysis, changes)
    if "penalty" in changes and not changes.keys() & STRENGTHS:
        implied |= _same_strength(analysis, changes["penalty"])
    wanted = {name: value for name, value in given.items() if name in changes or name in implied}
    edited = scene.replace(**implied | wanted)
    has_lost_its_prior = scene.prior_width is not None and not edited.has_prior_width
    if has_lost_its_prior and not (implied | wanted).keys() & STRENGTHS:
        return with_lambda_held(analysis).replace(**implied | wanted)
    return edited


def with_lambda_held(analysis: Analysis) -> Scene:
    """Return the same fit with λ held in place of τ. Where τ gives no λ, because σ² is unknown, λ is 1."""
    scene = analysis.scene
    if scene.prior_width is None:
        return scene
    try:
        return scene.replace(lam=analysis.given_lambda)
    except Unavailable:
        return scene.replace(lam=1.0)


def with_prior_width_held(analysis: Analysis) -> Scene:
    """Return the same fit with τ held, or the scene as it is if no τ gives that fit."""
    scene = analysis.scene
    with suppress(Unavailable):
        if scene.prior_width is None and scene.has_prior_width and analysis.noise_variance > 0:
            return scene.replace(**_prior_width_under(analysis, analysis.penalty))
    return scene


def _prior_width_under(analysis: Analysis, penalty: Penalty) -> dict[str, float]:
    """Return the τ at which a penalty has the λ that it is drawn with."""
    return {"prior_width": prior_width_at(penalty, analysis.noise_variance, analysis.lambda_for(penalty))}


def _implied_data(scene: Scene, changes: dict[str, Any]) -> dict[str, Any]:
    """Return what becomes of generated points that the user has edited."""
    if changes.keys() & _NEW_POINTS and not scene.imported:
        return {"data": None}
    if changes.keys() & {"correlation", "units"} and scene.target == TWINS and scene.data is not None:
        return {"data": _carried_along(scene.data, origin_of(scene), origin_of(scene.replace(**changes)))}
    return {}


def _implied_resets(scene: Scene, changes: dict[str, Any]) -> dict[str, Any]:
    """Return the settings that go back to their defaults, because they belonged to another problem or picture."""
    resets: dict[str, Any] = {}
    if changes.keys() & (_NEW_PROBLEM | {"plane", "across", "space"}):
        resets |= {"probe": None, "lone_weight": None, "start": None}
    if changes.keys() <= {"seed", "n"} and plane_pair(scene) is not None:  # the start is still the same weights
        resets.pop("start", None)
    if changes.keys() & (_NEW_PROBLEM | {"correlation", "units", "test_share"}):  # the old one may now diverge
        resets["rate"] = None
    if changes.get("early_stop"):  # it resembles ridge only from 0
        resets["start"] = None
    return resets


def _implied_axes(analysis: Analysis, changes: dict[str, Any]) -> dict[str, Any]:
    """Return the settings of weight space's axes. They stay put, unless regviz picked them for another problem."""
    scene = analysis.scene
    changes_inputs = "target" in changes and (
        TWINS in (scene.target, changes["target"]) or scene.generates_classes != (changes["target"] in SHAPES)
    )
    if "terms" in changes or changes_inputs:  # an index now means another weight
        return {"plane": None, "across": None, "plane_chosen": False}
    if changes.keys() & ((_NEW_PROBLEM - {"n"}) | {"space"}):  # more points are a longer look at the same problem
        return {} if scene.plane_chosen else {"plane": None, "across": None}
    return _pinned_axes(analysis) if changes else {}


def _carried_along(data: Data, old: Origin, new: Origin) -> Data:
    """Return edited twins moved to a new correlation or unit, each keeping its distance from the target."""
    assert isinstance(old.domain, Twins) and isinstance(new.domain, Twins) and old.target and new.target
    x = data.x @ np.linalg.solve(old.domain.mixing, new.domain.mixing)
    return replace(data, x=x, y=data.y - old.target(data.x) + new.target(x))


def _pinned_axes(analysis: Analysis) -> dict[str, object]:
    """Return the weights that regviz picked for the fold and the slice, as settings, so that no drag swaps them.

    Picking them takes the lasso's whole path. With many weights that is slow, so it waits for a picture that needs it.
    """
    scene = analysis.scene
    pinned: dict[str, object] = {}
    if plane_pair(scene) is None:
        with suppress(Unavailable):
            if scene.size <= _FEW_WEIGHTS or scene.regions or analysis.has_path_for(L1):
                pinned["across"] = fold_weight(analysis)
                pinned["plane"] = slice_pair(analysis)
    return pinned


def _same_strength(analysis: Analysis, name: str) -> dict[str, float]:
    """Return the strength under another penalty that leaves the circle and the diamond where they are."""
    scene = analysis.scene
    if name not in PENALTIES:
        return {}  # the Scene explains
    penalty = scene.penalty_named(name)
    analysis.loss.check_penalty(penalty)
    if penalty.counts_weights:
        return {"C": min(scene.subset_size, largest_budget(scene.gamma))}
    try:
        if analysis.penalty.counts_weights:
            low, high = analysis.path_for(penalty).lambda_span
            return {"lam": float(f"{math.sqrt(low) * math.sqrt(high):.1g}")}
        if scene.prior_width is not None and penalty.is_convex:
            return _prior_width_under(analysis, penalty) if name in scene.regions and analysis.noise_variance else {}
        if scene.C is not None:
            return {"C": min(analysis.fit_for(penalty).C, MAX_BUDGET)}
        return {"lam": min(analysis.lambda_for(penalty), MAX_LAMBDA)}
    except Unavailable:
        return {}


def still_fitting(before: Analysis, after: Scene) -> Scene:
    """Return the scene under its new penalty, at the old E_in if the old λ would make every weight 0 now."""
    analysis = Analysis(after, before.worker)
    with suppress(Unavailable):
        is_emptied = before.state != "origin" and analysis.state == "origin"
        if is_emptied and after.lam is not None and not after.regions:  # regions on show must stay where they are
            curve = sweep(analysis, analysis.penalty)
            lam = curve.lambdas[curve.e_in <= before.fit.e_in].max(initial=curve.lambdas[0])
            return after.replace(lam=float(f"{lam:.2g}"))
    return after


def resampled(analysis: Analysis) -> Scene:
    return changed(analysis, seed=(analysis.scene.seed + 1) % (MAX_SEED + 1))


def with_data(scene: Scene, data: Data) -> Scene:
    """Return the settings that suit imported data, keeping the panels. Validation then picks the degree and λ."""
    degree = 1
    if data.x.shape[1] == 1:
        degree = min(_HIGHEST_DEFAULT_DEGREE, len(np.unique(data.x)) - 1)
    kept = {"panels": scene.panels, "notation": scene.notation}
    return Scene.checked({"data": data, "target": None, "noise": 0, "intercept": "free", "degree": degree, **kept})


def with_validated_degree(analysis: Analysis) -> Scene:
    scene = analysis.scene
    return scene.replace(degree=validated_degree(analysis)) if chooses_degree(scene) else scene


def default_fit(analysis: Analysis) -> Scene:
    """Return a table's scene at the degree and the strength that validation picks."""
    return validated(Analysis(with_validated_degree(analysis), analysis.worker))


def validated(analysis: Analysis, cautious: bool = False) -> Scene:
    """Return the scene at the λ that cross-validation picks, or for the best subset at the C.

    `cautious` takes the strongest within one standard error of the best. A single point, or a problem that rounding
    defeats, has nothing to choose between, and gets λ = 0, or 1 under a loss that may have no minimum.
    """
    try:
        validation = validate(analysis).result
    except Unavailable:
        return analysis.scene.replace(lam=0 if analysis.loss.is_quadratic else 1)
    return analysis.scene.replace(**validation.choice(cautious))


def is_editable(analysis: Analysis) -> bool:
    return len(analysis.sample.base) <= MAX_EDITABLE


def with_rows(analysis: Analysis, x: Array, base: Array, draws: Array, held_out: Array) -> Scene:
    """Return the scene with these rows as its points, marked as edited."""
    flags = held_out.astype(bool) if held_out.any() else None
    data = replace(analysis.sample.data, x=x, y=base, draws=draws, held_out=flags, edited=True)
    return changed(analysis, data=data)


def columns_of(analysis: Analysis) -> list[Array]:
    """Return the sample's x, base, draws and held-out flags, as `with_rows` takes them. The first two are copies."""
    sample = analysis.sample
    return [sample.data.x.copy(), sample.base.copy(), sample.draws, sample.held_out.astype(float)]


def _within_domain(scene: Scene, x: float) -> float:
    return x if scene.imported else min(max(x, scene.domain[0]), scene.domain[1])


def point_moved(analysis: Analysis, row: int, x: float, y: float) -> Scene:
    inputs, base, draws, held_out = columns_of(analysis)
    inputs[row] = _within_domain(analysis.scene, x)
    base[row] = y - math.sqrt(analysis.scene.noise) * draws[row]
    return with_rows(analysis, inputs, base, draws, held_out)


def new_draw(analysis: Analysis) -> float:
    """Return an added point's own draw of noise, so that it glides with the others."""
    if len(analysis.sample.base) >= MAX_EDITABLE:
        raise InputError(tr("Points can be edited in data sets of up to {limit:,} rows.", limit=MAX_EDITABLE))
    return float(np.random.default_rng([analysis.scene.seed, len(analysis.sample.base)]).standard_normal())


def point_added(analysis: Analysis, x: float, y: float) -> Scene:
    scene, draw = analysis.scene, new_draw(analysis)
    row = [_within_domain(scene, x)], y - math.sqrt(scene.noise) * draw, draw, 0.0
    pairs = zip(columns_of(analysis), row, strict=True)
    return with_rows(analysis, *(np.concatenate([column, [value]]) for column, value in pairs))


def point_deleted(analysis: Analysis, row: int) -> Scene:
    return with_rows(analysis, *(np.delete(column, row, axis=0) for column in columns_of(analysis)))


def centre_moved(analysis: Analysis, penalty: Penalty, goal: Array) -> Scene:
    """Return the scene with a combination of the two shown features added to y, to centre the contours on `goal`."""
    landscape = WeightSpace(analysis, penalty).landscape
    if not isinstance(landscape, Quadratic):
        return analysis.scene
    inputs, base, draws, held_out = columns_of(analysis)
    columns = analysis.prepared.basis.features(inputs)[:, landscape.axes]

    def shifted(step: Array) -> Scene:
        return with_rows(analysis, inputs, base + columns @ step, draws, held_out).replace(**_pinned_axes(analysis))

    step = goal - landscape.centre
    size = math.hypot(*step)
    if size and not landscape.is_whole:  # the other weights respond too, so measure how the centre follows
        nudge = _FINITE_DIFFERENCE * size
        moved = [WeightSpace(Analysis(shifted(trial)), penalty).landscape.minimum for trial in nudge * np.eye(2)]
        jacobian = (np.array(moved) - landscape.centre).T / nudge
        step = np.linalg.lstsq(jacobian, step, rcond=_LEAST_RESPONSE)[0].astype(float)
        step *= min(1.0, _LONGEST_STEP * size / (math.hypot(*step) or size))
    return shifted(step)


def probe_moved(analysis: Analysis, penalty: Penalty, point: Array, snap: float = 0.0) -> Scene:
    """Return the scene with the probe at this point.

    Within `snap` of a vertex or of the optimum it lands exactly there, which no hand could manage.
    """
    space = WeightSpace(analysis, penalty)
    point = space.place_probe(point)
    for special in (space.optimum, *space.region.vertices):
        if math.hypot(*point - special) < snap:
            point = special
            break
    return changed(analysis, probe=tuple(point.tolist()), probe_on=penalty.name)


def probe_stepped(analysis: Analysis, penalty: Penalty, way: int) -> Scene:
    """Return the scene with the probe a step farther round the boundary, clockwise if `way` is positive."""
    space = WeightSpace(analysis, penalty)
    start = space.region.onto_boundary(space.optimum if space.probe is None else space.probe)
    point = start + way * _PROBE_STEP * np.array([start[1], -start[0]])
    return probe_moved(analysis, penalty, space.region.onto_boundary(point), math.hypot(*start) / 40)

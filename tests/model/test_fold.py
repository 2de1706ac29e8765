"""The fold against a general-purpose constrained optimiser, and its tangency at every λ."""

import numpy as np
import pytest
from scipy.optimize import minimize

from regviz.files.presets import preset
from regviz.model.actions import edits
from regviz.model.actions.animation import slide_scenes
from regviz.model.analysis import Analysis
from regviz.model.geometry.fold import Fold
from regviz.model.geometry.landscape import WarmStarts
from regviz.model.geometry.space import fold_weight, landscape_for
from regviz.model.jobs import INLINE, QuickWorker
from regviz.model.penalties.l1 import L1
from regviz.model.scene import Scene
from regviz.model.studies.framing import home_box
from regviz.model.studies.paths import sweep
from regviz.model.studies.travel import travel
from tests.penalties import named, space_of

PENALTIES = ["l2", "l1", "elastic"]
SCENES = [
    Scene(seed=1),
    Scene(seed=3),
    Scene(seed=2, n=8),
    Scene(seed=4, degree=5, n=40, intercept="free", factors="low-order"),
    Scene(seed=5, basis="monomial", degree=7),
]


def least_e_in(problem, across, point, mix):
    """SLSQP on the others' positive and negative parts."""
    others = np.delete(np.arange(problem.size), across)
    Z, y, gamma = problem.Z[:, others], problem.y - point[0] * problem.Z[:, across], np.tile(problem.gamma[others], 2)
    both, budget = np.hstack([Z, -Z]), mix * point[1] + (1 - mix) * point[1] ** 2
    within = {"type": "ineq", "fun": lambda v: budget - gamma @ (mix * v + (1 - mix) * v * v)}
    result = minimize(
        lambda v: (np.sum((both @ v - y) ** 2) / problem.n, 2 * (both @ v - y) @ both / problem.n),
        np.zeros(2 * len(others)),
        jac=True,
        method="SLSQP",
        bounds=[(0, None)] * (2 * len(others)),
        constraints=within,
        options={"ftol": 1e-13, "maxiter": 500},
    )
    return result.fun


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("scene", SCENES)
def test_each_point_is_the_best_hypothesis_of_its_size(scene, penalty):
    space = space_of(Analysis(scene), penalty)
    fold, problem = space.landscape, space.problem
    for point in np.array([(0.4, 0.3), (-0.7, 0.9)]):
        w = fold.weights_at(point)
        assert problem.e_in(w) == pytest.approx(
            least_e_in(problem, fold.axes[0], point, space.path.penalty.l1_share), rel=1e-5
        )
        steps = 1e-5 * np.eye(2)
        falls = [problem.e_in(fold.weights_at(point - s)) - problem.e_in(fold.weights_at(point + s)) for s in steps]
        assert fold.descent_of(w) == pytest.approx(np.array(falls) / 2e-5, rel=1e-3, abs=1e-7)


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("scene", SCENES)
@pytest.mark.parametrize("worker", [INLINE, QuickWorker()], ids=["sharp", "rough"])
def test_the_tangent_contour_touches_the_region_at_the_solution_only(scene, penalty, worker):
    start = Analysis(scene.replace(penalty=penalty))
    box = home_box(start, space_of(start, penalty).landscape)
    checked = 0
    for place in np.linspace(0.05, 0.85, 9):
        space = space_of(start.variant(lam=travel(start).lambda_at(place)), penalty)
        fold, fit = space.landscape, space.fit
        assert space.region.size(space.optimum) == pytest.approx(fit.C)
        assert space.problem.e_in(fold.weights_at(space.optimum)) == pytest.approx(fit.e_in, rel=1e-6)
        assert np.hypot(*space.region.split(space.optimum, space.downhill)[1]) <= 1e-5 * np.hypot(*space.downhill)
        if abs(space.optimum[0]) < box[1] and space.optimum[1] < box[3]:
            line = fold.relief(box, worker).level_set(fold.height_of(fit.w), (space.optimum, space.downhill))[0]
            line = line[np.isfinite(line).all(axis=1)]
            assert np.hypot(*(line - space.optimum).T).min() < 1e-6
            assert space.region.size(line).min() > fit.C * (0.99 if worker is INLINE else 0.98)
            assert np.ptp(line[:, 1]) > 0.1 * box[3]
            checked += 1
    assert checked >= 4


@pytest.mark.parametrize("penalty", PENALTIES)
@pytest.mark.parametrize("scene", SCENES)
def test_the_contours_lie_within_a_pixel_of_their_level(scene, penalty):
    analysis = Analysis(scene)
    fold = space_of(analysis, penalty).landscape
    box = home_box(analysis, fold)
    relief, pixel, checked = fold.relief(box, INLINE), (box[1] - box[0]) / 400, 0
    for level in relief.levels[3::3]:
        line = relief.level_set(level)[0]
        for point in line[(line[:, 1] > 0) & (line[:, 1] < box[3])][::13]:
            w = fold.weights_at(point)
            assert abs(fold.height_of(w) ** 2 - level**2) < pixel * np.hypot(*fold.descent_of(w))
            checked += 1
    assert checked > 5


@pytest.mark.parametrize("seed", [1032, *range(8)])
def test_by_default_it_goes_across_a_weight_that_l1_removes_before_the_last(seed):
    analysis = Analysis(preset().replace(seed=seed))
    lasso, across = analysis.path_for(L1), fold_weight(analysis)
    assert lasso.at(lam=lasso.knots[0] / 2).w[across] == 0
    assert lasso.weights(lasso.knots[lasso.knots > lasso.knots[0] / 100])[:, across].any()


def test_the_dot_is_on_the_top_corner_exactly_when_the_weight_across_is_zero():
    on_top = []
    for lam in np.geomspace(0.01, 5, 30):
        diamond, disc = (space_of(Analysis(preset().replace(lam=lam)), penalty) for penalty in ("l1", "l2"))
        on_top.append(np.allclose(diamond.optimum, (0, diamond.fit.C)))
        assert on_top[-1] == (diamond.fit.w[9] == 0)
        assert disc.optimum[0] > 0.1
    assert 5 < sum(on_top) < 25


def test_its_regions_are_half_a_diamond_and_half_a_disc():
    analysis = Analysis(preset().replace(across=2))
    diamond, disc = (space_of(analysis, penalty) for penalty in ("l1", "l2"))
    assert diamond.region.vertices / diamond.fit.C == pytest.approx(np.array([(1, 0), (0, 1), (-1, 0)]))
    assert np.hypot(*disc.region.outline((0, 1, 0, 1)).T) == pytest.approx(disc.fit.C**0.5)
    assert (diamond.optimum[1], np.count_nonzero(diamond.fit.w)) == (0, 1)


def test_noise_cannot_swap_the_weight_across_in_mid_drag():
    scenes = (Scene(seed=seed, noise=0) for seed in range(50))
    quiet = next(s for s in scenes if fold_weight(Analysis(s)) != fold_weight(Analysis(s.replace(noise=1))))
    assert fold_weight(Analysis(edits.changed(Analysis(quiet), noise=1))) == fold_weight(Analysis(quiet))


@pytest.mark.parametrize("penalty", PENALTIES)
def test_the_probe_stays_on_the_upper_half_and_slides_down(penalty):
    analysis = Analysis(edits.probe_moved(Analysis(preset().replace(lam=0.5)), named(penalty), np.array([-1.0, -2.0])))
    space = space_of(analysis, penalty)
    way = np.array([scene.probe for scene in slide_scenes(analysis, named(penalty), 12)])
    assert way[0, 1] == pytest.approx(0)
    assert way[:, 1].min() >= 0
    assert space.region.size(way) == pytest.approx(space.fit.C)
    assert np.all(np.diff([space.problem.e_in(space.landscape.weights_at(point)) for point in way]) <= 1e-9)


@pytest.mark.parametrize(("seed", "penalty"), [(3, "l2"), (1, "l1")])
def test_the_slider_does_not_leap_from_exploded_weights_to_tame_ones(seed, penalty):
    analysis = Analysis(Scene(seed=seed, penalty=penalty))
    curve = sweep(analysis, analysis.penalty)
    tame = curve.lambdas[curve.is_tame][0]
    assert travel(analysis).place_of_lambda(tame) - travel(analysis).place_of_lambda(tame / 30) > 0.1


@pytest.mark.parametrize("p", [1.2, 1.5, 4.0])
def test_a_first_survey_of_a_smooth_penalty_holds_true_optima(p):
    analysis = Analysis(Scene(seed=1, penalty="lp", p=p))
    problem, penalty = analysis.prepared.problem, analysis.penalty
    problems = [problem.with_outputs(problem.y - a * problem.Z[:, 2]) for a in (-1.0, 0.5)]
    for each, rows in zip(problems, penalty.rough_nodes(problems, 4.0), strict=True):
        for w in rows[3::3]:
            best = penalty.path(each).at(C=float(penalty.value(w, problem.gamma))).w
            assert w == pytest.approx(best, rel=1e-6, abs=1e-8)


MOONS = preset("moons").replace(seed=5)


@pytest.mark.parametrize(
    "scene",
    [
        *(scene.replace(penalty=penalty) for scene in (*SCENES[2:], MOONS) for penalty in ("l1", "elastic")),
        *(Scene(seed=6, degree=20, n=200, penalty="lp", p=p) for p in (1.1, 4.0)),
        MOONS,
    ],
)
def test_a_first_survey_follows_the_noise_to_within_two_pixels(scene, monkeypatch):
    scene = scene.replace(across=fold_weight(Analysis(scene)))
    box = home_box(Analysis(scene), landscape_for(Analysis(scene), scene.regularizer))
    monkeypatch.setattr(Fold, "relief_from", lambda _, profiles, box: profiles)
    warm_starts = WarmStarts()
    for share in (1.01, 1.6, 0.5):
        analysis = Analysis(scene.replace(noise=scene.noise * share))
        fold, problem = landscape_for(analysis, scene.regularizer), analysis.prepared.problem
        profiles = fold.relief(box, QuickWorker(), warm_starts)
        assert len(profiles) >= 5
        for w in np.concatenate([rows[1::3] for rows in profiles.values()]):
            best = fold.weights_at(fold.locate(w))
            assert problem.e_in(w) - problem.e_in(best) < 1e-5 + box[3] / 150 * np.hypot(*fold.descent_of(best))

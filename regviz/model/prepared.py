"""A problem with everything that does not depend on λ or C, so that moving either factorises nothing again."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.arrays import Array, Indices, Span
from regviz.model.fitting.least_squares import Problem
from regviz.model.fitting.loss import Loss, LossProblem
from regviz.model.samples.averages import average_over, best_in_class
from regviz.model.samples.classes import Classes
from regviz.model.samples.domains import Domain, Interval, Twins
from regviz.model.samples.reduction import Reduced, with_noise
from regviz.model.samples.sample import Origin
from regviz.model.samples.targets import RANDOM, TWINS, Target
from regviz.model.scene import Scene
from regviz.model.solvers.linalg import mean_square

MAX_UNREDUCED = 4_000_000  # rows × weights, for a loss that visits every row at every step
_ROWS_A_CHUNK = 30_000  # few enough to stay in the processor's cache


def origin_of(scene: Scene) -> Origin:
    target = classes = None
    domain: Domain = Interval(scene.domain)
    if scene.target == TWINS:
        target, domain = Target(TWINS, units=scene.units), Twins(scene.correlation, scene.units)
    elif scene.target is not None and scene.generates_classes:
        classes = Classes(scene.target, scene.noise)
    elif scene.target is not None:
        is_random = scene.target == RANDOM
        target = Target(scene.target, scene.target_degree, scene.seed) if is_random else Target(scene.target)
    return Origin(scene.data, scene.n, scene.seed, target, domain, scene.test_share, classes)


@lru_cache(maxsize=6)
def _factorised(reduced: Reduced, gamma: tuple[float, ...]) -> Problem:
    """Return the noiseless problem. Noise moves only the outputs, so all its levels share these factorisations."""
    return Problem(*with_noise(reduced.train, 0.0), np.array(gamma), len(reduced.sample.train), reduced.rank)


class PreparedProblem:
    def __init__(self, reduced: Reduced, noise: float, gamma: tuple[float, ...], loss: Loss) -> None:
        self.reduced, self.loss = reduced, loss
        self.noise = 0.0 if loss.classifies else noise  # labels take none
        self.sample, self.basis = reduced.sample, reduced.basis
        self.target, self.domain = reduced.origin.target, reduced.origin.domain
        self.problem: LossProblem
        if loss.is_quadratic:
            self.problem = _factorised(reduced, gamma).with_outputs(with_noise(reduced.train, noise)[1])
        else:
            Z, y = self.rows(self.sample.train)
            self.problem = loss.problem(Z, y, np.array(gamma), len(y), reduced.rank)

    @property
    def least_squares(self) -> Problem:
        """Return the problem as one of least squares. Raises Unavailable under any other loss."""
        self.loss.require_quadratic()
        assert isinstance(self.problem, Problem)
        return self.problem

    @cached_property
    def y(self) -> Array:
        """Return every row's output with its noise, in the data's own units."""
        return self.sample.y(self.noise)

    def rows(self, rows: Indices) -> tuple[Array, Array]:
        """Return these rows' features, of shape (rows, weights), and the outputs that the loss is given."""
        return self.basis.features(self.sample.x[rows]), (self.sample.labels if self.loss.classifies else self.y)[rows]

    @cached_property
    def unreduced(self) -> Problem:
        """Return the least-squares problem with a row for each training point, for leaving one out."""
        return Problem(*self.rows(self.sample.train), self.least_squares.gamma, rank=self.reduced.rank)

    def y_in_chunks(self) -> Iterator[tuple[slice, Array]]:
        """Yield slices of the rows with their y. For a long table that is quicker than making all of `y`."""
        for start in range(0, len(self.sample.base), _ROWS_A_CHUNK):
            rows = slice(start, start + _ROWS_A_CHUNK)
            yield rows, self.sample.y(self.noise, rows)

    @cached_property
    def y_span(self) -> Span:
        lows, highs = zip(*((y.min(), y.max()) for _, y in self.y_in_chunks()), strict=True)
        return float(min(lows)), float(max(highs))

    def predictions(self, scores: Array) -> Array:
        """Return the expected y at each score wᵀz, in the data's own units."""
        if not self.loss.classifies:
            return scores
        low, high = self.y_span
        return low + (high - low) * (self.loss.prediction(scores) + 1) / 2

    def scores_at(self, shares: Array) -> Array:
        """Return the scores that predict these shares of the way up from the lower class. ½ is the boundary."""
        low, high = (-1.0, 1.0) if self.loss.classifies else self.sample.levels or self.y_span
        return self.loss.score_for(low + (high - low) * shares)

    @cached_property
    def fresh(self) -> tuple[Array, Array] | None:
        """Return the features and labels of points that no fit has seen, or None unless classes are generated."""
        if self.reduced.origin.classes is None:
            return None
        x, y = self.reduced.origin.classes.fresh()
        return self.basis.features(x), y

    @cached_property
    def _held_out(self) -> tuple[Array, Array]:
        return with_noise(self.reduced.test, self.noise) if self.loss.is_quadratic else self.rows(self.sample.test)

    def e_in(self, w: Array) -> Array:
        """Return E_in for weights of shape (..., weights), with shape (...)."""
        return self.problem.e_in_of_rows(w)

    def e_out(self, w: Array) -> Array | None:
        """Return E_out for weights of shape (..., weights), with shape (...).

        It is exact with a known target. Otherwise it is the error on fresh or held-out rows, or None if there are none.
        """
        if self.target is not None:
            best, gap = best_in_class(self.basis, self.domain, self.target)
            whitener = average_over(self.basis, self.domain).whitener
            return mean_square((w - best) @ whitener.T, 1) + gap + self.noise
        if self.fresh is not None:
            Z, y = self.fresh
            return self.loss.mean_error(w @ Z.T, y, len(y))
        if len(self.sample.test):
            Z, y = self._held_out
            return self.loss.mean_error(w @ Z.T, y, len(self.sample.test))
        return None


def check_rows(loss: Loss, rows: int, size: int, has_classes: bool) -> None:
    """Raise Unavailable if the loss cannot take these data, before any features are built."""
    name = tr(loss.error_name)
    if loss.classifies and not has_classes:
        raise Unavailable(tr("The {loss} needs two classes, but y does not have exactly two values.", loss=name))
    if not loss.is_quadratic and rows * size > MAX_UNREDUCED:
        message = tr(
            "For the {loss}, rows × weights can be at most {limit:,}, and here it is {count:,}.",
            loss=name,
            limit=MAX_UNREDUCED,
            count=rows * size,
        )
        raise Unavailable(message)


prepare = lru_cache(maxsize=6)(PreparedProblem)

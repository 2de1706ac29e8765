"""E_in, the penalty and their sum as surfaces over a slice, and their projection onto the page."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.geometry import Slice
from regviz.model.solvers.base import omega

_ANGLES = np.linspace(0, 2 * np.pi, 65)
_RAYS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_STEPS = np.linspace(0, 1, 25) ** 3
_RINGS = np.linspace(0, 1, 9)
HEIGHT = 1.5  # of the box, whose floor is [−1, 1]²


@dataclass(frozen=True, eq=False)
class Bowl:
    """In the box's coordinates. Each surface is rings × rays × 3, and its ring 0 is its minimum."""

    e_in: Array
    penalty: Array
    e_aug: Array
    boundary: Array  # the region's outline on the floor
    origin: Array
    middle: Array  # the weights at the floor's centre
    half: float  # and from there to its edge


def bowl_over(plane: Slice) -> Bowl:
    """Heights are measured from the least E_in of the slice and leave out the other weights' penalty."""
    if math.isinf(plane.fit.lam):
        raise Unavailable(tr("At C = 0 the multiplier λ is infinite, so the penalty has no surface."))
    anchor = np.where(plane.region.gamma > 0, 0.0, plane.centre)
    middle = (plane.centre + anchor) / 2
    half = 1.55 * math.hypot(*plane.centre - anchor) or 1.0
    top = 1.05 * float(plane.height(anchor)) or float(plane.height(middle + half)) or 1.0
    price = plane.fit.lam / plane.problem.n

    def e_in(points: Array) -> Array:
        return (plane.height(points * half + middle) / top) ** 2

    def penalty(points: Array) -> Array:
        return price * (plane.region.size(points * half + middle) / top / top)

    def surface(height: Callable[[Array], Array], lowest: Array) -> Array:
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
            return _level_rings(height, (lowest - middle) / half)

    box = (middle[0] - half, middle[0] + half, middle[1] - half, middle[1] + half)
    return Bowl(
        surface(e_in, plane.centre),
        surface(penalty, anchor),
        surface(lambda points: e_in(points) + penalty(points), plane.optimum),
        np.clip((plane.region.outline(box) - middle) / half, -1, 1),
        np.clip(-middle / half, -1, 1),
        middle,
        half,
    )


def _level_rings(height: Callable[[Array], Array], start: Array) -> Array:
    """Level curves around a minimum, up to the highest that fits over the floor. A flat valley ends at its edge."""
    edges = np.min((np.where(_RAYS < 0, -1, 1) - start) / np.where(_RAYS == 0, 0.0, _RAYS), axis=1)
    radii = edges[:, None] * _STEPS
    heights = np.nan_to_num(height(start + radii[..., None] * _RAYS[:, None]), posinf=1e300)
    rises = np.sqrt((heights - heights[:, :1]).clip(min=0))  # nearly linear along a ray, so it interpolates well
    rim = min(max(float(rises[:, -1].min()), 0.3), math.sqrt(max(1 - heights[0, 0], 0.1)))
    rings = np.array(
        [np.interp(_RINGS * rim, rise + 1e-12 * _STEPS, ray) for rise, ray in zip(rises, radii, strict=True)]
    )
    points = start + rings.T[..., None] * _RAYS
    return np.dstack([points, HEIGHT * np.nan_to_num(height(points)).clip(0, 1.1)])


@np.errstate(over="ignore")
def bowl_numbers(plane: Slice, bowl: Bowl) -> dict[str, Array]:
    """The three heights in their true units, on a grid over the floor."""
    steps = np.linspace(-bowl.half, bowl.half, 21)
    points = bowl.middle + np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    w, problem = np.array([plane.weights_at(point) for point in points]), plane.problem
    e_in = np.array([problem.e_in(row) for row in w])
    penalty = plane.fit.lam / problem.n * omega(w, problem.gamma, plane.region.mix)
    weights = {f"w{q}": w[:, q] for q in plane.pair}
    return weights | {"e_in": e_in, "penalty": penalty, "e_aug": e_in + penalty}


def project(points: Array, turn: float, tilt: float) -> Array:
    """Page coordinates of points in the box or on its floor. Angles are in degrees."""
    turn, tilt = math.radians(turn), math.radians(tilt)
    across = math.cos(turn), -math.sin(turn), 0.0
    up = math.sin(turn) * math.sin(tilt), math.cos(turn) * math.sin(tilt), math.cos(tilt)
    return points @ np.array([across, up])[:, : points.shape[-1]].T


def silhouette(points: Array) -> Array:
    """The outline of a projected convex surface: its farthest point in each direction."""
    return points[np.argmax(_RAYS @ points.T, axis=1)]

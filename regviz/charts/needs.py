"""A panel lists what it needs of a scene. Each need raises Unavailable with the reason, and solves nothing."""

from collections.abc import Callable

from regviz.errors import Unavailable
from regviz.language import tr
from regviz.model.scene import Scene

Need = Callable[[Scene], None]


def squared_error(scene: Scene) -> None:
    scene.error_measure.require_quadratic()


def single_input(scene: Scene) -> None:
    if scene.inputs > 1:
        raise Unavailable(tr("This view needs a single input column."))


def curve_or_boundary(scene: Scene) -> None:
    """Refuse data whose fit is neither a curve over one input nor a boundary between classes in two."""
    if not (scene.inputs == 2 and scene.has_classes):
        single_input(scene)


def known_target(scene: Scene) -> None:
    if scene.generates_classes:
        raise Unavailable(tr("This view averages a curve's distance from a target function, and classes have none."))
    if scene.target is None:
        raise Unavailable(tr("Resampling needs a known target, and imported data have none."))


def gaussian_noise(scene: Scene) -> None:
    if scene.generates_classes:
        raise Unavailable(tr("Generated classes have no Gaussian noise in y, which this view assumes."))


def two_weights(scene: Scene) -> None:
    if scene.size < 2:
        raise Unavailable(tr("There is a single weight, so there is no plane to draw."))


def path_in_lambda(scene: Scene) -> None:
    if scene.regularizer.counts_weights:
        raise Unavailable(tr("The best subset has no region and no path in λ. Choose another penalty for this view."))


def convex_penalty(scene: Scene) -> None:
    if not scene.regularizer.is_convex:
        raise Unavailable(tr("Below p = 1 the posterior has several peaks. Choose a convex penalty for this view."))


def whole_path_at_once(scene: Scene) -> None:
    """Refuse a penalty that is solved afresh at each λ. An elastic net at either end is L2 or L1, and will do."""
    penalty = scene.regularizer
    if not (penalty.is_looked_up or penalty.l1_share in (0, 1)):
        raise Unavailable(tr("This view needs hundreds of fits at each λ. Choose L2 or L1 for it."))

"""These functions name weights, penalties and errors in labels, and give the IDs of their marks."""

from functools import lru_cache

import numpy as np

from regviz.charts.shortening import shortened
from regviz.charts.style.markup import literal, number
from regviz.files.part_names import feature_ids, spelled
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.bases import BASES
from regviz.model.bases.base import Basis
from regviz.model.bases.family import Family
from regviz.model.bases.polynomial import Legendre
from regviz.model.fitting.penalty import Penalty
from regviz.model.formulas.tokens import MAX_LENGTH
from regviz.model.geometry.landscape import Landscape
from regviz.model.samples.targets import TARGETS, TWINS
from regviz.model.scene import Scene

_PARAMETER_SYMBOLS = {"l1_ratio": "r"}
_LONGEST = 1000  # letters of a name, beyond which no picture has room
_LONGEST_IN_TEXT = 32  # letters, where other words share the line and must still be read


def own_name(name: str) -> str:
    """Return a name from the user's table as markup, at its full length."""
    return literal(name, _LONGEST)


def weight_names(analysis: Analysis) -> tuple[str, ...]:
    """Return each weight's full name: w with its order, or the feature's own name where there are several inputs."""
    scene = analysis.scene
    if scene.inputs == 1:
        return tuple(f"$w_{{{order}}}$" for order in scene.orders)
    if not scene.imported and scene.degree == 1:
        return tuple(f"$w_{index}$" for index in range(scene.size))
    return tr("intercept"), *_feature_names(scene.raw_basis, analysis.sample.data.x_names)


@lru_cache(maxsize=4)
def _feature_names(basis: Basis, input_names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(own_name(basis.feature_name(index, input_names)) for index in range(1, len(basis.orders)))


def weight_name(analysis: Analysis, index: int) -> str:
    """Return a weight's name for use in a sentence or a menu. No other weight has the same."""
    return _for_text(weight_names(analysis))[index]


@lru_cache(maxsize=4)
def _for_text(names: tuple[str, ...]) -> list[str]:
    return shortened(names, len, _LONGEST_IN_TEXT)


def nonzero_count(analysis: Analysis, w: Array) -> tuple[int, int]:
    """Return how many of the weights are not 0, and out of how many. A free intercept is in neither count."""
    counted = w[int(analysis.has_free_intercept) :]
    return int(np.count_nonzero(counted)), len(counted)


def weight_id(analysis: Analysis, index: int) -> str:
    """Return the ID of a weight's curve, which is never shortened: `w-3`, or the feature's own name."""
    scene = analysis.scene
    if scene.inputs == 1:
        return f"w-{scene.orders[index]}"
    if not scene.imported and scene.degree == 1:
        return f"w-{index}"
    return feature_ids(scene.raw_basis, analysis.sample.data.x_names)[index]


def penalty_id(penalty: Penalty) -> str:
    """Return the ID of a penalty's marks where several are compared, such as `l1-l2` for the elastic net."""
    return spelled(penalty.symbol)


def hypothesis_form(scene: Scene) -> str:
    """Return, for a single input, the degree or the terms that are kept."""
    basis = scene.raw_basis
    if isinstance(basis, Family) and (summary := basis.summary()):
        return summary
    if scene.terms is None:
        return f"$Q$ = {scene.degree}"
    if len(scene.terms) > 3 or isinstance(basis, Legendre):  # its L₂ would be taken for the penalty L2
        return tr("orders {orders}", orders=", ".join(map(str, scene.terms)))
    feature = BASES[scene.basis].symbol
    return "$h = " + " + ".join(f"w_{{{q}}}{feature % q if q else ''}" for q in scene.terms) + "$"


def target_form(scene: Scene, target: str) -> str:
    """Return the target's name. A typed formula is the user's own text, and is never read as markup."""
    if target == TWINS:
        return "$x_1 + x_2$" if scene.units == 1 else "$x_1 + x_2/u$"
    return tr(TARGETS[target]) if target in TARGETS else literal(target, MAX_LENGTH)


def parameter_values(penalty: Penalty) -> list[str]:
    """Return a phrase for each of the penalty's parameters, such as "r = 0.5"."""
    return [f"${_PARAMETER_SYMBOLS.get(name, name)}$ = {number(value)}" for name, value in penalty.parameters.items()]


def axis_names(analysis: Analysis, landscape: Landscape) -> tuple[str, str]:
    """Return the names of the axes across and up in a picture of weight space."""
    names = weight_names(analysis)
    across = weight_phrase(names[landscape.axes[0]], landscape.is_half)
    if not landscape.is_half:
        return across, weight_phrase(names[landscape.axes[1]])
    return across, tr("$b$: size of the other {count} weights", count=_other_count(analysis))


def weight_phrase(name: str, is_spelled_out: bool = False) -> str:
    """Return a weight's name such that it cannot be taken for its input's. A symbol needs no word beside it."""
    if not name.startswith("$w_"):
        return tr("weight of {name}", name=name)
    return tr("one weight, {name}", name=name) if is_spelled_out else name


def others_norm(analysis: Analysis, penalty: Penalty) -> str:
    """Return the name of a fold's vertical axis with this penalty's own norm, or nothing if it has no short one."""
    if not penalty.reach_formula:
        return ""
    total = penalty.formula.replace("@", "" if set(analysis.gamma) <= {0, 1} else "γ_q")
    norm = total if penalty.reach_formula == "{}" else penalty.reach_formula.format(f"({total})")
    return tr("other {count} weights: {norm}", count=_other_count(analysis), norm=f"$b = {norm}$")


def _other_count(analysis: Analysis) -> int:
    return sum(factor > 0 for factor in analysis.gamma) - 1


def axis_columns(analysis: Analysis, landscape: Landscape) -> list[str]:
    """Return the names of the two axes of weight space as the headings of a CSV file."""
    scene = analysis.scene
    return [*(f"w{scene.orders[q] if scene.inputs == 1 else q}" for q in landscape.axes), "others"][:2]


def e_out_name(analysis: Analysis) -> str:
    return "$E_{test}$" if analysis.scene.imported else "$E_{out}$"


def e_out_id(analysis: Analysis) -> str:
    """Return the ID of words that quote the error outside the sample."""
    return "e-test" if analysis.scene.imported else "e-out"

"""How weights and errors are named in labels."""

from regviz.charts.style.markup import literal, number
from regviz.files.part_names import feature_ids, spelled
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.bases import BASES
from regviz.model.bases.family import Family
from regviz.model.fitting.penalty import Penalty
from regviz.model.formulas.tokens import MAX_LENGTH
from regviz.model.geometry.landscape import Landscape
from regviz.model.samples.targets import TARGETS, TWINS
from regviz.model.scene import Scene

_PARAMETER_SYMBOLS = {"l1_ratio": "r"}
_ROOM_FOR_LEVEL = 6


def weight_name(analysis: Analysis, index: int, limit: int = 18) -> str:
    """w with its order, or the feature's own name where there are several inputs."""
    scene = analysis.scene
    if scene.inputs == 1:
        return f"$w_{{{scene.orders[index]}}}$"
    if not scene.imported and scene.degree == 1:
        return f"$w_{index}$"
    if index == 0:
        return tr("intercept")
    name = scene.raw_basis.feature_name(index, analysis.sample.data.x_names)
    column, bracket, level = name.partition("[")
    if not bracket:
        return literal(name, limit)
    # The indicators of one category differ only at the end, so they get more room, and are shortened in the middle.
    limit += _ROOM_FOR_LEVEL
    kept = max(limit - len(level) - 2, 3)
    return literal(f"{column[:kept]}…[{level}" if len(column) > kept + 1 else name, limit)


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
    """For a single input: the degree, or the terms that are kept."""
    basis = scene.raw_basis
    if isinstance(basis, Family) and (summary := basis.summary()):
        return summary
    if scene.terms is None:
        return f"$Q$ = {scene.degree}"
    if len(scene.terms) > 3:
        return tr("orders {orders}", orders=", ".join(map(str, scene.terms)))
    feature = BASES[scene.basis].symbol
    return "$h = " + " + ".join(f"w_{{{q}}}{feature % q if q else ''}" for q in scene.terms) + "$"


def target_form(scene: Scene, target: str) -> str:
    """A typed formula is the user's own text, and is never read as markup."""
    if target == TWINS:
        return "$x_1 + x_2$" if scene.units == 1 else "$x_1 + x_2/u$"
    return tr(TARGETS[target]) if target in TARGETS else literal(target, MAX_LENGTH)


def parameter_values(penalty: Penalty) -> list[str]:
    """Such as "r = 0.5"."""
    return [f"${_PARAMETER_SYMBOLS.get(name, name)}$ = {number(value)}" for name, value in penalty.parameters.items()]


def axis_names(analysis: Analysis, landscape: Landscape) -> tuple[str, str]:
    """Across and up, in a picture of weight space."""
    across = weight_name(analysis, landscape.axes[0])
    if not landscape.is_half:
        return across, weight_name(analysis, landscape.axes[1])
    return across, "$b$: " + tr("size of the other {count}", count=sum(factor > 0 for factor in analysis.gamma) - 1)


def axis_columns(analysis: Analysis, landscape: Landscape) -> list[str]:
    """The same two, as the headings of a CSV file."""
    scene = analysis.scene
    return [*(f"w{scene.orders[q] if scene.inputs == 1 else q}" for q in landscape.axes), "others"][:2]


def e_out_name(analysis: Analysis) -> str:
    return "$E_{test}$" if analysis.scene.imported else "$E_{out}$"


def e_out_id(analysis: Analysis) -> str:
    """Return the ID of words that quote the error outside the sample."""
    return "e-test" if analysis.scene.imported else "e-out"

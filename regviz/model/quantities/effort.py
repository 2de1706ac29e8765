"""What a lesson's expression would cost, judged without computing it. The unit is about a millisecond."""

import ast
from contextlib import suppress

from regviz.model.quantities.expressions import parse
from regviz.model.scene import Scene

_SEARCHES = {"best_lam", "cv_lam", "one_se_lam", "e_cv", "subsets", "bias", "variance", "best_stop", "peak_e_out"}
_FITS_A_SEARCH = 4
_FITTED_ROWS = 1000  # add a unit for each weight of a fit
_NODE_EFFORT = 0.01  # of one operation on plain numbers
_COMPUTED_ROWS = 100_000  # add a unit to one operation


def _rows(scene: Scene) -> int:
    return scene.n if scene.data is None else len(scene.data.y)


def fitting_effort(scene: Scene) -> float:
    return scene.size * (scene.regularizer.effort + _rows(scene) / _FITTED_ROWS)


def expression_effort(text: str, scene: Scene) -> float:
    return 1 + _effort(parse(text), scene)


def _effort(node: ast.AST, scene: Scene) -> float:
    own = _NODE_EFFORT + _rows(scene) / _COMPUTED_ROWS
    match node:
        case ast.Call(func=ast.Name(id="at"), keywords=keywords):
            scene = _changed(scene, keywords)
            own += fitting_effort(scene)
        case ast.Name(id=name) if name in _SEARCHES:
            own += _FITS_A_SEARCH * fitting_effort(scene)
    return own + sum(_effort(child, scene) for child in ast.iter_child_nodes(node))


def _changed(scene: Scene, keywords: list[ast.keyword]) -> Scene:
    """Return the scene with the settings that are written as constants. Evaluation reports any that are wrong."""
    for keyword in keywords:
        with suppress(ValueError, TypeError):
            scene = scene.replace(**{str(keyword.arg): ast.literal_eval(keyword.value)})
    return scene

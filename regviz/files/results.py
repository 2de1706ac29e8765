"""Numbers for other programs: JSON-ready dictionaries, and CSV that a spreadsheet cannot mistake for formulas."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from typing import Any

from regviz.errors import Unavailable
from regviz.files.tables.left_out import described
from regviz.model.actions.edits import validated
from regviz.model.analysis import Analysis
from regviz.model.samples.data import written_origin
from regviz.model.studies.bias_variance import bias_and_variance
from regviz.model.studies.misclassification import misclassified
from regviz.model.studies.noise import noise_curve
from regviz.model.studies.validation import leave_one_out_error


def _defined(value: float | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None


def _coefficients(analysis: Analysis) -> dict[str, Any]:
    try:
        return {"coefficients": analysis.coefficients, "coefficients_note": None}
    except Unavailable as reason:
        return {"coefficients": None, "coefficients_note": str(reason)}


def _left_out(analysis: Analysis) -> list[dict[str, Any]] | None:
    data = analysis.scene.data
    if data is None or data.left_out is None:
        return None
    return [
        {"column": entry.column, "reason": entry.reason, "rows": entry.rows, "note": described(entry)}
        for entry in data.left_out
    ]


def fit_numbers(analysis: Analysis) -> dict[str, Any]:
    fit, basis, data = analysis.fit, analysis.prepared.basis, analysis.sample.data
    in_sample, held_out = misclassified(analysis) or (None, None)
    return {
        "n": analysis.prepared.problem.n,
        "n_test": len(analysis.sample.test),
        "dropped_rows": data.source.dropped_rows if data.source else 0,
        "left_out": _left_out(analysis),
        "x": list(data.x_names),
        "y": data.y_name,
        "x_origins": [origin and written_origin(origin) for origin in data.x_origins] or None,
        "y_levels": data.y_levels and list(data.y_levels),
        "x_centres": list(basis.centres),
        "x_scales": list(basis.scales),
        "classes": list(data.y_levels or analysis.sample.levels or ()) if analysis.scene.has_classes else None,
        "degree": analysis.scene.degree,
        "loss": analysis.scene.loss,
        "penalty": analysis.scene.penalty,
        "parameters": {
            name: str(value) if math.isinf(value := getattr(analysis.scene, name)) else value
            for name in analysis.penalty.parameter_names()
        },
        "lambda": _defined(fit.lam) if fit.has_lambda else None,
        "C": _defined(fit.C),
        "terms": [basis.feature_name(index, data.x_names) for index in range(basis.size)],
        "weights": fit.w.tolist(),
        **_coefficients(analysis),
        "e_in": fit.e_in,
        "e_aug": _defined(analysis.e_aug),
        "e_out": _defined(analysis.e_out),
        "e_cv": _defined(leave_one_out_error(analysis)),
        "e_in_01": in_sample,
        "e_out_01": held_out,
        "d_eff": fit.d_eff,
        "state": analysis.state,
    }


def validated_numbers(analysis: Analysis) -> dict[str, float | None]:
    """Returns the strength that validation picks with the scene's folds: a λ, or for the best subset a C."""
    choice = validated(analysis)
    return {"validated_lambda": choice.lam, "validated_C": choice.C}


def noise_numbers(analysis: Analysis) -> dict[str, Any]:
    curve = noise_curve(analysis)
    return {
        "lambdas": curve.lambdas.tolist(),
        "e_out": [_defined(value) for value in curve.e_out],
        "best_lambda": float(curve.lambdas[curve.best]),
        "best_e_out": float(curve.e_out[curve.best]),
    }


def bias_variance_numbers(analysis: Analysis) -> dict[str, Any]:
    moment = bias_and_variance(analysis, whole_curve=False).result.at(analysis.fit.lam)
    return {
        "parameters": {
            name: str(value) if math.isinf(value := getattr(analysis.scene, name)) else value
            for name in analysis.penalty.parameter_names()
        },
        "lambda": _defined(analysis.fit.lam),
        "bias": _defined(moment.bias),
        "variance": moment.variance,
        "noise": analysis.scene.noise,
    }


def _cell(value: str | float) -> str | float:
    if isinstance(value, str):
        return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) else value
    return value if math.isfinite(value) else ""


def csv_bytes(rows: Iterable[Sequence[str | float]], encoding: str = "utf-8-sig") -> bytes:
    """The default encoding's mark tells Excel that the file is UTF-8."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue().encode(encoding, errors="replace")

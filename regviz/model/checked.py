"""Validated, immutable values, whose faults are explained in one translated line."""

from collections.abc import Collection
from typing import Self

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from regviz.errors import InputError
from regviz.language import tr

_SYMBOLS = {"lam": "λ", "prior_width": "τ", "noise": "σ²", "n": "N", "factors": "γ"}


def one_of(names: Collection[str]) -> AfterValidator:
    def check(name: str) -> str:
        if name not in names:
            raise InputError(tr("must be one of {choices}", choices=", ".join(names)))
        return name

    return AfterValidator(check)


def _explain(error: ValidationError) -> InputError:
    """Pydantic's first complaint as one line that names the place."""
    first = error.errors()[0]
    limits, kind = first.get("ctx", {}), first["type"]
    if not first["loc"] and isinstance(limits.get("error"), InputError):
        return limits["error"]
    place = ".".join(str(part + 1) if isinstance(part, int) else _SYMBOLS.get(part, part) for part in first["loc"])
    if kind == "greater_than_equal":
        reason = tr("must be at least {limit:g}", limit=limits["ge"])
    elif kind == "less_than_equal":
        reason = tr("must be at most {limit:,.10g}", limit=limits["le"])
    elif kind == "value_error":
        reason = str(limits["error"])
    elif kind == "literal_error":
        reason = tr("must be one of {choices}", choices=limits["expected"])
    elif kind in ("finite_number", "float_parsing", "float_type"):
        reason = tr("must be a finite number")
    elif kind.startswith("int_"):
        reason = tr("must be a whole number")
    elif kind == "missing":
        return InputError(tr("{place} is missing.", place=place))
    elif kind == "extra_forbidden":
        return InputError(tr("{place!r} is not a known setting.", place=place))
    else:
        reason = tr("has the wrong form")
    if not place:
        return InputError(reason)
    if isinstance(first["input"], int | float | str):
        given = repr(first["input"])[:40]
        return InputError(tr("{place} {reason}, not {given}.", place=place, reason=reason, given=given))
    return InputError(tr("{place} {reason}.", place=place, reason=reason))


class CheckedModel(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def checked(cls, values: object) -> Self:
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise _explain(error) from None

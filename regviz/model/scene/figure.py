"""What a user changed in a figure, and the setting that is pinned for comparison."""

import math
import re
from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, model_serializer, model_validator

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.checked import CheckedModel
from regviz.model.samples.data import Data

MAX_TITLE = 200
_MAX_EDITS = 1000
Scalar = bool | int | float | str | None
Words = Annotated[str, Field(max_length=MAX_TITLE)]
Offset = Annotated[float, Field(ge=-1e5, le=1e5)]
Coordinate = Annotated[float, Field(ge=-1e306, le=1e306)]


def _pairs(value: object) -> object:
    return tuple(value.items()) if isinstance(value, Mapping) else value


def _several(value: object) -> object:
    return (value,) if isinstance(value, str) else value


def _four_values(value: Any) -> object:
    """They may be as typed. Nothing typed leaves the choice to regviz."""
    if isinstance(value, str):
        value = re.findall(r"[^\s,;，]+", value.replace("−", "-")) or None
    if isinstance(value, list | tuple | np.ndarray) and len(value) != 4:
        raise InputError(tr("must be four values of λ, separated by commas"))
    return value


def _rising(limits: tuple[float, float]) -> tuple[float, float]:
    if not limits[0] < limits[1]:
        raise InputError(tr("must run from a lower value to a higher one"))
    return limits


def _storable(value: object) -> object:
    """JSON has no infinity, and a scene reads it back from text."""
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    return "inf" if isinstance(value, float) and value == math.inf else value


# A mapping in a file or a call, and pairs in a Scene, which must be hashable.
_MAPPING = BeforeValidator(_pairs), PlainSerializer(dict), Field(max_length=_MAX_EDITS)
Names = Annotated[tuple[Words, ...], BeforeValidator(_several), Field(max_length=_MAX_EDITS)]
Limits = Annotated[tuple[Coordinate, Coordinate], AfterValidator(_rising)]


class Ghost(CheckedModel):
    """Written as one flat mapping. A setting that it leaves out follows the scene, and so do imported rows."""

    settings: tuple[tuple[str, Scalar | tuple[Scalar, ...]], ...]
    # Columns: the inputs, y, the noise's draws, and 1 for held out. Empty: generated. None: the scene's own.
    points: tuple[tuple[float, ...], ...] | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_mapping(cls, values: object) -> object:
        if not isinstance(values, Mapping):
            return values
        settings = [(name, _storable(value)) for name, value in values.items() if name != "points"]
        return {"settings": settings, "points": values.get("points")}

    @model_serializer
    def _as_mapping(self) -> dict[str, object]:
        return dict(self.settings) | ({} if self.points is None else {"points": self.points})

    def changes(self) -> dict[str, Any]:
        """What turns the scene into the pinned one."""
        if not self.points:
            return dict(self.settings) | ({} if self.points is None else {"data": None})
        if len(self.points) < 4 or len(set(map(len, self.points))) > 1:
            raise InputError(tr("The columns have different numbers of rows."))
        *inputs, y, draws, held_out = map(np.array, self.points)
        names = tuple(f"x{index + 1}" for index in range(len(inputs))) if len(inputs) > 1 else ("x",)
        data = Data(np.column_stack(inputs), y, names, held_out=held_out > 0 if held_out.any() else None, draws=draws)
        return dict(self.settings) | {"data": data}


class FigureEdits(CheckedModel):
    """They change exported figures, and not the window. A name that a figure lacks is kept for one that has it."""

    title: Words | None = None  # of the whole figure; empty removes the panels' titles too
    titles: Annotated[tuple[tuple[Words, Words], ...], *_MAPPING] = ()  # new words for the titles of these names
    hide: Names = ()
    keep: Names = ()  # parts that a figure would leave out by itself
    moved: Annotated[
        tuple[tuple[Words, tuple[Offset, Offset]], ...], *_MAPPING
    ] = ()  # a label's middle from its anchor
    ranges: Annotated[tuple[tuple[Words, Limits], ...], *_MAPPING] = ()  # the limits of axes, in the data's units
    plain: bool = False  # only what a textbook's figure would show

    def on_top_of(self, saved: "FigureEdits") -> dict[str, Any]:
        """A caller's edits add to those of a saved scene, and a name that is newly kept or hidden changes sides."""
        hide, keep = set(self.hide) - set(saved.hide), set(self.keep) - set(saved.keep)
        return {
            "titles": dict(saved.titles + self.titles),
            "moved": dict(saved.moved + self.moved),
            "ranges": dict(saved.ranges + self.ranges),
            "hide": [name for name in dict.fromkeys(saved.hide + self.hide) if name in hide or name not in keep],
            "keep": [name for name in dict.fromkeys(saved.keep + self.keep) if name in keep or name not in hide],
        }


class ComparisonSettings(CheckedModel):
    """Other fits to show beside the current one."""

    ghost: Ghost | None = None
    strip_lambdas: Annotated[
        tuple[Annotated[float, Field(ge=0, le=1e300)], ...] | None, BeforeValidator(_four_values)
    ] = None

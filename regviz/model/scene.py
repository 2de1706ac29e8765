"""Everything that a user chose, as one frozen and validated value."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    InstanceOf,
    field_validator,
    model_validator,
)

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.basis import BASES, MAX_DEGREE
from regviz.model.data import MAX_INPUTS, Data
from regviz.model.factors import FACTORS, GREATEST_FACTOR, LEAST_FACTOR
from regviz.model.frozen import Frozen, one_of
from regviz.model.solvers import PENALTIES
from regviz.model.targets import MAX_TARGET_DEGREE, TARGETS

PLANES = ("l2", "l1", "elastic")  # the panels that draw a constraint region, named after their penalties
MAX_POINTS = 1000
MAX_SEED = 2**31 - 1

Coordinate = Annotated[float, Field(ge=-1e306, le=1e306)]


class View(Frozen):
    """What one plot of a panel shows, in the plot's own coordinates."""

    panel: str
    plot: int = Field(ge=0)
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate]  # left, right, bottom, top
    by_hand: bool = False


class Scene(Frozen):
    # The data: `data` if there is any, otherwise n seeded points on the domain.
    data: InstanceOf[Data] | None = None
    n: int = Field(default=15, ge=2, le=MAX_POINTS)
    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    target: Annotated[str, one_of(TARGETS)] | None = "quadratic"
    target_degree: int = Field(default=15, ge=0, le=MAX_TARGET_DEGREE)
    noise: float = Field(default=0.1, ge=0, le=1e302)
    domain: tuple[float, float] = (-1.0, 1.0)
    test_share: float = Field(default=0.0, ge=0, le=0.9)

    # The hypothesis set and the regularizer. Exactly one of λ and C is set: the one that is held.
    basis: Annotated[str, one_of(BASES)] = "legendre"
    degree: int = Field(default=10, ge=0, le=MAX_DEGREE)
    scale: Literal["auto", "none"] = "auto"
    intercept: Literal["penalized", "free"] = "penalized"
    penalty: Annotated[str, one_of(PENALTIES)] = "l2"
    l1_ratio: float = Field(default=0.5, ge=0, le=1)
    factors: str | tuple[float, ...] = "uniform"
    lam: float | None = Field(default=1.0, ge=0, le=1e300)
    C: float | None = Field(default=None, ge=0, le=1e306)
    folds: int = Field(default=0, ge=0, le=100)  # 0 leaves one out

    # The picture.
    panels: tuple[str, ...] = Field(default=("fit", "weights", "l2", "l1"), min_length=1)
    plane: tuple[Annotated[int, Field(ge=0)], Annotated[int, Field(ge=0)]] | None = None
    plane_chosen: bool = False  # False: regviz may pick another pair when the problem changes
    probe: tuple[Coordinate, Coordinate] | None = None
    probe_on: Literal["l2", "l1", "elastic"] = "l2"
    show_target: bool = True
    show_unregularized: bool = True
    show_other: bool = False
    show_gap: bool = False
    show_field: bool = False
    show_trail: bool = True
    show_basins: bool = False
    path_axis: Literal["lambda", "C", "d_eff"] = "lambda"
    subset_size: int = Field(default=3, ge=1, le=MAX_INPUTS + 1)
    noise_curves: Literal["lecture", "own"] = "lecture"
    bowl_turn: float = Field(default=-25.0, ge=-180, le=180)
    bowl_tilt: float = Field(default=24.0, ge=0, le=90)
    views: tuple[View, ...] = ()  # filled in when a window's scene is saved or exported

    @model_validator(mode="before")
    @classmethod
    def _budget_alone_is_enough(cls, values: object) -> object:
        return {**_released(values), **values} if isinstance(values, dict) else values

    @field_validator("factors")
    @classmethod
    def _known_factors(cls, factors: str | tuple[float, ...]) -> str | tuple[float, ...]:
        if isinstance(factors, str):
            if factors not in FACTORS:
                raise InputError(tr("must be one of {choices}", choices=", ".join(FACTORS)))
        elif not factors or any(g != 0 and not LEAST_FACTOR <= g <= GREATEST_FACTOR for g in factors):
            raise InputError(tr("must be 0, or from {low:g} to {high:g}", low=LEAST_FACTOR, high=GREATEST_FACTOR))
        return factors

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if (self.lam is None) == (self.C is None):
            raise InputError(tr("Give λ or C, but not both."))
        if self.penalty == "l0" and self.C is not None and not self.C.is_integer():
            raise InputError(tr("For l0, C is a number of weights, so it must be a whole number."))
        if self.imported != (self.target is None):
            raise InputError(tr("Imported data have no known target, and other data need one."))
        if not self.imported and self.data is not None and self.data.x.shape[1] > 1:
            raise InputError(tr("Only imported data can have several input columns."))
        if not -1 <= self.domain[0] < self.domain[1] - 0.01 <= 0.99:
            raise InputError(tr("The domain must be an interval inside [−1, 1]."))
        if self.folds == 1:
            raise InputError(tr("Cross-validation needs at least 2 folds."))
        if len(set(self.panels)) != len(self.panels):
            raise InputError(tr("A panel can be shown only once."))
        return self

    @property
    def imported(self) -> bool:
        return self.data is not None and self.data.source is not None

    @property
    def inputs(self) -> int:
        return 1 if self.data is None else self.data.x.shape[1]

    @property
    def size(self) -> int:
        """The number of weights."""
        return self.degree + 1 if self.inputs == 1 else self.inputs + 1

    def replace(self, **changes: Any) -> Self:
        """A validated copy. Setting λ lets go of C, and setting C lets go of λ."""
        return self.checked({**self.__dict__, **_released(changes), **changes})


def _released(changes: Mapping[str, Any]) -> dict[str, None]:
    return {other: None for one, other in (("lam", "C"), ("C", "lam")) if changes.get(one) is not None}

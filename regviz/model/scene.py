"""Everything that a user chose, as one frozen and validated value."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    InstanceOf,
    field_validator,
    model_validator,
)

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.bases import BASES
from regviz.model.bases.base import Basis
from regviz.model.bases.polynomial import MAX_DEGREE, Polynomials
from regviz.model.bases.products import MAX_PRODUCTS, Products, product_count
from regviz.model.data import MAX_MAGNITUDE, Data
from regviz.model.factors import FACTORS, GREATEST_FACTOR, LEAST_FACTOR, gamma_for
from regviz.model.frozen import Frozen, one_of
from regviz.model.solvers import PENALTIES
from regviz.model.targets import MAX_TARGET_DEGREE, TARGETS

PLANES = ("l2", "l1", "elastic")  # the panels that draw a constraint region, named after their penalties
MAX_POINTS = 1000
MAX_SEED = 2**31 - 1

Coordinate = Annotated[float, Field(ge=-1e306, le=1e306)]
Input = Annotated[float, Field(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
WeightIndex = Annotated[int, Field(ge=0)]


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
    terms: tuple[Annotated[int, Field(ge=0, le=MAX_DEGREE)], ...] | None = None  # None: every order up to the degree
    scale: Literal["auto", "none"] = "auto"
    x_range: tuple[Input, Input] | None = None  # the inputs that map to −1 and 1; None: the least and the greatest
    intercept: Literal["penalized", "free"] = "penalized"
    penalty: Annotated[str, one_of(PENALTIES)] = "l2"
    l1_ratio: float = Field(default=0.5, ge=0, le=1)
    factors: str | tuple[float, ...] = "uniform"
    lam: float | None = Field(default=1.0, ge=0, le=1e300)
    C: float | None = Field(default=None, ge=0, le=1e306)
    folds: int = Field(default=0, ge=0, le=100)  # 0 leaves one out

    # The picture.
    panels: tuple[str, ...] = Field(default=("fit", "weights", "l2", "l1"), min_length=1)
    space: Literal["fold", "slice"] = "fold"  # the picture beyond two penalized weights
    across: WeightIndex | None = None  # the fold's own weight
    plane: tuple[WeightIndex, WeightIndex] | None = None  # the slice's two
    plane_chosen: bool = False  # False: regviz may pick other weights for those when the problem changes
    probe: tuple[Coordinate, Coordinate] | None = None
    probe_on: Literal["l2", "l1", "elastic"] = "l2"
    show_target: bool = True
    show_unregularized: bool = True
    show_other: bool = False
    show_gap: bool = False
    show_field: bool = False
    show_trail: bool = True
    show_basins: bool = False
    show_cloud: bool = False
    path_axis: Literal["lambda", "C", "d_eff"] = "lambda"
    subset_size: int = Field(default=3, ge=1, le=MAX_PRODUCTS)
    noise_curves: Literal["lecture", "own"] = "lecture"
    bowl_turn: float = Field(default=-25.0, ge=-180, le=180)
    bowl_tilt: float = Field(default=24.0, ge=0, le=90)
    views: tuple[View, ...] = ()  # filled in when a window's scene is saved or exported

    @model_validator(mode="before")
    @classmethod
    def _fill_in_what_is_implied(cls, values: object) -> object:
        if not isinstance(values, dict):
            return values
        data = values.get("data")
        degree = {"degree": 1} if isinstance(data, Data) and data.x.shape[1] > 1 else {}
        return {**degree, **_implied(values), **values}

    @field_validator("terms")
    @classmethod
    def _rising_terms(cls, terms: tuple[int, ...] | None) -> tuple[int, ...] | None:
        if terms is not None and (not terms or len(set(terms)) < len(terms)):
            raise InputError(tr("must name at least one order, and each only once"))
        return terms and tuple(sorted(terms))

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
        self._check_features()
        return self

    def _check_features(self) -> None:
        if self.terms is not None and self.inputs > 1:
            raise InputError(tr("Terms are orders of a single input. Several inputs take a degree."))
        if self.terms is not None and self.terms[-1] > self.degree:
            raise InputError(
                tr("The term {order} is above the degree, {degree}.", order=self.terms[-1], degree=self.degree)
            )
        if (count := product_count(self.inputs, self.degree)) > MAX_PRODUCTS:
            raise InputError(
                tr(
                    "{inputs} inputs have {count:,} products up to degree {degree}, and the limit is {limit}.",
                    inputs=self.inputs,
                    count=count,
                    degree=self.degree,
                    limit=MAX_PRODUCTS,
                )
            )
        if self.x_range is not None and not (self.imported and self.inputs == 1 and self.scale == "auto"):
            raise InputError(tr("An x range is for a table with one input that is rescaled."))
        if self.x_range is not None and not self.x_range[0] < self.x_range[1]:
            raise InputError(tr("The x range must run from a lower value to a higher one."))

    @property
    def imported(self) -> bool:
        return self.data is not None and self.data.source is not None

    @property
    def inputs(self) -> int:
        return 1 if self.data is None else self.data.x.shape[1]

    @property
    def raw_basis(self) -> Basis:
        """The basis, before any rescaling of the inputs."""
        return _raw_basis(self.basis, self.degree, self.terms, self.inputs)

    @property
    def orders(self) -> tuple[int, ...]:
        return self.raw_basis.orders

    @property
    def size(self) -> int:
        """The number of weights."""
        return len(self.orders)

    @property
    def gamma(self) -> tuple[float, ...]:
        return gamma_for(self.factors, self.orders, self.intercept == "free")

    def replace(self, **changes: Any) -> Self:
        """A validated copy. The settings that the changes imply change with them."""
        return self.checked({**self.__dict__, **_implied(changes), **changes})


@lru_cache(maxsize=16)
def _raw_basis(family: str, degree: int, terms: tuple[int, ...] | None, inputs: int) -> Basis:
    if inputs > 1:
        return Products(degree=degree, centres=(0.0,) * inputs, scales=(1.0,) * inputs)
    return Polynomials(family=family, terms=terms or tuple(range(degree + 1)))


def _implied(changes: Mapping[str, Any]) -> dict[str, Any]:
    """λ and C let go of each other. Terms set the degree, and a degree alone brings back every order."""
    implied: dict[str, Any] = {
        other: None for one, other in (("lam", "C"), ("C", "lam")) if changes.get(one) is not None
    }
    if "degree" in changes:
        implied["terms"] = None
    elif changes.get("terms") is not None:
        with suppress(TypeError, ValueError):  # validation explains terms that are not orders
            implied["degree"] = min(max(0, *map(int, changes["terms"])), MAX_DEGREE)
    if changes.get("scale") == "none":
        implied["x_range"] = None
    return implied

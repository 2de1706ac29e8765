"""The groups of settings that make up a Scene. Each checks what it can by itself."""

import math
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    InstanceOf,
    field_serializer,
    field_validator,
    model_validator,
)

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.bases import BASES
from regviz.model.bases.family import MAX_DEGREE
from regviz.model.bases.products import MAX_PRODUCTS
from regviz.model.checked import CheckedModel, one_of
from regviz.model.fitting.loss import Loss
from regviz.model.fitting.penalty import Penalty
from regviz.model.losses import FOR_CURVES, LOSSES
from regviz.model.penalties import PENALTIES, REGIONS, make_penalty
from regviz.model.penalties.factors import FACTORS, GREATEST_FACTOR, LEAST_FACTOR
from regviz.model.penalties.lp import DEFAULT_P, check_p
from regviz.model.samples.classes import SHAPES, two_values
from regviz.model.samples.data import MAX_MAGNITUDE, Data
from regviz.model.samples.domains import MAX_CORRELATION, MAX_UNITS
from regviz.model.samples.targets import MAX_TARGET_DEGREE, TWINS, check_formula, is_formula, tidy_target
from regviz.model.scene.figure import ComparisonSettings, Coordinate, FigureEdits, Names
from regviz.model.scene.typed import entry_from_python

MAX_POINTS = 1000
MAX_SEED = 2**31 - 1
MAX_LAMBDA, MAX_BUDGET = 1e300, 1e306  # near the largest float, with room left to scale them
MAX_STEPS = 1_000_000
STRENGTHS = ("lam", "C", "prior_width")  # a scene holds one of them, and the others follow
Input = Annotated[float, Field(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
WeightIndex = Annotated[int, Field(ge=0)]
PanelEntry = Annotated[str, BeforeValidator(entry_from_python)]  # an ID, perhaps with settings of its own


class View(CheckedModel):
    """What one plot of a panel shows, in the plot's own coordinates."""

    panel: str
    plot: int = Field(ge=0)
    box: tuple[Coordinate, Coordinate, Coordinate, Coordinate]  # left, right, bottom, top
    by_hand: bool = False


class DataSettings(CheckedModel):
    """The points: `data` if there is any, otherwise n seeded points on the domain."""

    data: InstanceOf[Data] | None = None
    n: int = Field(default=15, ge=2, le=MAX_POINTS)
    seed: int = Field(default=0, ge=0, le=MAX_SEED)
    target: Annotated[str, AfterValidator(tidy_target)] | None = "quadratic"  # a name, or a formula in x
    target_degree: int = Field(default=15, ge=0, le=MAX_TARGET_DEGREE)
    correlation: float = Field(default=0.9, ge=-MAX_CORRELATION, le=MAX_CORRELATION)  # of the twins
    units: float = Field(default=1.0, ge=1 / MAX_UNITS, le=MAX_UNITS)  # what the second twin is multiplied by
    noise: float = Field(default=0.1, ge=0, le=1e302)
    domain: tuple[float, float] = (-1.0, 1.0)
    test_share: float = Field(default=0.0, ge=0, le=0.9)

    @model_validator(mode="after")
    def _consistent_data(self) -> Self:
        if self.imported != (self.target is None):
            raise InputError(tr("Imported data have no known target, and other data need one."))
        if not self.imported and self.inputs != self._target_inputs:
            raise InputError(tr("This target needs points with {count} input columns.", count=self._target_inputs))
        if self.generates_classes and self.data is not None and two_values(self.data) != (-1, 1):
            raise InputError(tr("This target needs points of both classes, with y = −1 or 1."))
        if not -1 <= self.domain[0] < self.domain[1] - 0.01 <= 0.99:
            raise InputError(tr("The domain must be an interval inside [−1, 1]."))
        if self.target is not None and is_formula(self.target):
            check_formula(self.target, self.domain)
        return self

    @property
    def imported(self) -> bool:
        return self.data is not None and self.data.source is not None

    @property
    def generates_classes(self) -> bool:
        return self.target in SHAPES

    @property
    def has_classes(self) -> bool:
        """Whether y has exactly two values, so that the points can be classified."""
        return self.generates_classes or (self.data is not None and self.imported and bool(two_values(self.data)))

    @property
    def _target_inputs(self) -> int:
        return 2 if self.target == TWINS or self.generates_classes else 1

    @property
    def inputs(self) -> int:
        return self._target_inputs if self.data is None else self.data.x.shape[1]


class FeatureSettings(CheckedModel):
    """The hypothesis set."""

    basis: Annotated[str, one_of(BASES)] = "legendre"
    degree: int = Field(default=10, ge=0, le=MAX_DEGREE)
    terms: tuple[Annotated[int, Field(ge=0, le=MAX_DEGREE)], ...] | None = None  # None: every order up to the degree
    scale: Literal["auto", "none"] = "auto"
    x_range: tuple[Input, Input] | None = None  # the inputs that map to −1 and 1; None: the least and the greatest

    @field_validator("terms")
    @classmethod
    def _rising_terms(cls, terms: tuple[int, ...] | None) -> tuple[int, ...] | None:
        if terms is not None and (not terms or len(set(terms)) < len(terms)):
            raise InputError(tr("must name at least one order, and each only once"))
        return terms and tuple(sorted(terms))


class RegularizerSettings(CheckedModel):
    """The loss, the penalty and its strength. Exactly one of λ, C and τ is set: the one that is held."""

    loss: Annotated[str, one_of(LOSSES)] = FOR_CURVES
    intercept: Literal["penalized", "free"] = "penalized"
    penalty: Annotated[str, one_of(PENALTIES)] = "l2"
    l1_ratio: float = Field(default=0.5, ge=0, le=1)
    p: Annotated[float, AfterValidator(check_p)] = Field(default=DEFAULT_P, allow_inf_nan=True)
    factors: str | tuple[float, ...] = "uniform"
    lam: float | None = Field(default=1.0, ge=0, le=MAX_LAMBDA)
    C: float | None = Field(default=None, ge=0, le=MAX_BUDGET)
    prior_width: float | None = Field(default=None, ge=0, allow_inf_nan=True)  # τ; at ∞ the prior is flat
    folds: int = Field(default=0, ge=0, le=100)  # 0 leaves one out

    @field_serializer("p", "prior_width", when_used="json")
    def _infinity_as_json(self, value: float | None) -> float | str | None:
        return "inf" if value == math.inf else value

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
    def _consistent_strength(self) -> Self:
        if self.prior_width is not None and (self.lam, self.C) != (None, None):
            raise InputError(tr("The prior's width τ takes the place of λ and C, so give only one of them."))
        if self.prior_width is None and (self.lam is None) == (self.C is None):
            raise InputError(tr("Give λ or C, but not both."))
        if self.C is not None:
            self.regularizer.check_budget(self.C)
        self.error_measure.check_penalty(self.regularizer)
        if self.folds == 1:
            raise InputError(tr("Cross-validation needs at least 2 folds."))
        return self

    @property
    def error_measure(self) -> Loss:
        """The selected loss."""
        return LOSSES[self.loss]

    @property
    def regularizer(self) -> Penalty:
        """The selected penalty."""
        return self.penalty_named(self.penalty)

    def penalty_named(self, name: str) -> Penalty:
        """With this scene's values for its parameters."""
        return make_penalty(name, vars(self))


class DescentSettings(CheckedModel):
    """How gradient descent is run."""

    early_stop: bool = False  # descend without the penalty, and compare with ridge
    step: int = Field(default=2, ge=0, le=MAX_STEPS)
    rate: float | None = Field(default=None, ge=1e-300, le=1e300)  # the learning rate; None: a safe one
    start: tuple[Coordinate, Coordinate] | None = None  # the first point in weight space; None: 0


class PictureSettings(FigureEdits, ComparisonSettings, DescentSettings):
    """What is drawn."""

    panels: tuple[PanelEntry, ...] = Field(default=("fit", "weights", "l2", "l1"), min_length=1)
    space: Literal["fold", "slice"] = "fold"  # the picture beyond two penalized weights
    across: WeightIndex | None = None  # the fold's own weight
    plane: tuple[WeightIndex, WeightIndex] | None = None  # the slice's two
    plane_chosen: bool = False  # False: regviz may pick other weights for those when the problem changes
    probe: tuple[Coordinate, Coordinate] | None = None
    probe_on: Annotated[str, one_of(REGIONS)] = "l2"
    show_target: bool = True
    show_unregularized: bool = True
    show_other: bool = False
    show_gap: bool = False
    show_field: bool = False
    show_trail: bool = True
    show_basins: bool = False
    show_cloud: bool = False
    show_e_aug: bool = False  # among the errors
    show_terms: bool = False  # the curve that each weight multiplies, beside its axis and its bar
    path_axis: Literal["lambda", "C", "d_eff", "norm"] = "lambda"
    highlight: Names = ()  # the inputs or weights whose paths are in colour; without any, regviz picks them
    subset_size: int = Field(default=3, ge=1, le=MAX_PRODUCTS)
    lone_weight: Coordinate | None = None  # w_LIN in the picture of shrinkage; None: the column's own
    noise_curves: Literal["lecture", "own", "slider"] = "lecture"
    show_prior: bool = True  # curves drawn from it
    show_posterior: bool = True
    notation: Literal["lin", "islr", "bishop", "ng"] = "lin"
    zeros_up_to: int = Field(default=0, ge=0, le=MAX_DEGREE)  # `weights` draws orders above the degree as zeros
    bowl_turn: float = Field(default=-25.0, ge=-180, le=180)
    bowl_tilt: float = Field(default=24.0, ge=0, le=90)
    views: tuple[View, ...] = ()  # filled in when a window's scene is saved or exported

    @model_validator(mode="after")
    def _distinct_panels(self) -> Self:
        if len(set(self.panels)) != len(self.panels):
            raise InputError(tr("A panel can be shown twice only with different settings."))
        return self

    @property
    def regions(self) -> list[str]:
        """The penalties whose regions are on show. Each one's panel has its name, and no settings of its own."""
        return [name for name in self.panels if name in REGIONS]

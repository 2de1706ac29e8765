"""Everything that a user chose, as one frozen and validated value."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, Self

from pydantic import (
    model_validator,
)

from regviz.errors import InputError
from regviz.language import tr
from regviz.model.arrays import Span
from regviz.model.bases import BASES
from regviz.model.bases.base import Basis
from regviz.model.bases.family import MAX_DEGREE
from regviz.model.bases.products import MAX_PRODUCTS, Products, product_count
from regviz.model.penalties import PENALTIES, REGIONS
from regviz.model.penalties.factors import gamma_for
from regviz.model.samples.classes import SHAPES
from regviz.model.samples.data import Data
from regviz.model.samples.targets import TWINS, tidy_target
from regviz.model.scene.figure import FigureEdits
from regviz.model.scene.settings import (
    STRENGTHS,
    DataSettings,
    DescentSettings,
    FeatureSettings,
    PictureSettings,
    RegularizerSettings,
)
from regviz.model.scene.tasks import for_task
from regviz.model.scene.typed import own_settings, panel_kind


class Scene(PictureSettings, RegularizerSettings, FeatureSettings, DataSettings):
    """The groups' settings side by side, as they are in a saved file, with the rules that span several groups."""

    @model_validator(mode="before")
    @classmethod
    def _fill_in_what_is_implied(cls, values: object) -> object:
        if not isinstance(values, dict):
            return values
        data = values.get("data")
        degree = {"degree": 1} if isinstance(data, Data) and data.x.shape[1] > 1 else {}
        return {**degree, **_for_twins(values), **for_task(None, values), **_implied(values), **values}

    @model_validator(mode="after")
    def _features_suit_the_data(self) -> Self:
        if self.error_measure.classifies and not (self.imported or self.generates_classes):
            message = tr(
                "The {loss} needs two classes: a table whose y has two values, or one of the targets {choices}.",
                loss=tr(self.error_measure.error_name),
                choices=", ".join(SHAPES),
            )
            raise InputError(message)
        if self.terms is not None and self.inputs > 1:
            raise InputError(tr("Terms are orders of a single input. Several inputs take a degree."))
        if self.terms is not None and self.terms[-1] > self.degree:
            raise InputError(
                tr("The term {order} is above the degree, {degree}.", order=self.terms[-1], degree=self.degree)
            )
        if self.degree > 1 and (count := product_count(self.inputs, self.degree)) > MAX_PRODUCTS:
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
        return self

    @model_validator(mode="after")
    def _prior_width_has_a_meaning(self) -> Self:
        if self.prior_width is not None and not self.has_prior_width:
            raise InputError(tr("The prior's width τ needs a convex penalty, the squared error and noise in y."))
        return self

    @model_validator(mode="after")
    def _ghost_is_a_scene(self) -> Self:
        if self.ghost is None:
            return self
        try:
            for name in dict(self.ghost.settings).keys() - PINNABLE:
                raise InputError(tr("{place!r} is not a known setting.", place=name))
            if self.imported and self.ghost.points is not None:
                raise InputError(tr("It uses the table's rows, and cannot have points of its own."))
            self.replace(ghost=None, **self.ghost.changes())
        except InputError as error:
            raise InputError(tr("In the ghost: {reason}", reason=error)) from None
        return self

    @model_validator(mode="after")
    def _panels_name_known_settings(self) -> Self:
        for entry in self.panels:
            for name in own_settings(entry).keys() - OF_ONE_PANEL:
                raise InputError(tr("{place!r} is not a setting that one panel can have.", place=name))
        return self

    def of_panel(self, entry: str) -> Self:
        """Return the scene that a panel with settings of its own is drawn from."""
        kind, changes = panel_kind(entry), dict(own_settings(entry))
        if self.imported and changes.keys() & {"test_share", "seed"}:  # two groupings would give the rows away
            raise InputError(tr("All the panels of a table hold out the same rows."))
        if not self.imported and changes.keys() & {"n", "seed", "target", "target_degree"}:
            changes["data"] = None
        if kind in REGIONS and changes.keys() & {*STRENGTHS, *PENALTIES[kind].parameter_names()}:
            changes.setdefault("penalty", kind)  # these numbers are then the region's own
        return self.replace(panels=(kind,), views=(), **changes)

    @property
    def has_several_fits(self) -> bool:
        """Whether a ghost or a panel's own settings show the same points under other weights."""
        return self.ghost is not None or any(own_settings(entry).keys() & PINNABLE for entry in self.panels)

    @property
    def raw_basis(self) -> Basis:
        """The basis, before any rescaling of the inputs."""
        span = (-1.0, 1.0) if self.imported else self.domain
        return _raw_basis(self.basis, self.degree, self.terms, self.inputs, span)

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

    @property
    def takes_noise(self) -> bool:
        """A table's labels take none."""
        return not (self.imported and self.error_measure.classifies)

    @property
    def has_prior_width(self) -> bool:
        """Whether τ and σ² give a λ, as they do for a convex penalty and Gaussian noise in y."""
        penalty = self.regularizer
        has_gaussian_noise = self.error_measure.is_quadratic and not self.generates_classes
        return has_gaussian_noise and penalty.is_convex and not penalty.counts_weights

    @property
    def parameters_in_use(self) -> set[str]:
        """The settings that the selected penalty, or one whose region is on show, takes as parameters."""
        shown = {str(own_settings(entry).get("penalty", panel_kind(entry))) for entry in self.panels}
        names = PENALTIES.keys() & {self.penalty, *shown}
        return {setting for name in names for setting in PENALTIES[name].parameter_names()}

    def replace(self, **changes: Any) -> Self:
        """A validated copy. The settings that the changes imply change with them."""
        if self.prior_width is not None and not changes.keys() & STRENGTHS:  # τ is held for as long as it has a meaning
            other = self.replace(lam=1.0).replace(**changes)
            return other.replace(prior_width=self.prior_width) if other.has_prior_width else other
        implied = _implied(changes)
        if self.target != TWINS:
            implied = _for_twins(changes) | implied
        implied = for_task(self, changes) | implied
        family = BASES.get(str(changes.get("basis", self.basis)))
        if changes.get("terms") and "degree" in implied and family is not None and not family.is_nested:
            implied["degree"] = max(implied["degree"], self.degree)  # terms choose among the functions that there are
        return self.checked({**self.__dict__, **implied, **changes})


# What a ghost holds.
PINNABLE = frozenset(
    Scene.model_fields.keys() - PictureSettings.model_fields.keys() - {"data"} | DescentSettings.model_fields.keys()
)
# What a panel can have of its own.
OF_ONE_PANEL = frozenset(
    Scene.model_fields.keys() - FigureEdits.model_fields.keys() - {"data", "panels", "views", "ghost", "notation"}
    | {"title"}
)


@lru_cache(maxsize=16)
def _raw_basis(family: str, degree: int, terms: tuple[int, ...] | None, inputs: int, span: Span) -> Basis:
    if inputs > 1:
        return Products(degree=degree, centres=(0.0,) * inputs, scales=(1.0,) * inputs)
    return BASES[family](terms=terms or tuple(range(degree + 1))).spread_over(span, degree)


def _for_twins(changes: Mapping[str, Any]) -> dict[str, Any]:
    """The twins start with their two weights in a plane, and in their own units."""
    target = changes.get("target")
    if not (isinstance(target, str) and tidy_target(target) == TWINS):
        return {}
    return {"degree": 1, "terms": None, "intercept": "free", "factors": "uniform", "scale": "none"}


def _implied(changes: Mapping[str, Any]) -> dict[str, Any]:
    """λ, C and τ let go of each other. Terms set the degree, and a degree alone brings back every order."""
    implied: dict[str, Any] = {
        other: None for one in STRENGTHS for other in STRENGTHS if other != one and changes.get(one) is not None
    }
    if "degree" in changes:
        implied["terms"] = None
    elif changes.get("terms") is not None:
        with suppress(TypeError, ValueError):  # validation explains terms that are not orders
            implied["degree"] = min(max(0, *map(int, changes["terms"])), MAX_DEGREE)
    if changes.get("scale") == "none":
        implied["x_range"] = None
    return implied

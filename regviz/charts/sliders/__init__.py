"""Every control that has a travel, described once for the window's widgets and for pages.

The keys are the names that a lesson's `controls` use.
"""

from regviz.charts.sliders.base import Slider
from regviz.charts.sliders.choices import TYPED, Choice, FactorsChoice, PenaltyChoice, TargetChoice, Tick
from regviz.charts.sliders.continuous import ContinuousSlider
from regviz.charts.sliders.counters import Counter, DegreeCounter, PointCounter, SeedCounter
from regviz.charts.sliders.descent import RateSlider, StepSlider
from regviz.charts.sliders.gestures import ProbeSlider
from regviz.charts.sliders.problem import CorrelationSlider, NoiseSlider, PowerSlider, UnitsSlider
from regviz.charts.sliders.strength import BudgetSlider, LambdaSlider, PriorWidthSlider
from regviz.language import later
from regviz.model.bases import BASES
from regviz.model.bases.family import MAX_DEGREE, Family
from regviz.model.losses import LOSSES
from regviz.model.penalties import PENALTIES
from regviz.model.penalties.factors import FACTORS
from regviz.model.samples.classes import SHAPES
from regviz.model.samples.targets import MAX_TARGET_DEGREE, TARGETS
from regviz.model.scene import Scene
from regviz.model.scene.settings import MAX_POINTS, MAX_SEED

CONTINUOUS: dict[str, ContinuousSlider] = {
    "lambda": LambdaSlider("lam", "$λ$", later("strength")),
    "C": BudgetSlider("C", "$C$", later("budget")),
    "prior-width": PriorWidthSlider("prior_width", "$τ$", later("prior width")),
    "noise": NoiseSlider("noise", "$σ^2$", later("noise")),
    "correlation": CorrelationSlider("correlation", "$ρ$", later("correlation")),
    "units": UnitsSlider("units", "$u$", later("units of $x_2$")),
    "l1-ratio": ContinuousSlider("l1_ratio", "$r$", later("share of L1")),
    "p": PowerSlider("p", "$p$", later("shape")),
    "step": StepSlider("step", "$t$", later("step"), digits=7),
    "rate": RateSlider("rate", "$η$", later("learning rate")),
}

COUNTERS: dict[str, Counter] = {
    "subset-size": Counter("subset_size", later("Weights $k$"), 1, MAX_DEGREE + 1),
    "degree": DegreeCounter("degree", Family.degree_label, 0, MAX_DEGREE),
    "target-degree": Counter("target_degree", later("Degree $Q_f$"), 0, MAX_TARGET_DEGREE),
    "n": PointCounter("n", later("Points $N$"), 2, MAX_POINTS),
    "seed": SeedCounter("seed", later("Seed"), 0, MAX_SEED),
}

CHOICES: dict[str, Choice] = {
    "folds": Choice(
        "folds",
        later("Validation"),
        {0: later("Leave-one-out"), 5: later("5-fold"), 10: later("10-fold"), 20: later("20-fold")},
    ),
    "noise-settings": Choice(
        "noise_curves",
        later("Curves"),
        {"lecture": later("The lecture's"), "own": later("My settings"), "slider": later("The noise slider's")},
    ),
    "loss": Choice(
        "loss",
        later("Loss"),
        {name: loss.title for name, loss in LOSSES.items()},
        later("The error that $E_{in}$ averages."),
    ),
    "penalty": PenaltyChoice(
        "penalty",
        later("Penalty"),
        {name: penalty.title for name, penalty in PENALTIES.items()},
        later("The penalty that $λ$ and $C$ belong to."),
    ),
    "basis": Choice("basis", later("Basis"), {name: family.title for name, family in BASES.items()}),
    "intercept": Choice("intercept", later("Intercept"), {"penalized": later("Penalized"), "free": later("Free")}),
    "factors": FactorsChoice(
        "factors",
        later("Factors $γ$"),
        {**{name: factors.title for name, factors in FACTORS.items()}, TYPED: later("Typed")},
        later(
            "$γ_q = 2^q$ favours low orders, $γ_q = 2^{-q}$ high ones. Penalizing only odd ones favours even curves."
        ),
    ),
    "target": TargetChoice(
        "target",
        later("Target $f$"),
        {**{name: title for name, title in TARGETS.items() if name not in SHAPES}, TYPED: later("Typed formula")},
    ),
    "shape": Choice("target", later("Classes"), {name: shape.title for name, shape in SHAPES.items()}),
    "scale": Choice("scale", later("Inputs"), {"auto": later("Rescaled"), "none": later("Raw")}),
    "test-share": Choice(
        "test_share", later("Hold out"), {0.0: later("None"), 0.1: "10%", 0.2: "20%", 0.3: "30%", 0.5: "50%"}
    ),
    "path-axis": Choice(
        "path_axis",
        later("Paths by"),
        {"lambda": "λ", "C": "$C$", "d_eff": later("Effective dimension"), "norm": later("Ratio of norms")},
    ),
}

TICKS: dict[str, Tick] = {
    "show-target": Tick("show_target", later("Target")),
    "show-unregularized": Tick("show_unregularized", later("$λ$ = 0 fit")),
    "show-trail": Tick("show_trail", later("Trail")),
    "show-other": Tick("show_other", later("Other penalty")),
    "show-field": Tick("show_field", later("Descent arrows")),
    "show-e-aug": Tick("show_e_aug", later("Augmented error")),
    "show-terms": Tick("show_terms", later("Each weight's curve")),
    "show-cloud": Tick("show_cloud", later("Many data sets")),
    "show-basins": Tick("show_basins", later("What lands on a vertex")),
    "show-prior": Tick("show_prior", later("Prior curves")),
    "show-posterior": Tick("show_posterior", later("Posterior curves")),
    "show-gap": Tick("show_gap", later("Deterministic noise")),
}

SLIDERS: dict[str, Slider] = {**CONTINUOUS, **COUNTERS, **CHOICES}

_FORMULAS = Choice("target", later("Target $f$"), {})  # nothing can be typed on a page, so a lesson lists some
_MOVED_BY_BUTTONS = {"resample": "seed", "play": "lambda", "descend": "step"}


def slider_for(control: str, scene: Scene) -> Slider | None:
    """Return the slider that stands for one of the window's controls, or None if the control has no travel.

    Some rows of buttons step through a sequence of scenes, and so have a slider too.
    """
    if control == "play" and scene.probe is not None and scene.regions:
        return ProbeSlider(scene)
    if control == "formula":
        return _FORMULAS
    return TICKS.get(control) or SLIDERS.get(_MOVED_BY_BUTTONS.get(control, control))

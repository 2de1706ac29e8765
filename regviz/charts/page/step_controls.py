"""Which of a step's controls a page has, and the scenes that they reach."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from regviz.charts.page.film import Reel
from regviz.charts.sliders import CONTINUOUS, slider_for
from regviz.charts.sliders.base import Setting, Slider
from regviz.charts.sliders.choices import Tick
from regviz.charts.sliders.continuous import ContinuousSlider
from regviz.charts.sliders.gestures import gesture_between
from regviz.errors import InputError
from regviz.files.lessons import Page, PageTick, Step, wording
from regviz.files.presets import with_settings
from regviz.language import tr
from regviz.model.actions.edits import validated
from regviz.model.analysis import Analysis
from regviz.model.jobs import QuickWorker
from regviz.model.scene import Scene

VALIDATE = "validate"
_FEW = 4  # the stops of a second control, each of which multiplies the frames


@dataclass(frozen=True)
class _OwnTick(Tick):
    """It applies settings that the lesson gives."""

    given: PageTick

    def label(self, analysis: Analysis) -> str:
        return wording(self.given.text)

    def value(self, analysis: Analysis) -> bool:
        return self.with_value(analysis, True) == analysis.scene

    def with_value(self, analysis: Analysis, value: bool) -> Scene:
        return with_settings(analysis.scene, self.given.scene) if value else analysis.scene


class StepControls:
    """A page has the control that the step's task moves, a second and smaller one, and perhaps Validated λ."""

    def __init__(self, step: Step, start: Analysis, offered: Sequence[str]) -> None:
        """Choose among `offered`, which are the step's controls that apply, unless the step has chosen already."""
        self._page = page = step.page
        names = offered if page.controls is None else page.controls
        found = {name: slider for name in names if (slider := slider_for(name, start.scene)) is not None}
        candidates: list[Slider] = []
        for slider in found.values():
            if slider not in candidates:  # a row of buttons may stand for a slider that is there too
                candidates.append(slider)
        gesture = gesture_between(start, Analysis(step.solved(), start.worker))
        if gesture is not None and gesture not in candidates:
            candidates.insert(0, gesture)
        if page.controls is None:
            candidates = _best_two(step, candidates)
        if page.tick is not None:
            candidates = [*candidates[:1], _OwnTick("", "", page.tick)]
        self.sliders = candidates[:2]
        self.validates = VALIDATE in names and CONTINUOUS["lambda"] in self.sliders[:1]
        kept = {name for name, slider in found.items() if slider in self.sliders} | {VALIDATE * self.validates}
        self.lost = [name for name in names if name not in kept]

    def reel(
        self, start: Analysis, count: int, through: Sequence[Analysis], is_sound: Callable[[Analysis], bool]
    ) -> Reel:
        """Return the scenes around `start`, with about `count` stops, leaving out any stop that is not sound."""
        if not self.sliders:
            return Reel([[start.scene]], (0, 0))
        first, worker = self.sliders[0], start.worker
        changes, own_row = self._second_stops(start, through)
        if len(changes) > 2:  # the frames are shared out
            count = max(2 * count // 3, 2)
        chosen = []
        if self.validates:
            chosen = [Analysis(validated(Analysis(change(start), worker)), worker) for change in changes]
        stops = [Analysis(scene, worker) for scene in first.stops(start, count, [*through, *chosen])]
        stops = [stop for stop in stops if stop.scene == start.scene or is_sound(stop)]
        own_stop = [stop.scene for stop in stops].index(start.scene)
        held = [_holding(first, stop) for stop in stops]
        rows = [[change(stop) for stop in held] for change in changes]
        rows[own_row] = [stop.scene for stop in stops]
        return Reel(rows, (own_stop, own_row), [_nearest(stops, each) for each in chosen])

    def _second_stops(
        self, start: Analysis, through: Sequence[Analysis]
    ) -> tuple[list[Callable[[Analysis], Scene]], int]:
        """Return what each stop of the second control does to a scene, and the stop at which `start` stands."""
        second = self.sliders[-1]
        if len(self.sliders) < 2 or not isinstance(second, Setting):
            return [lambda now: now.scene], 0
        own = second.value(start)
        values = _options(second, self._page)
        if not values:
            values = [second.value(Analysis(scene, start.worker)) for scene in second.stops(start, _FEW, through)]
            needed = [own, *map(second.value, through)]
            spare = [value for value in values if value not in needed][: _FEW - len(set(needed))]
            values = [value for value in values if value in needed or value in spare]
        if own not in values:
            values.insert(0, own)

        def change_to(value: Any) -> Callable[[Analysis], Scene]:
            return lambda now: now.scene if value == own else second.with_value(now, value)

        return [change_to(value) for value in values], values.index(own)


def _best_two(step: Step, candidates: list[Slider]) -> list[Slider]:
    """Return a slider and a small control, or else two small ones. Those that the task's solution moves come first."""
    solution = step.task.solution if step.task else {}
    ranked = sorted(candidates, key=lambda each: isinstance(each, Setting) and each.field not in solution)
    slider = [each for each in ranked if each.widget == "slider"][:1]
    return [*slider, *(each for each in ranked if each.widget != "slider")][:2]


def _options(slider: Setting, page: Page) -> list[Any]:
    """Return the values that the step lists for its second control."""
    if not isinstance(slider, ContinuousSlider):
        return list(page.options)
    if not all(isinstance(value, int | float) for value in page.options):
        raise InputError(tr("The options of a slider must be numbers."))
    return [float(value) for value in page.options]


def _holding(slider: Slider, now: Analysis) -> Analysis:
    """Return the scene with the slider's own value held, so that the second control cannot move it."""
    if isinstance(slider, ContinuousSlider) and getattr(now.scene, slider.field) is None:
        with suppress(InputError):
            return Analysis(slider.with_value(now, slider.value(now)), now.worker)
    return now


def _nearest(stops: list[Analysis], chosen: Analysis) -> int:
    strength = CONTINUOUS["lambda"].known_value
    distances = [abs(strength(stop) - strength(chosen)) for stop in stops]
    return distances.index(min(distances))


def check_page(step: Step) -> None:
    """Raise InputError if a step asks a page for a control, an option or a panel that it cannot have."""
    page, start = step.page, Analysis(step.opening(), QuickWorker())
    if page.panel and page.panel not in start.scene.panels:
        raise InputError(tr("The panel {name!r} is not one of the step's.", name=page.panel))
    if page.tick is not None:
        with_settings(start.scene, page.tick.scene)
    controls = StepControls(step, start, []) if page.controls is not None else None
    if controls is not None and controls.lost:
        raise InputError(tr("A page cannot have the control {name!r} here.", name=controls.lost[0]))
    if page.options:
        second = controls.sliders[1] if controls is not None and len(controls.sliders) > 1 else None
        if not isinstance(second, Setting) or page.tick is not None:
            raise InputError(tr("The options are for the second of the page's controls. Name two."))
        for value in _options(second, page):
            second.with_value(start, value)

"""What every slider can say about itself, whether the window shows it as a slider, a spin box or a list."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, TypeVar

from regviz.charts.chart import Plot
from regviz.errors import InputError
from regviz.language import later
from regviz.model.actions.edits import changed
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene

Stop = TypeVar("Stop")
Widget = Literal["slider", "list", "tick", "button"]


class Slider(ABC):
    """A slider holds no state: each of its answers follows from an Analysis."""

    is_continuous = False  # its scenes are frames of one motion, through which the camera holds still
    is_time = False  # its scenes follow one another, so Play never runs them backwards
    play_title = later("Play")
    widget: ClassVar[Widget] = "slider"  # on a page

    @abstractmethod
    def label(self, analysis: Analysis) -> str:
        """Return its name for the user, as markup in the current language."""

    @abstractmethod
    def reading(self, analysis: Analysis) -> str:
        """Return its value as plain text, which is empty if it has none."""

    def printed(self, analysis: Analysis) -> str:
        """Return its value as the panels print numbers, which unlike its reading need not be fit to type."""
        return self.reading(analysis)

    def grip(self, plot: Plot) -> tuple[float, float] | None:
        """Return the place on the page of the point that it moves in this plot, if a hand could drag that instead."""
        return None

    @abstractmethod
    def stops(self, start: Analysis, count: int, through: Sequence[Analysis] = ()) -> list[Scene]:
        """Return about `count` scenes from one end of its travel to the other.

        The scene of `start` is one of them. There is also a stop wherever one of `through` has the slider.
        """


@dataclass(frozen=True)
class Setting(Slider):
    """It sets one value, which by default is the Scene's `field`."""

    field: str

    def value(self, analysis: Analysis) -> Any:
        """Return what it stands at. This raises Unavailable if that needs a fit and there is none."""
        return getattr(analysis.scene, self.field)

    def with_value(self, analysis: Analysis, value: Any) -> Scene:
        return changed(analysis, **{self.field: value})


def scenes_at(stops: Iterable[Stop], own: Stop, start: Analysis, scene_at: Callable[[Stop], Scene]) -> list[Scene]:
    """Return the different scenes at these stops, leaving out any that is refused. `own` is where `start` stands."""
    scenes = []
    for stop in stops:
        if stop == own:
            scenes.append(start.scene)
            continue
        with suppress(InputError):
            if (scene := scene_at(stop)) != start.scene:
                scenes.append(scene)
    return list(dict.fromkeys(scenes))

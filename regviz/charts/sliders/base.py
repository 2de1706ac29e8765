"""What every slider can say about itself, whether the window shows it as a slider, a spin box or a list."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

from regviz.errors import InputError
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene

Stop = TypeVar("Stop")


class Slider(ABC):
    """A slider holds no state: each of its answers follows from an Analysis."""

    is_continuous = False  # its scenes are frames of one motion, through which the camera holds still

    @abstractmethod
    def label(self, analysis: Analysis) -> str:
        """Return its name for the user, as markup in the current language."""

    @abstractmethod
    def reading(self, analysis: Analysis) -> str:
        """Return its value as plain text, which is empty if it has none."""

    @abstractmethod
    def stops(self, start: Analysis, count: int, through: Sequence[Analysis] = ()) -> list[Scene]:
        """Return about `count` scenes from one end of its travel to the other.

        The scene of `start` is one of them. There is also a stop wherever one of `through` has the slider.
        """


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

"""What a panel declares about itself, beside its drawing code."""

from collections.abc import Callable
from dataclasses import dataclass

from regviz.charts.chart import Chart
from regviz.model.analysis import Analysis


@dataclass(frozen=True)
class Panel:
    title: str
    draw: Callable[[Analysis, Chart], None]
    reads: tuple[str, ...] = ()  # the settings of the picture that it uses; their controls show while it does
    spaces: tuple[str, ...] = ("fold", "slice")  # its pictures beyond two weights, if it reads `space`
    is_wide: bool = False  # it takes a whole row
    height: float = 1.0  # of its row, relative to the others
    width: float = 1.0  # relative to the others in its row
    aspect: float = 1.6  # the width to height at which it reads best


SPACE_SETTINGS = ("space", "across", "plane", "probe", "probe_on", "show_target")  # read by any view of weight space

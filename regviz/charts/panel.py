"""A panel declares what it reads, needs and adds to others, beside its drawing code.

A ghost is the panel drawn again for the pinned scene, so axes that mean different things need different labels.
A panel that shows other penalties than the selected one sets `chart.penalties`, which go in a figure's title.
"""

from collections.abc import Callable
from dataclasses import dataclass

from regviz.charts.chart import Chart
from regviz.charts.company import Overlay
from regviz.charts.needs import Need
from regviz.errors import Unavailable
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene


@dataclass(frozen=True)
class Panel:
    title: str
    draw: Callable[[Analysis, Chart], None]
    reads: tuple[str, ...] = ()  # the settings of the picture that it uses; their controls show while it does
    needs: tuple[Need, ...] = ()  # `draw` is called only if they are all met
    overlays: tuple[Overlay, ...] = ()  # what it adds to the panels that host them
    hosts: tuple[Overlay, ...] = ()  # the overlays that it draws, while a panel that adds them is on show
    solves_every_lambda: bool = False
    spaces: tuple[str, ...] = ("fold", "slice")  # its pictures beyond two weights, if it reads `space`
    is_wide: bool = False  # it takes a whole row
    height: float = 1.0  # of its row, relative to the others
    width: float = 1.0  # relative to the others in its row
    aspect: float = 1.6  # the width to height at which it reads best

    def refusal(self, scene: Scene) -> str:
        """Return why it cannot show this scene, or nothing if it can. This is quick, because nothing is solved.

        A number that turns out not to exist, such as a fit that rounding defeats, is found only by drawing.
        """
        try:
            for need in self.needs:
                need(scene)
        except Unavailable as reason:
            return str(reason)
        return ""


SPACE_SETTINGS = ("space", "across", "plane", "probe", "probe_on", "show_target")  # read by any view of weight space

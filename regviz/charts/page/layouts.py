"""The shapes in which a page draws a scene: one whole figure, or tiles that the browser arranges to suit its screen."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from regviz.charts.chart import Chart, Rect
from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.page.picture import Paths, panel_pieces, picture_pieces
from regviz.charts.panels import PANELS
from regviz.charts.style.theme import EM
from regviz.charts.typesetting import Fonts
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.model.scene.typed import panel_kind

# With type of 10 px, the wider tile still fits a phone either way up, and four of the others an 800×600 frame.
_WIDTH, _WIDER, _HEIGHT, _TALLER = 360, 425, 270, 400


class Picture(NamedTuple):
    """A picture is one <svg> on a page."""

    title: str
    width: float
    height: float
    pieces: list[str]
    charts: list[tuple[Rect, Chart]]  # each with its place in the picture


def has_several_plots(panel: str, scene: Scene) -> bool:
    kind = panel_kind(panel)
    return PANELS[kind].is_wide or kind == "shrinkage" or (kind == "descent" and "descent-errors" not in scene.panels)


def at_screen_size(options: FigureOptions, width: int, height: int) -> FigureOptions:
    """Return options for this size, with type as large as in the window. At 72 DPI a point is a pixel."""
    return options.model_copy(update={"width": width, "height": height, "dpi": 72, "font_size": EM, "caption": False})


@dataclass(frozen=True)
class Layout:
    """A layout draws the whole figure that `options` describe, or with `is_tiled` each panel apart at that height."""

    fonts: Fonts
    options: FigureOptions
    keeps: Collection[str] = ()
    is_tiled: bool = False
    _paths: Paths = field(default_factory=dict, init=False)

    def figure(self, analysis: Analysis, holds_camera: bool = False) -> Figure:
        places = None
        if self.is_tiled:
            if analysis.scene.title and len(analysis.scene.panels) > 1:  # a heading belongs to no tile
                analysis = analysis.variant(title=None)
            scene = analysis.scene
            widths = {name: _WIDER if has_several_plots(name, scene) else _WIDTH for name in scene.panels}
            places = {name: Rect(0, 0, width, self.options.height) for name, width in widths.items()}
        return Figure(analysis, self.fonts, self.options, holds_camera, self.keeps, in_series=True, places=places)

    def pictures(self, analysis: Analysis, holds_camera: bool) -> list[Picture]:
        figure = self.figure(analysis, holds_camera)
        charts = list(figure.charts.values())
        if not self.is_tiled:
            pieces = picture_pieces(figure, self._paths)
            return [Picture("", round(figure.width, 1), round(figure.height, 1), pieces, charts)]
        titles = [figure.typesetter.plain(panel.draft.title) for panel in figure.panels.values()]
        return [
            Picture(title, place.width, place.height, pieces, [(place, chart)])
            for title, pieces, (place, chart) in zip(titles, panel_pieces(figure, self._paths), charts, strict=True)
        ]


def tiled_layouts(scene: Scene, fonts: Fonts, options: FigureOptions, keeps: Collection[str] = ()) -> list[Layout]:
    """Return the layouts for small screens. A panel with two rows of plots is taller where there is room."""
    is_tall = any(PANELS[panel_kind(name)].height >= 2 for name in scene.panels)
    heights = [_TALLER, _HEIGHT] if is_tall else [_HEIGHT]
    return [Layout(fonts, at_screen_size(options, _WIDER, height), keeps, is_tiled=True) for height in heights]

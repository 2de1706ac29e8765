"""The frames that one slider shows, with each piece of a picture or of text stored once."""

import base64
import json
import zlib
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.page.picture import picture_pieces
from regviz.charts.panels import PANELS
from regviz.charts.style.theme import EM
from regviz.charts.typesetting import Fonts
from regviz.model.analysis import Analysis
from regviz.model.jobs import Report, Worker
from regviz.model.scene import Scene
from regviz.model.scene.settings import View

_PHONE_WIDTH, _SMALL_PRINT_WIDTH, _PANEL_HEIGHT, _LEAST_PLOT = 400, 620, 340, 90
Views = tuple[View, ...]
LayOut = Callable[[Analysis, FigureOptions, bool], Figure]  # the last argument says whether the camera holds still
Words = Callable[[Analysis], Mapping[str, str]]  # a frame's HTML, by the name of the slot that shows it


def at_screen_size(options: FigureOptions, width: int, height: int, **changes: Any) -> FigureOptions:
    """Return options for this size, with type as large as in the window. At 72 DPI a point is a pixel."""
    return options.model_copy(update={"width": width, "height": height, "dpi": 72, "font_size": EM} | changes)


def for_a_phone(options: FigureOptions, analysis: Analysis, fonts: Fonts) -> FigureOptions:
    """Return options that stack the panels. If a row of plots would be squeezed, all is drawn wider instead."""
    panels = [PANELS[name] for name in analysis.scene.panels]
    tall = sum(_PANEL_HEIGHT * panel.height * (1.5 if panel.is_wide else 1) for panel in panels)
    narrow = at_screen_size(options, _PHONE_WIDTH, round(tall), columns=1)
    widths = (plot.rect.width for _, chart in Figure(analysis, fonts, narrow).charts.values() for plot in chart.plots)
    if min(widths, default=_LEAST_PLOT) >= _LEAST_PLOT:
        return narrow
    return at_screen_size(narrow, _SMALL_PRINT_WIDTH, round(sum(_PANEL_HEIGHT * panel.height for panel in panels)))


class Film:
    """A reel is the slider's stops for one scene, such as a step's opening or its answer. Reels share their frames."""

    def __init__(self, worker: Worker, words: Words, lay_out: LayOut) -> None:
        self._worker, self._words, self._lay_out = worker, words, lay_out
        self._pieces: dict[str, int] = {}
        self._pictures: list[list[int]] = []
        self._drawn: dict[tuple[Scene, FigureOptions], int] = {}
        self._reels: dict[str, dict[str, Any]] = {}

    def add_reel(
        self,
        name: str,
        scenes: Sequence[Scene],
        start: int,
        layouts: Mapping[FigureOptions, Views],
        holds_camera: bool,
        report: Report,
    ) -> None:
        """Add a reel that opens on `scenes[start]`. The browser shows the first of the `layouts` that fits."""
        frames = []
        for index, scene in enumerate(scenes):
            report(index / len(scenes))
            words = self._words(Analysis(scene, self._worker))
            framed = [(scene.replace(views=views), options) for options, views in layouts.items()]
            pictures = [self._picture(*each, holds_camera) for each in framed]
            frames.append({"pictures": pictures, "words": {slot: self._piece(html) for slot, html in words.items()}})
        openings = [
            self._lay_out(Analysis(scenes[start].replace(views=views), self._worker), options, holds_camera)
            for options, views in layouts.items()
        ]
        sizes = [(round(figure.width, 1), round(figure.height, 1)) for figure in openings]
        self._reels[name] = {"frames": frames, "start": start, "sizes": sizes, "about": _about(openings[0])}

    def _piece(self, text: str) -> int:
        return self._pieces.setdefault(text, len(self._pieces))

    def _picture(self, scene: Scene, options: FigureOptions, holds_camera: bool) -> int:
        if (scene, options) not in self._drawn:
            figure = self._lay_out(Analysis(scene, self._worker), options, holds_camera)
            self._drawn[scene, options] = len(self._pictures)
            self._pictures.append([self._piece(shape) for shape in picture_pieces(figure)])
        return self._drawn[scene, options]

    @property
    def text(self) -> str:
        """This is all that the film shows, from which its fonts are chosen."""
        return "".join(self._pieces)

    def still(self) -> str:
        """Return the first reel's opening as an <svg>, which shows until the script has run, if it ever does."""
        reel, pieces = next(iter(self._reels.values())), list(self._pieces)
        (width, height), picture = reel["sizes"][0], self._pictures[reel["frames"][reel["start"]]["pictures"][0]]
        content = "".join(pieces[index] for index in picture)
        return f'<svg role="img" aria-label="{escape(reel["about"])}" viewBox="0 0 {width} {height}">{content}</svg>'

    def packed(self) -> str:
        content = {"pieces": list(self._pieces), "pictures": self._pictures, "reels": self._reels}
        return base64.b64encode(zlib.compress(json.dumps(content, separators=(",", ":")).encode())).decode()


def _about(figure: Figure) -> str:
    """Return words for a screen reader. A table's full description may name columns that the picture does not."""
    if figure.scene.imported:
        return ", ".join(figure.typesetter.plain(chart.title) for _, chart in figure.charts.values())
    return figure.description

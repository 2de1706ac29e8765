"""The frames that a page's controls show, with each piece of a picture or of text stored once."""

import base64
import json
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from html import escape
from typing import Any, NamedTuple

from regviz.charts.page.layouts import Layout, Picture
from regviz.charts.page.picture import description
from regviz.charts.sliders.base import Slider
from regviz.model.analysis import Analysis
from regviz.model.jobs import Report, Worker
from regviz.model.scene import Scene

Place = tuple[int, int]  # of a frame: the stops of the first control and of the second
Words = Callable[[Analysis], Mapping[str, str]]  # a frame's HTML, by the name of the slot that shows it


class Reel(NamedTuple):
    """A reel holds the scenes that the controls reach from one scene, such as a step's opening or its answer."""

    rows: list[list[Scene]]  # a row for each stop of the second control, along which the first one moves
    start: Place
    validated: Sequence[int] = ()  # for each row, the stop that validation chooses


class Film:
    def __init__(self, worker: Worker, words: Words, sliders: Sequence[Slider]) -> None:
        self._worker, self._words, self._sliders = worker, words, sliders
        self._pieces: dict[str, int] = {}
        self._reels: dict[str, dict[str, Any]] = {}
        self._scenes: dict[str, dict[str, Any]] = {}

    def add_reel(self, name: str, reel: Reel, layouts: Sequence[Layout], report: Report) -> None:
        """Add a reel, which opens under its own name. The browser shows the first of the `layouts` that suits it."""
        holds_camera = not self._sliders or self._sliders[0].is_continuous
        rows: list[list[dict[str, Any]]] = []
        for row in reel.rows:
            rows.append([])
            for scene in row:
                report(sum(map(len, rows)) / (len(reel.rows) * len(row)))
                now = Analysis(scene, self._worker)
                drawn = [layout.pictures(now, holds_camera) for layout in layouts]
                rows[-1].append(self._frame(now, drawn))
                if (len(rows[-1]) - 1, len(rows) - 1) == reel.start:
                    tiles = [[_tile(each) for each in pictures] for pictures in drawn]
        self._reels[name] = {"rows": rows, "layouts": tiles, "validated": reel.validated}
        self.name_place(name, name, reel.start)

    def name_place(self, name: str, reel: str, place: Place) -> None:
        """Let the script go to a frame by name, as it does to the one that solves a task."""
        self._scenes[name] = {"reel": reel, "place": place}

    def _piece(self, text: str) -> int:
        return self._pieces.setdefault(text, len(self._pieces))

    def _frame(self, now: Analysis, drawn: list[list[Picture]]) -> dict[str, Any]:
        return {
            "pictures": [[self._picture(now.scene, picture) for picture in pictures] for pictures in drawn],
            "readings": [slider.printed(now) for slider in self._sliders],
            "words": {slot: self._piece(html) for slot, html in self._words(now).items()},
        }

    def _picture(self, scene: Scene, picture: Picture) -> dict[str, Any]:
        return {
            "pieces": [self._piece(piece) for piece in picture.pieces],
            "about": self._piece(description(scene, [chart for _, chart in picture.charts])),
            "grips": list(_grips(self._sliders[0], picture)) if self._sliders else [],
        }

    @property
    def text(self) -> str:
        """This is all that the film shows, from which its fonts are chosen."""
        frames = (frame for reel in self._reels.values() for row in reel["rows"] for frame in row)
        return "".join([*self._pieces, *(reading for frame in frames for reading in frame["readings"])])

    def stills(self) -> str:
        """Return the opening's panels as <svg> elements, which show where the script never runs."""
        reel, (stop, row), pieces = self._reels["opening"], self._scenes["opening"]["place"], list(self._pieces)
        narrowest = min(reel["layouts"], key=lambda tiles: tiles[0]["width"])
        pictures = reel["rows"][row][stop]["pictures"][reel["layouts"].index(narrowest)]
        stills = []
        for tile, picture in zip(narrowest, pictures, strict=True):
            about, box = escape(pieces[picture["about"]]), f"0 0 {tile['width']} {tile['height']}"
            content = "".join(pieces[index] for index in picture["pieces"])
            stills.append(f'<svg role="img" aria-label="{about}" viewBox="{box}">{content}</svg>')
        return "".join(stills)

    def packed(self, is_compressed: bool) -> str:
        content = {"pieces": list(self._pieces), "reels": self._reels, "scenes": self._scenes}
        text = json.dumps(content, separators=(",", ":")).encode()
        return base64.b64encode(zlib.compress(text) if is_compressed else text).decode()


def _tile(picture: Picture) -> dict[str, Any]:
    return {"title": picture.title, "width": picture.width, "height": picture.height}


def _grips(slider: Slider, picture: Picture) -> Iterator[dict[str, Any]]:
    """Yield each plot's box that has something to drag, and where that stands. A cursor has no height."""
    for place, chart in picture.charts:
        for plot in chart.plots:
            rect, point = plot.rect, slider.grip(plot)
            box = place.left + rect.left, place.top + rect.top, rect.width, rect.height
            if point is not None and rect.holds(*point):
                yield {"box": box, "x": round(place.left + point[0], 1), "y": round(place.top + point[1], 1)}
            elif plot.cursor is not None:
                yield {"box": box, "x": round(place.left + plot.page_point(plot.cursor, plot.seen[2])[0], 1)}

"""A figure that is opened again keeps its options, and can be saved over itself with nothing lost."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

from regviz.charts.figures.options import FigureOptions
from regviz.errors import InputError
from regviz.files.disk import is_same_place
from regviz.files.figures import load_figure, stamped_options
from regviz.language import tr
from regviz.model.samples.data import Source
from regviz.model.scene import Scene


def _private_source(scene: object) -> Source | None:
    source = scene.data.source if isinstance(scene, Scene) and scene.data is not None else None
    return None if source is None or source.is_public else source


class ReopenedFigure(NamedTuple):
    path: Path
    options: FigureOptions | None  # None if the file records none that this regviz can use

    @classmethod
    def of(cls, path: Path) -> Self:
        try:
            options = FigureOptions.checked(stamped_options(path) or None)
        except InputError:
            return cls(path, None)
        return cls(path, options.model_copy(update={"embed_data": False}))  # a file cannot ask for its rows to spread

    def is_at(self, path: Path) -> bool:
        """Say whether writing `path` saves the figure over itself, in its own format."""
        return path.suffix.lower() == self.path.suffix.lower() and is_same_place(path, self.path)

    def _carried(self) -> Source | None:
        """Return the source of the rows that the file carries now, if they are not a bundled example's."""
        with suppress(InputError):  # it has gone, or is no longer a figure
            return _private_source(load_figure(self.path))
        return None

    def carries_rows(self) -> bool:
        return self._carried() is not None

    def keeping_its_rows(self, scene: Scene, options: FigureOptions) -> FigureOptions:
        """Return the options for saving `scene` over the figure. Rows that the file carries now must stay in it."""
        if (carried := self._carried()) is None:
            return options
        if (shown := _private_source(scene)) is None or shown.fingerprint != carried.fingerprint:
            text = tr("{name} carries other rows, which would be lost. Choose another name.", name=self.path.name)
            raise InputError(text)
        return options.model_copy(update={"embed_data": True})

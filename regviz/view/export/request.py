"""A request is what the command line or Python asks to export. An option that the output cannot use is refused."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field

from regviz.charts.figures.options import SIZES, FigureOptions
from regviz.charts.sweeps import sweep_scenes
from regviz.errors import InputError
from regviz.files.disk import check_suffix
from regviz.files.figures import FIGURE_SUFFIXES
from regviz.files.relevance import Causes, NoEffect, refuse_first
from regviz.language import tr
from regviz.model.actions.animation import MAX_FRAMES, SWEEPS
from regviz.model.analysis import Analysis
from regviz.model.checked import CheckedModel, one_of
from regviz.model.scene.figure import FigureEdits
from regviz.model.scene.settings import STRENGTHS
from regviz.model.studies.row_groups import has_private_inputs
from regviz.view.export.reopening import ReopenedFigure

FIGURE_KEYWORDS = ("size", *FigureOptions.model_fields, "sweep", "frames")
PAGE = ".html"
PAGE_FRAMES, LESSON_FRAMES = 61, 25


class Sweep(CheckedModel):
    sweep: Annotated[str, one_of(SWEEPS)] = "lambda"
    frames: int = Field(default=40, ge=2, le=MAX_FRAMES)


@dataclass(frozen=True)
class ExportRequest:
    path: Path
    options: FigureOptions
    sweep: Sweep | None
    reopened: ReopenedFigure | None = None  # the figure that the scene was read from
    asks_for_columns: bool = False

    @classmethod
    def of(cls, path: Path, keywords: Mapping[str, Any], reopened: ReopenedFigure | None = None) -> Self:
        """Return the request for `keywords`, which are among FIGURE_KEYWORDS. None asks for nothing.

        A `reopened` figure gives the options that are not asked for, and the format if `path` names none.
        """
        given = _asked_for(keywords)
        if reopened is not None and path.name and not path.suffix:
            path = path.with_suffix(reopened.path.suffix)
        suffix = check_suffix(path, [*FIGURE_SUFFIXES, ".gif", PAGE, ".csv"])
        refuse_first(_format_causes(suffix, given), given)
        inherited = _inherited(reopened.options, suffix, keywords) if reopened and reopened.options else {}
        return replace(cls._of_format(path, suffix, given, inherited), reopened=reopened)

    @classmethod
    def shown_inline(cls, keywords: Mapping[str, Any]) -> Self:
        """Return a notebook's request. Options that only some formats use are kept for a file to be saved later."""
        given = _asked_for(keywords)
        suffix = PAGE if given.keys() & Sweep.model_fields.keys() else ".png"
        return cls._of_format(Path(f"figure{suffix}"), suffix, given, {})

    @classmethod
    def _of_format(cls, path: Path, suffix: str, given: dict[str, Any], inherited: dict[str, Any]) -> Self:
        motion = {name: given.pop(name) for name in Sweep.model_fields if name in given}
        if suffix == PAGE:
            motion.setdefault("frames", PAGE_FRAMES)
        size = _size(given.pop("size"), given) if "size" in given else {}
        sweep = Sweep.checked(motion) if motion or suffix == ".gif" else None
        return cls(path, FigureOptions.checked(inherited | size | given), sweep, asks_for_columns="columns" in given)

    @property
    def is_numbers(self) -> bool:
        return self.path.suffix.lower() == ".csv"

    def check_against(self, analysis: Analysis, settings: Mapping[str, Any]) -> None:
        """`settings` are those that the caller gave for the scene."""
        scene = analysis.scene
        if self.is_numbers and len(scene.panels) > 1:
            raise InputError(tr("A CSV file holds one panel's numbers. Name it with --panel."))
        if self.is_numbers and "notation" in settings:
            raise NoEffect("notation", tr("a CSV file holds numbers, not a picture"))
        if self.options.embed_data and not scene.imported:
            raise NoEffect("embed_data", tr("it is for a table, not for generated data"))
        if self.options.embed_data and self.path.suffix.lower() in (".gif", PAGE) and not has_private_inputs(analysis):
            raise NoEffect("embed_data", tr("no table has inputs that its pictures leave out"))
        if self.asks_for_columns and self.options.columns != 1 and len(scene.panels) == 1:
            raise NoEffect("columns", tr("there is only one panel"))
        for setting in settings.keys() & {*FigureEdits.model_fields, "ghost"} if self.is_numbers else ():
            raise NoEffect(setting, tr("a CSV file holds numbers, not a picture"))
        if settings.keys() & FigureEdits.model_fields.keys() - {"title", "plain"}:
            from regviz.view.export.name_check import check_names

            frames = [] if self.sweep is None else sweep_scenes(analysis, self.sweep.sweep, 5)
            check_names([analysis, *(Analysis(frame, analysis.worker) for frame in frames)], self.options, settings)
        if self.sweep is None or self.path.suffix.lower() == PAGE:  # a page opens on the scene as it is given
            return
        for setting in STRENGTHS if self.sweep.sweep in ("lambda", "C") else ():
            if settings.get(setting) is not None:
                raise NoEffect(setting, tr("the sweep sets the strength"))
        if self.sweep.sweep == "step" and "step" in settings:
            raise NoEffect("step", tr("the sweep sets the step"))
        usual_end = analysis.noise_limit / 2
        if self.sweep.sweep == "noise" and "noise" in settings and scene.noise < usual_end:
            raise NoEffect("noise", tr("the sweep runs from 0 to {end:g}, or to a larger noise", end=usual_end))


def _asked_for(keywords: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in keywords.items() if value is not None and value is not False}


def _inherited(saved: FigureOptions, suffix: str, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """Return the saved options that still apply. A new size comes with its own DPI and type."""
    dropped = {name for name, value in keywords.items() if value is False}
    if keywords.get("size") is not None:
        dropped |= {"width", "height", "dpi", "font_size"}
    if suffix == ".gif":
        dropped.add("transparent")
    return saved.model_dump(exclude=dropped)


def _format_causes(suffix: str, given: Mapping[str, Any]) -> Causes:
    if suffix == ".csv":
        for keyword in FIGURE_KEYWORDS:
            yield keyword, tr("a CSV file holds numbers, not a picture")
    elif suffix == ".gif":
        if "font_size" not in given:
            yield "dpi", tr("a GIF has no size in inches")
    elif suffix == PAGE:
        if "font_size" not in given:
            yield "dpi", tr("a page has no size in inches")
    elif "sweep" not in given:
        yield "frames", tr("it is for a sweep")


def _size(size: object, given: Mapping[str, Any]) -> dict[str, int]:
    """A named size may be adjusted by the options `given`."""
    if isinstance(size, str) and size in SIZES:
        values = dict(zip(("width", "height", "dpi"), SIZES[size][1], strict=True))
        is_overridden = values.keys() <= given.keys()
    elif pixels := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", str(size)):
        values = {"width": int(pixels[1]), "height": int(pixels[2])}
        is_overridden = bool(values.keys() & given.keys())
    else:
        raise InputError(tr("The size must be like 1920x1080, or one of: {names}.", names=", ".join(SIZES)))
    if is_overridden:
        raise NoEffect("size", tr("the width or the height is given as well"))
    return values

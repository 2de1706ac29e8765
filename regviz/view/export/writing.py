"""What was asked for is written in the format that the name of the file gives."""

from collections.abc import Callable, Sequence
from pathlib import Path

from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.errors import InputError
from regviz.files.disk import check_suffix, protect_inputs, write_bytes
from regviz.files.lessons import Lesson
from regviz.files.relevance import NoEffect
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.jobs import Report, Worker, ignore_progress
from regviz.model.studies.row_groups import has_private_inputs
from regviz.view.export.formats import write_figure
from regviz.view.export.numbers import write_numbers
from regviz.view.export.request import LESSON_FRAMES, PAGE, ExportRequest, Sweep
from regviz.view.export.sweep import write_sweep
from regviz.view.painting.text import FONTS

LESSON_FORMATS = [".pdf", PAGE]


def write_export(
    request: ExportRequest, analysis: Analysis, report: Report = ignore_progress, inputs: Sequence[Path] = ()
) -> None:
    """`inputs` are the files that the scene was read from, which must survive.

    Only a reopened figure may be saved over itself.
    """
    if request.sweep is not None:
        sweep = request.sweep
        write_sweep(analysis, request.options, sweep.sweep, sweep.frames, request.path, report, inputs)
        return
    options, reopened = request.options, request.reopened
    if reopened is not None and reopened.is_at(request.path):
        if reopened.options is None:
            text = tr("{name} does not record its size and theme, which would be lost. Choose another name.")
            raise InputError(text.format(name=reopened.path))
        options = reopened.keeping_its_rows(analysis.scene, options)
        inputs = [path for path in inputs if path != reopened.path]
    protect_inputs([request.path], inputs)
    if request.is_numbers:
        write_numbers(analysis, analysis.scene.panels[0], request.path)
    else:
        write_figure(Figure(analysis, FONTS, options), request.path)


def has_private_tables(lessons: list[Lesson]) -> bool:
    return any(has_private_inputs(Analysis(step.opening())) for lesson in lessons for step in lesson.step)


def write_lessons(
    lessons: list[Lesson],
    path: Path,
    worker: Worker,
    report: Report,
    theme: str = "light",
    frames: int = LESSON_FRAMES,
    embed_data: bool = False,
    warn: Callable[[str], None] = lambda _: None,
) -> None:
    """Write slides, or a page whose sliders have about `frames` stops. `warn` hears what a step loses on a page."""
    from regviz.view.export.lesson_page import lessons_page
    from regviz.view.lessons.deck import write_deck

    if embed_data and not has_private_tables(lessons):
        raise NoEffect("embed_data", tr("no table has inputs that its pictures leave out"))
    options = FigureOptions.checked({"theme": theme, "embed_data": embed_data})
    if check_suffix(path, LESSON_FORMATS) == PAGE:
        stops = Sweep.checked({"frames": frames}).frames
        write_bytes(path, lessons_page(lessons, options, stops, worker, report, warn))
    else:
        write_deck(lessons, path, worker, report, options)

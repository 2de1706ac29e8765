"""What each command does. Those that draw import Qt only when they run."""

import gc
import json
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from regviz.cli.arguments import naming_options
from regviz.cli.progress import progress_bar
from regviz.cli.scenes import (
    TABLE_OPTIONS,
    NeedsData,
    given,
    input_files,
    refuse_options,
    scene_from,
    scene_settings,
    table_choices,
)
from regviz.cli.streams import complain, say
from regviz.files.disk import protect_inputs
from regviz.files.documents import holds_scene, is_figure, is_lesson
from regviz.files.homework import student_names, write_homework
from regviz.files.presets import preset
from regviz.files.relevance import NoEffect
from regviz.files.requests import left_to_validation, requested_scene
from regviz.files.results import bias_variance_numbers, fit_numbers, noise_numbers, validated_numbers
from regviz.files.tables import NeedsChoice, left_out_line
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.jobs import InlineWorker, Report
from regviz.model.samples.data import Data
from regviz.model.scene import Scene
from regviz.model.studies.account import how_chosen
from regviz.model.studies.noise import lecture_scene
from regviz.view.export.reopening import ReopenedFigure
from regviz.view.export.request import FIGURE_KEYWORDS, PAGE, ExportRequest
from regviz.view.export.sheet import homework_sheet

if TYPE_CHECKING:
    from regviz.view.shell.window import Window


def _print(numbers: dict[str, Any], as_json: bool) -> None:
    if as_json:
        say(json.dumps(numbers, allow_nan=False))
        return
    for name, value in numbers.items():
        if value is None:
            continue
        if name == "left_out":
            for entry in value:
                say(f"{name:<13} {entry['note']}")
            continue
        words = (f"{item:.12g}" if isinstance(item, float) else _quoted(item) for item in _listed(value))
        say(" ".join([f"{name:<13}", *words]))


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=not str(value).isprintable())


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _how_chosen(analysis: Analysis, arguments: Namespace) -> str | None:
    """Only a table leaves anything to validation. A saved scene has all its settings."""
    if arguments.file is None or holds_scene(arguments.file):
        return None
    return how_chosen(analysis, left_to_validation(scene_settings(arguments)))


def fit(arguments: Namespace) -> None:
    with progress_bar() as report:
        worker = InlineWorker(report)
        analysis = Analysis(scene_from(arguments, "fit", worker), worker)
        numbers = fit_numbers(analysis) | {"chosen": _how_chosen(analysis, arguments)}
        if arguments.folds is not None:
            numbers |= validated_numbers(analysis)
    _print(numbers, arguments.json)


def experiment(arguments: Namespace) -> None:
    is_noise = arguments.experiment == "noise"
    with progress_bar(delay=0) as report:
        worker = InlineWorker(report)
        default = lecture_scene() if is_noise else preset("two-points")
        analysis = Analysis(scene_from(arguments, arguments.experiment, worker, default), worker)
        numbers = noise_numbers(analysis) if is_noise else bias_variance_numbers(analysis)
    if is_noise and not arguments.json:
        say(f"{'lambda':<13} e_out")
        for lam, e_out in zip(numbers.pop("lambdas"), numbers.pop("e_out"), strict=True):
            _print({f"{lam:.6g}": e_out}, as_json=False)
    _print(numbers, arguments.json)


def homework(arguments: Namespace) -> None:
    folder = arguments.output.absolute()
    key = arguments.key or folder.parent / f"{folder.name}-key.csv"
    with progress_bar() as report:
        students = student_names(arguments.students)
        sheet = partial(homework_sheet, with_script=arguments.with_script)
        write_homework(scene_from(arguments, "homework", InlineWorker()), students, folder, key, sheet, report)
    say(
        tr(
            "Wrote {count} data sets to {folder}, and the answer key to {key}.",
            count=len(students),
            folder=folder,
            key=key,
        )
    )


def _lesson_name(arguments: Namespace) -> str | None:
    """Returns --lesson, or a FILE that is a lesson. Each step has a whole scene, so no option may describe one."""
    is_file = arguments.file is not None and is_lesson(arguments.file)
    if arguments.lesson is None and not is_file:
        return None
    options = ["lesson" if is_file else "file", "preset", "topic", "set", *TABLE_OPTIONS, *scene_settings(arguments)]
    options = [name for name in options if name != "notation"]
    refuse_options(arguments, options, tr("a lesson sets its own scenes"))
    return str(arguments.file) if is_file else arguments.lesson


def export(arguments: Namespace) -> None:
    from regviz.charts.panel_rules import PANEL_RULES
    from regviz.view.export.writing import write_export
    from regviz.view.platform import drawing_application

    reopened = ReopenedFigure.of(arguments.file) if arguments.file and is_figure(arguments.file) else None
    for name in ("caption", "transparent"):
        if getattr(arguments, name) is False and not (reopened and getattr(reopened.options, name, False)):
            raise NoEffect(f"no_{name}", tr("it is for a figure that was saved with {option}", option=f"--{name}"))
    if (lesson_name := _lesson_name(arguments)) is not None:
        _export_lessons(lesson_name, arguments)
        return
    request = ExportRequest.of(arguments.output, given(arguments, FIGURE_KEYWORDS), reopened)
    drawing_application()
    with progress_bar() as report:
        worker = InlineWorker(report)
        analysis = Analysis(scene_from(arguments, "figure", worker, rules=PANEL_RULES), worker)
        request.check_against(analysis, scene_settings(arguments))
        write_export(request, analysis, report, input_files(arguments))
    if analysis.scene.data is not None and (line := left_out_line(analysis.scene.data)):
        complain(line)


def _export_lessons(lesson_name: str, arguments: Namespace) -> None:
    from regviz.view.export.writing import write_lessons
    from regviz.view.lessons.opening import find_lessons
    from regviz.view.platform import drawing_application

    taken = ["theme", "embed_data", *(["frames"] if arguments.output.suffix.lower() == PAGE else [])]
    layout = (name for name in FIGURE_KEYWORDS if name not in taken)
    refuse_options(arguments, layout, tr("a lesson's slides have a fixed layout"))
    protect_inputs([arguments.output], [Path(lesson_name)])
    drawing_application()
    lessons = [lesson.in_notation(arguments.notation or "lin") for lesson in find_lessons(lesson_name, complain)]
    losses: list[str] = []
    with progress_bar() as report:
        write_lessons(lessons, arguments.output, InlineWorker(), report, warn=losses.append, **given(arguments, taken))
    for loss in losses:
        complain(loss)


@contextmanager
def _loading_for_good() -> Iterator[None]:
    """Modules are never garbage. Searching them for it slows the launch, and later drops frames."""
    gc.disable()
    try:
        yield
        gc.freeze()
    finally:
        gc.enable()


def window(arguments: Namespace) -> None:
    with _loading_for_good():
        from regviz.charts.openings import default_start, opening
        from regviz.charts.panel_rules import PANEL_RULES
        from regviz.view.launch import open_window, run
        from regviz.view.lessons.opening import find_lessons

    if (lesson_name := _lesson_name(arguments)) is not None:
        faults: list[str] = []
        lesson = find_lessons(lesson_name, faults.append)[0]
        own = default_start({}, None).replace(**scene_settings(arguments))
        opened = open_window(own, arguments.lang, remembered_notation=not arguments.notation)
        run(opened, lambda window: window.documents.start_lesson(lesson, faults, Path(lesson_name)))
        return
    settings = scene_settings(arguments)
    default = default_start(settings, arguments.topic)
    try:
        with progress_bar() as report:
            worker = InlineWorker(report)
            scene = scene_from(arguments, "window", worker, default, PANEL_RULES)
            note = _how_chosen(Analysis(scene, worker), arguments)
            is_saved = arguments.file is not None and holds_scene(arguments.file)
            is_whole = is_saved or (arguments.preset is not None and "penalty" not in settings)
            scene, topic = opening(Analysis(scene, worker), arguments.topic, settings, is_whole)
    except (NeedsChoice, NeedsData):
        if given(arguments, TABLE_OPTIONS if holds_scene(arguments.file) else ["test"]):
            raise  # the window's dialogs would start afresh, without these
        _ask_in_window(arguments)
        return
    opened = open_window(scene, arguments.lang, topic, remembered_notation=not (arguments.notation or is_saved))
    if arguments.file is not None:
        opened.documents.came_from(*input_files(arguments))
    _tell(opened, scene.data, note)
    run(opened)


def _tell(window: "Window", data: Data | None, note: str | None = None) -> None:
    """Says in the window's notice what was left out of a table, and then `note`."""
    if text := " ".join(filter(None, [left_out_line(data) if data else None, note])):
        window.documents.tell_of_table(text)


def _ask_in_window(arguments: Namespace) -> None:
    """The window asks how to read FILE, or for a figure's table, and then the options apply as usual."""
    from regviz.charts.openings import opening
    from regviz.charts.panel_rules import PANEL_RULES
    from regviz.view.launch import open_window, run
    from regviz.view.state.waiting import wait_for

    def begin(window: "Window") -> None:
        documents, settings = window.documents, scene_settings(arguments)
        if not documents.open(arguments.file, choices=table_choices(arguments)) or not (settings or arguments.topic):
            return
        opened = documents.snapshot()
        start = opened if holds_scene(arguments.file) or opened.data is None else opened.data

        def with_options(report: Report) -> Scene:
            return requested_scene(start, settings, "window", InlineWorker(report), PANEL_RULES)

        with documents.explaining(), naming_options():
            scene = wait_for(window, tr("Choosing λ…"), with_options)
            documents.reopen(*opening(Analysis(scene), arguments.topic, settings, holds_scene(arguments.file)))
            _tell(window, start if isinstance(start, Data) else None)

    run(open_window(preset(), arguments.lang, remembered_notation=True), begin)

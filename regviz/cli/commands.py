"""What each command does. Those that draw import Qt only when they run."""

import json
import os
import re
from argparse import Namespace
from typing import Any

from regviz.cli.progress import progress_bar
from regviz.cli.scenes import NeedsData, scene_from, table_choices, with_options
from regviz.errors import InputError
from regviz.files.documents import is_lesson
from regviz.files.homework import student_names, write_homework
from regviz.files.presets import preset
from regviz.files.results import bias_variance_numbers, fit_numbers, noise_numbers
from regviz.files.tables import NeedsChoice
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.experiments.noise import lecture_scene
from regviz.model.work import InlineWorker


def _print(numbers: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(numbers, allow_nan=False))
        return
    for name, value in numbers.items():
        if value is None:
            continue
        words = (f"{item:.12g}" if isinstance(item, float) else json.dumps(item) for item in _listed(value))
        print(f"{name:<13}", *words)


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def fit(arguments: Namespace) -> None:
    with progress_bar() as report:
        worker = InlineWorker(report)
        numbers = fit_numbers(Analysis(scene_from(arguments, worker), worker))
    _print(numbers, arguments.json)


def experiment(arguments: Namespace) -> None:
    is_noise = arguments.experiment == "noise"
    with progress_bar(delay=0) as report:
        worker = InlineWorker(report)
        analysis = Analysis(
            scene_from(arguments, worker, lecture_scene() if is_noise else preset("two-points")), worker
        )
        numbers = noise_numbers(analysis) if is_noise else bias_variance_numbers(analysis)
    if is_noise and not arguments.json:
        print(f"{'lambda':<13} e_out")
        for lam, e_out in zip(numbers.pop("lambdas"), numbers.pop("e_out"), strict=True):
            _print({f"{lam:.6g}": e_out}, as_json=False)
    _print(numbers, arguments.json)


def homework(arguments: Namespace) -> None:
    folder = arguments.output.absolute()
    key = arguments.key or folder.parent / f"{folder.name}-key.csv"
    with progress_bar() as report:
        students = student_names(arguments.students)
        write_homework(scene_from(arguments, InlineWorker()), students, folder, key, report)
    print(
        tr(
            "Wrote {count} data sets to {folder}, and the answer key to {key}.",
            count=len(students),
            folder=folder,
            key=key,
        )
    )


def _figure_settings(arguments: Namespace) -> dict[str, Any]:
    from regviz.view.export.options import SIZES, FigureOptions

    settings: dict[str, Any] = {}
    if arguments.size in SIZES:
        settings = dict(zip(("width", "height", "dpi"), SIZES[arguments.size][1], strict=True))
    elif arguments.size is not None:
        size = re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", arguments.size)
        if size is None:
            raise InputError(tr("--size must be like 1920x1080, or one of: {names}.", names=", ".join(SIZES)))
        settings = {"width": int(size[1]), "height": int(size[2])}
    given = {name: getattr(arguments, name) for name in FigureOptions.model_fields}
    return settings | {name: value for name, value in given.items() if value is not None}


def export(arguments: Namespace) -> None:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from regviz.view.export.figure import Figure
    from regviz.view.export.formats import FORMATS, check_suffix, write_figure
    from regviz.view.export.numbers import write_numbers
    from regviz.view.export.options import FigureOptions
    from regviz.view.export.sweep import write_sweep
    from regviz.view.lessons.deck import write_deck
    from regviz.view.lessons.opening import find_lessons
    from regviz.view.platform import application

    options, output = FigureOptions.checked(_figure_settings(arguments)), arguments.output
    suffix = check_suffix(output, [*FORMATS, ".gif", ".csv"])
    for source in filter(None, (arguments.file, arguments.test, arguments.data)):
        if suffix == ".csv" and os.path.realpath(source) == os.path.realpath(output):
            raise InputError(tr("The output would replace the table {name}.", name=source))
    application(needs_window=False)
    with progress_bar() as report:
        if arguments.lesson is not None:
            write_deck(find_lessons(arguments.lesson), output, InlineWorker(), report, options.theme)
            return
        worker = InlineWorker(report)
        analysis = Analysis(scene_from(arguments, worker), worker)
        if arguments.sweep or suffix == ".gif":
            write_sweep(analysis, options, arguments.sweep or "lambda", arguments.frames, output, report)
        elif suffix != ".csv":
            write_figure(Figure(analysis, options), output)
        elif len(analysis.scene.panels) == 1:
            write_numbers(analysis, analysis.scene.panels[0], output)
        else:
            raise InputError(tr("A CSV file holds one panel's numbers. Name it with --panel."))


def window(arguments: Namespace) -> None:
    from regviz.view.launch import open_window, run
    from regviz.view.lessons.opening import find_lessons
    from regviz.view.shell.window import Window

    path, lesson_name = arguments.file, arguments.lesson
    if path is not None and is_lesson(path):
        lesson_name, path, arguments.file = str(path), None, None
    lesson = None if lesson_name is None else find_lessons(lesson_name)[0]
    has_question = False
    try:
        with progress_bar() as report:
            scene = scene_from(arguments, InlineWorker(report))
    except (NeedsChoice, NeedsData):  # the window can ask
        scene, has_question = preset(), True

    def begin(window: Window) -> None:
        desk = window.desk
        if has_question and desk.open(path, choices=table_choices(arguments)):
            with desk.explaining():
                desk.adopt(with_options(desk.snapshot(), arguments), desk.name)
        if lesson is not None:
            window.course.go_to(lesson)

    is_plain = path is None and arguments.preset is None and arguments.panels is None
    opened = open_window(scene, arguments.lang, remembered_panels=is_plain)
    if path is not None and not has_question:
        opened.desk.came_from(path)
    run(opened, begin)

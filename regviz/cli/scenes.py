"""The Scene that a command line describes."""

from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from regviz.cli.progress import progress_bar
from regviz.errors import InputError
from regviz.files import tables
from regviz.files.beside import table_beside
from regviz.files.documents import holds_scene, load_document
from regviz.files.presets import preset
from regviz.files.relevance import NoEffect, PanelRules, Purpose
from regviz.files.requests import requested_scene
from regviz.files.scenes import AwaitingData
from regviz.files.tables.words import ask_for_classes
from regviz.files.tables.workbook import is_workbook
from regviz.language import tr
from regviz.model.jobs import Worker
from regviz.model.losses import LOSSES
from regviz.model.samples.data import Data, TableChoices
from regviz.model.scene import Scene
from regviz.model.scene.settings import STRENGTHS
from regviz.model.scene.typed import typed_settings

TABLE_OPTIONS = (*TableChoices.model_fields, "test", "data")
# Rows and columns that are left out for these reasons may hold a mark of a missing value.
_MAY_HAVE_MARKS = ("missing", "mostly-missing", "empty", "constant", "other-class", "hidden", "summary")


class NeedsData(InputError):
    """The figure does not carry its rows, and no table was named."""


def given(arguments: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Returns those of these options that are on the command line."""
    return {name: value for name in names if (value := getattr(arguments, name, None)) is not None}


def refuse_options(arguments: Namespace, names: Iterable[str], cause: str) -> None:
    for name in given(arguments, names):
        raise NoEffect(name, cause)


def scene_settings(arguments: Namespace) -> dict[str, Any]:
    settings = given(arguments, (name for name in Scene.model_fields if name != "data"))
    if "panels" in settings:
        settings["panels"] = tuple(dict.fromkeys(settings["panels"]))
    if "ghost" in settings:
        settings["ghost"] = typed_settings(settings["ghost"])
    if "ranges" in settings:
        settings["ranges"] = {name: limits for name, *limits in settings["ranges"]}
    typed = typed_settings(arguments.set or ())
    for name in typed.keys() & settings.keys():
        raise InputError(tr("{name} is given twice: by --set, and by an option of its own.", name=name))
    for name in typed.keys() - (Scene.model_fields.keys() - {"data"}):
        raise InputError(tr("{place!r} is not a known setting.", place=name))
    return settings | typed


def table_choices(arguments: Namespace, known: TableChoices | None = None) -> TableChoices:
    """Returns the options for reading a table, over those that are `known` to have read it before."""
    options = given(arguments, TableChoices.model_fields)
    return TableChoices.checked(dict(known or {}) | ({"x": ()} if "all_inputs" in options else {}) | options)


def input_files(arguments: Namespace) -> list[Path]:
    return list(given(arguments, ("file", "test", "data")).values())


def scene_from(
    arguments: Namespace,
    purpose: Purpose,
    worker: Worker,
    default: Scene | None = None,
    rules: PanelRules | None = None,
) -> Scene:
    """`default` is where to start without a file or a preset."""
    Scene().replace(**given(arguments, STRENGTHS))  # refuse a bad strength before a long read
    start = _start(arguments, default or preset())
    return requested_scene(start, scene_settings(arguments), purpose, worker, rules)


def _start(arguments: Namespace, default: Scene) -> Scene | Data:
    path = arguments.file
    if path is None:
        refuse_options(arguments, TABLE_OPTIONS, tr("it needs a FILE"))
        return default if arguments.preset is None else preset(arguments.preset)
    refuse_options(arguments, ["preset"], tr("a preset is a whole scene, with points of its own"))
    if holds_scene(path):
        return _document(arguments)
    refuse_options(arguments, ["data"], tr("it is for a figure that does not carry its data"))
    return _table(path, table_choices(arguments), arguments)


def _table(path: Path, choices: TableChoices, arguments: Namespace, known_as: str | None = None) -> Data:
    are_workbooks = [is_workbook(file) for file in (path, arguments.test) if file is not None]
    if not any(are_workbooks):
        refuse_options(arguments, ["sheet"], tr("only a workbook has sheets"))
        refuse_options(arguments, ["hidden"], tr("only a workbook has hidden rows"))
    if all(are_workbooks):
        refuse_options(arguments, ["encoding"], tr("a workbook states its own encoding"))
    with progress_bar() as report:
        data = tables.load(path, choices, test=arguments.test, report=report, known_as=known_as)
    if not data.x_origins:
        refuse_options(arguments, ["date_order"], tr("no input is a date"))
    if not any(entry.reason in _MAY_HAVE_MARKS for entry in data.left_out or ()):
        refuse_options(arguments, ["missing"], tr("no chosen column has that mark"))
    if arguments.loss is not None and not LOSSES[arguments.loss].is_quadratic:
        ask_for_classes(data)
    return data


def _document(arguments: Namespace) -> Scene:
    document = load_document(arguments.file)
    if not isinstance(document, AwaitingData):
        refuse_options(arguments, TABLE_OPTIONS, tr("{name} has its own points", name=arguments.file))
        return document
    if document.withheld.edited:
        raise NeedsData(tr("The figure showed points edited by hand, which it does not carry."))
    source = document.withheld.source
    if not given(arguments, TABLE_OPTIONS):
        with progress_bar() as report:
            found = table_beside(arguments.file, source, report)
        if found is not None:
            arguments.data, arguments.test = found.path, found.test  # they are inputs, as if they had been named
            return document.complete(found.data)
    if arguments.data is None or (source.has_test_file and arguments.test is None):
        options = "--data, --test" if source.has_test_file else "--data"
        text = tr("{name} does not carry its data. Name the table with {options}.")
        raise NeedsData(text.format(name=arguments.file, options=options))
    choices = table_choices(arguments, source.choices)
    return document.complete(_table(arguments.data, choices, arguments, source.fingerprint))

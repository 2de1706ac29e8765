"""The Scene that a command line describes."""

from argparse import Namespace
from pathlib import Path

from regviz.cli.progress import progress_bar
from regviz.errors import InputError
from regviz.files import tables
from regviz.files.documents import holds_scene, load_document
from regviz.files.presets import DEFAULT, preset
from regviz.files.scenes import AwaitingData
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.data import Data, TableChoices
from regviz.model.edits import validated, with_data, with_region
from regviz.model.factors import parse_factors
from regviz.model.scene import Scene
from regviz.model.targets import RANDOM
from regviz.model.work import Worker

_GENERATING = ("n", "target", "target_degree")
_SETTINGS = (
    *_GENERATING,
    "degree",
    "basis",
    "penalty",
    "lam",
    "C",
    "l1_ratio",
    "intercept",
    "scale",
    "noise",
    "seed",
)


class NeedsData(InputError):
    """The figure does not carry its rows, and no table was named."""


def table_choices(arguments: Namespace) -> TableChoices:
    return TableChoices.checked({name: getattr(arguments, name) for name in TableChoices.model_fields})


def _table(path: Path, choices: TableChoices, test: Path | None) -> Data:
    with progress_bar() as report:
        return tables.load(path, choices, test=test, report=report)


def _document(arguments: Namespace) -> Scene:
    document = load_document(arguments.file)
    if not isinstance(document, AwaitingData):
        return document
    source = document.withheld.source
    if arguments.data is None or (source.has_test_file and arguments.test is None):
        options = "--data, --test" if source.has_test_file else "--data"
        raise NeedsData(
            tr(
                "{name} does not carry its data. Name the table with {options}.",
                name=arguments.file,
                options=options,
            )
        )
    if document.withheld.edited:
        raise NeedsData(tr("The figure showed points edited by hand, which it does not carry."))
    return document.complete(_table(arguments.data, source.choices, arguments.test))


def with_options(scene: Scene, arguments: Namespace) -> Scene:
    names = (*_SETTINGS, "folds", "test_share", "panels")
    changes = {name: value for name in names if (value := getattr(arguments, name, None)) is not None}
    if scene.imported and (clash := next((name for name in _GENERATING if name in changes), None)):
        raise InputError(tr("--{option} is for generated data, not for a table.", option=clash.replace("_", "-")))
    if "test_share" in changes and (not scene.imported or scene.data is None or scene.data.held_out is not None):
        raise InputError(tr("--test-share needs a table that has no held-out rows yet."))
    if "target_degree" in changes:
        changes.setdefault("target", RANDOM)
    if not scene.imported and changes.keys() & {*_GENERATING, "seed"}:
        changes["data"] = None
    if changes.get("penalty") == "l0" and not changes.keys() & {"lam", "C"}:
        changes["C"] = scene.subset_size
    if "panels" in changes:
        changes["panels"] = tuple(dict.fromkeys(changes["panels"]))
    elif "penalty" in changes:
        changes["panels"] = with_region(scene.panels, changes["penalty"])
    if changes.keys() - {"panels"}:  # the saved views were of another picture
        changes["views"] = ()
    scene = scene.replace(**changes)
    return scene if arguments.gamma is None else scene.replace(factors=parse_factors(arguments.gamma, scene.size))


def scene_from(arguments: Namespace, worker: Worker, default: Scene | None = None) -> Scene:
    start = default if default is not None and arguments.preset is None else preset(arguments.preset or DEFAULT)
    path = arguments.file
    if path is None:
        unused = [name for name in (*TableChoices.model_fields, "test", "data") if getattr(arguments, name, None)]
        if unused:
            raise InputError(tr("--{option} needs a FILE.", option=unused[0].replace("_", "-")))
        return with_options(start, arguments)
    if holds_scene(path):
        return with_options(_document(arguments), arguments)
    with_options(Scene(), Namespace(lam=arguments.lam, C=arguments.C, gamma=None))  # refuse before a long read
    scene = with_options(with_data(start, _table(path, table_choices(arguments), arguments.test)), arguments)
    has_strength = arguments.lam is not None or scene.C is not None
    return scene if has_strength else validated(Analysis(scene, worker))

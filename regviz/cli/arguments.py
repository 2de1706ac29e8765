"""The options of each command."""

import argparse
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from regviz.charts.figures.options import SIZES
from regviz.charts.style.notation import BOOKS
from regviz.cli.streams import say
from regviz.errors import InputError
from regviz.files.presets import presets
from regviz.files.relevance import NoEffect
from regviz.files.topics import topics
from regviz.language import LANGUAGES, environment_language, later, set_language, tr
from regviz.model.actions.animation import SWEEPS
from regviz.model.bases import BASES
from regviz.model.losses import LOSSES
from regviz.model.penalties import PENALTIES
from regviz.model.penalties.factors import FACTORS
from regviz.model.samples.targets import TARGETS
from regviz.model.scene import Scene
from regviz.version import __version__

COMMANDS = ("fit", "export", "experiment", "homework")
_SPELLINGS = {
    "lam": "--lambda",
    "factors": "--gamma",
    "panels": "--panel",
    "titles": "--retitle",
    "ranges": "--range",
    "file": "FILE",
}
_ARGPARSE_WORDS = (
    later("usage: "),
    later("options"),
    later("positional arguments"),
    later("show this help message and exit"),
    later("argument %(argument_name)s: %(message)s"),
    later("invalid choice: %(value)r (choose from %(choices)s)"),
    later("invalid %(type)s value: %(value)r"),
    later("expected one argument"),
    later("unrecognized arguments: %s"),
    later("the following arguments are required: %s"),
)


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        super().__init__(allow_abbrev=False, **settings)
        self._negative_number_matcher = re.compile(r"-(\.?\d|inf)")  # so that −1e-3 is a value, and is explained

    def error(self, message: str) -> NoReturn:
        raise InputError(message)

    def _print_message(self, message: str, file: Any = None) -> None:
        say(message.removesuffix("\n"))


@contextmanager
def naming_options() -> Iterator[None]:
    """A refused setting is named as it was typed."""
    try:
        yield
    except NoEffect as error:
        option = _SPELLINGS.get(error.setting, "--" + error.setting.replace("_", "-"))
        if error.setting in Scene.model_fields and option not in parser_for("export")._option_string_actions:
            option = error.setting  # only --set can give it
        raise InputError(str(NoEffect(option, error.cause))) from None


def _names(text: str) -> list[str]:
    return text.split(",")


def _scene_options(parser: _Parser) -> None:
    add = parser.add_argument_group(tr("the scene")).add_argument
    add("--preset", metavar="NAME", help=", ".join(presets()))
    add(
        "--degree",
        type=int,
        metavar="Q",
        help=tr("from 0 to 30; with several inputs, of their products; for gaussian, the number of bumps"),
    )
    add("--terms", metavar="ORDERS", help=tr("keep only these orders, such as 2,9 or 0-3"))
    add("--basis", type=str.lower, choices=BASES)
    add("--loss", type=str.lower, choices=LOSSES, help=tr("logistic classifies a y that has two values"))
    add("--penalty", type=str.lower, choices=PENALTIES)
    add(
        "--lambda",
        type=float,
        dest="lam",
        metavar="L",
        help=tr("for a table, the default is validation's choice"),
    )
    add("--C", type=float, help=tr("the budget, instead of --lambda"))
    add("--prior-width", type=float, metavar="TAU", help=tr("the prior's width, instead of --lambda"))
    add("--l1-ratio", type=float, metavar="R", help=tr("the elastic net's share of L1"))
    add("--p", type=float, metavar="P", help=tr("the power of the penalty lp: from 0.5 to 100, or inf"))
    add(
        "--gamma",
        dest="factors",
        metavar="G",
        help=tr("one factor for each weight, or one of: {names}", names=", ".join(FACTORS)),
    )
    add("--intercept", type=str.lower, choices=("penalized", "free"))
    add(
        "--scale",
        type=str.lower,
        choices=("auto", "none"),
        help=tr("auto maps x to [-1, 1], or standardises several"),
    )
    add("--x-range", type=float, nargs=2, metavar=("LOW", "HIGH"), help=tr("the inputs that map to -1 and 1"))
    targets = tr('a formula such as "sin(2*pi*x)", or one of: {names}', names=", ".join(TARGETS))
    add("--target", metavar="F", help=targets)
    add("--target-degree", type=int, metavar="QF")
    add("--correlation", type=float, metavar="RHO", help=tr("of the two inputs of the target twins"))
    add("--units", type=float, metavar="FACTOR", help=tr("what the second of those inputs is multiplied by"))
    add("--noise", type=float, metavar="VARIANCE")
    add("--n", type=int, help=tr("points, from 2 to 1000"))
    add("--seed", type=int)
    add("--folds", type=int, metavar="K", help=tr("for choosing lambda; 0 leaves one out"))
    add("--set", action="append", metavar="SETTING=VALUE", help=tr("any setting of a scene, such as across=9"))
    parser.add_argument("--lang", choices=LANGUAGES)


def _table_options(parser: _Parser) -> None:
    add = parser.add_argument_group(tr("reading a table")).add_argument
    add(
        "--x",
        action="append",
        metavar="COLUMN",
        help=tr("an input column; repeat it for several"),
    )
    add("--all-inputs", action="store_true", default=None, help=tr("every other column that is fit to be an input"))
    add(
        "--skip",
        action="append",
        metavar="COLUMN",
        help=tr("a column that --all-inputs leaves out; repeat it for several"),
    )
    add("--y", metavar="COLUMN")
    add("--positive", metavar="LEVEL", help=tr("the class of y to take against the rest"))
    add("--negative", metavar="LEVEL", help=tr("the one class to take it against instead"))
    levels = tr("a column whose cells are levels, even digits and NA; repeat it for several")
    add("--category", action="append", metavar="COLUMN", help=levels)
    marks = tr("one more mark of a missing value, such as -999; repeat it for several")
    add("--missing", action="append", metavar="MARK", help=marks)
    add("--test", type=Path, metavar="FILE", help=tr("held-out rows, with the same columns"))
    add("--flag", metavar="COLUMN", help=tr("the column that marks the training rows"))
    add("--test-share", type=float, metavar="SHARE", help=tr("hold out this share of the rows, by the seed"))
    add("--sheet", metavar="NAME")
    add("--header-row", type=int, metavar="LINE", help=tr("0 if there is no header"))
    add("--encoding", metavar="NAME")
    add("--decimal", choices=(".", ","), metavar="MARK")
    orders = ("dmy", "mdy", "ymd", "md", "my")
    add("--date-order", type=str.lower, choices=orders, help=tr("of dates such as 01/02/2024 or Mar-01"))
    add("--hidden", type=str.lower, choices=("keep", "drop"), help=tr("a workbook's hidden or filtered-out rows"))
    add("--summary", type=str.lower, choices=("keep", "drop"), help=tr("a last row that looks like totals or means"))
    add("--data", type=Path, metavar="FILE", help=tr("the table that a figure was made from"))


def _figure_options(parser: _Parser) -> None:
    add = parser.add_argument_group(tr("the figure")).add_argument
    add(
        "-o",
        "--output",
        type=Path,
        required=True,
        metavar="OUT",
        help=tr("PNG, SVG, PDF, GIF, HTML or CSV, by its suffix"),
    )
    add(
        "--size",
        metavar="WxH",
        help=tr("pixels, or one of: {names}", names=", ".join(SIZES)),
    )
    add("--width", type=int, metavar="PIXELS")
    add("--height", type=int, metavar="PIXELS")
    add("--dpi", type=int)
    add("--font-size", type=float, metavar="POINTS")
    add("--columns", type=int, metavar="K")
    add("--theme", choices=("light", "dark"))
    add("--transparent", action="store_true", default=None)
    add("--caption", action="store_true", default=None, help=tr("state the settings under the figure"))
    for name in ("transparent", "caption"):
        add(f"--no-{name}", action="store_false", default=None, dest=name, help=tr("undo it in a saved figure"))
    add(
        "--embed-data",
        action="store_true",
        default=None,
        help=tr("the table's rows may be given away: a figure stores them, and a sweep or a page draws each one"),
    )
    add("--title", metavar="TEXT", help=tr("the figure's title; empty removes every panel's"))
    add("--retitle", nargs=2, action="append", dest="titles", metavar=("NAME", "TEXT"), help=tr("rewrite one title"))
    add(
        "--hide",
        action="extend",
        type=_names,
        metavar="NAME",
        help=tr("leave out a part; a wrong name lists the right ones"),
    )
    add(
        "--keep",
        action="extend",
        type=_names,
        metavar="NAME",
        help=tr("draw a part that a figure leaves out, such as cursor"),
    )
    add("--plain", action="store_true", default=None, help=tr("draw only what a textbook's figure would"))
    limits = tr("an axis's limits, such as error.x 0.01 100")
    add("--range", nargs=3, action="append", dest="ranges", metavar=("NAME", "LOW", "HIGH"), help=limits)
    add("--sweep", choices=SWEEPS, help=tr("a GIF, a page, or numbered frames"))
    add(
        "--frames",
        type=int,
        metavar="K",
        help=tr("of a sweep; the default is 40, or 61 for a page and 25 for each step of a lesson"),
    )


def parser_for(command: str | None) -> _Parser:
    purposes = {
        None: tr("Open the window."),
        "fit": tr("Print the numbers of a fit."),
        "export": tr("Write a figure, a sweep, a panel's numbers or a lesson's slides. No display is needed."),
        "experiment": tr("Average over many data sets."),
        "homework": tr("Write a data set for each student, and an answer key."),
    }
    parser = _Parser(prog=f"regviz {command or ''}".strip(), description=purposes[command])
    parser.set_defaults(command=command, file=None, test=None, data=None)
    if command is None:
        parser.epilog = tr("Other commands, each with its own --help: {names}.", names=", ".join(COMMANDS))
        parser.add_argument(
            "--topic", type=str.lower, metavar="ID", help=tr("the tab to open: {names}", names=", ".join(topics()))
        )
        parser.add_argument("--version", action="version", version=f"regviz {__version__}")
    if command in (None, "export"):
        panels = tr("repeat it for several; ID:SETTING=VALUE gives one a setting of its own")
        parser.add_argument("--panel", action="append", dest="panels", metavar="ID", help=panels)
        paths = tr("an input or a weight whose path is in colour; repeat it for several")
        parser.add_argument("--highlight", action="extend", type=_names, metavar="NAME", help=paths)
        space = tr("the picture beyond two weights")
        parser.add_argument("--space", type=str.lower, choices=("fold", "slice"), help=space)
        four = tr("the four fits' values, such as 0,0.01,1,100")
        parser.add_argument("--strip-lambdas", metavar="L,L,L,L", help=four)
        pin = tr("compare with a ghost that has this setting, such as lambda=0.1; repeat it for several")
        parser.add_argument("--ghost", action="append", metavar="SETTING=VALUE", help=pin)
        parser.add_argument("--lesson", metavar="ID", help=tr("a lesson's name, number or file; to export, also all"))
    if command in (None, "export", "homework"):
        parser.add_argument("--notation", type=str.lower, choices=BOOKS, help=tr("whose symbols to use"))
    if command in ("fit", "experiment"):
        parser.add_argument("--json", action="store_true")
    if command == "experiment":
        parser.add_argument("experiment", choices=("noise", "bias-variance"))
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=tr("a scene, or an exported figure"))
    elif command == "homework":
        students = tr("how many, or a text file with one name a line")
        parser.add_argument("--students", required=True, metavar="COUNT|FILE", help=students)
        parser.add_argument("-o", "--output", type=Path, required=True, metavar="FOLDER")
        parser.add_argument(
            "--key", type=Path, metavar="FILE", help=tr("the default is FOLDER-key.csv, beside the folder")
        )
        parser.add_argument(
            "--with-script", action="store_true", help=tr("the sheet includes the script that solves it")
        )
    else:
        kinds = tr("a table, a scene, or an exported figure")
        parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=kinds)
        _table_options(parser)
    if command == "export":
        _figure_options(parser)
    _scene_options(parser)
    return parser


def _with_formulas_attached(words: list[str]) -> list[str]:
    """argparse would take a formula such as -x^2 for an option."""
    joined: list[str] = []
    for word in words:
        if joined[-1:] == ["--target"] and re.match(r"-(?!-|[oh]$)", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def parse(words: list[str]) -> argparse.Namespace:
    vars(argparse)["_"] = lambda text: tr(text) if text in _ARGPARSE_WORDS else text  # it ships with no Chinese
    early = _Parser(add_help=False)  # the language comes first, so that help and errors are in it
    early.add_argument("--lang", choices=LANGUAGES)
    chosen, rest = early.parse_known_args(_with_formulas_attached(words))
    set_language(chosen.lang or environment_language())
    command = rest.pop(0) if rest and rest[0] in COMMANDS else None
    return parser_for(command).parse_args(rest, chosen)

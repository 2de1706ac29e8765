"""The command line. Bad input exits with status 2 and one line on standard error."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress

from regviz.cli import commands
from regviz.cli.arguments import naming_options, parse
from regviz.cli.streams import complain, prepare_streams
from regviz.errors import InputError
from regviz.view.libraries import explaining_missing_libraries

_COMMANDS = {
    None: commands.window,
    "fit": commands.fit,
    "export": commands.export,
    "experiment": commands.experiment,
    "homework": commands.homework,
}


def main(argv: Sequence[str] | None = None, explain: Callable[[str], None] = complain) -> int:
    prepare_streams()
    try:
        arguments = parse(list(sys.argv[1:] if argv is None else argv))
        with naming_options(), explaining_missing_libraries():
            _COMMANDS[arguments.command](arguments)
    except InputError as error:
        explain(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def desktop_main() -> int:
    """Run from a launcher, which has no console to show why regviz did not start."""
    return main(explain=_complain_in_a_box)


def _complain_in_a_box(message: str) -> None:
    complain(message)
    with suppress(ImportError, InputError):  # the trouble may be that there is no Qt, or no display
        from regviz.view.launch import show_failure

        show_failure(message)

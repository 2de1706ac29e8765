"""The command line. Bad input exits with status 2 and one line on standard error."""

import os
import sys
from collections.abc import Sequence

from regviz.cli import commands
from regviz.cli.arguments import parse
from regviz.errors import InputError
from regviz.language import tr

_COMMANDS = {
    None: commands.window,
    "fit": commands.fit,
    "export": commands.export,
    "experiment": commands.experiment,
    "homework": commands.homework,
}


def main(argv: Sequence[str] | None = None) -> int:
    try:
        arguments = parse(list(sys.argv[1:] if argv is None else argv))
        _COMMANDS[arguments.command](arguments)
        sys.stdout.flush()
    except InputError as error:
        return _refuse(str(error))
    except ImportError as error:
        return _refuse(tr("A library that regviz needs is missing: {reason}. scripts/run installs it.", reason=error))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


def _refuse(message: str) -> int:
    print("regviz:", *message.splitlines(), file=sys.stderr)
    return 2

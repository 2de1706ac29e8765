"""The failures that regviz explains to its user. Anything else is a bug."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message is one translated line that names the cause."""


class Unavailable(InputError):
    """The settings are valid but this number or picture does not exist for them. The message says why."""


class Pending(Unavailable):
    """The answer is still being computed in the background."""


@contextmanager
def unless_impossible() -> Iterator[None]:
    """`suppress(Unavailable)` for work that is cached, which must not settle for less while an answer is on its way."""
    try:
        yield
    except Pending:
        raise
    except Unavailable:
        pass


class Cancelled(Exception):
    """The user stopped a long task."""

"""The failures that regviz explains to its user. Anything else is a bug."""


class InputError(ValueError):
    """Bad input. The message is one translated line that names the cause."""


class Unavailable(InputError):
    """The settings are valid but this number or picture does not exist for them. The message says why."""


class Pending(Unavailable):
    """The answer is still being computed in the background."""


class Cancelled(Exception):
    """The user stopped a long task."""

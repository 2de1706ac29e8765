"""Topics: the window's tabs. Each is a lesson step that makes one point, on a scene chosen to make it."""

import tomllib
from functools import cache

from regviz.bundled import RESOURCES
from regviz.errors import InputError
from regviz.files.lessons import Step, Text
from regviz.language import tr

FIRST_TOPIC, OWN_TOPIC = "geometry", "my-panels"


class Topic(Step):
    """`title` names the tab, and `text` says what to drag and what to watch. The tests check its `claims`."""

    asks: Text
    penalties: tuple[str, ...] | None = None  # those that it offers; None: all of them
    classifies: bool = False
    subject: str | None = None  # the panel without which it has no point to make
    fewest_weights: int = 0  # penalized ones, of shared data, on which it can make its point
    most_weights: int | None = None
    least_pull: float = 0.0  # on shared data, λ is raised until the penalty cancels this share of ∇E_in at w = 0
    held_out_share: float = 0.0  # of a table's rows, if it has held none out and the topic needs an error outside
    many_weights: str | None = None  # the preset behind *11 weights*, if it has two weights itself

    @property
    def holds_prior_width(self) -> bool:
        return "prior_width" in self.scene

    def offers(self, penalty: str) -> bool:
        return self.penalties is None or penalty in self.penalties


@cache
def topics() -> dict[str, Topic]:
    """Return the topics in order, by ID: the file's name without its number."""
    paths = sorted((RESOURCES / "topics").glob("*.toml"), key=lambda path: int(path.stem.partition("-")[0]))
    return {path.stem.partition("-")[2]: Topic.checked(tomllib.loads(path.read_text("utf-8"))) for path in paths}


def topic(name: str) -> Topic:
    if name not in topics():
        raise InputError(
            tr("There is no topic {name!r}. Choose from {choices}.", name=name, choices=", ".join(topics()))
        )
    return topics()[name]

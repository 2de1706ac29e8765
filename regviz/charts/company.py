"""A panel learns here what the others on show mean for it, and never looks for one by name."""

from enum import Enum, auto
from typing import NamedTuple

from regviz.model.fitting.penalty import Penalty


class Overlay(Enum):
    """An overlay is something that one panel adds to the pictures of others while it is on show."""

    ITERATE = auto()  # the hypothesis that gradient descent has reached
    ERRORS_APART = auto()  # descent's errors have a panel of their own, so its walk needs no graphs beside it
    BELIEFS = auto()  # curves drawn from the prior and the posterior, and the predictive band


class Company(NamedTuple):
    """These are the facts about all the panels on show, gathered from what each one declares."""

    overlays: frozenset[Overlay] = frozenset()
    regions: tuple[Penalty, ...] = ()  # the penalties whose regions are drawn
    solves_every_lambda: bool = False  # so the whole path costs another panel nothing
    validates: bool = False  # cross-validation is on show, so another panel can mark its choice at no cost
    has_own_penalty: bool = False  # the panel was given one for itself, and so compares it with no other
    stops_early: bool = False  # an unpenalized descent is the only subject, so the scene's own λ plays no part

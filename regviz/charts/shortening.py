"""A table's own names are shortened to the room that there is, and no two come out the same."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

from regviz.charts.chart import Plot
from regviz.charts.style.theme import SMALL
from regviz.charts.typesetting import Typesetter

_FEWEST = 6  # letters that are kept however little room there is
_TITLE_OVERHANG = 20  # pixels: an axis's title may be this much longer than the axis


def shortened(names: Sequence[str], measure: Callable[[str], float], room: float) -> list[str]:
    """Return the names, with those that measure more than `room` cut in the middle. Mathematics is never cut.

    Names that would then be alike keep the part where they first differ, and if that fails too they are numbered.
    """

    def cut(name: str, difference: int | None = None) -> str:
        if "$" in name or measure(name) <= room:
            return name
        letters = max(int(len(name) * room / measure(name)), _FEWEST)
        while letters > _FEWEST and measure(_abridged(name, letters, difference)) > room:
            letters -= 1
        return name if letters >= len(name) else _abridged(name, letters, difference)

    texts = [cut(name) for name in names]
    for group in _alike(texts):
        difference = len(os.path.commonprefix([names[index] for index in group]))  # noqa: RUF071  (not paths)
        for index in group:
            texts[index] = cut(names[index], difference)
    while groups := _alike(texts):
        for count, index in enumerate(groups[0], 1):
            texts[index] += f" ({count})"
    return texts


def _abridged(name: str, letters: int, difference: int | None) -> str:
    """Return about this many letters: the name's two ends, or its start and the part from just before `difference`."""
    if difference is None:
        return f"{name[: letters - letters // 2]}…{name[-(letters // 2) :]}"
    head = letters // 3
    start = max(min(difference - head, len(name) - (letters - head)), head)
    end = start + letters - head
    return name[:head] + "…" * (start > head) + name[start:end] + "…" * (end < len(name))


def _alike(texts: list[str]) -> list[list[int]]:
    """Return the places of each text that occurs more than once."""
    places = defaultdict(list)
    for index, text in enumerate(texts):
        places[text].append(index)
    return [group for group in places.values() if len(group) > 1]


@lru_cache(maxsize=16)
def fitted(names: tuple[str, ...], typesetter: Typesetter, room: float, size: int = SMALL) -> tuple[str, ...]:
    """Return the names, shortened to `room` pixels in type of this size."""
    return tuple(shortened(names, lambda text: typesetter.width(text, size), room))


def fit_titles(plot: Plot) -> None:
    """Shorten the titles of axes that are named after a table's columns, each to the length of its own axis."""
    titles, typesetter = (plot.x.label, plot.y.label), plot.typesetter
    if titles[0] != titles[1]:
        plot.x = plot.x._replace(label=fitted(titles, typesetter, plot.rect.width + _TITLE_OVERHANG)[0])
        plot.y = plot.y._replace(label=fitted(titles, typesetter, plot.rect.height + _TITLE_OVERHANG)[1])

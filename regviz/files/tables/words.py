"""A column of words to the numbers of its levels."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from regviz.errors import InputError
from regviz.files.tables.cells import UNCALCULATED, is_error, is_value, level_key
from regviz.files.tables.columns import Column
from regviz.files.tables.kinds import MAX_LEVELS, are_levels, levels_of
from regviz.files.tables.roles import can_be_category
from regviz.files.tables.source import NeedsChoice, Row, WrongKind, listed, shortened, typed
from regviz.files.tables.summaries import refuse_summary_level
from regviz.files.tables.values import Cell
from regviz.files.tables.xlsx import uncalculated
from regviz.language import tr
from regviz.model.arrays import Array, Mask
from regviz.model.samples.data import Data, TableChoices


class WordReader:
    """Levels are numbered as they turn up. It goes on to read the test file, which may bring no new one."""

    def __init__(self, column: Column) -> None:
        self.column = column
        self._first_cells: list[Cell] = []  # one for each level
        self._level_by_key: dict[str, int] = {}
        self._level_by_text: dict[str, float] = dict.fromkeys(column.missing, math.nan)
        self._uses: Counter[str] = Counter()
        self._blocks: list[Array] = []
        self._is_closed = False

    def read(self, rows: Sequence[Row], column: Column) -> None:
        texts = [" ".join(cells[column.position].split()) for _, cells in rows]
        for (line, _), text in zip(rows, texts, strict=True):
            if text not in self._level_by_text:
                self._level_by_text[text] = self._level_of(Cell(line, column, text))
        if not self._is_closed:
            self._uses.update(texts)
        self._blocks.append(np.array([self._level_by_text[text] for text in texts], dtype=float))

    def _level_of(self, cell: Cell) -> int:
        if cell.text == UNCALCULATED:
            raise uncalculated(cell.line, cell.column.position)
        if is_error(cell.text) and cell.text != "#N/A":
            raise InputError(tr("{cell} does not belong in a column of words.", cell=cell))
        if is_value(cell.text) and self.column.kind != "levels":
            raise WrongKind(tr("{cell} does not belong in a column of words.", cell=cell))
        key = level_key(cell.text)
        if key not in self._level_by_key:
            if self._is_closed:
                raise InputError(tr("{cell} does not occur in the main table.", cell=cell))
            if len(self._first_cells) == MAX_LEVELS:
                raise self._too_many_levels()
            self._level_by_key[key] = len(self._first_cells)
            self._first_cells.append(cell)
        return self._level_by_key[key]

    def finish(self) -> Array:
        """Returns the levels of the rows read since the last call."""
        if not self._is_closed and self._first_cells:
            self._check_levels()
        blocks, self._blocks, self._is_closed = self._blocks, [], True
        return np.concatenate([np.empty(0), *blocks])

    @property
    def words(self) -> list[str]:
        """Returns each level in its commonest spelling."""
        spellings = {self._level_by_text[text]: text for text, _ in reversed(self._uses.most_common())}
        return [spellings[level] for level in range(len(self._first_cells))]

    def check_summaries(self) -> None:
        counts = Counter[float]()
        for text, uses in self._uses.items():
            counts[self._level_by_text[text]] += uses
        levels = [(cell.line, cell.text) for cell in self._first_cells]
        refuse_summary_level(levels, [counts[level] for level in range(len(levels))])

    def _check_levels(self) -> None:
        column = self.column
        if column.has_levels and not (column.is_declared or are_levels(column.present)):
            first = next((cell for cell in self._first_cells if not is_value(cell.text)), self._first_cells[0])
            text = tr("{cell} is not a number, and its column is no category, as its words seldom recur.", cell=first)
            if can_be_category(column):
                remedy = tr("--category {column} to take its cells as levels", column=typed(column.key))
                text = tr("{problem} Give {remedies}.", problem=text, remedies=remedy)
            raise NeedsChoice(text)

    def _too_many_levels(self) -> InputError:
        return NeedsChoice(
            tr(
                "The column “{name}” is no category: it has more than {limit} different values.",
                name=shortened(self.column.key),
                limit=MAX_LEVELS,
            )
        )


class ClassReader(WordReader):
    """Reads an output, whose levels must make two classes."""

    def __init__(self, column: Column, choices: TableChoices) -> None:
        super().__init__(column)
        self._positive, self._negative = choices.positive, choices.negative

    def classes(self, levels: Array) -> tuple[Array, tuple[str, str]]:
        """Returns −1 or +1 for each row, and the names of those two classes."""
        words = self.words
        if self._positive is None:
            if len(words) != 2:
                raise self._no_classes(words)
            negative, positive = in_order(words)
        else:
            positive = words[self._level_named(self._positive, "--positive")]
            others = [word for word in words if word != positive]
            if self._negative is not None:
                others = [words[self._level_named(self._negative, "--negative")]]
            if not others:
                raise self._no_classes(words)
            negative = others[0] if len(others) == 1 else tr("not {name}", name=positive)
        return np.where(levels == words.index(positive), 1.0, -1.0), (negative, positive)

    def in_other_classes(self, levels: Array) -> Mask:
        """Returns a mask of the rows that belong to neither class of a chosen pair."""
        if self._positive is None or self._negative is None:
            return np.zeros(len(levels), dtype=bool)
        pair = self._level_named(self._positive, "--positive"), self._level_named(self._negative, "--negative")
        if pair[0] == pair[1]:
            raise NeedsChoice(tr("--positive and --negative name the same class."))
        return ~np.isin(levels, pair) & ~np.isnan(levels)

    def _level_named(self, name: str, option: str) -> int:
        level = self._level_by_key.get(level_key(" ".join(name.split())))
        if level is None:
            raise NeedsChoice(
                tr(
                    "The output has no class “{name}”. Choose with {option} from: {classes}",
                    name=shortened(name),
                    option=option,
                    classes=listed(in_order(self.words)),
                )
            )
        return level

    def _check_levels(self) -> None:
        if self._positive is None and len(levels_of(self.column.present)) > 2:
            raise self._no_classes(self.words)

    def _no_classes(self, words: list[str]) -> InputError:
        if len(words) == 1 and self.column.kind == "levels":
            text = tr("The output “{name}” has only one class.", name=shortened(self.column.key))
            return InputError(text)
        if len(words) > 1 and are_levels(self.column.present):
            return _class_question(self.column.key, list(self.column.present))
        return NeedsChoice(
            tr(
                "{cell} is not a number. An output needs numbers or classes, and this one has: {words}",
                cell=self._first_cells[0],
                words=listed(words, 6),
            )
        )


def ask_for_classes(data: Data) -> None:
    """Asks which to take, if an output that is to be classified numbers more than two classes."""
    values, counts = np.unique(data.y, return_counts=True)
    if 2 < len(values) <= MAX_LEVELS:
        cells = Counter(dict(zip((f"{value:.12g}" for value in values), counts.tolist(), strict=True)))
        if are_levels(cells):
            raise _class_question(data.y_name, list(cells))


def _class_question(name: str, cells: Sequence[str]) -> NeedsChoice:
    classes = classes_among(cells)
    return NeedsChoice(
        tr(
            "The output “{name}” has {count} classes: {classes}. "
            "Give --positive to take one against the rest, and --negative as well to take a pair.",
            name=shortened(name),
            count=len(classes),
            classes=listed(classes, 12),
        )
    )


def classes_among(cells: Sequence[str]) -> list[str]:
    """Returns one spelling of each level, in order."""
    return in_order(list({level_key(cell): cell for cell in reversed(cells)}.values()))


def in_order(words: Sequence[str]) -> list[str]:
    """Sorts levels by their values if all are numbers, and otherwise as text."""
    try:
        return sorted(words, key=float)
    except ValueError:
        return sorted(words)

"""Rows of totals, means and the like. Their label is in a column that is not read, so they would become points."""

import math
import re
from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from regviz.errors import InputError
from regviz.files.tables.columns import Column
from regviz.files.tables.layout import Layout
from regviz.files.tables.source import NeedsChoice, Row, shortened
from regviz.language import tr
from regviz.model.arrays import Array

CLOSING_ROWS = 20
_MOST_UNLABELLED = 3  # such as a sum, a mean and a deviation
_LEAST_SUMMARISED = 4

_SUMMARY = re.compile(
    r"""\W* (?:(?:grand|sub|overall|column|sample|group|weighted|arithmetic|geometric)[-_\ ]?)?
    (?: totals? | sums? | means? | averages? | avg | medians? | variance | minimum | maximum | quartile
      | std | st(?:d|andard)?[._\ ]*(?:dev(?:iation)?|err(?:or)?)(?:\.[sp])?
      | summe | gesamt | mittelwert | durchschnitt | somme | moyenne | promedio | totale
      | [合总總小共累][计計] | [总總求]和 | [汇匯][总總] | [总總]?平均[值数數]? | 均值 | 中位[数數] | 中值
      | [标標][准準](?:偏?差|[误誤]差?) | 方差 | 最[大小]值 )
    (?:[_\ ](?:values?|all|overall))? (?:\s*[(（].*[)）] | \s*(?:±|\+/-).*)? \W*""",
    re.IGNORECASE | re.VERBOSE,
)
# Max is a name too, and SD a state, so these need the row's numbers to agree.
_MAY_BE_SUMMARY = re.compile(
    r"(?:min|max|s\.?d|s\.?e\.?m?|var|n|count|range|all|overall|ave|av|[μσΣ∑]|最[大小高低]|[计計个個][数數])\W*",
    re.IGNORECASE,
)
_SUBTOTAL = re.compile(r"sub[-_ ]?total|小[计計]", re.IGNORECASE)
_GRADE = re.compile(r"(?:very )?(?:good|poor|bad|fair|excellent|low|high)|(?:above|below)[ _-]average", re.IGNORECASE)


class SummaryCheck:
    """A label left of the numbers counts in any row. Further right it may be a note, and counts only at the end."""

    def __init__(self, layout: Layout, used: Sequence[Column]) -> None:
        taken = {column.position for column in used}
        samples = {
            position: [cells[position] for _, cells in layout.sample]
            for position in range(len(layout.names))
            if position not in taken
        }
        self._label_columns = list(samples)
        self._categories = {label for sample in samples.values() if _holds_categories(sample) for label in sample}
        self._leading_columns = [
            position
            for position in self._label_columns
            if position < min(taken) and (position == 0 or position not in layout.shape.number_columns)
        ]
        self._last_rows: deque[Row] = deque(maxlen=CLOSING_ROWS)

    def see(self, rows: Sequence[Row], *, wary: bool) -> None:
        self._last_rows.extend(rows)
        for position in self._leading_columns if wary else ():
            for line, cells in rows:
                if (
                    not cells[position].isdigit()
                    and _is_summary(cells[position])
                    and cells[position].strip() not in self._categories
                ):
                    raise _refusal(line, cells[position])

    def finish(self, values: Array) -> None:
        """`values` has a row for each row seen."""
        rows = list(self._last_rows)
        # Where the rows above are labelled, a row that is not stands out.
        labelled = [position for position in self._leading_columns if rows and rows[0][1][position].strip()]
        suspects = []
        end = len(values)
        for line, cells in reversed(rows):
            labels = [cells[position].strip() for position in self._label_columns]
            labels = [label for label in labels if label not in self._categories]
            if label := next(filter(_is_summary, labels), ""):
                raise _refusal(line, label)
            label = next(filter(_MAY_BE_SUMMARY.fullmatch, labels), "")
            lacks_label = bool(labelled) and not any(cells[position].strip() for position in labelled)
            is_complete = not np.isnan(values[end - 1]).any()
            if is_complete and not (label or lacks_label):
                break
            end -= 1
            if is_complete:
                suspects.append((line, label, values[end]))
        for line, label, row in reversed(suspects):
            if _is_statistic(row, values[:end], is_labelled=bool(label)):
                raise _refusal(line, label)

    def first_unlabelled(self, values: Array) -> tuple[int, int] | None:
        """Returns the line and the number of closing rows that only their numbers show to be a summary."""
        for count in range(min(_MOST_UNLABELLED, len(self._last_rows)), 0, -1):
            above, (first, *others) = values[:-count], values[-count:]
            if _sums_up(first, above) and all(_is_statistic(row, above, is_labelled=True) for row in others):
                return self._last_rows[-count][0], count
        return None


def summary_question(line: int) -> NeedsChoice:
    return NeedsChoice(
        tr(
            "Line {line} has the totals or the means of the rows above. "
            "Give --summary drop to leave it out, or --summary keep if it is data.",
            line=line,
        )
    )


def refuse_summary_level(levels: Sequence[tuple[int, str]], counts: Sequence[int]) -> None:
    """`levels` are a category's words, each with its first line. "Mean" may be a level, if it recurs."""
    if not _holds_categories([word for _, word in levels]):
        for (line, word), count in zip(levels, counts, strict=True):
            if _is_summary(word) and (count == 1 or _SUBTOTAL.search(word)):
                raise _refusal(line, word)


def _sums_up(row: Array, above: Array) -> bool:
    """Small whole numbers often equal their rounded mean, so the row must also stand out from the others."""
    if len(row) < 2 or len(above) < _LEAST_SUMMARISED or np.isnan(row).any():
        return False

    def holds(statistic: Callable[[Array], float]) -> bool:
        """Checks column by column, since the first one nearly always says no."""
        present = (column[~np.isnan(column)] for column in above.T)
        return all(
            len(column) and math.isclose(statistic(column), value, abs_tol=0.501 * 10.0**-decimals)
            for column, value, decimals in zip(present, row, _decimals(row), strict=True)
        )

    if holds(np.sum):
        return bool((np.abs(row) > np.nanmax(np.abs(above), axis=0)).all())
    if not holds(np.mean):
        return False
    steps = np.diff(above, axis=0)
    breaks_an_order = ((steps > 0).all(axis=0) | (steps < 0).all(axis=0)).any()
    usual_decimals = np.max([_decimals(np.nan_to_num(other)) for other in above[-CLOSING_ROWS:]], axis=0)
    return bool(breaks_an_order or (_decimals(row) > usual_decimals).any() or (_decimals(row) > 1).all())


def _decimals(row: Array) -> Array:
    return np.array([len(np.format_float_positional(value, trim=".").partition(".")[2]) for value in row])


def _is_summary(label: str) -> bool:
    return len(label) < 60 and bool(_SUMMARY.fullmatch(label))


def _holds_categories(labels: Sequence[str]) -> bool:
    """The word "average" is a grade beside "good", and "mean" no summary where every row has such a label."""
    names_statistics = all(_is_summary(label) or _MAY_BE_SUMMARY.fullmatch(label) for label in labels)
    has_grades = any(map(_GRADE.fullmatch, labels))
    return names_statistics or (has_grades and {label.lower() for label in labels if _is_summary(label)} == {"average"})


def _is_statistic(row: Array, above: Array, *, is_labelled: bool) -> bool:
    """Tells whether one statistic of the rows above gives every number of the row, as far as it is rounded."""
    columns = [column[~np.isnan(column)] for column in above.T]
    if min(map(len, columns), default=0) < 2:
        return False
    with np.errstate(over="ignore"):
        statistics = np.array([_statistics(column, is_labelled) for column in columns]).T
    return bool(np.isclose(statistics, row, rtol=1e-9, atol=0.501 * 10.0 ** -_decimals(row)).all(axis=1).any())


def _statistics(column: Array, is_labelled: bool) -> list[float]:
    deviation = column.std(ddof=1)
    likeliest = [column.sum(), column.mean(), deviation]
    if not is_labelled:
        return likeliest
    spreads = [column.std(), column.var(), deviation**2, deviation / np.sqrt(len(column)), np.ptp(column)]
    return [*likeliest, *spreads, column.min(), column.max(), len(column)]


def _refusal(line: int, label: str) -> InputError:
    place = f"{line} ({shortened(label.strip())})" if label else line
    return InputError(tr("Line {line} is a summary of other rows. Delete it, or start it with #.", line=place))

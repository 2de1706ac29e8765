"""Doubts about the header that was found, or about there being none. Each is a question that --header-row answers."""

import math
import re

import numpy as np

from regviz.files.tables.cells import MISSING, is_comment, is_number, marks_that_fit, number_in, starts_like_number
from regviz.files.tables.layout import Layout, is_units_row, names_wanted, uncommented
from regviz.files.tables.source import NeedsChoice
from regviz.language import tr
from regviz.model.arrays import Array
from regviz.model.samples.data import MAX_MAGNITUDE, TableChoices

YEARS = range(1800, 2201)
# How far outside its column a first number must lie, in widest gaps between the column's other values.
APART, WELL_APART, FAR_APART = 2, 4, 10
NEIGHBOURS = 12
OFF_TREND = 3.5  # standard errors

_PREAMBLE_KEY = re.compile(
    r".*[:：=]|title|author|operator|user|source|project|experiment|instrument|device|file(?: ?name)?|notes?|comments?"
    r"|description|标题|作者|操作员|来源|仪器|备注",
    re.IGNORECASE,
)
_NAME_WITH_UNIT = re.compile(r"\w.*[(\[（].+[)\]）]")


def check_header(layout: Layout, choices: TableChoices) -> None:
    if choices.header_row is not None or layout.is_header_sure or layout.turned_lines:
        return
    names = list(layout.names)
    if layout.shape.has_only_words and layout.shape.levels_in(names) and not names_wanted(names, choices):
        raise _header_or_data(layout.header_line)
    if not layout.header_line and _starts_with_numeric_names(layout, choices.decimal):
        raise _header_or_data(layout.first_line)
    if layout.above_header and not names_wanted(names, choices) and _has_rival_header(layout):
        raise NeedsChoice(
            tr(
                "Line {upper} or line {lower} could name the columns. Choose with --header-row.",
                upper=layout.above_header[0],
                lower=layout.header_line,
            )
        )


def _header_or_data(line: int) -> NeedsChoice:
    return NeedsChoice(
        tr(
            "Line {line} is unlike the rows below it. Give --header-row {line} if it names the columns, "
            "or --header-row 0 if it is data.",
            line=line,
        )
    )


def _has_rival_header(layout: Layout) -> bool:
    """Under another full row of words, the supposed names may be unfamiliar units, or data."""
    assert layout.above_header is not None
    (line, cells), shape, sample = layout.above_header, layout.shape, layout.sample
    names = [name for name in layout.names if name]
    line_spacing = sample[1][0] - sample[0][0] if len(sample) > 1 else 1
    if layout.header_line - line > line_spacing:
        return False
    if is_comment(cells) and not (layout.header_is_comment or (is_units_row(names) and max(map(len, names)) > 1)):
        return False
    cells = uncommented(cells, shape)
    rivals = [name for name in shape.names_in(cells) or () if name]
    if len(rivals) < len(names) or shape.may_be_data(cells):
        return False
    are_surely_names = all(len(name) == 1 for name in names) or any(map(_NAME_WITH_UNIT.fullmatch, names))
    is_surely_preamble = _is_preamble(rivals, shape.aligned_by_spaces) and not _is_preamble(names, False)
    return not (are_surely_names or is_surely_preamble)


def _is_preamble(cells: list[str], aligned_by_spaces: bool) -> bool:
    """Tells whether it is like "Operator, Jane", or a title that its commas or spaces have parted."""
    is_prose = any(len(words) > 3 or any(map(starts_like_number, words)) for words in map(str.split, cells))
    is_sentence = aligned_by_spaces and cells[0].istitle() and " ".join(cells[1:]).islower()
    return is_prose or is_sentence or bool(_PREAMBLE_KEY.fullmatch(cells[0]))


def _starts_with_numeric_names(layout: Layout, decimal: str | None) -> bool:
    """A row that reads like names must show that it belongs with the rest. Any other must stand far apart."""
    first, *rest = (layout.shape.number_cells(cells) for _, cells in layout.sample)
    positions = [position for position, cell in enumerate(first) if is_number(cell)]
    row = [_value(first[position], decimal) for position in positions]
    if len(set(row)) < max(2, len(row)) or not np.isfinite(row).all():
        return False
    texts = [first[position] for position in positions]
    counts = any(texts == [str(start + step) for step in range(len(texts))] for start in (0, 1))
    are_years = all(text.isdigit() and value in YEARS for text, value in zip(texts, row, strict=True))
    has_corner = positions[0] > 0 and (not first[0] or not (first[0] in MISSING or starts_like_number(first[0])))
    if has_corner and rest and (counts or are_years):  # ",0,1" over an index, or "id,2021,2022"
        return True
    below = [[cells[position] for cells in rest if is_number(cells[position])] for position in positions]
    is_timeline = are_years and set(np.abs(np.diff(row))) in ({1}, {5}, {10})
    if is_timeline and not any(cells and all(map(_is_year, cells)) for cells in below):
        return True
    columns = [
        np.array([value, *(_value(text, decimal) for text in cells)]) for value, cells in zip(row, below, strict=True)
    ]
    columns = [column[np.isfinite(column)] for column in columns]
    if min(map(len, columns)) <= (2 if are_years else 3):
        return False
    distances = [_distance(column) for column in columns]
    if not (counts or are_years or has_corner):
        return 2 * sum(distance > FAR_APART for distance in distances) > len(distances)
    if counts and row[0] == 0 and _breaks_the_pattern(columns):  # pandas writes 0,1 unless it is given names
        return True
    cells_below = [text for cells in below for text in cells]
    only_whole_row = not any(text.lstrip("-−").isdigit() for text in cells_below)
    if only_whole_row and any(text.endswith((".0", ",0")) for text in cells_below):  # as data it would be 0.0,1.0
        return True
    if any(map(_steps_evenly, columns)):
        return max(distances) > WELL_APART
    if max(distances) > APART:
        return True
    return (only_whole_row or (counts and len(row) > 2)) and not all(map(_is_monotonic, columns))


def _is_year(text: str) -> bool:
    return text.isdigit() and _value(text, ".") in YEARS


def _value(text: str, decimal: str | None) -> float:
    marks = marks_that_fit(text)
    value = number_in(text, decimal if decimal in marks else "," if "," in text and "," in marks else marks[0])
    return value if abs(value) <= MAX_MAGNITUDE else math.nan


def _distance(column: Array) -> float:
    """Returns the first value's distance from the others. In 1000, 100, 10, 1 it is small, on a log scale."""
    scales = [column, np.log(column)] if column.min() > 0 and column[1:].max() > 10 * column[1:].min() else [column]
    distances = []
    for values in scales:
        others = np.sort(values[1:])
        outside = float(max(others[0] - values[0], values[0] - others[-1], 0))
        widest_gap = float(np.diff(others).max())
        distances.append(outside / widest_gap if widest_gap else 0.0)
    return min(distances)


def _breaks_the_pattern(columns: list[Array]) -> bool:
    """Tells whether the first row is out of step with an even grid, or off the curve that its neighbours follow."""
    x, y = columns[0], columns[-1]
    if len(x) > 4 and _steps_evenly(x[1:]) and _steps_evenly(x[2:]) and not _steps_evenly(x):
        return True
    if len(x) != len(y):
        return False
    nearest = np.argsort(np.abs(x - x[0]), kind="stable")[: NEIGHBOURS + 1]
    x, y = x[nearest], y[nearest]
    scales = [y, np.log(y)] if y.min() > 0 else [y]
    degrees = (1, 2) if len(x) > 5 else (1,)
    return all(_is_off_curve(x, values, degree) for values in scales for degree in degrees)


def _is_off_curve(x: Array, y: Array, degree: int) -> bool:
    """Judges by the prediction interval, at the first point, of a polynomial through the others."""
    powers = np.vander(x / (np.abs(x).max() or 1), degree + 1)
    y = y / (np.abs(y).max() or 1)
    inverse = np.linalg.pinv(powers[1:])
    misses = y - powers @ inverse @ y[1:]
    variance = np.sum(misses[1:] ** 2) / (len(x) - degree - 2) * (1 + np.sum((powers[0] @ inverse) ** 2))
    return bool(abs(misses[0]) > OFF_TREND * np.sqrt(variance) + 1e-9)


def _steps_evenly(column: Array) -> bool:
    first_step, second_step = np.diff(column[:3])
    return bool(first_step) and math.isclose(first_step, second_step, rel_tol=0.02)


def _is_monotonic(column: Array) -> bool:
    steps = np.diff(column)
    return bool((steps > 0).all() or (steps < 0).all())

"""Whether a column in which every point is followed by three digits, as in 1.020, counts thousands."""

import math
from collections.abc import Sequence

import numpy as np

from regviz.files.tables.cells import digits_and_sign
from regviz.files.tables.source import Row
from regviz.model.arrays import Array

SMALLEST_TELLING_WHOLE = 10  # 0, 1 and 2 are common exact values among decimals


class DottedColumn:
    """The evidence is in its whole numbers: 950 belongs with 1,020 and 1,200, not with 1.02 and 1.2."""

    def __init__(self) -> None:
        self.first: tuple[int, str] | None = None  # the line and text of the first cell with a point
        self._keeps_zeros = False
        self._dotted = self._whole = (math.inf, 0.0)  # the least and greatest magnitudes

    def add(self, rows: Sequence[Row], texts: Sequence[str], values: Array) -> None:
        sizes = np.abs(values)
        has_point = np.array(["." in text for text in texts])
        self._whole = _widened(self._whole, sizes[~has_point & (sizes >= SMALLEST_TELLING_WHOLE)])
        self._dotted = _widened(self._dotted, sizes[has_point])
        for index in np.flatnonzero(has_point).tolist():
            text = texts[index].strip()
            self.first = self.first or (rows[index][0], text)
            self._keeps_zeros |= digits_and_sign(text)[0].endswith("0")

    def suggests_thousands(self, *, in_workbook: bool) -> bool:
        (least, most), (least_whole, most_whole) = self._dotted, self._whole
        if not most_whole:
            return False
        if self._keeps_zeros:  # what writes the decimal 1.020 would write 950.000
            return True
        if in_workbook:  # only a cell of text keeps its zeros, and the others are numbers already
            return False
        spread_as_decimals = max(most, most_whole) / min(least, least_whole)
        spread_as_thousands = max(1000 * most, most_whole) / min(1000 * least, least_whole)
        # One whole number may be an exact start, such as 100. Several, and no 1.5 or 1.25, are no accident.
        return least_whole < most_whole or spread_as_thousands < spread_as_decimals


def _widened(span: tuple[float, float], sizes: Array) -> tuple[float, float]:
    return float(sizes.min(initial=span[0])), float(sizes.max(initial=span[1]))

"""How an exported figure looks."""

from typing import Literal, Self

from pydantic import Field, model_validator

from regviz.charts.style.theme import POINTS_PER_EM
from regviz.errors import InputError
from regviz.language import later, tr
from regviz.model.checked import CheckedModel

MAX_SIDE, MAX_PIXELS, MAX_COLUMNS = 20_000, 120_000_000, 16
SIZES = {  # title, and width, height and DPI
    "slide": (later("Slide, 16:9"), (1920, 1080, 144)),
    "row": (later("A row across a slide"), (1920, 600, 144)),
    "half-slide": (later("Half a slide"), (1200, 1080, 180)),
    "column": (later("Paper, one column (3.4 in)"), (2040, 1680, 600)),
    "page": (later("Paper, full width (7 in)"), (4200, 2700, 600)),
}


class FigureOptions(CheckedModel):
    """Sizes are in pixels, and with the DPI they also give an SVG's or PDF's size in inches."""

    width: int = Field(default=1920, ge=64, le=MAX_SIDE)
    height: int = Field(default=1080, ge=64, le=MAX_SIDE)
    dpi: int = Field(default=144, ge=10, le=4800)
    font_size: float | None = Field(default=None, ge=2, le=96)  # in points; None: as large as the panels allow
    columns: int | None = Field(default=None, ge=1, le=MAX_COLUMNS)
    theme: Literal["light", "dark"] = "light"
    transparent: bool = False
    caption: bool = False
    embed_data: bool = False

    @model_validator(mode="after")
    def _within_memory(self) -> Self:
        if self.width * self.height > MAX_PIXELS:
            raise InputError(tr("A figure can have up to {limit} million pixels.", limit=MAX_PIXELS // 10**6))
        return self

    @property
    def chosen_scale(self) -> float | None:
        """Pixels for each logical pixel. One factor scales type, lines and markers together."""
        return None if self.font_size is None else self.font_size / POINTS_PER_EM * self.dpi / 96

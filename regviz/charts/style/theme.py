"""These are all the colours, type sizes and shared pens. The hues are Okabe and Ito's, each with one meaning."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

EM = 13  # type size in logical pixels; presentation and export scale the whole figure instead
SMALL, TITLE = 11, 14
POINTS_PER_EM = EM * 72 / 96
PRESENTATION_ZOOM = 1.3

Dash = Literal["solid", "dashed", "dotted", "dash-dot"]
Shape = Literal["circle", "square", "diamond", "cross", "triangle", "star"]
DASH_PATTERNS: dict[Dash, list[float]] = {
    "dashed": [3.5, 2.5],
    "dotted": [0.6, 2.4],
    "dash-dot": [5, 2.2, 0.5, 2.2],
}
_SHADES = 30
HAIRLINE = 0.0  # one device pixel on screen, which Qt draws many times faster than a wider line


@dataclass(frozen=True, eq=False)
class Theme:
    is_dark: bool
    inks: dict[str, str]

    def __getitem__(self, ink: str) -> str:
        return self.inks[ink]


_INKS = {  # meaning: (on light, on dark)
    "paper": ("#ffffff", "#16191e"),
    "chrome": ("#f3f4f6", "#20242b"),
    "field": ("#ffffff", "#383e49"),
    "rule": ("#dcdfe4", "#363c46"),
    "grid": ("#eef0f3", "#22262d"),
    "muted": ("#636b77", "#a0a8b5"),
    "text": ("#1b1f27", "#e9ecf1"),
    "truth": ("#4a505a", "#c3c9d3"),  # the target and E_out
    "e_in": ("#d55e00", "#f5873a"),  # and all that minimises it: w_LIN, its fit, its contours and gradient
    "l2": ("#0072b2", "#56b4e9"),
    "l1": ("#009467", "#2fc79b"),
    "other penalty": ("#6a5acd", "#ab9ff5"),  # the palette has no eighth hue
    "l0": ("#2f9bd0", "#a5dcf7"),
    "validation": ("#d18f00", "#f0b429"),  # and held-out points
    "bias": ("#938900", "#f0e442"),  # and deterministic noise
    "hand": ("#bd5a94", "#e793c2"),  # what the user holds or points at
    "ghost": ("#8b929d", "#858d9a"),  # the pinned setting
    "upper class": ("#5e3c99", "#b9a6f0"),  # the ends of a purple–orange scale that suits every kind of sight
    "lower class": ("#a86f00", "#e8b34f"),
    "error": ("#b3261e", "#ff8a80"),
}
# These only tell one weight's path from another's, and mean nothing else.
SERIES = {
    "series-0": ("#3b2f8f", "#a99df2"),
    "series-1": ("#2b8fb8", "#7fd0f0"),
    "series-2": ("#1d7a3c", "#6fd18d"),
    "series-3": ("#8f8a1e", "#d9d45f"),
    "series-4": ("#c2505f", "#f295a1"),
    "series-5": ("#7d2255", "#dd8cba"),
    "series-6": ("#8a5a2b", "#dba878"),
    "series-7": ("#53606e", "#b4c0cc"),
}


def _theme(is_dark: bool) -> Theme:
    """Return a theme. Each ink also gets a tint, mostly paper, which keeps its hue over another colour."""
    inks = {ink: pair[is_dark] for ink, pair in (_INKS | SERIES).items()}

    def on_paper(ink: str, share: float) -> str:
        pairs = zip(bytes.fromhex(inks[ink][1:]), bytes.fromhex(inks["paper"][1:]), strict=True)
        return "#" + bytes(round(share * own + (1 - share) * paper) for own, paper in pairs).hex()

    inks |= {f"{ink} tint": on_paper(ink, 0.26) for ink in inks}
    inks |= {f"shade {depth}": on_paper("e_in", 0.16 * depth / _SHADES) for depth in range(_SHADES + 1)}
    return Theme(is_dark, inks)


THEMES = {"light": _theme(False), "dark": _theme(True)}


class Pen(NamedTuple):
    ink: str
    width: float = 1.5
    dash: Dash = "solid"
    opacity: float = 1.0


class Marker(NamedTuple):
    ink: str
    radius: float = 3.5
    shape: Shape = "circle"
    hollow: bool = False
    opacity: float = 1.0


class Wash(NamedTuple):
    ink: str
    opacity: float = 0.12
    is_outlined: bool = False  # a line covers its edge


Style = Pen | Marker | Wash

TARGET = Pen("truth", 1.6, "dotted")
UNREGULARIZED = Pen("e_in", 1.5, "dashed")
PROBE = Pen("hand", 2.0)
CONTOUR = Pen("e_in", HAIRLINE, opacity=0.3)
TANGENT_CONTOUR = Pen("e_in", 1.6)
FIELD = Pen("e_in", 0.9, opacity=0.42)
LEAST_SQUARES = Marker("e_in", 4.2, "cross")
TARGET_WEIGHTS = Marker("truth", 4.6, "star")
DESCENT = Pen("e_in", 2.4)
GUIDE = Pen("muted", HAIRLINE, opacity=0.7)
CURSOR = Pen("hand", 1.3)
GHOST = Pen("ghost", 2.4, opacity=0.8)
E_IN = Pen("e_in", 1.8, "dashed")
E_OUT = Pen("truth", 2.2)
VALIDATION = Pen("validation", 2.0)
POINT = Marker("text", 3.6)
HELD_OUT = Marker("validation", 3.6, "triangle")


def shade(depth: float) -> Wash:
    """Return the fill between two contours, at a depth from 0 to 1. It is opaque, so that every format agrees."""
    return Wash(f"shade {round(depth * _SHADES)}", 1.0, is_outlined=True)


def region_wash(ink: str) -> Wash:
    return Wash(f"{ink} tint", 0.66, is_outlined=True)


def series_pen(index: int, count: int) -> Pen:
    """Return the pen for one of `count` paths. Once the colours are used up they come round again, dashed."""
    lap, place = divmod(index, len(SERIES))
    return Pen(f"series-{place}", 1.6 if count < 13 else 1.0, "dashed" if lap % 2 and count <= 32 else "solid")


def fit_pen(ink: str, is_selected: bool = True) -> Pen:
    return Pen(ink, 2.6) if is_selected else Pen(ink, 1.8, "dash-dot")

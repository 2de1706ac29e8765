"""The HTML around the films: one file, with its fonts, style and script inside, that may fetch nothing."""

import base64
import hashlib
import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from regviz.bundled import RESOURCES
from regviz.charts.figures.options import FigureOptions
from regviz.charts.page.film import Film
from regviz.charts.sliders.base import Slider
from regviz.charts.style.markup import HAN, MATH, SANS, rich
from regviz.charts.style.notation import notation_of
from regviz.charts.style.theme import EM, THEMES
from regviz.charts.svg.writer import data_address
from regviz.language import language, tr
from regviz.model.analysis import Analysis

_FONTS = (
    (SANS, "normal", "RegvizSans-Regular.otf"),
    (SANS, "bold", "RegvizSans-Bold.otf"),
    (MATH, "normal", "RegvizMath-Regular.ttf"),
    (HAN, "normal", "RegvizHan-Regular.otf"),
)
_CHINESE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_INKS = ("paper", "chrome", "rule", "muted", "text", "l1", "l2", "error")


class Section(NamedTuple):
    attributes: str
    content: str
    has_chinese: bool


def slider_label(slider: Slider, analysis: Analysis) -> str:
    """Return the slider's label as HTML."""
    return rich(slider.label(analysis), notation_of(analysis.scene), EM)


def section(film: Film, label: str | None, before: str = "", after: str = "", name: str = "sweep") -> Section:
    """Return a picture with HTML `before` and `after` it, over a slider if it has a `label`, which is HTML too."""
    controls = f"""<div class="controls">
<button class="play" data-play="{escape(tr("Play"))}" data-stop="{escape(tr("Stop"))}">{escape(tr("Play"))}</button>
<label for="slider-{name}">{label}</label><output data-slot="reading" aria-hidden="true"></output>
<input id="slider-{name}" type="range" min="0" step="1" autocomplete="off"></div>"""
    content = f"{before}<figure>{film.still()}</figure>{after}{'' if label is None else controls}"
    attributes = f'data-name="{name}" data-film="{film.packed()}"'
    return Section(attributes, content, bool(_CHINESE.search(film.text + content)))


def document(title: str, sections: Sequence[Section], options: FigureOptions, header: str = "") -> bytes:
    """Return the file. `title` is plain text. With a `header`, which is HTML, the sections show one at a time."""
    style, script = ((RESOURCES / "page" / name).read_text(encoding="utf-8") for name in ("page.css", "page.js"))
    theme = THEMES[options.theme]
    inks = "".join(f"--{ink}:{theme[ink]};" for ink in _INKS)
    ground = "transparent" if options.transparent else theme["paper"]
    has_chinese = any(each.has_chinese for each in sections) or _CHINESE.search(header)
    fonts = "\n".join(_font(*font) for font in _FONTS if font[0] != HAN or has_chinese)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    )
    icon = data_address("image/svg+xml", (RESOURCES / "icon.svg").read_bytes())
    body = "\n".join(
        f"<section {each.attributes}{' hidden' if index else ''}>{each.content}</section>"
        for index, each in enumerate(sections)
    )
    return f"""<!DOCTYPE html>
<html lang="{language()}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="generator" content="regviz">
<title>{escape(title)}</title><link rel="icon" href="{icon}">
<style>:root{{color-scheme:{options.theme};--ground:{ground};{inks}}}
{style}{fonts}</style></head>
<body class="{"lessons" if header else "sweep"}">
<noscript><p>{escape(tr("Open this file in a browser to use its sliders."))}</p></noscript>{header}
<main>{body}</main>
<script>{script}</script></body></html>
""".encode()


def _font(family: str, weight: str, file: str) -> str:
    source = data_address(f"font/{file[-3:]}", (RESOURCES / "fonts" / file).read_bytes())
    return f'@font-face{{font-family:"{family}";font-weight:{weight};src:url({source})}}'

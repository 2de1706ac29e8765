"""The HTML around the films: one file, with its fonts, style and script inside, that may fetch nothing."""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from regviz.bundled import RESOURCES
from regviz.charts.figures.options import FigureOptions
from regviz.charts.page.film import Film
from regviz.charts.style.markup import HAN, MATH, SANS
from regviz.charts.style.theme import THEMES
from regviz.charts.svg.writer import data_address
from regviz.language import language, tr

_FONTS = (
    (SANS, "normal", "RegvizSans-Regular.otf"),
    (SANS, "bold", "RegvizSans-Bold.otf"),
    (MATH, "normal", "RegvizMath-Regular.ttf"),
    (HAN, "normal", "RegvizHan-Regular.otf"),
)
_SCRIPTS = "stage.js", "controls.js", "memory.js", "cards.js", "player.js", "steps.js"  # the last one starts the page
_CHINESE = re.compile("[\u2e80-\u9fff\uff00-\uffef]")
_INKS = ("paper", "chrome", "rule", "muted", "text", "l1", "l2", "error")


class Section(NamedTuple):
    attributes: str
    content: str
    has_chinese: bool


def section(
    film: Film, reading: str, readouts: str, controls: str, data: Mapping[str, str], is_urgent: bool = False
) -> Section:
    """Return a film's pictures with the HTML that goes around them. The script reads `data`.

    An urgent film is not compressed, because decompression waits its turn behind the reading of a long file.
    """
    content = f"""<div class="reading">{reading}</div>
<div class="stage"><div class="tabs" role="group" aria-label="{escape(tr("Panels"))}"></div>
<figure>{film.stills()}</figure></div><div class="readouts">{readouts}</div>{controls}"""
    data = {**data, "plain-film" if is_urgent else "film": film.packed(is_compressed=not is_urgent)}
    attributes = " ".join(f'data-{key}="{escape(value)}"' for key, value in data.items())
    return Section(attributes, content, bool(_CHINESE.search(film.text + content)))


def document(title: str, sections: Sequence[Section], options: FigureOptions, header: str = "") -> bytes:
    """Return the file. `title` is plain text. With a `header`, which is HTML, the sections show one at a time.

    The script comes first, so that it can show a section while the browser is still reading the later ones.
    """
    style, script = _resource("page.css"), "\n".join(['"use strict";', *map(_resource, _SCRIPTS)])
    theme = THEMES[options.theme]
    inks = "".join(f"--{ink}:{theme[ink]};" for ink in _INKS)
    ground = "transparent" if options.transparent else theme["paper"]
    notice = escape(tr("Download this file and open it in a browser to use its sliders."))
    has_chinese = any(each.has_chinese for each in sections) or _CHINESE.search(header + notice)
    fonts = "\n".join(_font(*font) for font in _FONTS if font[0] != HAN or has_chinese)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = (
        f"default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    )
    icon = data_address("image/svg+xml", (RESOURCES / "icon.svg").read_bytes())
    body = "\n".join(f"<section {each.attributes}>{each.content}</section>" for each in sections)
    return f"""<!DOCTYPE html>
<html lang="{language()}"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="generator" content="regviz">
<title>{escape(title)}</title><link rel="icon" href="{icon}">
<style>:root{{color-scheme:{options.theme};--ground:{ground};{inks}}}
{style}{fonts}</style></head>
<body class="{"lessons" if header else "sweep"}"><p class="notice">{notice}</p>{header}
<main><script>{script}</script>{body}</main></body></html>
""".encode()


def _resource(name: str) -> str:
    return (RESOURCES / "page" / name).read_text(encoding="utf-8")


def _font(family: str, weight: str, file: str) -> str:
    source = data_address(f"font/{file[-3:]}", (RESOURCES / "fonts" / file).read_bytes())
    return f'@font-face{{font-family:"{family}";font-weight:{weight};src:url({source})}}'

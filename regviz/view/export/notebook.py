"""A figure as a notebook shows it: a picture, or for a sweep a page in a frame of its own."""

import base64
from html import escape
from typing import Any

from regviz.charts.figures.figure import Figure
from regviz.charts.page.picture import description
from regviz.charts.page.sweep import sweep_page
from regviz.charts.style.theme import THEMES
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.jobs import ignore_progress
from regviz.view.export.formats import png
from regviz.view.export.request import ExportRequest
from regviz.view.painting.text import FONTS

MimeBundle = tuple[dict[str, str], dict[str, Any]]  # the forms, and notes on each, by media type
_WIDEST, _AROUND = 1000, 110  # the second is the height of a page's heading, weights and slider


def notebook_forms(request: ExportRequest, analysis: Analysis) -> MimeBundle:
    """Return the forms in which a notebook may show it. A sweep has the picture too, for viewers without HTML."""
    figure = Figure(analysis, FONTS, request.options, in_series=request.sweep is not None)
    width, shape = min(round(figure.width), _WIDEST), figure.height / figure.width
    about = description(analysis.scene, [chart for _, chart in figure.charts.values()])
    forms = {"image/png": base64.b64encode(png(figure)).decode()}
    if request.sweep is not None:
        sweep = request.sweep
        page = sweep_page(
            analysis, FONTS, request.options, sweep.sweep, sweep.frames, ignore_progress, with_phone=False
        )
        paper = THEMES[request.options.theme]["paper"]
        note = tr("regviz's figure was removed when this notebook was sanitized.")
        # An untrusted notebook removes the frame, and so uncovers the picture. nbconvert's sanitizer instead turns
        # both into text, but drops the styles: then a class of Jupyter's hides that text, and the note shows.
        forms["text/html"] = f"""<div style="max-width:{width}px">
<div style="display:none">{_escaped(note)} {_escaped(about)}</div>
<div class="jp-FileSize-hidden"
style="display:block;position:relative;padding-top:{shape:.2%};padding-bottom:{_AROUND}px">
<img alt="{_escaped(about)}" src="data:image/png;base64,{forms["image/png"]}"
style="position:absolute;top:0;left:0;width:100%">
<iframe title="{_escaped(about)}" sandbox="allow-scripts" srcdoc="{_escaped(page.decode())}"
style="position:absolute;inset:0;width:100%;height:100%;border:0;background:{paper}"></iframe></div></div>"""
    return forms, {"image/png": {"width": width, "height": round(width * shape), "alt": about}}


def _escaped(text: str) -> str:
    return escape(text).encode("ascii", "xmlcharrefreplace").decode()  # whatever the host's encoding

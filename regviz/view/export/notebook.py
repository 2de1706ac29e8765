"""A figure as a notebook shows it: a picture, or for a sweep a page in a frame of its own."""

import base64
from html import escape
from typing import Any

from regviz.charts.figures.figure import Figure
from regviz.charts.page.sweep import sweep_page
from regviz.model.analysis import Analysis
from regviz.model.jobs import ignore_progress
from regviz.view.export.formats import png
from regviz.view.export.request import ExportRequest
from regviz.view.painting.text import FONTS

MimeBundle = tuple[dict[str, str], dict[str, Any]]  # the forms, and notes on each, by media type
_WIDEST, _CONTROLS_HEIGHT = 1000, 58


def notebook_forms(request: ExportRequest, analysis: Analysis) -> MimeBundle:
    """Return the forms in which a notebook may show it. A sweep has the picture too, for viewers without HTML."""
    figure = Figure(analysis, FONTS, request.options, in_series=request.sweep is not None)
    width, shape = min(round(figure.width), _WIDEST), figure.height / figure.width
    forms = {"image/png": base64.b64encode(png(figure)).decode()}
    if request.sweep is not None:
        sweep = request.sweep
        page = sweep_page(
            analysis, FONTS, request.options, sweep.sweep, sweep.frames, ignore_progress, with_phone=False
        )
        source = escape(page.decode()).encode("ascii", "xmlcharrefreplace").decode()  # whatever the host's encoding
        forms["text/html"] = f"""<div style="max-width:{width}px">
<div style="position:relative;padding-top:calc({shape:.2%} + {_CONTROLS_HEIGHT}px)">
<iframe title="regviz" sandbox="allow-scripts" style="position:absolute;inset:0;width:100%;height:100%;border:0"
srcdoc="{source}"></iframe></div></div>"""
    return forms, {"image/png": {"width": width, "height": round(width * shape)}}

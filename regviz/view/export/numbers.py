"""The numbers behind a panel are written as CSV."""

from itertools import chain, zip_longest
from pathlib import Path

from regviz.charts.camera import Cameras
from regviz.charts.panels import build_chart, check_panels
from regviz.charts.typesetting import typesetter_for
from regviz.errors import Unavailable
from regviz.files.disk import write_bytes
from regviz.files.results import csv_bytes
from regviz.model.analysis import Analysis
from regviz.view.painting.text import FONTS


def write_numbers(analysis: Analysis, panel: str, path: Path) -> None:
    """Write a panel's columns, which may differ in length, as its points and its curves do."""
    check_panels((panel,))
    typesetter = typesetter_for(analysis.scene, FONTS)
    chart = build_chart(panel, analysis, typesetter, (1200, 800), Cameras(analysis.scene.views).of(panel))
    if chart.refusal:
        raise Unavailable(chart.refusal)
    columns = chart.numbers()
    rows = zip_longest(*(values for _, values in columns), fillvalue="")
    write_bytes(path, csv_bytes(chain([[name for name, _ in columns]], rows)))  # type: ignore[arg-type]

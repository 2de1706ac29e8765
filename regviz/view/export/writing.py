"""Carrying out an ExportRequest."""

from collections.abc import Sequence
from pathlib import Path

from regviz.files.disk import protect_inputs
from regviz.model.analysis import Analysis
from regviz.model.jobs import Report, ignore_progress
from regviz.view.export.figure import Figure
from regviz.view.export.formats import write_figure
from regviz.view.export.numbers import write_numbers
from regviz.view.export.request import ExportRequest
from regviz.view.export.sweep import write_sweep


def write_export(
    request: ExportRequest, analysis: Analysis, report: Report = ignore_progress, inputs: Sequence[Path] = ()
) -> None:
    """`inputs` are the files that the scene was read from, which must survive."""
    if request.sweep is not None:
        sweep = request.sweep
        write_sweep(analysis, request.options, sweep.sweep, sweep.frames, request.path, report, inputs)
        return
    protect_inputs([request.path], inputs)
    if request.is_numbers:
        write_numbers(analysis, analysis.scene.panels[0], request.path)
    else:
        write_figure(Figure(analysis, request.options), request.path)

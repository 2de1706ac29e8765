"""How weights and errors are named in labels."""

from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.view.markup import literal


def weight_name(analysis: Analysis, q: int, limit: int = 18) -> str:
    """w with its index, or the column's own name where there are several inputs."""
    if analysis.scene.inputs == 1:
        return f"$w_{{{q}}}$"
    return literal(analysis.sample.data.x_names[q - 1], limit) if q else tr("intercept")


def e_out_name(analysis: Analysis) -> str:
    return "$E_{test}$" if analysis.scene.imported else "$E_{out}$"

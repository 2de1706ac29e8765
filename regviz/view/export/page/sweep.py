"""A sweep as a page: the scene's panels, a slider and Play."""

from html import escape

from regviz.charts.figures.figure import steady_views
from regviz.charts.figures.options import FigureOptions
from regviz.charts.panels import PANELS, check_panels
from regviz.charts.sliders import CONTINUOUS
from regviz.charts.style.markup import plain
from regviz.charts.style.notation import notation_of
from regviz.charts.sweeps import sweep_scenes
from regviz.language import tr
from regviz.model.actions.leading import with_leading_penalty
from regviz.model.analysis import Analysis
from regviz.model.jobs import Report
from regviz.view.export.page.document import document, section, slider_label
from regviz.view.export.page.film import Film, for_a_phone
from regviz.view.painting.text import FONTS


def sweep_page(
    analysis: Analysis, options: FigureOptions, control: str, frames: int, report: Report, with_phone: bool = True
) -> bytes:
    """Return a page that opens on the scene itself, which takes the place of the nearest frame."""
    check_panels(analysis.scene.panels)
    analysis = with_leading_penalty(analysis)
    scene, worker = analysis.scene, analysis.worker
    scenes = list(dict.fromkeys(sweep_scenes(analysis, control, frames)))
    sizes = [options, for_a_phone(options, analysis)] if with_phone else [options]
    layouts = {size: steady_views(analysis, scenes, FONTS, size, worker) for size in sizes}
    slider = CONTINUOUS[control]
    own = slider.position(analysis)
    distances = [abs(slider.position(Analysis(each, worker)) - own) for each in scenes]
    start = distances.index(min(distances))
    scenes[start] = scene
    film = Film(worker, lambda now: {"reading": escape(slider.reading(now))})
    film.add_reel("opening", scenes, start, layouts, True, report)
    title = scene.title or " · ".join(plain(tr(PANELS[name].title), notation_of(scene)) for name in scene.panels)
    return document(title, [section(film, slider_label(slider, analysis))], options)

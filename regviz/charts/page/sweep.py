"""A sweep as a page: the scene's panels, a slider and Play."""

from html import escape

from regviz.charts.figures.figure import Figure, steady_views
from regviz.charts.figures.options import FigureOptions
from regviz.charts.page.document import document, section, slider_label
from regviz.charts.page.film import Film, for_a_phone
from regviz.charts.panels import PANELS, check_panels
from regviz.charts.sliders import CONTINUOUS
from regviz.charts.style.markup import plain
from regviz.charts.style.notation import notation_of
from regviz.charts.sweeps import sweep_scenes
from regviz.charts.typesetting import Fonts
from regviz.language import tr
from regviz.model.actions.leading import with_leading_penalty
from regviz.model.analysis import Analysis
from regviz.model.jobs import Report


def sweep_page(
    analysis: Analysis,
    fonts: Fonts,
    options: FigureOptions,
    control: str,
    frames: int,
    report: Report,
    with_phone: bool = True,
) -> bytes:
    """Return a page that opens on the scene itself, which takes the place of the nearest frame."""
    check_panels(analysis.scene.panels)
    analysis = with_leading_penalty(analysis)
    scene, worker = analysis.scene, analysis.worker
    scenes = list(dict.fromkeys(sweep_scenes(analysis, control, frames)))
    sizes = [options, for_a_phone(options, analysis, fonts)] if with_phone else [options]
    layouts = {size: steady_views(analysis, scenes, fonts, size, worker) for size in sizes}
    slider = CONTINUOUS[control]
    own = slider.position(analysis)
    distances = [abs(slider.position(Analysis(each, worker)) - own) for each in scenes]
    start = distances.index(min(distances))
    scenes[start] = scene
    film = Film(
        worker,
        lambda now: {"reading": escape(slider.reading(now))},
        lambda now, size, holds_camera: Figure(now, fonts, size, holds_camera),
    )
    film.add_reel("opening", scenes, start, layouts, True, report)
    title = scene.title or " · ".join(plain(tr(PANELS[name].title), notation_of(scene)) for name in scene.panels)
    return document(title, [section(film, slider_label(slider, analysis))], options)

"""A sweep as a page: what to watch, the scene's panels, the weights, a slider and Play."""

from contextlib import suppress
from html import escape

from regviz.charts.captions import caption
from regviz.charts.figures.figure import steady_views
from regviz.charts.figures.options import FigureOptions
from regviz.charts.figures.titles import title_markup
from regviz.charts.on_show import is_read, penalties_on_show
from regviz.charts.page.controls import controls_html
from regviz.charts.page.document import document, section
from regviz.charts.page.film import Film, Reel
from regviz.charts.page.layouts import Layout, tiled_layouts
from regviz.charts.panels import check_panels
from regviz.charts.sliders import CONTINUOUS
from regviz.charts.sliders.continuous import LAST_POSITION
from regviz.charts.style.markup import number, plain, rich
from regviz.charts.style.notation import notation_of
from regviz.charts.sweeps import sweep_scenes
from regviz.charts.typesetting import Fonts
from regviz.errors import Unavailable
from regviz.language import later, tr
from regviz.model.actions.leading import with_leading_penalty
from regviz.model.analysis import Analysis
from regviz.model.arrays import Array
from regviz.model.jobs import Report
from regviz.model.scene import Scene
from regviz.model.studies.descent import descent_for

_SIZE = 14  # of the text, as in the style sheet
_MOST_WEIGHTS = 11
_INTRODUCTIONS = {  # a heading, and what to do
    "lambda": (
        later("The penalty's strength"),
        later("Drag $λ$ up from 0, and watch the penalty pull the weights toward zero."),
    ),
    "C": (later("The weights' budget"), later("Drag $C$ up from 0, and watch the weights spend their budget.")),
    "noise": (
        later("Noise in the data"),
        later("Drag $σ^2$ up from 0, and watch how far the noise moves the weights."),
    ),
    "step": (
        later("Gradient descent"),
        later("Press Play, or drag the step $t$, and watch the weights walk downhill."),
    ),
}


def sweep_page(
    analysis: Analysis,
    fonts: Fonts,
    options: FigureOptions,
    control: str,
    frames: int,
    report: Report,
    with_phone: bool = True,
) -> bytes:
    """Return a page that opens on the scene itself."""
    check_panels(analysis.scene.panels)
    own_title = analysis.scene.title
    analysis = with_leading_penalty(analysis.variant(title=None) if own_title else analysis)  # it heads the page
    scene, worker, slider = analysis.scene, analysis.worker, CONTINUOUS[control]
    scenes = list(dict.fromkeys(sweep_scenes(analysis, control, frames)))
    views = steady_views(analysis, scenes, fonts, options, worker)
    scenes, start = _from_end_to_end(analysis, control, scenes)
    layouts = [Layout(fonts, options), *(tiled_layouts(scene, fonts, options) if with_phone else [])]
    film = Film(worker, lambda now: _words(now, options), [slider])
    film.add_reel("opening", Reel([[each.replace(views=views) for each in scenes]], (start, 0)), layouts, report)

    notation = notation_of(scene)
    heading, sentence = map(tr, _INTRODUCTIONS[control])
    title = title_markup(own_title) if own_title else heading
    reading = f"<header><h1>{rich(title, notation, _SIZE)}</h1> <p>{rich(sentence, notation, _SIZE)}</p></header>"
    readouts = '<div data-slot="readouts"></div><div class="caption" data-slot="caption"></div>'
    controls = controls_html([slider], analysis, "frame")
    return document(plain(title, notation), [section(film, reading, readouts, controls, {"name": "frame"})], options)


def _from_end_to_end(analysis: Analysis, control: str, scenes: list[Scene]) -> tuple[list[Scene], int]:
    """Return the frames with the slider's two ends among them, and the place of the scene itself.

    Each takes the place of the nearest frame, unless that is an end.
    """
    slider, scenes = CONTINUOUS[control], list(scenes)
    if control in ("lambda", "C"):  # a moving picture stops short of these
        scale = slider.scale(analysis)
        scenes[0], scenes[-1] = (slider.with_value(analysis, scale.value(end)) for end in (0, LAST_POSITION))
    own = slider.known_value(analysis)
    values = [slider.known_value(Analysis(each, analysis.worker)) for each in scenes]
    if own in values:
        start = values.index(own)
    else:
        start = sum(value < own for value in values)  # the first frame beyond it
        start -= start == len(scenes) - 1 and start > 1
        if start in (0, len(scenes) - 1, len(scenes)):
            scenes.insert(start, analysis.scene)
    scenes[start] = analysis.scene
    return scenes, start


def _words(now: Analysis, options: FigureOptions) -> dict[str, str]:
    notation, lines = notation_of(now.scene), []
    if options.embed_data or not now.scene.imported or "weights" in now.scene.panels:  # else they would tell more
        for name, w in _weights(now):
            entries = [number(float(weight)) for weight in w[:_MOST_WEIGHTS]] + ["…"] * (len(w) > _MOST_WEIGHTS)
            lines.append(f"<span>{rich(name, notation, _SIZE)} = <b>({escape(', '.join(entries))})</b></span>")
    return {"readouts": "".join(lines), "caption": rich(caption(now), notation, _SIZE) if options.caption else ""}


def _weights(now: Analysis) -> list[tuple[str, Array]]:
    """Return the weights that are drawn, each set with its name. Many weights leave room for only one set."""
    with suppress(Unavailable):
        if is_read("step", now.scene):
            return [("$𝐰$", descent_for(now).w)]
        penalties = sorted(penalties_on_show(now.scene), key=lambda penalty: (penalty != now.penalty, penalty.name))
        if len(penalties) == 1:
            return [("$𝐰_{REG}$", now.fit.w)]
        shown = penalties if now.scene.size <= 4 else penalties[:1]
        return [(f"{penalty.symbol}: $𝐰_{{REG}}$", now.fit_for(penalty).w) for penalty in shown]
    return []

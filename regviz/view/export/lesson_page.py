"""Lessons as a page: each step with its text, its main slider, and its task or question."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from html import escape

from regviz.charts.figures.editing import FURNITURE
from regviz.charts.figures.figure import Figure, steady_views
from regviz.charts.figures.options import FigureOptions
from regviz.charts.page.document import Section, document, section, slider_label
from regviz.charts.page.film import Film, Views, at_screen_size, for_a_phone
from regviz.charts.readouts import read_outs
from regviz.charts.sliders import slider_for
from regviz.charts.sliders.base import Slider
from regviz.charts.style.markup import plain, rich
from regviz.charts.style.notation import notation_of
from regviz.charts.style.respelling import respelled_latex
from regviz.charts.style.theme import THEMES
from regviz.charts.svg.writer import data_address
from regviz.errors import InputError
from regviz.files.lessons import Lesson, Question, Step, Task, Text, wording
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.jobs import Report, Worker
from regviz.model.quantities.expressions import holds
from regviz.model.scene import Scene
from regviz.view.lessons.formulas import Formula, formula_svg
from regviz.view.lessons.pane import LETTERS
from regviz.view.lessons.prose import filled, paragraphs
from regviz.view.painting.text import FONTS

_SIZE = 16  # of the text, as in the style sheet
_PICTURE = 840, 580


def lessons_page(
    lessons: Sequence[Lesson], options: FigureOptions, frames: int, worker: Worker, report: Report
) -> bytes:
    """Return a page of these lessons, in which a slider has about `frames` stops."""
    sections: list[Section] = []
    groups, titles, total = [], [], sum(len(lesson.step) for lesson in lessons)
    for number, lesson in enumerate(lessons, 1):
        entries = []
        for index, step in enumerate(lesson.step):
            name = f"{number}.{index + 1}" if len(lessons) > 1 else str(index + 1)
            page = _StepPage(lesson, step, options, frames, worker)
            sections.append(page.section(name, lambda share, _=None: report((len(sections) + share) / total)))
            entries.append(f'<option value="{name}">{name} {escape(plain(page.title, page.notation))}</option>')
        titles.append(plain(wording(lesson.title), page.notation))
        groups.append(f'<optgroup label="{escape(titles[-1])}">{"".join(entries)}</optgroup>')
    header = f"""<nav><button id="back">{escape(tr("Back"))}</button>
<select id="steps" aria-label="{escape(tr("Lessons"))}" autocomplete="off">{"".join(groups)}</select>
<button id="next" class="primary">{escape(tr("Next"))}</button></nav>"""
    title = titles[0] if len(lessons) == 1 else "regviz · " + tr("Lessons")
    return document(title, sections, options, header)


def _figure(analysis: Analysis, options: FigureOptions, holds_camera: bool = False) -> Figure:
    return Figure(analysis, FONTS, options, holds_camera, keeps=FURNITURE, in_series=True)


def _formula(latex: str, ink: str) -> str:
    source, height = data_address("image/svg+xml", formula_svg(latex, ink)), Formula(latex, ink, _SIZE).height(math.inf)
    return f'<img class="formula" src="{source}" alt="{escape(latex)}" height="{height:.0f}">'


class _StepPage:
    def __init__(self, lesson: Lesson, step: Step, options: FigureOptions, frames: int, worker: Worker) -> None:
        self._lesson, self._step, self._options, self._frames, self._worker = lesson, step, options, frames, worker
        self._start = Analysis(step.opening(), worker)
        self.notation = notation_of(self._start.scene)
        self._reels = {"opening": self._start}
        if step.task is not None:
            self._reels["solved"] = Analysis(step.solved(), worker)
        if step.question is not None:
            self._reels["answered"] = Analysis(step.demonstrated(), worker)
        self.title = filled(step.title, self._start, self._start)

    def section(self, name: str, report: Report) -> Section:
        slider = self._main_slider()
        film = Film(self._worker, partial(self._words, slider), _figure)
        for done, (reel, start) in enumerate(self._reels.items()):

            def report_reel(share: float, _: object = None, /, done: int = done) -> None:
                report((done + share) / len(self._reels))

            scenes = [start.scene] if slider is None else self._stops(slider, start)
            holds_camera = slider is None or slider.is_continuous
            layouts = self._layouts(start, scenes)
            film.add_reel(reel, scenes, scenes.index(start.scene), layouts, holds_camera, report_reel)
        label = None if slider is None else slider_label(slider, self._start)
        readouts = '<div class="readouts"><div data-slot="objective"></div><div data-slot="readouts"></div></div>'
        return section(film, label, self._text(), readouts + self._cards(), name)

    def _stops(self, slider: Slider, start: Analysis) -> list[Scene]:
        return slider.stops(start, self._frames, through=list(self._reels.values()))

    def _main_slider(self) -> Slider | None:
        """Return the first of the step's sliders that can do its task, or else the first."""
        found = (slider_for(control, self._start.scene) for control in self._step.controls)
        sliders = [slider for slider in found if slider is not None]
        if self._step.task is not None and len(sliders) > 1:
            for slider in sliders:
                if any(self._is_solved(Analysis(scene, self._worker)) for scene in self._stops(slider, self._start)):
                    return slider
        return sliders[0] if sliders else None

    def _is_solved(self, now: Analysis) -> bool:
        with suppress(InputError):  # a check may stop making sense once the slider changes the problem
            return self._step.task is not None and holds(self._step.task.check, now, self._start)
        return False

    def _layouts(self, start: Analysis, scenes: list[Scene]) -> dict[FigureOptions, Views]:
        """Return each size's views: those that the text describes, unless noise would carry the points out of them."""
        sizes = at_screen_size(self._options, *_PICTURE), for_a_phone(self._options, start, FONTS)
        if scenes[0].noise != scenes[-1].noise:
            return {
                size: steady_views(start, scenes[: len(scenes) // 2 + 1], FONTS, size, self._worker) for size in sizes
            }
        return {size: _figure(start, size).views for size in sizes}

    def _prose(self, text: Text, now: Analysis | None = None, lead: str = "") -> str:
        markup = (lead and f"**{lead}** ") + filled(text, now or self._start, self._start)
        return paragraphs(markup, notation_of((now or self._start).scene), _SIZE)

    def _words(self, slider: Slider | None, now: Analysis) -> dict[str, str]:
        """Return a frame's HTML, by the name of the slot that shows it."""
        step, notation = self._step, notation_of(now.scene)
        words = {"reading": "" if slider is None else escape(slider.reading(now))}
        if step.live:
            words["text"] = self._prose(step.text, now)
        if step.task is not None and self._is_solved(now):
            words["done"] = self._prose(step.task.success, now, f"✓ {tr('Done.')}")
        taught = self._lesson.readouts if step.readouts is None else step.readouts
        headline, pairs = read_outs(now, taught)
        words["objective"] = rich(headline, notation, _SIZE)
        words["readouts"] = "".join(
            f"<span>{rich(name, notation, _SIZE)} <b>{escape(value)}</b></span>" for name, value in pairs
        )
        return words

    def _text(self) -> str:
        step, ink = self._step, THEMES[self._options.theme]["text"]
        slot = ' data-slot="text"' if step.live else ""
        formulas = "".join(_formula(respelled_latex(latex, self.notation), ink) for latex in step.formulas)
        return f"""<header><p class="lesson">{rich(wording(self._lesson.title), self.notation, _SIZE)}</p>
<h1>{rich(self.title, self.notation, 1.4 * _SIZE)}</h1><div{slot}>{self._prose(step.text)}</div>{formulas}</header>"""

    def _cards(self) -> str:
        step = self._step
        task = "" if step.task is None else self._task(step.task)
        return f"<aside>{task}{'' if step.question is None else self._question(step.question)}</aside>"

    def _task(self, task: Task) -> str:
        return f"""<div class="card">{self._prose(task.text, lead=tr("Try it."))}
<div class="done" role="status"></div><button class="solve">{escape(tr("Show me"))}</button></div>"""

    def _question(self, question: Question) -> str:
        choices = "".join(
            f'<button class="choice"{" data-right" if number == question.answer else ""}>'
            f"<b>{LETTERS[number - 1]}</b><div>{self._prose(choice)}</div></button>"
            for number, choice in enumerate(question.choices, 1)
        )
        shown, answer = self._reels["answered"], tr("Answer: {letter}.", letter=LETTERS[question.answer - 1])
        return f"""<div class="card">{self._prose(question.text, lead=tr("Question."))}{choices}<div role="status">
<div class="retry" hidden>{self._prose(tr("Try another choice."), lead=tr("Not quite."))}
<button class="give-up">{escape(tr("Show me"))}</button></div>
<div class="earned" tabindex="-1" hidden>{self._prose(question.explanation, shown, tr("Right."))}</div>
<div class="given" tabindex="-1" hidden>{self._prose(question.explanation, shown, answer)}</div></div></div>"""

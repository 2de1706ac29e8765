"""Lessons as a page: each step with its text, its main slider, and its task or question."""

import math
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from html import escape
from typing import NamedTuple

from regviz.charts.figures.editing import FURNITURE
from regviz.charts.figures.figure import Figure, steady_views
from regviz.charts.figures.options import FigureOptions
from regviz.charts.style.markup import plain, rich
from regviz.charts.style.notation import notation_of
from regviz.charts.style.respelling import respelled_latex
from regviz.charts.style.theme import THEMES
from regviz.errors import InputError, Unavailable
from regviz.files.lessons import Lesson, Question, Step, Task, Text, wording
from regviz.language import tr
from regviz.model.actions.animation import slide_scenes
from regviz.model.analysis import Analysis
from regviz.model.jobs import Report, Worker
from regviz.model.quantities.expressions import holds
from regviz.model.scene import Scene
from regviz.view.controls.readouts import objective, readings
from regviz.view.export.page.dial import Dial, dial_for
from regviz.view.export.page.document import Section, data_address, document, section
from regviz.view.export.page.film import Film, Views, at_screen_size, for_a_phone
from regviz.view.lessons.formulas import Formula, formula_svg
from regviz.view.lessons.pane import LETTERS
from regviz.view.lessons.prose import filled, paragraphs
from regviz.view.painting.text import FONTS
from regviz.view.state.player import probed_penalty

_SIZE = 16  # of the text, as in the style sheet
_PICTURE = 840, 580


class _Slider(NamedTuple):
    label: str | None  # None: the step has no slider
    stops: Callable[[Analysis], list[Scene]]  # the given scene is one of them
    reading: Callable[[Analysis], str] = lambda _: ""
    is_continuous: bool = True


def lessons_page(
    lessons: Sequence[Lesson], options: FigureOptions, frames: int, worker: Worker, report: Report
) -> bytes:
    """`frames` is about how many stops a slider has."""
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
    return Figure(analysis, FONTS, options, holds_camera, keeps=FURNITURE)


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
        with ExitStack() as dials:
            sliders = (self._slider(control, dials) for control in self._step.controls)
            slider = self._main([each for each in sliders if each is not None])
            film = Film(self._worker, lambda now: self._words(now) | {"reading": escape(slider.reading(now))}, _figure)
            for done, (reel, start) in enumerate(self._reels.items()):

                def report_reel(share: float, _: object = None, /, done: int = done) -> None:
                    report((done + share) / len(self._reels))

                scenes = slider.stops(start)
                layouts = self._layouts(start, scenes)
                film.add_reel(reel, scenes, scenes.index(start.scene), layouts, slider.is_continuous, report_reel)
        readouts = '<div class="readouts"><div data-slot="objective"></div><div data-slot="readouts"></div></div>'
        return section(film, slider.label, self._text(), readouts + self._cards(), name)

    def _slider(self, control: str, dials: ExitStack) -> _Slider | None:
        """Some rows of buttons stand for a sequence of scenes as well."""
        if control == "play" and self._start.scene.probe is not None and self._start.scene.regions:
            return _Slider(escape(tr("Slide down")), self._slide)
        name = {"resample": "seed", "play": "lambda", "descend": "step"}.get(control, control)
        dial: Dial | None = dials.enter_context(dial_for(name, self._start.scene))
        if dial is None:
            return None
        dial.place_of(self._start)  # the label may depend on the scene
        through = list(self._reels.values())
        return _Slider(
            dial.label, lambda start: dial.travel(start, self._frames, through), dial.reading, dial.is_continuous
        )

    def _slide(self, start: Analysis) -> list[Scene]:
        with suppress(Unavailable):
            if start is self._start:
                return [start.scene, *slide_scenes(start, probed_penalty(start.scene), self._frames)[1:]]
        return [start.scene]

    def _main(self, sliders: list[_Slider]) -> _Slider:
        """The first that can do the step's task, or else the first."""
        for slider in sliders if self._step.task is not None and len(sliders) > 1 else ():
            if any(self._is_solved(Analysis(scene, self._worker)) for scene in slider.stops(self._start)):
                return slider
        return sliders[0] if sliders else _Slider(None, lambda start: [start.scene])

    def _is_solved(self, now: Analysis) -> bool:
        with suppress(InputError):  # a check may stop making sense once the slider changes the problem
            return self._step.task is not None and holds(self._step.task.check, now, self._start)
        return False

    def _layouts(self, start: Analysis, scenes: list[Scene]) -> dict[FigureOptions, Views]:
        """The view is the one that the text describes, unless noise would carry the points out of it."""
        sizes = at_screen_size(self._options, *_PICTURE), for_a_phone(self._options, start)
        if scenes[0].noise != scenes[-1].noise:
            return {
                size: steady_views(start, scenes[: len(scenes) // 2 + 1], FONTS, size, self._worker) for size in sizes
            }
        return {size: _figure(start, size).views for size in sizes}

    def _prose(self, text: Text, now: Analysis | None = None, lead: str = "") -> str:
        markup = (lead and f"**{lead}** ") + filled(text, now or self._start, self._start)
        return paragraphs(markup, notation_of((now or self._start).scene), _SIZE)

    def _words(self, now: Analysis) -> dict[str, str]:
        step, words, notation = self._step, {}, notation_of(now.scene)
        if step.live:
            words["text"] = self._prose(step.text, now)
        if step.task is not None and self._is_solved(now):
            words["done"] = self._prose(step.task.success, now, f"✓ {tr('Done.')}")
        taught = self._lesson.readouts if step.readouts is None else step.readouts
        only = () if taught is None else (taught,)
        try:
            words["objective"] = rich(objective(now, *only), notation, _SIZE)
            pairs = readings(now, *only)
        except Unavailable as reason:
            words["objective"], pairs = rich(str(reason), notation, _SIZE), []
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

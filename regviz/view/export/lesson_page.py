"""Lessons as a page: each step with its text, its controls, and its task or question."""

import hashlib
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from html import escape

from regviz.charts.figures.editing import FURNITURE
from regviz.charts.figures.options import FigureOptions
from regviz.charts.page.controls import controls_html
from regviz.charts.page.document import Section, document, section
from regviz.charts.page.film import Film, Place, Reel
from regviz.charts.page.layouts import Layout, at_screen_size, has_several_plots, tiled_layouts
from regviz.charts.page.step_controls import StepControls
from regviz.charts.readouts import read_outs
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
from regviz.view.controls.catalogue import CONTROLS
from regviz.view.lessons.formulas import Formula, formula_svg
from regviz.view.lessons.pane import LETTERS
from regviz.view.lessons.prose import filled, paragraphs
from regviz.view.painting.text import FONTS

_SIZE = 16  # of the text, as in the style sheet
_WHOLE_PICTURE = 840, 500


def lessons_page(
    lessons: Sequence[Lesson],
    options: FigureOptions,
    frames: int,
    worker: Worker,
    report: Report,
    warn: Callable[[str], None] = lambda _: None,
) -> bytes:
    """Return a page of these lessons, in which a slider has about `frames` stops. `warn` hears what a step loses."""
    sections: list[Section] = []
    groups, titles, total = [], [], sum(len(lesson.step) for lesson in lessons)
    for number, lesson in enumerate(lessons, 1):
        entries = []
        for index, step in enumerate(lesson.step):
            name = f"{number}.{index + 1}" if len(lessons) > 1 else str(index + 1)
            page = _StepPage(lesson, step.as_on_a_page(), options, frames, worker)
            sections.append(page.section(name, lambda share, _=None: report((len(sections) + share) / total)))
            title = escape(plain(page.title, page.notation))
            entries.append(f'<option value="{name}" data-key="{page.key}">{name} {title}</option>')
            for loss in page.losses(name):
                warn(loss)
        titles.append(plain(wording(lesson.title), page.notation))
        groups.append(f'<optgroup label="{escape(titles[-1])}">{"".join(entries)}</optgroup>')
    header = f"""<nav data-key="{_key(*titles)}"><button id="back">{escape(tr("Back"))}</button>
<select id="steps" aria-label="{escape(tr("Lessons"))}" autocomplete="off">{"".join(groups)}</select>
<button id="next" class="primary">{escape(tr("Next"))}</button><p id="announcer" role="status"></p></nav>"""
    title = titles[0] if len(lessons) == 1 else "regviz · " + tr("Lessons")
    return document(title, sections, options, header)


def _key(*parts: object) -> str:
    """Return a short name under which a browser may remember something."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _formula(latex: str, ink: str) -> str:
    source, height = data_address("image/svg+xml", formula_svg(latex, ink)), Formula(latex, ink, _SIZE).height(math.inf)
    return f'<img class="formula" src="{source}" alt="{escape(latex)}" height="{height:.0f}">'


def _unpinned(scene: Scene) -> Scene:
    """Return the scene without the axes that any change of a control pins."""
    return scene if scene.plane_chosen else scene.replace(across=None, plane=None)


class _StepPage:
    def __init__(self, lesson: Lesson, step: Step, options: FigureOptions, frames: int, worker: Worker) -> None:
        self._lesson, self._step, self._options, self._frames, self._worker = lesson, step, options, frames, worker
        self._start = start = Analysis(step.opening(), worker)
        self._solved, self._answered = Analysis(step.solved(), worker), Analysis(step.demonstrated(), worker)
        self.notation = notation_of(start.scene)
        self.title = filled(step.title, start, start)
        # A student's progress outlives a new export, unless what the step asks has changed.
        self.key = _key(lesson.title, step.title, step.task and step.task.text, step.question and step.question.choices)
        offered = [name for name in step.controls if CONTROLS[name].matters(start.scene)]
        self._controls = StepControls(step, start, offered)
        self._opening = self._reel(start)
        self._solution = self._place_of_solution()

    def losses(self, name: str) -> Iterator[str]:
        """Yield a sentence for each thing that the step can do in the window, but not on the page."""
        if lost := ", ".join(self._controls.lost):
            yield tr("On a page, step {step} loses these controls: {controls}.", step=name, controls=lost)
        if self._step.task is not None and self._solution is None:
            yield tr("On a page, only Show me can do the task of step {step}.", step=name)

    def section(self, name: str, report: Report) -> Section:
        film = Film(self._worker, self._words, self._controls.sliders)
        reels = {"opening": self._opening}
        if self._solution is not None:
            film.name_place("solved", "opening", self._solution)
        elif self._step.task is not None:
            reels["solved"] = self._reel(self._solved)
        if self._step.question is not None:
            answer = _unpinned(self._answered.scene)
            if places := [place for place, now in self._frames_of_opening() if _unpinned(now.scene) == answer]:
                film.name_place("answered", "opening", places[0])
            else:
                reels["answered"] = self._reel(self._answered)
        for done, (reel_name, reel) in enumerate(reels.items()):

            def report_reel(share: float, _: object = None, /, done: int = done) -> None:
                report((done + share) / len(reels))

            layouts = self._layouts(reel.rows[0][0])
            rows = [self._framed(row, reel.start[0], layouts[0]) for row in reel.rows]
            film.add_reel(reel_name, reel._replace(rows=rows), layouts, report_reel)
        readouts = '<div data-slot="objective"></div><div data-slot="readouts"></div>'
        controls = controls_html(self._controls.sliders, self._start, name, self._controls.validates)
        panels, panel = self._start.scene.panels, self._step.page.panel
        data = {"name": name, "key": self.key, "panel": str(panels.index(panel) if panel else 0)}
        return section(film, self._reading(), readouts, controls, data, is_urgent=name == "1.1")  # it opens a course

    def _reel(self, start: Analysis) -> Reel:
        through = [self._solved] if self._step.task else []
        through += [self._answered] if self._step.question else []
        return self._controls.reel(start, self._frames, through, self._has_its_numbers)

    def _has_its_numbers(self, now: Analysis) -> bool:
        """Say whether every number in live text exists, as it may not where there is no fit."""
        text, start = self._step.text, self._start
        return not self._step.live or filled(text, now, start).count("…") <= filled(text, start, start).count("…")

    def _frames_of_opening(self) -> Iterator[tuple[Place, Analysis]]:
        for row, scenes in enumerate(self._opening.rows):
            for stop, scene in enumerate(scenes):
                yield (stop, row), Analysis(scene, self._worker)

    def _place_of_solution(self) -> Place | None:
        """Return the frame that Show me goes to: of those that pass the check, the last that is most like its own."""
        if self._step.task is None:
            return None
        sliders = self._controls.sliders
        likeness = {
            place: sum(slider.printed(now) == slider.printed(self._solved) for slider in sliders)
            for place, now in self._frames_of_opening()
            if self._is_solved(now)
        }
        return max(reversed(likeness), key=likeness.__getitem__, default=None)

    def _is_solved(self, now: Analysis) -> bool:
        with suppress(InputError):  # a check may stop making sense once a control changes the problem
            return self._step.task is not None and holds(self._step.task.check, now, self._start)
        return False

    def _layouts(self, scene: Scene) -> list[Layout]:
        """Return the tiles, after a whole figure for large screens if there are too many plots for one row."""
        tiled = tiled_layouts(scene, FONTS, self._options, FURNITURE)
        if len(scene.panels) <= 2 and not any(has_several_plots(name, scene) for name in scene.panels):
            return tiled
        return [Layout(FONTS, at_screen_size(self._options, *_WHOLE_PICTURE), FURNITURE), *tiled]

    def _framed(self, row: list[Scene], start: int, layout: Layout) -> list[Scene]:
        """Return the scenes in the views that the text describes, unless noise would carry the points out of them."""
        framed = row[start] if row[0].noise == row[-1].noise else row[len(row) // 2]
        views = layout.figure(Analysis(framed, self._worker)).views
        return [scene.replace(views=views) for scene in row]

    def _prose(self, text: Text, now: Analysis | None = None, lead: str = "") -> str:
        markup = (lead and f"**{lead}** ") + filled(text, now or self._start, self._start)
        return paragraphs(markup, notation_of((now or self._start).scene), _SIZE)

    def _words(self, now: Analysis) -> dict[str, str]:
        """Return a frame's HTML, by the name of the slot that shows it."""
        step, notation, words = self._step, notation_of(now.scene), {}
        if step.live:
            words["text"] = self._prose(step.text, now)
        if step.task is not None and self._is_solved(now):
            words["success"] = self._prose(step.task.success, now, f"✓ {tr('Done.')}")
        taught = self._lesson.readouts if step.readouts is None else step.readouts
        headline, pairs = read_outs(now, taught)
        words["objective"] = rich(headline, notation, _SIZE)
        words["readouts"] = "".join(
            f"<span>{rich(name, notation, _SIZE)} <b>{escape(value)}</b></span>" for name, value in pairs
        )
        return words

    def _reading(self) -> str:
        step, ink = self._step, THEMES[self._options.theme]["text"]
        slot = ' data-slot="text"' if step.live else ""
        formulas = "".join(_formula(respelled_latex(latex, self.notation), ink) for latex in step.formulas)
        question = "" if step.question is None else self._question(step.question)
        lesson = rich(wording(self._lesson.title), self.notation, _SIZE)
        return f"""<div class="prose"><header><p class="lesson">{lesson}</p>
<h1>{rich(self.title, self.notation, 1.4 * _SIZE)}</h1><div{slot}>{self._prose(step.text)}</div>{formulas}</header>
{question}</div>{"" if step.task is None else self._task(step.task)}"""

    def _task(self, task: Task) -> str:
        excuse = tr("This page has no control for that. Show me gives the result.")
        return f"""<div class="card task"><button class="solve">{escape(tr("Show me"))}</button>
{self._prose(task.text, lead=tr("Try it."))}{self._prose(excuse) if self._solution is None else ""}
<div class="done" role="status" data-done="✓ {escape(tr("Done."))}"></div></div>"""

    def _question(self, question: Question) -> str:
        choices = "".join(
            f'<button class="choice"{" data-right" if number == question.answer else ""}>'
            f"<b>{LETTERS[number - 1]}</b><div>{self._prose(choice)}</div></button>"
            for number, choice in enumerate(question.choices, 1)
        )
        shown, answer = self._answered, tr("Answer: {letter}.", letter=LETTERS[question.answer - 1])
        return f"""<div class="card question">{self._prose(question.text, lead=tr("Question."))}{choices}
<div role="status"><div class="retry" hidden>{self._prose(tr("Try another choice."), lead=tr("Not quite."))}
<button class="give-up">{escape(tr("Show me"))}</button></div>
<div class="earned" tabindex="-1" hidden>{self._prose(question.explanation, shown, tr("Right."))}</div>
<div class="given" tabindex="-1" hidden>{self._prose(question.explanation, shown, answer)}</div></div></div>"""

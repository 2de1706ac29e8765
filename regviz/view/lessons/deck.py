"""Lessons as a PDF deck: a step a page, with its figure in vectors and its text selectable."""

import io
from pathlib import Path

from PySide6.QtGui import QAbstractTextDocumentLayout, QPainter, QPalette, QTextDocument

from regviz.charts.chart import Rect
from regviz.charts.figures.editing import FURNITURE
from regviz.charts.figures.figure import Figure
from regviz.charts.figures.options import FigureOptions
from regviz.charts.painter import fill
from regviz.charts.style.notation import Notation, notation_of
from regviz.charts.style.respelling import respelled_latex
from regviz.charts.style.theme import THEMES, Theme, Wash
from regviz.charts.typesetting import typesetter_for
from regviz.files.disk import check_suffix, write_bytes
from regviz.files.lessons import Lesson, Step, Text, wording
from regviz.language import tr
from regviz.model.analysis import Analysis
from regviz.model.jobs import Report, Worker
from regviz.view.export.formats import pdf_writer
from regviz.view.lessons.formulas import Formula
from regviz.view.lessons.pane import LETTERS
from regviz.view.lessons.prose import filled, paragraphs
from regviz.view.painting.renderer import Renderer, colour
from regviz.view.painting.text import FONTS, font

_PAGE = Rect(0, 0, 1280, 720)
_TEXT = Rect(44, 112, 400, 572)
_FIGURE = Rect(470, 100, 780, 596)
_GAP = 14


class _Passage:
    def __init__(self, markup: str, notation: Notation, size: int, theme: Theme, ink: str = "text") -> None:
        self._document = QTextDocument(defaultFont=font(size), documentMargin=0, useDesignMetrics=True)
        self._document.setHtml(paragraphs(markup, notation, size))
        self._colour = colour(theme, ink)

    def height(self, width: float) -> float:
        self._document.setTextWidth(width)
        return self._document.size().height()

    def paint(self, painter: QPainter, left: float, top: float, width: float) -> None:
        context, palette = QAbstractTextDocumentLayout.PaintContext(), QPalette()
        palette.setColor(QPalette.ColorRole.Text, self._colour)
        context.palette = palette
        painter.translate(left, top)
        self._document.documentLayout().draw(painter, context)
        painter.translate(-left, -top)


def _blocks(step: Step, start: Analysis, size: int, theme: Theme) -> list[_Passage | Formula]:
    notation = notation_of(start.scene)

    def text(source: Text, now: Analysis = start) -> str:
        return filled(source, now, start)

    blocks: list[_Passage | Formula] = [_Passage(text(step.text), notation, size, theme)]
    blocks += [Formula(respelled_latex(latex, notation), theme["text"], size) for latex in step.formulas]
    if step.task is not None:
        blocks.append(_Passage(f"**{tr('Try it.')}** {text(step.task.text)}", notation, size, theme))
    if (question := step.question) is not None:
        choices = [f"**{letter}** {text(choice)}" for letter, choice in zip(LETTERS, question.choices, strict=False)]
        blocks.append(
            _Passage("\n\n".join([f"**{tr('Question.')}** {text(question.text)}", *choices]), notation, size, theme)
        )
        reason = text(question.explanation, Analysis(step.demonstrated(), start.worker))
        answer = tr("Answer: {letter}.", letter=LETTERS[question.answer - 1])
        blocks.append(_Passage(f"{answer} {reason}", notation, size * 2 // 3, theme, "muted"))
    return blocks


def _paint_page(renderer: Renderer, lesson: Lesson, index: int, worker: Worker, options: FigureOptions) -> None:
    step, painter = lesson.step[index], renderer.painter
    start = Analysis(step.opening(), worker)
    fill(renderer, _PAGE, Wash("paper", 1.0))
    typesetter = typesetter_for(start.scene, FONTS)
    place = f"{wording(lesson.title)} · {index + 1}/{len(lesson.step)}"
    title = typesetter.shorten(filled(step.title, start, start), 1100, 30)
    renderer.text(typesetter.line(place, 15), _TEXT.left, 26, "muted")
    renderer.text(typesetter.line(title, 30, True), _TEXT.left, 48, "text")
    for size in range(20, 7, -1):  # the largest type that fits the column
        blocks = _blocks(step, start, size, renderer.theme)
        if sum(block.height(_TEXT.width) + _GAP for block in blocks) <= _TEXT.height:
            break
    top = _TEXT.top
    for block in blocks:
        block.paint(painter, _TEXT.left, top, _TEXT.width)
        top += block.height(_TEXT.width) + _GAP
    if step.question is None:
        _paint_figure(renderer, start, options, _FIGURE)
        return
    half = _FIGURE._replace(height=_FIGURE.height / 2 - 10)
    _paint_figure(renderer, start, options, half)
    renderer.text(typesetter.line(tr("The answer, demonstrated:")), half.left + 8, half.bottom + 4, "muted")
    _paint_figure(renderer, Analysis(step.demonstrated(), worker), options, half._replace(top=half.bottom + 20))


def _paint_figure(renderer: Renderer, analysis: Analysis, options: FigureOptions, place: Rect) -> None:
    sized = options.model_copy(update={"width": int(place.width), "height": int(place.height)})
    figure = Figure(analysis, FONTS, sized, keeps=FURNITURE, in_series=True)
    renderer.painter.save()
    renderer.painter.translate(place.left, place.top)
    renderer.painter.scale(figure.scale, figure.scale)
    figure.paint(renderer)
    renderer.painter.restore()


def write_deck(lessons: list[Lesson], path: Path, worker: Worker, report: Report, options: FigureOptions) -> None:
    check_suffix(path, [".pdf"])
    pages, content = (
        [(lesson, index) for lesson in lessons for index in range(len(lesson.step))],
        io.BytesIO(),
    )
    with pdf_writer(_PAGE.width / 96, _PAGE.height / 96, content) as writer, QPainter(writer) as painter:
        painter.scale(*[writer.width() / _PAGE.width] * 2)
        for number, page in enumerate(pages):
            report(number / len(pages))
            if number:
                writer.newPage()
            _paint_page(Renderer(painter, THEMES[options.theme]), *page, worker, options)
    write_bytes(path, content.getvalue())

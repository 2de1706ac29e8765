"""In the export preview, the figure is edited by pointing at it."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QBrush, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPixmap
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QSizePolicy, QWidget

from regviz.charts.chart import Rect
from regviz.charts.figures.figure import HEADING, Figure
from regviz.charts.figures.parts import Part
from regviz.charts.style.theme import THEMES
from regviz.language import tr
from regviz.model.scene.figure import MAX_TITLE
from regviz.view.dialogs import figure_edits
from regviz.view.export.formats import image
from regviz.view.export.lighting import light
from regviz.view.export.picking import Pick, pick
from regviz.view.painting.renderer import Renderer
from regviz.view.qt import configured

_CURSORS = {"title": Qt.CursorShape.IBeamCursor, "label": Qt.CursorShape.OpenHandCursor}


class _TitleEditor(QLineEdit):
    """Enter and Esc end the typing, and not the dialog."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, maxLength=MAX_TITLE)
        configured(self, objectName="title-editor", accessibleName=tr("Title"), visible=False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
        if event.key() in (Qt.Key.Key_Escape, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.editingFinished.emit()
        else:
            super().keyPressEvent(event)


class FigurePreview(QLabel):
    edited = Signal(object, bool)  # an Edit, and whether it carries on from the last one
    pointed = Signal(str)  # what a click would do

    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        configured(self, objectName="preview", accessibleName=tr("Preview"), mouseTracking=True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.figure: Figure | None = None
        self._zoom = 1.0  # from the figure's logical pixels to the widget's
        self._pressed: tuple[Pick, QPointF] | None = None
        self._is_dragging = False
        self._lit: Part | None = None
        self._rewritten = HEADING
        self._editor = _TitleEditor(self)
        self._editor.editingFinished.connect(self.finish_typing)

    def show_figure(self, figure: Figure) -> None:
        options, ratio = figure.options, self.devicePixelRatioF()
        zoom = min(self.width() / options.width, self.height() / options.height)
        drawn = image(figure, zoom * ratio)
        picture = QPixmap(drawn.size())
        picture.fill(Qt.GlobalColor.darkGray if options.theme == "dark" else Qt.GlobalColor.white)
        with QPainter(picture) as painter:
            painter.fillRect(picture.rect(), QBrush(Qt.GlobalColor.gray, Qt.BrushStyle.Dense7Pattern))
            painter.drawImage(0, 0, drawn)
        picture.setDevicePixelRatio(ratio)
        self.figure, self._zoom = figure, zoom * figure.scale
        self.setPixmap(picture)

    def show_refusal(self, reason: str) -> None:
        self.figure = None
        self.setText(reason)

    def light(self, part: Part | None) -> None:
        if part != self._lit:
            self._lit = part
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.figure is not None and self._lit is not None:
            with QPainter(self) as painter:
                painter.translate(self.on_widget(0, 0))
                painter.scale(self._zoom, self._zoom)
                light(Renderer(painter, THEMES[self.figure.options.theme]), self.figure, self._lit)

    def on_widget(self, x: float, y: float) -> QPointF:
        """Return the point of the widget that shows this place on the figure."""
        spare = self.size().toSizeF() - self.pixmap().deviceIndependentSize()
        return QPointF(spare.width() / 2 + x * self._zoom, spare.height() / 2 + y * self._zoom)

    def _pick(self, event: QMouseEvent) -> Pick | None:
        place = (event.position() - self.on_widget(0, 0)) / self._zoom
        return None if self.figure is None else pick(self.figure, place.x(), place.y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self._editor.isHidden():
            self.finish_typing()
        elif event.button() == Qt.MouseButton.LeftButton and (found := self._pick(event)):
            self._pressed, self._is_dragging = (found, event.position()), False

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click must not hide what lay under the first one's part."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            self._point_at(self._pick(event))
            return
        (part, rect, (x, y)), start = self._pressed
        way = event.position() - start
        if not self._is_dragging and way.manhattanLength() < QApplication.startDragDistance() / 2:
            return
        if part.kind == "label" and rect is not None:
            middle = QRectF(*rect).center() + way / self._zoom
            self.edited.emit(
                partial(figure_edits.moved, part=part, right=middle.x() - x, down=middle.y() - y), self._is_dragging
            )
        self._is_dragging = True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed is None or self._is_dragging:
            return
        part, rect, _ = pressed[0]
        if part.kind == "title" and rect is not None:
            self._start_typing(part, rect)
        else:
            self.edited.emit(partial(figure_edits.hidden, part=part), False)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def _point_at(self, found: Pick | None) -> None:
        if found is None:
            self.unsetCursor()
            self.pointed.emit("")
            return
        name, kind = found.part.address, found.part.kind
        self.setCursor(_CURSORS.get(kind, Qt.CursorShape.PointingHandCursor))
        if kind == "title":
            self.pointed.emit(tr("{name}: click to rewrite it. No words remove it.", name=name))
        elif kind == "label":
            self.pointed.emit(tr("{name}: drag to move it, or click to hide it.", name=name))
        else:
            self.pointed.emit(tr("{name}: click to hide it.", name=name))

    def _start_typing(self, part: Part, rect: Rect) -> None:
        assert self.figure is not None
        figure, scene = self.figure, self.figure.scene
        # The user's own words come back as they were typed, so that their mathematics stays mathematics.
        words = scene.title if figure_edits.is_the_figures_title(scene, part) else dict(scene.titles).get(part.address)
        words = words or figure.typesetter.plain(figure.panels[part.panel].words[part])
        editor, self._rewritten = self._editor, part
        editor.setText(words)
        editor.resize(min(max(round(rect.width * self._zoom) + 40, 260), self.width()), editor.sizeHint().height())
        corner = self.on_widget(rect.left, rect.top + rect.height / 2).toPoint()
        top = min(max(corner.y() - editor.height() // 2, 0), self.height() - editor.height())
        editor.move(max(min(corner.x() - 4, self.width() - editor.width()), 0), top)
        editor.selectAll()
        editor.show()
        editor.setFocus()

    def finish_typing(self) -> None:
        editor = self._editor
        is_changed = editor.isModified()
        editor.setModified(False)
        editor.hide()
        if is_changed:
            self.edited.emit(partial(figure_edits.retitled, part=self._rewritten, words=editor.text().strip()), False)

"""Working the export dialog as a lecturer does: by what is on show, through real mouse and key events."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem, QTreeWidgetItemIterator

from regviz.view.dialogs.figure_parts import ADDRESS
from tests.view.driving import LEFT, PLAIN, child, click, hover, press, settle, type_into, wait_until

PAGES = "Panels", "Parts", "Output"


def _click_on(view, place):
    QTest.mouseClick(view.viewport(), LEFT, PLAIN, place)
    settle()


def _click_the_tick(view, item):
    view.scrollToItem(item)
    option = QStyleOptionViewItem()
    option.rect = view.visualItemRect(item)
    option.features = QStyleOptionViewItem.ViewItemFeature.HasCheckIndicator
    box = view.style().subElementRect(QStyle.SubElement.SE_ItemViewItemCheckIndicator, option, view)
    _click_on(view, box.center())


class Exporter:
    def __init__(self, dialog):
        self.dialog, self.preview = dialog, dialog.preview

    @property
    def figure(self):
        """The figure in the preview, once that has caught up."""
        wait_until(lambda: not self.dialog._timer.isActive() and self.dialog._worker.fraction is None)
        assert self.preview.figure is not None, self.preview.text()
        return self.preview.figure

    @property
    def advice(self):
        return child(self.dialog, "advice").text()

    def go_to(self, page):
        tabs = child(self.dialog, "export-pages").tabBar()
        QTest.mouseClick(tabs, LEFT, PLAIN, tabs.tabRect(PAGES.index(page)).center())
        settle()

    def choose(self, name, words):
        box = child(self.dialog, name)
        titles = [box.itemText(index) for index in range(box.count())]
        row = titles.index(words) if words in titles else next(i for i, each in enumerate(titles) if words in each)
        box.showPopup()
        box.view().setCurrentIndex(box.model().index(row, 0))
        press(box.view(), Qt.Key.Key_Return)

    def toggle(self, name):
        box = child(self.dialog, name)
        click(self.dialog, name, QPoint(6, box.height() // 2))

    def type(self, name, text):
        type_into(self.dialog, name, text)

    def press(self, name):
        click(self.dialog, name)

    @property
    def panels(self):
        rows = child(self.dialog, "export-panels")
        return [rows.item(index).text() for index in range(rows.count())]

    def select(self, index):
        rows = child(self.dialog, "export-panels")
        rows.scrollToItem(rows.item(index))
        _click_on(rows, rows.visualItemRect(rows.item(index)).center())

    def remove(self, *indices):
        for index in sorted(indices, reverse=True):
            self.select(index)
            self.press("remove-panel")

    def show_only(self, *titles):
        """Replace the window's panels with those of these titles."""
        self.remove(*range(1, len(self.panels)))
        for index, title in enumerate(titles):
            if index or self.panels != [title]:
                self.choose("add-panel", title)
            if index == 0 and len(self.panels) > 1:
                self.remove(0)

    def limit(self, axis, low, high):
        assert self.figure
        self.type(f"{axis}-low", low)
        self.type(f"{axis}-high", high)

    @property
    def highlighted(self):
        assert self.figure
        rows = child(self.dialog, "highlight")
        items = map(rows.item, range(rows.count()))
        return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]

    def highlight(self, *names):
        """Tick these paths, and then clear the others."""
        ticked = self.highlighted
        self.click_paths(*(name for name in names if name not in ticked))
        self.click_paths(*(name for name in ticked if name not in names))

    def click_paths(self, *names):
        rows = child(self.dialog, "highlight")
        for name in names:
            (item,) = rows.findItems(name, Qt.MatchFlag.MatchExactly)
            _click_the_tick(rows, item)

    @property
    def rows(self):
        """The rows of the list of parts, by their addresses. A panel's heading has none, and is left out."""
        self.go_to("Parts")
        assert self.figure
        items = [each.value() for each in QTreeWidgetItemIterator(child(self.dialog, "figure-parts"))]
        return {item.data(0, ADDRESS): item for item in items if item.parent()}

    def row(self, words, panel=0):
        """The first row under this panel's heading that starts with these words."""
        name = list(self.figure.panels)[panel]
        return next(
            item
            for address, item in self.rows.items()
            if address.startswith(f"{name}.") and item.text(0).startswith(words)
        )

    def tick(self, item):
        _click_the_tick(child(self.dialog, "figure-parts"), item)

    def hover(self, item):
        parts = child(self.dialog, "figure-parts")
        parts.scrollToItem(item)
        hover(parts, QPointF(parts.visualItemRect(item).center()))

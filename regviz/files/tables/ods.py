"""What calamine does not tell of an ods sheet: merges, errors, percentages, hidden rows, uncalculated formulas."""

from xml.parsers import expat
from zipfile import ZipFile

from regviz.files.tables.cells import UNCALCULATED
from regviz.files.tables.source import EXCEL_ROWS, Merge, Report, Unseen
from regviz.files.tables.xlsx import blocks_of

CONTENT = "content.xml"
_TABLE = "urn:oasis:names:tc:opendocument:xmlns:table:1.0 "
_VALUE_TYPE = "urn:oasis:names:tc:opendocument:xmlns:office:1.0 value-type"
_LIBREOFFICE_TYPE = "urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0 value-type"
_PARAGRAPH = "urn:oasis:names:tc:opendocument:xmlns:text:1.0 p"


class OdsScan:
    def __init__(self, archive: ZipFile, sheet: str, report: Report) -> None:
        self.unseen = Unseen()
        self._stand_ins = self.unseen.stand_ins
        self._sheet, self._is_inside = sheet, False
        self._is_hidden = False
        self._line = self._next_line = self._position = 0
        self._noted: int | None = None  # the position of the current cell, if it has a stand-in
        parser = expat.ParserCreate(namespace_separator=" ")
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler, parser.buffer_text = self._text, True
        for block in blocks_of(archive, CONTENT, report):
            parser.Parse(block)

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        def count(name: str) -> int:
            return int(attributes.get(f"{_TABLE}number-{name}", 1))

        if tag == _TABLE + "table":
            self._is_inside, self._next_line = attributes.get(_TABLE + "name") == self._sheet, 1
        elif not self._is_inside:
            return
        elif tag == _TABLE + "table-row":
            self._line, self._position, self._noted = self._next_line, 0, None
            self._next_line += count("rows-repeated")
            self._is_hidden = attributes.get(_TABLE + "visibility", "visible") != "visible"
        elif tag in (_TABLE + "table-cell", _TABLE + "covered-table-cell"):
            line, position = self._line, self._position
            self._position += count("columns-repeated")
            height, width = count("rows-spanned"), count("columns-spanned")
            if height * width > 1:
                self.unseen.merges.append(Merge(range(line, line + height), range(position, position + width)))
            if self._is_hidden and _VALUE_TYPE in attributes:
                self.unseen.hidden.update(range(line, min(self._next_line, EXCEL_ROWS + 1)))
                self._is_hidden = False  # it is noted once
            if attributes.get(_VALUE_TYPE) == "percentage":
                for repeated in range(position, self._position):
                    self.unseen.percentages[repeated].update(range(line, min(self._next_line, EXCEL_ROWS + 1)))
            self._noted = None
            if attributes.get(_LIBREOFFICE_TYPE) == "error" or (
                _TABLE + "formula" in attributes and _VALUE_TYPE not in attributes
            ):
                self._noted = position
                self._stand_ins[line][position] = UNCALCULATED
        elif tag == _PARAGRAPH and self._noted is not None:  # what it shows is its result: an error, or nothing
            self._stand_ins[self._line][self._noted] = ""

    def _text(self, text: str) -> None:
        if self._is_inside and self._noted is not None and self._stand_ins[self._line].get(self._noted) == "":
            self._stand_ins[self._line][self._noted] = text

"""What calamine does not tell of an xlsx sheet: formulas with no stored value, percentages and hidden rows."""

import posixpath
import re
import string
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from regviz.errors import InputError
from regviz.files.tables.addresses import address, column_number
from regviz.files.tables.cells import UNCALCULATED
from regviz.files.tables.source import Report, Unseen, part_of
from regviz.language import tr

BLOCK_BYTES = 250_000

_FORMULA_TAG = re.compile(rb"f(?<=[<:/]f)[\s/>]")  # starts with a letter, which makes the search fast
_HIDDEN = re.compile(rb"""hidden\s*=\s*["'][1t]""")
_BUILT_IN_PERCENTAGES = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # in a number format; a % there multiplies nothing


def uncalculated(line: int, position: int) -> InputError:
    return InputError(
        tr(
            "Cell {address} is a formula with no stored value. Recalculate the workbook in a spreadsheet and save it.",
            address=address(line, position),
        )
    )


def scan_xlsx(archive: ZipFile, sheet: str, report: Report) -> Unseen:
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    part = _part_name(archive, workbook, sheet)
    styles, unseen = _percentage_styles(archive), Unseen()
    if not (styles or _has_formulas_or_hidden_parts(blocks_of(archive, part, part_of(report, 0, 0.1)))):
        return unseen
    scan = _CellScan(styles, unseen)
    for block in blocks_of(archive, part, part_of(report, 0.1, 1)):
        scan.parser.Parse(block)
    # XlsxWriter stores 0 for every formula, and asks the spreadsheet to calculate them on opening.
    awaits_calculation = any(tag.get("fullCalcOnLoad") in ("1", "true") for tag in workbook.iterfind("{*}calcPr"))
    placeholders = scan.zeros if awaits_calculation and not scan.has_results else []
    for line, position in scan.empty + placeholders:
        unseen.stand_ins[line][position] = UNCALCULATED
    return unseen


def _has_formulas_or_hidden_parts(blocks: Iterator[bytes]) -> bool:
    """This is a quick search, which spares most sheets the parser."""
    end = b""  # of the block before, as a match may straddle two
    for block in blocks:
        text, end = end + block, block[-20:]
        if _FORMULA_TAG.search(text) or _HIDDEN.search(text):
            return True
    return False


def _percentage_styles(archive: ZipFile) -> set[str]:
    """Returns them by the numbers that cells know them by."""
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    own = {tag.get("numFmtId", ""): tag.get("formatCode", "") for tag in styles.iterfind("{*}numFmts/{*}numFmt")}
    codes = _BUILT_IN_PERCENTAGES | own
    used = (codes.get(tag.get("numFmtId", ""), "") for tag in styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number) for number, code in enumerate(used) if "%" in _LITERAL.sub("", code)}


class _CellScan:
    """Sorts a sheet's formulas by what is stored with them, and notes its percentages and hidden rows."""

    def __init__(self, percentage_styles: set[str], unseen: Unseen) -> None:
        self._percentage_styles, self._unseen = percentage_styles, unseen
        self.empty: list[tuple[int, int]] = []
        self.zeros: list[tuple[int, int]] = []
        self.has_results = False
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self._line = 0
        self._letters = ""  # of the last cell that gave its address, which is optional
        self._cells_since = 0
        self._is_formula = self._is_text = self._is_percentage = self._is_hidden = False
        self._stored: list[str] | None = None

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if tag == "c":
            if "r" in attributes:
                self._letters, self._cells_since = attributes["r"], 0
            else:
                self._cells_since += 1
            self._is_formula, self._is_text, self._stored = False, attributes.get("t") == "str", None
            self._is_percentage = attributes.get("s", "0") in self._percentage_styles
        elif tag == "row":
            self._line, self._letters, self._cells_since = int(attributes.get("r", self._line + 1)), "", 0
            self._is_hidden = attributes.get("hidden") in ("1", "true")
        elif tag == "f":
            self._is_formula = True
        elif self._is_formula and tag in ("v", "is"):
            self._stored = []
            self.parser.CharacterDataHandler = self._stored.append
        if self._is_hidden and tag in ("v", "is"):
            self._unseen.hidden.add(self._line)
        if tag == "v" and self._is_percentage:
            line, position = self._place()
            self._unseen.percentages[position].add(line)

    def _end(self, tag: str) -> None:
        if not self._is_formula or tag.rpartition(":")[2] != "c":
            return
        self._is_formula, self.parser.CharacterDataHandler = False, None
        value = "".join(self._stored or ()).strip()
        is_empty_text = self._is_text and self._stored is not None  # as from =IF(…, "")
        if value == "0":
            self.zeros.append(self._place())
        elif value or is_empty_text:
            self.has_results = True
        else:
            self.empty.append(self._place())

    def _place(self) -> tuple[int, int]:
        return self._line, max(0, column_number(self._letters.rstrip(string.digits)) + self._cells_since - 1)


def _part_name(archive: ZipFile, workbook: ElementTree.Element, sheet: str) -> str:
    attributes = {tag.get("name"): tag.attrib for tag in workbook.iterfind(".//{*}sheet")}[sheet]
    link = {name.rpartition("}")[2]: value for name, value in attributes.items()}["id"]
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {tag.get("Id"): tag.get("Target", "") for tag in links}[link]
    name = posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")
    return {member.lower(): member for member in archive.namelist()}[name.lower()]


def blocks_of(archive: ZipFile, part: str, report: Report) -> Iterator[bytes]:
    with archive.open(part) as file:
        while block := file.read(BLOCK_BYTES):
            report(file.tell() / archive.getinfo(part).file_size)
            yield block

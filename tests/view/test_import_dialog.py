import pytest
from openpyxl import Workbook
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QPushButton, QWidget

from regviz.files.tables import Pasted, load
from regviz.model.samples.data import TableChoices
from regviz.view.dialogs.import_table import ImportDialog

TABLE = Pasted("Title\nid,a,b,c,train\n1,1.5,2,3,T\n2,4,5,6,F\n3,7,8,9,T\n")


@pytest.fixture
def opened(qtbot):
    def open_dialog(source, problem="", **choices):
        dialog = ImportDialog(source, TableChoices(**choices), problem=problem)
        qtbot.addWidget(dialog)
        return dialog

    return open_dialog


def part(dialog, name):
    return dialog.findChild(QWidget, name)


def can_import(dialog):
    return part(dialog, "import").isEnabled()


def test_columns_are_chosen_with_the_keyboard(opened, qtbot):
    dialog = opened(TABLE)
    assert not can_import(dialog)
    inputs = part(dialog, "inputs")
    inputs.setCurrentRow(0)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Space) * 2:
        qtbot.keyClick(inputs, key)
    qtbot.keyClicks(part(dialog, "output"), "c")
    assert dialog.choices() == TableChoices(x=("a", "b"), y="c", flag="train")
    assert can_import(dialog)
    assert load(TABLE, dialog.choices()).held_out.tolist() == [False, True, False]


def test_given_choices_come_back(opened):
    given = {"x": ("c", "a"), "y": "b", "flag": "", "decimal": ".", "header_row": 2}
    dialog = opened(TABLE, **given)
    assert dialog.choices() == TableChoices(**given)
    part(dialog, "decimal").setCurrentIndex(0)
    assert dialog.choices() == TableChoices(**{**given, "decimal": None})


def test_the_output_cannot_be_an_input(opened):
    dialog = opened(TABLE, x=("a",), y="b")
    part(dialog, "output").setCurrentText("a")
    assert not can_import(dialog)
    assert "cannot also be an input" in part(dialog, "status").text()


def test_a_problem_is_shown_until_it_is_solved(opened):
    source = Pasted("t;v\n1;1,234\n")
    dialog = opened(source)
    assert "Line 2, column 2" in part(dialog, "status").text()
    assert not can_import(dialog)
    part(dialog, "decimal").setCurrentIndex(2)
    assert can_import(dialog)
    assert load(source, dialog.choices()).y.tolist() == [1.234]


def test_a_problem_from_below_the_preview_is_shown(opened):
    assert part(opened(Pasted("1,2"), problem="Line 5000"), "status").text() == "Line 5000"


def test_the_header_row_renames_the_columns(opened):
    dialog = opened(Pasted("t,2020\n1,2\n3,4\n"))
    assert not can_import(dialog)
    part(dialog, "header-row").setValue(1)
    assert (dialog.choices().y, can_import(dialog)) == ("2020", True)
    model = part(dialog, "preview").model()
    assert [model.index(row, 1).data() for row in range(3)] == ["2020", "2", "4"]


@pytest.mark.parametrize(
    ("top", "header_row", "x", "rows"),
    [("0,1", 1, "0", 3), ("0,1", 0, "1", 4), ("load,sag\nstones,hands", 1, "load", 3)],
)
def test_a_doubtful_header_is_settled_with_one_control(opened, top, header_row, x, rows):
    source = Pasted(top + "\n50,21\n52,25\n55,30\n")
    dialog = opened(source)
    assert "--header-row" in part(dialog, "status").text()
    assert not can_import(dialog)
    part(dialog, "header-row").setValue(header_row)
    assert (dialog.choices().x, can_import(dialog)) == ((x,), True)
    assert len(load(source, dialog.choices()).y) == rows


def test_the_encoding_renames_the_columns(opened, tmp_path):
    path = tmp_path / "table.csv"
    path.write_text("時間,溫度\n1,2\n", encoding="big5")
    dialog = opened(path)
    part(dialog, "encoding").setCurrentText("Big5")
    assert dialog.choices().x == ("時間",)


def test_another_sheet_has_other_columns(opened, tmp_path):
    workbook = Workbook()
    for sheet, names in ((workbook.active, ["a", "b"]), (workbook.create_sheet("Second"), ["c", "d"])):
        sheet.append(names)
        sheet.append([1, 2])
    workbook.save(tmp_path / "book.xlsx")
    dialog = opened(tmp_path / "book.xlsx")
    assert dialog.choices().y == "b"
    part(dialog, "sheet").setCurrentText("Second")
    assert dialog.choices() == TableChoices(sheet="Second", x=("c",), y="d", flag="")


def test_a_test_file(opened, tmp_path, monkeypatch):
    path = tmp_path / "test.csv"
    dialog = opened(Pasted("1,2"))
    assert dialog.test_file() is None
    part(dialog, "test-file").setText(str(tmp_path / "absent.csv"))
    assert not can_import(dialog)
    path.write_text("3,4")
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    next(button for button in dialog.findChildren(QPushButton) if button.text() == "Browse…").click()
    assert (dialog.test_file(), can_import(dialog)) == (path, True)


def test_an_unreadable_file_is_explained(opened, tmp_path):
    dialog = opened(tmp_path / "absent.csv")
    assert "does not exist" in part(dialog, "status").text()
    assert not can_import(dialog)


def test_long_markup_stays_plain_and_the_dialog_stays_small(opened):
    dialog = opened(Pasted(f"<b>{'w' * 500}</b>,v\n1,2\n<img src=a>,3\n"))
    status = part(dialog, "status")
    assert "<img src=a>" in status.text()
    assert status.textFormat() == Qt.TextFormat.PlainText
    size = dialog.size().expandedTo(dialog.minimumSizeHint())
    assert size.width() <= 1280
    assert size.height() <= 680


def test_every_control_has_an_accessible_name(opened):
    dialog = opened(TABLE)
    names = ("sheet", "header-row", "encoding", "decimal", "inputs", "output", "flag", "test-file", "preview")
    assert all(part(dialog, name).accessibleName() for name in names)


def ticked(dialog):
    items = map(part(dialog, "inputs").item, range(part(dialog, "inputs").count()))
    return [item.text() for item in items if item.checkState() == Qt.CheckState.Checked]


def test_one_click_takes_all_inputs(opened, qtbot):
    source = Pasted("id,who,a,soil,b,c\n1,Al,2,u,3,4\n2,Bo,5,v,7,6\n3,Cy,8,u,1,9\n4,Di,4,v,2,2\n")
    dialog = opened(source)
    qtbot.mouseClick(part(dialog, "all-inputs"), Qt.MouseButton.LeftButton)
    assert can_import(dialog)
    assert load(source, dialog.choices()).x_names == ("a", "soil[v]", "b")
    part(dialog, "output").setCurrentText("a")
    assert ticked(dialog) == ["soil", "b", "c"]
    part(dialog, "inputs").setCurrentRow(4)
    qtbot.keyClick(part(dialog, "inputs"), Qt.Key.Key_Space)
    assert load(source, dialog.choices()).x_names == ("soil[v]", "c")
    assert ticked(opened(source, all_inputs=True, skip=["3"])) == ["soil", "b"]


@pytest.mark.parametrize(
    ("text", "name", "last_x"),
    [("t,v\n01/02/2024,1\n01/03/2024,2\n", "date-order", 29), ("t,v\n1,3\n2,6\n3,7\n4,9\n10,25\n", "summary", 4)],
)
def test_a_rare_question_appears_only_when_it_arises(opened, qtbot, text, name, last_x):
    assert part(opened(TABLE), name).isHidden()
    dialog = opened(Pasted(text))
    assert not (part(dialog, name).isHidden() or can_import(dialog))
    qtbot.keyClick(part(dialog, name), Qt.Key.Key_Down)
    assert can_import(dialog)
    assert load(Pasted(text), dialog.choices()).x[-1, 0] == last_x


HOUSES = Pasted(
    "id,area,rooms,stove,test,price\n"
    "1,50,1,NA,0,10\n2,60,2,good,1,12\n3,70,3,poor,0,15\n4,80,1,good,1,19\n5,90,2,poor,0,20\n6,95,3,good,1,26\n"
)
FLOWERS = "length,width,depth,kind\n" + "".join(
    f"{k // 6 + k % 6 / 4},{k % 5}.5,{k % 4}.5,{('ash', 'oak', 'yew')[k // 6]}\n" for k in range(18)
)


def headings(dialog):
    model = part(dialog, "preview").model()
    lines = [model.headerData(k, Qt.Orientation.Horizontal).split("\n") for k in range(model.columnCount())]
    return {name: (role.removesuffix(" ▾"), detail) for name, role, detail in lines}


def pick(qtbot, dialog, name, role):
    """Clicks a column's heading, and then an entry of the menu."""
    heading, position = part(dialog, "preview").horizontalHeader(), list(headings(dialog)).index(name)
    place = QPoint(heading.sectionViewportPosition(position) + heading.sectionSize(position) // 2, 9)
    qtbot.mouseClick(heading.viewport(), Qt.MouseButton.LeftButton, pos=place)
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == role)
    qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())


def test_each_column_shows_its_role_and_a_click_changes_it(opened, qtbot):
    dialog = opened(HOUSES, all_inputs=True, y="price", flag="")
    dialog.show()
    assert headings(dialog) == {
        "id": ("set aside", "row index"),
        "area": ("number", ""),
        "rooms": ("number", ""),
        "stove": ("category", "2 levels, 17% missing"),
        "test": ("number", ""),
        "price": ("output", ""),
    }
    assert "missing value: 1 of the 6 shown" in part(dialog, "status").text()
    pick(qtbot, dialog, "rooms", "category")
    pick(qtbot, dialog, "stove", "category, with NA as a level")
    pick(qtbot, dialog, "test", "flag")
    pick(qtbot, dialog, "area", "output")
    assert [role for role, _ in headings(dialog).values()][1:] == ["output", "category", "category", "flag", "number"]
    data = load(HOUSES, dialog.choices())
    assert data.x_names == ("rooms[2]", "rooms[3]", "stove[good]", "stove[poor]", "price")
    assert (data.y_name, data.held_out.sum(), len(data.y)) == ("area", 3, 6)
    pick(qtbot, dialog, "rooms", "number")
    pick(qtbot, dialog, "stove", "set aside")
    pick(qtbot, dialog, "id", "number")
    assert load(HOUSES, dialog.choices()).x_names == ("id", "rooms", "price")


def test_a_role_is_changed_with_the_keyboard(opened, qtbot):
    dialog = opened(TABLE, x=("a",), y="b")
    dialog.show()
    table = part(dialog, "preview")
    table.setCurrentIndex(table.model().index(2, 3))
    qtbot.keyClick(table, Qt.Key.Key_Space)
    for key in (Qt.Key.Key_Down, Qt.Key.Key_Return):
        qtbot.keyClick(QApplication.activePopupWidget(), key)
    assert dialog.choices().y == "c"


def test_a_doubtful_flag_must_be_answered(opened, qtbot):
    dialog = opened(HOUSES, all_inputs=True, y="price")
    assert ("--flag test" in part(dialog, "status").text(), can_import(dialog)) == (True, False)
    qtbot.keyClick(part(dialog, "flag"), Qt.Key.Key_Down)
    assert can_import(dialog)
    assert "test" in load(HOUSES, dialog.choices()).x_names


def test_marks_of_a_missing_value_are_typed(opened, qtbot):
    source = Pasted("t,v\n1,n.d.\n2,5\n3,-9\n4,7\n")
    dialog = opened(source)
    assert not can_import(dialog)
    qtbot.keyClicks(part(dialog, "missing"), "n.d.; -9")
    assert can_import(dialog)
    assert load(source, dialog.choices()).y.tolist() == [5, 7]


def test_hidden_rows_are_asked_about(opened, qtbot, tmp_path):
    workbook = Workbook()
    for row in (["x", "y"], [1, 2], [2, 90], [3, 4]):
        workbook.active.append(row)
    workbook.active.row_dimensions[3].hidden = True
    workbook.save(path := tmp_path / "book.xlsx")
    dialog = opened(path)
    assert not (part(dialog, "hidden").isHidden() or can_import(dialog))
    qtbot.keyClick(part(dialog, "hidden"), Qt.Key.Key_Down)
    assert can_import(dialog)
    assert load(path, dialog.choices()).y.tolist() == [2, 4]


def test_a_pair_of_classes_is_chosen(opened, qtbot):
    dialog = opened(Pasted(FLOWERS), x=("length", "width"), y="kind")
    assert load(Pasted(FLOWERS), dialog.choices()).y_levels == ("not yew", "yew")
    qtbot.keyClicks(part(dialog, "positive"), "ash")
    qtbot.keyClicks(part(dialog, "negative"), "oak")
    assert load(Pasted(FLOWERS), dialog.choices()).y_levels == ("oak", "ash")
    qtbot.keyClicks(part(dialog, "output"), "depth")
    assert (dialog.choices().positive, part(dialog, "negative").isHidden()) == (None, True)

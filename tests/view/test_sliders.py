"""The window's sliders and read-outs belong to a penalty that is on show."""

import pytest
from PySide6.QtCore import Qt

from regviz.charts.style.markup import number
from regviz.files.presets import preset
from tests.view.driving import child, press, settle, type_into


def test_the_budget_follows_the_panels_from_the_circle_to_the_diamond(launch):
    window = launch(preset("two-terms"))
    assert child(window, "C").accessibleName().endswith("L2 budget")
    window.store.edit(panels=("l1",))
    settle()
    assert "L2" not in child(window, "C").accessibleName()

    def agreed_budget():
        budget = float(child(window, "C-entry").text())
        assert f"$C$ = {number(budget)} " in child(window, "l1").chart.status
        assert dict(window.readouts.readings)["$Ω(𝐰)$"] == number(budget)
        return budget

    before = agreed_budget()
    press(child(window, "C"), Qt.Key.Key_Left)
    assert agreed_budget() == pytest.approx(before, rel=0.1)
    window.store.undo()
    settle()
    type_into(window, "C-entry", "0.3")
    assert agreed_budget() == 0.3
    assert child(window, "penalty-choice").currentText() == "L1 (lasso)"

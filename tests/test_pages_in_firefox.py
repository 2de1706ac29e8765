"""A lesson's page in Firefox, which Playwright cannot drive as Debian builds it. `pip install ".[firefox]"` can."""

import shutil
import socket

import pytest

from tests.test_pages import FAULTS, SHOWN, first_screen, lesson  # noqa: F401

PROGRAM = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = [
    pytest.mark.skipif(PROGRAM is None, reason="Firefox is not installed"),
    pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::ResourceWarning"),
    pytest.mark.xdist_group("firefox"),
]
HOME, PAGE_DOWN = "\ue011", "\ue00f"  # WebDriver's keys


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    driver = pytest.importorskip("marionette_driver.marionette")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    browser = driver.Marionette(
        app="fxdesktop", bin=PROGRAM, headless=True, port=port, workspace=str(folder), gecko_log=str(folder)
    )
    browser.start_session()
    browser.timeout.implicit = 30  # for an element to appear
    yield browser
    browser.quit(in_app=False)
    browser.cleanup()


def find(firefox, selector):
    return firefox.find_element("css selector", selector)


def test_a_student_does_a_task_answers_a_question_and_keeps_both(firefox, lesson):  # noqa: F811
    firefox.navigate(lesson.as_uri())
    find(firefox, SHOWN + "[type=range][max]").send_keys(HOME)
    assert find(firefox, SHOWN + ".done p").text == "✓ Done. Now 2.5."
    find(firefox, "#steps").send_keys(PAGE_DOWN)
    find(firefox, SHOWN + "[data-right]").click()
    firefox.refresh()
    assert find(firefox, SHOWN + ".earned:not([hidden])").text == "Right. Sparse."
    firefox.go_back()
    assert find(firefox, SHOWN + ".done p").text == "✓ Done. Now 2.5."


@pytest.mark.parametrize(("size", "count"), [((390, 720), 2), ((667, 331), 1), ((800, 600), 4)])
def test_a_frame_of_any_shape_shows_whole_legible_panels(firefox, first_screen, size, count):  # noqa: F811
    host = first_screen.with_name(f"host-{count}.html")
    frame = f'<iframe src="{first_screen.name}" width="{size[0]}" height="{size[1]}"></iframe>'
    host.write_text(f"<!DOCTYPE html>{frame}", encoding="utf-8")
    firefox.navigate(host.as_uri())
    firefox.switch_to_frame(0)
    find(firefox, SHOWN + "figure > svg[style] text")
    assert len(firefox.find_elements("css selector", "figure > svg:not(.away)")) == count
    assert firefox.execute_script(f"return {FAULTS}") == []

"""Exported pages: what the file holds, and how it behaves in Chromium."""

import base64
import io
import json
import re
import shutil
import zlib
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect, sync_playwright

import regviz
from regviz.charts.figures.figure import Figure, steady_views
from regviz.charts.figures.options import FigureOptions
from regviz.charts.page.picture import picture_pieces
from regviz.charts.panels import PANELS
from regviz.charts.sweeps import sweep_scenes
from regviz.cli import main
from regviz.files.presets import FIRST_SCREEN
from regviz.model.analysis import Analysis
from regviz.model.jobs import INLINE, QuickWorker
from regviz.model.scene import Scene
from regviz.view.export.formats import pillow_image
from regviz.view.painting.text import FONTS

pytestmark = [pytest.mark.xdist_group("browser"), pytest.mark.usefixtures("qapp")]  # one worker, so one launch
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
SHOWN = "section:not([hidden]) "
MARKUP = "</script><i id=mine>&amp;\"'"
X = np.linspace(0, 3, 20)
Y = np.sin(2 * X) + np.random.default_rng(0).normal(0, 0.3, 20)
LESSON = f"""
title = '''{MARKUP}.'''

[[step]]
title = '''{MARKUP}.'''
live = true
text = '''{MARKUP} The intercept is {{{{w[0]}}}}.'''
formulas = ['a < b']
scene = {{ x = [-1, 0, 1], y = [1, 2, 6], degree = 1, lam = 2, noise = 0, panels = ["weights"] }}
controls = ["seed", "lambda"]
task = {{ text = "Drop it.", check = "lam == 0", solution = {{ lam = 0 }}, success = "Now {{{{w[1]}}}}." }}

[[step]]
title = "Ask"
text = "Think."
scene = {{ panels = ["weights"] }}
controls = []

[step.question]
text = "Which?"
choices = ['''{MARKUP}.''', "L1"]
answer = 2
explanation = "Sparse."
scene = {{ penalty = "l1" }}
"""


def films(path):
    packed = re.findall(r'data-film="(.*?)"', Path(path).read_text(encoding="utf-8"))
    return [json.loads(zlib.decompress(base64.b64decode(each))) for each in packed]


@pytest.fixture(scope="module")
def browser():
    if (program := shutil.which("chromium")) is None:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def visit(browser):
    """No page may ask for anything but itself, or complain."""
    contexts, troubles = [], []

    def opened(path, **device):
        contexts.append(browser.new_context(offline=True, **device))
        page, own = contexts[-1].new_page(), (path.as_uri(), "data:")
        page.on("request", lambda request: request.url.startswith(own) or troubles.append(request.url))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", lambda error: troubles.append(error))
        page.goto(path.as_uri())
        if device.get("java_script_enabled", True):
            page.frames[-1].wait_for_selector("body.live")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not troubles


@pytest.fixture(scope="module")
def first_screen(tmp_path_factory, qapp):
    path = tmp_path_factory.mktemp("pages") / "first.html"
    assert main(["export", "--preset", FIRST_SCREEN, "--lambda", "0.25", "--lang", "en", "-o", str(path)]) == 0
    return path


@pytest.fixture
def lesson(tmp_path):
    (tmp_path / "mine.toml").write_text(LESSON, encoding="utf-8")
    assert main(["export", str(tmp_path / "mine.toml"), "--frames", "4", "-o", str(tmp_path / "mine.html")]) == 0
    return tmp_path / "mine.html"


def test_the_first_screen_has_61_different_frames_in_under_3_mb(first_screen):
    (film,) = films(first_screen)
    frames = film["reels"]["opening"]["frames"]
    assert len({tuple(film["pictures"][frame["pictures"][0]]) for frame in frames}) == 61
    strengths = [float(film["pieces"][frame["words"]["reading"]]) for frame in frames]
    assert strengths == sorted(strengths)
    assert strengths[film["reels"]["opening"]["start"]] == 0.25
    assert first_screen.stat().st_size < 3e6


def test_keys_move_the_slider_and_play(visit, first_screen):
    page = visit(first_screen)
    slider, picture = page.get_by_role("slider", name="strength"), page.locator("figure > svg")
    expect(picture).to_contain_text("= 0.25 ·")
    start = int(slider.input_value())
    page.keyboard.press("ArrowRight")
    expect(slider).to_have_value(str(start + 1))
    for key in ("Tab", "Tab", "End", "ArrowLeft"):
        page.keyboard.press(key)
    expect(slider).to_have_value("59")
    expect(picture).to_contain_text(f"= {page.locator('output').inner_text()} ·")
    redrawn = picture.inner_html()
    assert redrawn == page.evaluate("() => (player.svg.replaceChildren(), player.show(59), player.svg.innerHTML)")
    page.keyboard.press("Space")
    expect(slider).to_have_value(re.compile(r"^(5[0-8]|[1-4]\d)$"))  # it has turned at the end
    page.get_by_role("button", name="Stop").press("Enter")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_on_a_phone_it_is_legible_and_follows_a_finger(visit, first_screen):
    page = visit(first_screen, **PHONE)
    assert page.locator("figure text", has_text="Weights").bounding_box()["height"] > 13
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    slider = page.get_by_role("slider")
    box = slider.bounding_box()
    assert box["height"] >= 44 and box["y"] + box["height"] <= 740
    touch, middle = page.context.new_cdp_session(page), box["y"] + box["height"] / 2
    for kind, share in (("touchStart", 0.4), ("touchMove", 0.6), ("touchMove", 0.8), ("touchMove", 1.0)):
        finger = {"x": box["x"] + share * box["width"], "y": middle}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(slider).to_have_value("60")
    page.get_by_role("button", name="Play").tap()
    expect(slider).not_to_have_value("60")


def differences(one, other):
    """The share of pixels that differ by more than antialiasing explains."""
    blurred = [np.asarray(picture.convert("RGB").filter(ImageFilter.GaussianBlur(2)), int) for picture in (one, other)]
    return np.mean(np.abs(blurred[0] - blurred[1]).max(axis=2) > 40)


def test_zoomed_in_it_matches_a_png_of_that_size(visit, tmp_path):
    x = np.random.default_rng(1).random(300)
    figure = regviz.figure(x, np.sin(9 * x), lam=0.1, panels=["fit", "l1"], size="800x400", frames=2)
    figure.save(tmp_path / "a.html")
    page = visit(tmp_path / "a.html", viewport={"width": 800, "height": 600}, device_scale_factor=3)
    page.locator("figure:has(> svg)").evaluate("figure => figure.style.alignSelf = 'start'")  # on whole pixels
    shot = Image.open(io.BytesIO(page.screenshot()))
    (film,) = films(tmp_path / "a.html")
    assert not [piece for piece in film["pieces"] if "<image" in piece]
    start = Analysis(figure._scene)
    views = steady_views(start, sweep_scenes(start, "lambda", 2), FONTS, FigureOptions(width=800, height=400), INLINE)
    sharp = Figure(Analysis(figure._scene.replace(views=views)), FONTS, FigureOptions(width=2400, height=1200), True)
    assert differences(shot.crop((0, 0, 2400, 1200)), pillow_image(sharp)) < 1e-3


def test_a_lesson_has_live_text_a_task_and_a_question(visit, lesson):
    page = visit(lesson)
    expect(page.get_by_role("heading")).to_have_text(MARKUP + ".")
    assert (page.title(), page.locator("#mine").count()) == (MARKUP + ".", 0)
    text, done = page.locator(SHOWN + "header"), page.locator(SHOWN + ".done")
    expect(text).to_contain_text("The intercept is 1.8.")
    assert page.get_by_alt_text("a < b").evaluate("image => image.naturalWidth") > 10
    expect(done).to_be_empty()
    page.get_by_role("slider", name="strength").press("Home")
    expect(text).to_contain_text("The intercept is 3.")
    expect(done).to_contain_text("Now 2.5.")

    page.keyboard.press("PageDown")
    expect(page.get_by_role("heading")).to_have_text("Ask")
    page.locator(SHOWN + ".choice").first.click()
    expect(page.get_by_text("Try another choice.")).to_be_visible()
    expect(page.locator(SHOWN + "figure")).not_to_contain_text("L1: ")
    page.get_by_role("button", name="B L1").press("Enter")
    expect(page.get_by_text("Right. Sparse.")).to_be_visible()
    expect(page.locator(SHOWN + "figure")).to_contain_text("L1: ")

    page.get_by_role("button", name="Back").click()
    expect(done).to_be_empty()
    page.get_by_role("button", name="Show me").click()
    expect(done).to_contain_text("Now 2.5.")
    page.goto(lesson.as_uri() + "#2")
    expect(page.get_by_role("heading")).to_have_text("Ask")


def test_seven_read_outs_fit_one_line_of_a_laptops_screen(visit, tmp_path):
    scene = 'scene = { terms = [2, 9], panels = ["l2", "l1"] }'
    (tmp_path / "a.toml").write_text(f'title = "T"\n[[step]]\ntitle = "S"\ntext = "Words."\n{scene}', encoding="utf-8")
    assert main(["export", str(tmp_path / "a.toml"), "--frames", "2", "-o", str(tmp_path / "a.html")]) == 0
    readings = visit(tmp_path / "a.html", viewport={"width": 1280, "height": 720}).locator(
        "[data-slot=readouts] > span"
    )
    expect(readings.first).to_have_text("Penalty L2")
    assert [reading.bounding_box()["y"] for reading in readings.all()] == [readings.first.bounding_box()["y"]] * 7


def test_a_columns_name_stays_text_in_a_notebook_and_without_scripts(visit, tmp_path):
    figure = regviz.figure(X, Y, x_names=MARKUP, lam=1, panels="fit", frames=2)
    figure.save(tmp_path / "a.html")
    (tmp_path / "cell.html").write_text(figure._repr_mimebundle_()[0]["text/html"], encoding="utf-8")
    for place in (
        visit(tmp_path / "a.html", java_script_enabled=False),
        visit(tmp_path / "cell.html").frame_locator("iframe"),
    ):
        assert MARKUP in place.locator("figure svg[role=img]").text_content()
        assert place.locator("#mine").count() == 0


def test_a_page_holds_no_more_of_a_table_than_its_picture_shows(tmp_path):
    def page(x, y):
        view = {"panel": "fit", "plot": 0, "box": (0, 1.5, -2, 2), "by_hand": True}
        settings = {"degree": 1, "lam": 1e9, "intercept": "penalized", "show_unregularized": False, "show_other": False}
        regviz.export(tmp_path / "a.html", x, y, panels="fit", views=[view], sweep="C", frames=2, **settings)
        (film,) = films(tmp_path / "a.html")
        reel = film["reels"]["opening"]
        return [
            [film["pieces"][i] for i in film["pictures"][each]] for each in reel["frames"][reel["start"]]["pictures"]
        ]

    shown = page(X, Y)
    assert sum(piece.count("<circle") for piece in shown[0]) == np.sum(X <= 1.5)
    text = re.sub(r'opacity="[^"]*"|>[^<]*</text>|stroke-[\w-]*="[^"]*"', "", "".join(shown[0]))
    assert not re.search(r"\.\d\d", text)
    assert b"regviz-scene" not in (tmp_path / "a.html").read_bytes()
    assert page(X, np.where(X > 1.6, -Y, Y + 1e-7)) == shown
    assert page(X[::-1], Y[::-1]) == shown


@pytest.mark.parametrize("panel", PANELS)
def test_every_panel_is_drawn_with_shapes_that_a_page_understands(panel):
    pieces = "".join(picture_pieces(Figure(Analysis(Scene(panels=(panel,)), QuickWorker()), FONTS, FigureOptions())))
    assert "<text" in pieces
    assert set(re.findall(r"<(\w+)", pieces)) <= {"svg", "g", "path", "circle", "ellipse", "rect", "text", "image"}
    assert not re.search(r"url\(|\b(nan|inf)\b", pieces)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--embed-data", "for a table"),
        ("--frames 1", "at least 2"),
        ("--lesson overfitting --frames 301", "at most 300"),
    ],
)
def test_what_a_page_cannot_do_is_refused(tmp_path, capsys, words, cause):
    assert main(["export", *words.split(), "-o", str(tmp_path / "a.html")]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "a.html").exists()


def test_with_only_the_diamond_on_show_a_pages_slider_is_its_budget(tmp_path):
    scene = 'scene = { terms = [2, 9], lam = 0.5, panels = ["l1"] }'
    step = f'title = "T"\n[[step]]\ntitle = "S"\ntext = "Words."\n{scene}\ncontrols = ["C"]'
    (tmp_path / "a.toml").write_text(step, encoding="utf-8")
    for words in ([str(tmp_path / "a.toml")], ["--preset", "two-terms", "--panel", "l1", "--sweep", "C"]):
        assert main(["export", *words, "--frames", "4", "-o", str(tmp_path / "a.html")]) == 0
        (film,) = films(tmp_path / "a.html")
        for frame in film["reels"]["opening"]["frames"]:
            drawn = "".join(film["pieces"][piece] for piece in film["pictures"][frame["pictures"][0]])
            budget = re.search(r"𝐶 = ([\d.]+)", re.sub("<.*?>", "", drawn))[1]
            assert float(film["pieces"][frame["words"]["reading"]]) == pytest.approx(float(budget), rel=5e-3)

"""Exported pages: what the file holds, and how it behaves in Chromium."""

import base64
import io
import json
import re
import shutil
import zlib
from html import escape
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
from regviz.charts.sliders import CONTINUOUS
from regviz.charts.sliders.continuous import LAST_POSITION
from regviz.charts.style.markup import number
from regviz.charts.sweeps import sweep_scenes
from regviz.cli import main
from regviz.files.presets import FIRST_SCREEN, preset
from regviz.model.analysis import Analysis
from regviz.model.jobs import INLINE, QuickWorker
from regviz.model.scene import Scene
from regviz.view.export.formats import pillow_image
from regviz.view.painting.text import FONTS

pytestmark = [pytest.mark.xdist_group("browser"), pytest.mark.usefixtures("qapp")]  # one worker, so one launch
PHONE = {"viewport": {"width": 390, "height": 720}, "is_mobile": True, "has_touch": True}
SHOWN = ".shown "
FRAMES = 9
SHAPES = {(390, 720): 2, (844, 390): 2, (667, 331): 1, (800, 600): 4}  # how many of four panels each screen shows
# These are the parts that are not wholly on the screen, and the pictures whose 11 px type has shrunk below 10.
FAULTS = """[...document.querySelectorAll(`.shown figure > svg:not(.away), .shown .controls:not([hidden]), #next
    ${innerWidth < innerHeight ? ", .shown .task" : ""}`)].filter((part) => {
  const box = part.getBoundingClientRect();
  const isOut = box.left < -1 || box.top < -1 || box.right > innerWidth + 1 || box.bottom > innerHeight + 1;
  return isOut || (part.viewBox && 11 * box.width / part.viewBox.baseVal.width < 9.99);
}).map((part) => part.outerHTML.slice(0, 60))"""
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
    found = re.findall(r'data-(plain-)?film="(.*?)"', Path(path).read_text(encoding="utf-8"))
    contents = [(is_plain, base64.b64decode(packed)) for is_plain, packed in found]
    return [json.loads(content if is_plain else zlib.decompress(content)) for is_plain, content in contents]


def drawn(film, frame, layout=0):
    return "".join(film["pieces"][piece] for picture in frame["pictures"][layout] for piece in picture["pieces"])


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
            page.frames[-1].wait_for_selector(SHOWN + "figure")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not troubles


@pytest.fixture(scope="module")
def first_screen(tmp_path_factory, qapp):
    path = tmp_path_factory.mktemp("pages") / "first.html"
    frames = "--frames", str(FRAMES)
    assert main(["export", "--preset", FIRST_SCREEN, "--lambda", "0.25", "--lang", "en", *frames, "-o", str(path)]) == 0
    return path


@pytest.fixture(scope="module")
def lesson(tmp_path_factory, qapp):
    tmp_path = tmp_path_factory.mktemp("lesson")
    (tmp_path / "mine.toml").write_text(LESSON, encoding="utf-8")
    assert main(["export", str(tmp_path / "mine.toml"), "--frames", "4", "-o", str(tmp_path / "mine.html")]) == 0
    return tmp_path / "mine.html"


def test_a_sweep_runs_from_end_to_end_in_one_number_format_and_stays_small(first_screen):
    (film,) = films(first_screen)
    (frames,) = film["reels"]["opening"]["rows"]
    assert len({drawn(film, frame) for frame in frames}) == len(frames) == FRAMES
    readings = [frame["readings"][0] for frame in frames]
    assert readings[0] == "0"
    assert readings[-1] == number(CONTINUOUS["lambda"].scale(Analysis(preset(FIRST_SCREEN))).value(LAST_POSITION))
    assert readings[film["scenes"]["opening"]["place"][0]] == "0.25"
    assert all(f"𝜆 = {frame['readings'][0]} " in re.sub("<.*?>", "", drawn(film, frame)) for frame in frames[:-1])
    assert len(re.search(r'data-film="(.*?)"', first_screen.read_text(encoding="utf-8"))[1]) < 20_000 * FRAMES


def test_a_sweep_explains_itself_and_its_address_holds_the_slider(visit, first_screen):
    page = visit(first_screen)
    expect(page.locator("header")).to_contain_text("The penalty's strength Drag 𝜆 up from 0")
    page.get_by_role("slider").press("Home")
    analysis = Analysis(preset(FIRST_SCREEN))
    w = np.linalg.lstsq(analysis.prepared.basis.features(analysis.sample.x), analysis.prepared.y)[0]
    expect(page.locator(".readouts")).to_contain_text(f"({w[0]:.3g}, {w[1]:.3g})")
    expect(page.get_by_role("img", name="λ = 0 ·").first).to_be_visible()
    expect(page.locator(".low")).to_have_text("0")
    page.reload()
    expect(page.get_by_role("slider")).to_have_value("0")


def test_keys_move_the_slider_and_play(visit, first_screen):
    page = visit(first_screen)
    slider = page.get_by_role("slider", name="strength")
    start = int(slider.input_value())
    page.keyboard.press("ArrowRight")
    expect(slider).to_have_value(str(start + 1))
    for key in ("End", "ArrowLeft"):
        slider.press(key)
    expect(slider).to_have_value(str(FRAMES - 2))
    redrawn = page.locator("figure").inner_html()
    page.evaluate("for (const svg of player.stage.figure.children) svg.replaceChildren(); player.show()")
    assert page.locator("figure").inner_html() == redrawn
    page.keyboard.press("Space")
    expect(slider).to_have_value(re.compile(f"^[0-{FRAMES - 3}]$"))  # it has turned at the end
    page.get_by_role("button", name="Stop").press("Enter")
    expect(page.get_by_role("button", name="Play")).to_be_visible()


def test_on_a_phone_the_slider_follows_a_finger(visit, first_screen):
    page = visit(first_screen, **PHONE)
    slider = page.get_by_role("slider")
    box = slider.bounding_box()
    assert box["height"] >= 44
    touch, middle = page.context.new_cdp_session(page), box["y"] + box["height"] / 2
    for kind, share in (("touchStart", 0.4), ("touchMove", 0.6), ("touchMove", 0.8), ("touchMove", 1.0)):
        finger = {"x": box["x"] + share * box["width"], "y": middle}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(slider).to_have_value(str(FRAMES - 1))
    page.get_by_role("button", name="L1 constraint").tap()
    expect(page.get_by_role("img", name="L1 constraint")).to_be_in_viewport(ratio=1)


def test_every_screen_shape_shows_whole_legible_panels_and_print_shows_them_all(visit, first_screen):
    page = visit(first_screen)
    for (width, height), count in SHAPES.items():
        page.set_viewport_size({"width": width, "height": height})
        expect(page.locator("figure > svg:visible")).to_have_count(count)
        page.wait_for_function(f"!({FAULTS}).length")
    page.set_viewport_size({"width": 667, "height": 331})
    page.emulate_media(media="print")
    expect(page.locator("figure > svg:visible")).to_have_count(4)


def differences(one, other):
    """The share of pixels that differ by more than antialiasing explains."""
    blurred = [np.asarray(picture.convert("RGB").filter(ImageFilter.GaussianBlur(2)), int) for picture in (one, other)]
    return np.mean(np.abs(blurred[0] - blurred[1]).max(axis=2) > 40)


def test_zoomed_in_it_matches_a_png_of_that_size(visit, tmp_path):
    x = np.random.default_rng(1).random(300)
    figure = regviz.figure(x, np.sin(9 * x), lam=0.1, panels=["fit", "l1"], size="800x400", frames=2)
    figure.save(tmp_path / "a.html")
    page = visit(tmp_path / "a.html", viewport={"width": 800, "height": 600}, device_scale_factor=3)
    page.add_style_tag(content="figure { position: fixed; top: 0; left: 0 }")  # on whole pixels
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
    expect(page.locator(SHOWN + ".choice:visible")).to_have_count(2)


def test_a_task_stays_done_but_its_numbers_show_only_while_they_are_true(visit, lesson):
    page = visit(lesson)
    page.get_by_role("button", name="Show me").click()
    expect(page.locator(SHOWN + ".done")).to_have_text("✓ Done. Now 2.5.")
    page.get_by_role("slider").press("End")
    expect(page.locator(SHOWN + ".done")).to_have_text("✓ Done.")


def test_a_student_keeps_their_place(visit, lesson):
    page = visit(lesson)
    heading, steps = page.get_by_role("heading"), page.get_by_role("combobox", name="Lessons")
    page.get_by_role("slider").press("Home")
    steps.press("PageDown")
    expect(page.locator("#announcer")).to_have_text("2 Ask")
    page.get_by_role("button", name="B L1").click()
    page.go_back()
    expect(heading).to_have_text(MARKUP + ".")
    assert page.url.endswith("#1/0/0")
    page.go_forward()
    expect(heading).to_have_text("Ask")

    later = page.context.new_page()
    page.close()
    later.goto(lesson.as_uri())
    expect(later.get_by_text("Right. Sparse.")).to_be_visible()
    expect(later.locator("#steps option")).to_have_text([f"✓ 1 {MARKUP}.", "✓ 2 Ask"])
    later.goto(lesson.as_uri() + "#1/999/x")
    expect(later.locator(SHOWN + ".done")).to_have_text("✓ Done.")


@pytest.mark.parametrize("sandbox", ["", 'sandbox="allow-scripts"'])
def test_an_embedded_lesson_stays_itself_even_without_storage(visit, lesson, tmp_path, sandbox):
    source = escape(lesson.read_text(encoding="utf-8"))
    host = f'<meta charset="utf-8"><iframe {sandbox} width="800" height="600" srcdoc="{source}"></iframe>'
    (tmp_path / "host.html").write_text(host, encoding="utf-8")
    page = visit(tmp_path / "host.html")
    frame = page.frame_locator("iframe")
    for button in ("Show me", "Next", "Back"):
        frame.get_by_role("button", name=button).click()
    expect(frame.locator(SHOWN + ".done")).to_be_visible()
    assert [each.url for each in page.frames] == [(tmp_path / "host.html").as_uri(), "about:srcdoc"]


def test_without_scripts_a_phone_is_told_what_to_do_and_can_read_every_step(visit, lesson):
    page = visit(lesson, java_script_enabled=False, **PHONE)
    expect(page.get_by_text("Download this file and open it")).to_be_in_viewport()
    assert [picture.bounding_box()["width"] for picture in page.locator("figure > svg").all()] == [390, 390]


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


def test_a_notebook_that_removes_the_frame_still_shows_a_described_picture(visit, tmp_path):
    forms, notes = regviz.figure(X, Y, lam=1, panels="fit", frames=2)._repr_mimebundle_()
    cell = re.sub(r"<iframe.*</iframe>", "", forms["text/html"], flags=re.DOTALL)
    (tmp_path / "cell.html").write_text(cell, encoding="utf-8")
    picture = visit(tmp_path / "cell.html", java_script_enabled=False).get_by_alt_text(notes["image/png"]["alt"])
    assert notes["image/png"]["alt"].startswith("Fit")
    assert picture.bounding_box()["height"] == pytest.approx(notes["image/png"]["height"], abs=1)


def test_a_page_holds_no_more_of_a_table_than_its_picture_shows(tmp_path):
    def page(x, y):
        view = {"panel": "fit", "plot": 0, "box": (0, 1.5, -2, 2), "by_hand": True}
        settings = {"degree": 1, "lam": 1e9, "intercept": "penalized", "show_unregularized": False, "show_other": False}
        regviz.export(tmp_path / "a.html", x, y, panels="fit", views=[view], sweep="C", frames=2, **settings)
        (film,) = films(tmp_path / "a.html")
        frame = film["reels"]["opening"]["rows"][0][film["scenes"]["opening"]["place"][0]]
        assert film["pieces"][frame["words"]["readouts"]] == ""  # no panel shows the weights
        return [drawn(film, frame, layout) for layout in range(len(frame["pictures"]))]

    shown = page(X, Y)
    assert shown[0].count("<circle") == np.sum(X <= 1.5)
    text = re.sub(r'opacity="[^"]*"|>[^<]*</text>|stroke-[\w-]*="[^"]*"', "", shown[0])
    assert not re.search(r"\.\d\d", text)
    assert b"regviz-scene" not in (tmp_path / "a.html").read_bytes()
    assert page(X, np.where(X > 1.6, -Y, Y + 1e-7)) == shown
    assert page(X[::-1], Y[::-1]) == shown


@pytest.mark.parametrize("panel", PANELS)
def test_every_panel_is_drawn_with_shapes_that_a_page_understands(panel):
    figure = Figure(Analysis(Scene(panels=(panel,)), QuickWorker()), FONTS, FigureOptions())
    pieces = "".join(picture_pieces(figure, {}))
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
        for frame in film["reels"]["opening"]["rows"][0]:
            assert re.search(r"𝐶 = (\S+)", re.sub("<.*?>", "", drawn(film, frame)))[1] == frame["readings"][0]

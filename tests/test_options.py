"""Every option of every command, and every keyword of `show` and `export`, takes effect or is refused."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import regviz
from regviz.charts.camera import Cameras
from regviz.charts.panel_rules import drawn_by
from regviz.charts.panels import PANELS, build_chart
from regviz.cli import main
from regviz.cli.arguments import parser_for
from regviz.files.presets import preset
from regviz.files.relevance import NoEffect
from regviz.files.scenes import save_scene
from regviz.files.topics import topic
from regviz.model.analysis import Analysis
from regviz.model.scene import Scene
from regviz.view import launch
from regviz.view.export.request import FIGURE_KEYWORDS
from tests.typesetter import TYPESETTER

VALUES = {  # for each option, a value that no command below has already
    "FILE": "other.csv",
    "--preset": "two-weights",
    "--degree": "2",
    "--terms": "1,3",
    "--basis": "{other_basis}",
    "--loss": "logistic",
    "--penalty": "l1",
    "--lambda": "0.37",
    "--C": "0.01",
    "--prior-width": "0.6",
    "--l1-ratio": "0.2",
    "--p": "3",
    "--gamma": "low-order",
    "--intercept": "{other_intercept}",
    "--scale": "{other_scale}",
    "--x-range": "-9 30",
    "--target": "even",
    "--target-degree": "4",
    "--correlation": "0.4",
    "--units": "3",
    "--noise": "0.7",
    "--n": "9",
    "--seed": "5",
    "--folds": "3",
    "--x": "other",
    "--all-inputs": "",
    "--skip": "other",
    "--y": "other",
    "--test": "other.csv",
    "--flag": "early",
    "--test-share": "0.3",
    "--sheet": "2",
    "--header-row": "0",
    "--encoding": "utf-16",
    "--decimal": ",",
    "--date-order": "dmy",
    "--summary": "drop",
    "--hidden": "drop",
    "--missing": "0",
    "--category": "early",
    "--positive": "1",
    "--negative": "0",
    "--data": "other.csv",
    "--panel": "d-eff",
    "--space": "slice",
    "--notation": "islr",
    "--lesson": "small.toml",
    "--json": "",
    "--students": "2",
    "--key": "out/elsewhere.csv",
    "--size": "500x410",
    "--width": "510",
    "--height": "420",
    "--dpi": "100",
    "--font-size": "4",
    "--columns": "3",
    "--theme": "dark",
    "--transparent": "",
    "--caption": "",
    "--no-caption": "",
    "--no-transparent": "",
    "--embed-data": "",
    "--sweep": "C --frames 2",
    "--frames": "3",
    "--title": "Mine",
    "--retitle": "x-title dose",
    "--hide": "points",
    "--keep": "cursor",
    "--ghost": "lambda=9",
    "--strip-lambdas": "0,1,2,3",
    "--set": "gamma=low-order",
    "--range": "y -7 7",
    "--highlight": "w1",
    "--plain": "",
    "--topic": "descent",
    "--with-script": "",
}
NOT_ABOUT_THE_RESULT = {"--help", "--version", "--lang", "--output"}
SMALL = "--width 400 --height 300"
MODEL = "--degree --terms --basis --penalty --gamma --intercept --noise --set"
STRENGTH = "--lambda --C --prior-width"
GENERATED = "--n --seed --target --target-degree --correlation --units"
LOOK = "--width --height --font-size --theme --caption --title --retitle --hide --ghost --notation --range --plain"
TABLE = "--scale --x --all-inputs --y --test --flag --test-share --missing"
PNG = f"{LOOK} --dpi --transparent --sweep --panel"
WINDOW = "--topic --l1-ratio --p --folds --panel --space --ghost --strip-lambdas --notation --highlight"
COMMANDS = {  # and the options that take effect when added to each; the rest are refused
    "": f"{MODEL} {STRENGTH} {GENERATED} {WINDOW} FILE --preset --lesson --loss",
    "table.csv": f"{MODEL} {STRENGTH} {TABLE} {WINDOW} --x-range --seed --header-row --summary --category --positive",
    "scene.json": f"{MODEL} {STRENGTH} {GENERATED} {WINDOW} --loss",
    "--lesson 1": "--lesson --notation",
    "fit": f"{MODEL} {STRENGTH} {GENERATED} FILE --preset --folds --json --loss",
    "fit --preset five-points": f"{MODEL} {STRENGTH} {GENERATED} --preset --folds --json",
    "fit table.csv": f"{MODEL} {STRENGTH} {TABLE} --x-range --folds --json",
    "fit table.csv --lambda 1": f"{MODEL} --lambda {TABLE} --x-range --folds --json",
    "fit table.csv --x x --x other": f"--degree --set --penalty --gamma --intercept --noise {STRENGTH} "
    "--scale --test --flag --test-share --folds --json --missing",
    "fit scene.json": f"{MODEL} {STRENGTH} {GENERATED} --folds --json --loss",
    "experiment noise --n 12 --degree 3": f"{MODEL} {GENERATED} --preset --json",
    "experiment bias-variance --n 12 --degree 3": f"{MODEL} {STRENGTH} {GENERATED} --preset --json",
    "homework --students 1 --degree 3 -o out/sets": f"{MODEL} {STRENGTH} {GENERATED} --preset --folds "
    "--with-script --students --key --notation --loss",
    f"export --degree 3 --panel fit {SMALL} -o out/a.png": f"{MODEL} {STRENGTH} {GENERATED} {PNG} FILE --preset --loss",
    f"export table.csv --degree 3 --panel fit {SMALL} -o out/a.png": f"{MODEL} {STRENGTH} {TABLE} {PNG} "
    "--x-range --folds --embed-data",
    f"export --degree 3 --panel fit {SMALL} --frames 2 -o out/a.gif": f"{MODEL} {GENERATED} {LOOK} "
    "FILE --preset --panel --sweep --frames --loss",
    "export --degree 3 --panel fit -o out/a.csv": f"{MODEL} {STRENGTH} {GENERATED} FILE --preset --loss",
    "export --lesson tiny.toml -o out/a.pdf": "--lesson --theme --notation",
}
KEYWORDS = {
    "preset": "two-weights",
    "x_names": ["heat"],
    "y_name": "yield",
    "n": 9,
    "seed": 5,
    "target": "even",
    "target_degree": 4,
    "correlation": 0.4,
    "units": 3,
    "noise": 0.7,
    "domain": (-0.5, 0.5),
    "test_share": 0.3,
    "basis": "monomial",
    "degree": 2,
    "terms": (1, 3),
    "scale": "none",
    "x_range": (-9, 30),
    "intercept": "free",
    "loss": "logistic",
    "penalty": "l1",
    "l1_ratio": 0.2,
    "p": 3,
    "lone_weight": 0.2,
    "factors": "low-order",
    "lam": 0.37,
    "C": 0.01,
    "prior_width": 0.6,
    "folds": 3,
    "panels": "d-eff",
    "space": "slice",
    "across": 1,
    "plane": (1, 3),
    "plane_chosen": True,
    "probe": (1, 1),
    "probe_on": "l1",
    "path_axis": "C",
    "subset_size": 2,
    "noise_curves": "own",
    "title": "Mine",
    "titles": {"x-title": "dose"},
    "hide": "points",
    "keep": "cursor",
    "ranges": {"y": (-7, 7)},
    "highlight": "w1",
    "plain": True,
    "moved": {"w-reg-label": (30, -40)},
    "ghost": {"lam": 9},
    "strip_lambdas": (0, 1, 2, 3),
    "notation": "islr",
    "zeros_up_to": 12,
    "step": 9,
    "rate": 0.01,
    "start": (0.5, 0.5),
    "early_stop": True,
    "bowl_turn": 10,
    "bowl_tilt": 50,
    "views": [{"panel": "fit", "plot": 0, "box": (-5, 5, -5, 5), "by_hand": True}],
    **{name: not field.default for name, field in Scene.model_fields.items() if name.startswith("show_")},
    "size": "500x410",
    "width": 510,
    "height": 420,
    "dpi": 100,
    "font_size": 4,
    "columns": 3,
    "theme": "dark",
    "transparent": True,
    "caption": True,
    "embed_data": True,
    "sweep": "noise",
    "frames": 3,
}
X = np.linspace(0, 6, 14)
Y = np.sin(X) + np.random.default_rng(0).normal(0, 0.3, 14)


@pytest.fixture(autouse=True)
def in_a_folder_with_files(tmp_path, monkeypatch, qapp, few_trials):
    monkeypatch.chdir(tmp_path)
    for name, y in (("table.csv", Y), ("other.csv", -Y)):
        columns = np.column_stack([X, y, np.cos(X), X < 4])
        np.savetxt(name, columns, "%.4g", ",", header="x,y,other,early", comments="")
    save_scene(preset().replace(degree=3), Path("scene.json"))
    for name in ("tiny", "small"):
        step = f'title = "{name}"\ntext = "Words."\nscene = {{ panels = ["fit"] }}'
        Path(f"{name}.toml").write_text(f'title = "T"\n[[step]]\n{step}\n')


@pytest.fixture
def opened(monkeypatch):
    """Stands in for the window, and lists the scenes and lessons that it is given."""
    seen = []

    class Window:
        documents = course = notice = property(lambda self: self)

        def note(self, *arguments, **keywords):
            seen.append((arguments, keywords))

        came_from = start_lesson = open = tell_of_table = note

    monkeypatch.setattr(launch, "open_window", lambda scene, *_, **__: seen.append(scene) or Window())
    monkeypatch.setattr(launch, "run", lambda window, first=id: first(window))
    return seen


def looks(path, with_metadata):
    """A figure's metadata would echo a setting that the picture ignored."""
    if path.suffix == ".png" and not with_metadata:
        with Image.open(path) as picture:
            return picture.tobytes(), picture.info["dpi"]
    content = path.read_bytes()
    if path.suffix == ".pdf":  # without its dates and identifiers
        return [part for part in re.findall(rb"(?s)stream\n(.*?)endstream", content) if b"xmpmeta" not in part]
    return content


def files_written_by(action, with_metadata=False):
    Path("out").mkdir()
    try:
        action()
        return {path: looks(path, with_metadata) for path in Path("out").rglob("*.*")}
    finally:
        shutil.rmtree("out")


def options_of(command):
    name = command.split()[0] if command.startswith(("fit", "ex", "homework")) else None
    actions = parser_for(name)._actions
    names = {action.option_strings[-1] if action.option_strings else action.metavar for action in actions}
    return sorted(names - NOT_ABOUT_THE_RESULT - {None})


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_takes_effect_or_is_refused(command, capsys, opened):
    def outcome(line, with_metadata=False):
        opened.clear()
        statuses = []
        files = files_written_by(lambda: statuses.append(main(line.split())), with_metadata)
        return statuses[0], (capsys.readouterr(), files, list(opened))

    status, usual = outcome(command)
    assert status == 0
    is_table = "table.csv" in command
    others = {"other_intercept": "penalized" if is_table else "free", "other_scale": "none" if is_table else "auto"}
    others["other_basis"] = "legendre" if "--x other" in command or "five-points" in command else "monomial"
    ignored, accepted = [], set()
    for option in options_of(command):
        if option == "FILE" and (is_table or "scene.json" in command):
            continue
        line = f"{command} {option.removeprefix('FILE')} {VALUES[option].format(**others)}"
        status, result = outcome(line, with_metadata=option == "--embed-data")
        if status == 0:
            accepted.add(option)
            if result == (outcome(command, True)[1] if option == "--embed-data" else usual):
                ignored.append(option)
        else:
            printed, files, _ = result
            assert (status, printed.out, printed.err.count("\n"), files) == (2, "", 1, {}), line
    assert not ignored
    assert accepted == set(COMMANDS[command].split())


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("--penalty elastic --panel fit", "--l1-ratio 0.2"),
        ("--panel elastic", "--l1-ratio 0.2"),
        ("--panel error", "--folds 3"),
        ("--panel l1", "--space slice"),
        ("--panel fit --panel weights", "--columns 1"),
        ("table.csv --panel fit --folds 3", "--seed 5"),
        ("table.csv --panel fit --test-share 0.3", "--seed 5"),
        ("table.csv --panel fit --noise 0.3", "--seed 5"),
    ],
)
def test_options_that_need_another_take_effect_with_it(command, option):
    def picture(extra):
        line = f"export {command} {extra} --degree 3 --size 700x300 -o out/a.png"
        return files_written_by(lambda: main(line.split()))

    assert {} != picture(option) != picture("") != {}


def test_every_keyword_has_a_value_to_try():
    assert set(KEYWORDS) == {*Scene.model_fields, *FIGURE_KEYWORDS, "preset", "x_names", "y_name"} - {"data"}


@pytest.mark.parametrize(
    ("arrays", "base"),
    [
        ((), {"panels": "fit", "degree": 3}),
        ((), {"panels": "fit", "preset": "five-points"}),
        ((X, Y), {"panels": "fit", "degree": 3}),
        ((), {"panels": ("l1", "path"), "degree": 3}),
    ],
)
def test_every_keyword_of_export_takes_effect_or_is_refused(arrays, base):
    def outcome(extra, with_metadata=False):
        settings = {"width": 500, "height": 400, **base, **extra}
        return files_written_by(lambda: regviz.export("out/a.png", *arrays, **settings), with_metadata)

    own = {"intercept": "penalized"} if arrays else {"scale": "auto"}
    own |= {"basis": "legendre"} if "preset" in base else {}
    own |= {} if base["panels"] == "fit" else {"columns": 2, "penalty": "l2"}
    usual, ignored = outcome({}), []
    for name, value in (KEYWORDS | own).items():
        is_metadata = name == "embed_data"
        try:
            result = outcome({name: value} | ({"frames": 2} if name == "sweep" else {}), is_metadata)
        except NoEffect as refusal:
            assert refusal.setting in (name, "degree")
            continue
        except regviz.InputError as refusal:
            assert name == "loss" and "two classes" in str(refusal)
            continue
        if result == (outcome({}, True) if is_metadata else usual):
            ignored.append(name)
    assert not ignored


@pytest.mark.parametrize("arrays", [(), (X, Y)])
def test_every_keyword_of_show_takes_effect_or_is_refused(opened, arrays):
    regviz.show(*arrays)
    own = {"intercept": "penalized"} if arrays else {"scale": "auto"}
    for name, value in (KEYWORDS | own).items():
        try:
            regviz.show(*arrays, **{name: value})
        except regviz.InputError as refusal:
            assert name in str(refusal)
        else:
            assert opened[-1] != opened[0], name


@pytest.mark.parametrize("panel", PANELS)
def test_no_setting_that_a_panel_reads_is_refused_for_it(monkeypatch, panel):
    read = set()
    scene = preset().replace(degree=3, panels=(panel,))
    monkeypatch.setattr(
        Scene, "__getattribute__", lambda self, name: read.add(name) or object.__getattribute__(self, name)
    )
    build_chart(panel, Analysis(scene), TYPESETTER, (800, 600), Cameras(()).of(panel))
    assert not [setting for setting, panels in drawn_by().items() if setting in read and panel not in panels]


def test_only_the_bare_window_opens_on_two_terms(opened):
    assert main([]) == main(["--lang", "zh"]) == main(["--lambda", "3"]) == 0
    regviz.show()
    first = topic("geometry").opening()
    assert first.terms == (2, 9)
    assert opened == [first, first, preset("overfit").replace(lam=3, panels=first.panels), first]


def test_the_noise_curves_alone_follow_the_settings_given(opened):
    assert main(["--panel", "noise-curves"]) == main(["--panel", "noise-curves", "--n", "40"]) == 0
    assert [scene.noise_curves for scene in opened] == ["lecture", "own"]

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import mpmath as mp
import numpy as np
import pytest
from PIL import Image

import regviz
from regviz.cli import main

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def in_a_folder_with_a_table(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    Path("d.csv").write_text("x,y\n-1,1\n0,2\n1,6\n")


@pytest.fixture
def numbers(capsys):
    def run(line):
        assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def outside(*words, **environment):
    """In a process of its own, with no display."""
    kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    command = [sys.executable, ROOT / "main.py", *words]
    return subprocess.run(command, env=kept | environment, capture_output=True, text=True, timeout=120)


def test_fit_prints_the_documented_numbers(numbers):
    fit = numbers("fit d.csv --degree 1 --lambda 2 --intercept penalized")
    expected = {"n": 3, "dropped_rows": 0, "lambda": 2, "C": 4.8025, "e_in": 2.981667, "d_eff": 1.1}
    assert {name: fit[name] for name in expected} == pytest.approx(expected)
    assert fit["weights"] == fit["coefficients"] == pytest.approx([1.8, 1.25])
    assert (fit["e_out"], fit["state"]) == (None, "boundary")
    assert numbers("fit d.csv --degree 1 --lambda 2")["weights"] == pytest.approx([3, 1.25])
    assert numbers("fit d.csv --degree 1 --C 0")["lambda"] is None


@pytest.mark.parametrize(("budget", "state"), [(0, "origin"), (1, "vertex"), (2, "edge"), (6, "inactive")])
def test_states(numbers, budget, state):
    assert numbers(f"fit d.csv --degree 1 --penalty l1 --intercept penalized --C {budget}")["state"] == state


def test_an_ill_conditioned_polynomial_gets_eleven_digits(numbers):
    rng = np.random.default_rng(0)
    x = rng.uniform(-8.8, -3.1, 82).round(9)
    y = (0.85 + 0.07 * np.tanh(2 * (x + 6.3)) + rng.normal(0, 0.003, 82)).round(4)
    np.savetxt("hard.csv", np.column_stack([y, x]), "%.9f", ",", header="y,x", comments="")
    with mp.workdps(80):
        Z = mp.matrix([[mp.mpf(f"{value:.9f}") ** q for q in range(11)] for value in x])
        exact = [float(value) for value in mp.lu_solve(Z.T * Z, Z.T * mp.matrix([f"{value:.4f}" for value in y]))]
    assert numbers("fit hard.csv --degree 10 --lambda 0")["coefficients"] == pytest.approx(exact, rel=1e-11, abs=0)


def test_a_table_opens_at_the_validated_lambda(numbers):
    x = np.linspace(0, 3, 30)
    np.savetxt("wave.csv", np.column_stack([x, np.sin(2 * x) + np.random.default_rng(0).normal(0, 0.3, 30)]))
    chosen = numbers("fit wave.csv")
    for factor in (0.5, 2):
        assert numbers(f"fit wave.csv --lambda {factor * chosen['lambda']}")["e_cv"] > chosen["e_cv"]


def test_a_test_file_gives_held_out_error(numbers):
    Path("t.csv").write_text("Y,X\n9,2\n?,3\n")
    fit = numbers("fit d.csv --test t.csv --degree 1 --lambda 0")
    assert (fit["n"], fit["dropped_rows"], fit["e_out"]) == (3, 1, pytest.approx(1))


def test_terms_and_an_x_range(numbers):
    fit = numbers("fit d.csv --terms 2,0 --basis monomial --x-range -2 2 --lambda 0")
    assert (fit["terms"], fit["x_scales"]) == (["1", "x^2"], [2])
    assert (fit["weights"], fit["coefficients"]) == (pytest.approx([2, 6]), pytest.approx([2, 0, 1.5]))
    assert numbers("fit --preset two-terms")["terms"] == ["L2(x)", "L9(x)"]
    assert len(numbers("fit --preset two-terms --degree 3")["weights"]) == 4


def test_a_degree_gives_the_products_of_several_inputs(numbers):
    Path("two.csv").write_text("a,b,y\n" + "".join(f"{a},{b},{1 + a * b}\n" for a in range(3) for b in range(3)))
    fit = numbers("fit two.csv --x a --x b --degree 2 --lambda 0")
    assert fit["terms"] == ["1", "a", "b", "a²", "a·b", "b²"]
    assert fit["coefficients"] == pytest.approx([1, 0, 0, 0, 1, 0], abs=1e-9)


def test_coefficients_that_cannot_reproduce_the_fit_are_null_with_the_reason(numbers):
    np.savetxt("years.csv", [(year, np.sin(year)) for year in range(1990, 2020)])
    fit = numbers("fit years.csv --lambda 0")
    assert fit["coefficients"] is None
    assert "cancel" in fit["coefficients_note"]


def test_experiments(numbers):
    noise = numbers("experiment noise --noise 0.25")
    assert (noise["best_lambda"], noise["best_e_out"]) == pytest.approx((0.59, 0.439), abs=0.002)
    assert len(noise["lambdas"]) == len(noise["e_out"])
    moments = numbers("experiment bias-variance --preset two-points --lambda 0")
    assert (moments["bias"], moments["variance"]) == pytest.approx((0.207, 1.676), abs=0.001)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_a_terminal_gets_a_progress_bar():
    screen, terminal = os.openpty()
    command = [sys.executable, ROOT / "main.py", "experiment", "bias-variance", "--json"]
    output = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, check=True).stdout
    assert b"% |" in os.read(screen, 10_000)
    assert json.loads(output)["lambda"] == 0.1
    os.close(screen), os.close(terminal)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fit --lambda -1", "λ must be at least 0"),
        ("fit --lambda -1e-3", "λ must be at least 0"),
        ("fit d.csv --lambda nan", "λ must be a finite number"),
        ("fit --lambda 1 --C 1", "not both"),
        ("fit --degree 31", "degree must be at most 30"),
        ("fit --degree two", "--degree"),
        ("fit --preset nope", "no preset 'nope'"),
        ("fit --gamma 1,2", "each of the 11"),
        ("fit missing.csv", "missing.csv does not exist"),
        ("fit missing.json", "missing.json does not exist"),
        ("fit .", "folder"),
        ("fit d.csv --x age", "age"),
        ("fit d.csv --n 5", "generated data"),
        ("fit --x age", "needs a FILE"),
        ("fit --penalty l0 --degree 30 --n 99 --C 15", "limit is 200,000"),
        ("experiment bias-variance --noise 0.1 --lambda 0", "variance is infinite"),
        ("export -o a.bmp", "must end in"),
        ("export -o nowhere/a.png", "Cannot write nowhere"),
        ("export --panel nope -o a.png", "no panel 'nope'"),
        ("export --size 99999x9 -o a.png", "width must be at most"),
        ("export --font-size 90 -o a.png", "type is too large"),
        ("export --lesson nope -o a.pdf", "no lesson 'nope'"),
        ("export d.csv --panel fit -o d.csv", "would replace its input"),
        ("export d.csv --lesson 1 -o a.pdf", "FILE would have no effect: a lesson sets its own scenes"),
        ("d.csv --lesson 1", "FILE would have no effect"),
        ("fit --header-row 0", "--header-row would have no effect: it needs a FILE"),
        ("fit --target sin --target-degree 3", "only the legendre target"),
        ("fit --terms 2,9 --degree 12", "highest of the terms"),
        ("fit --terms 2,9 --intercept free", "leave out the constant"),
        ("fit --terms two", "Terms must be orders"),
        ("fit --penalty l0 --gamma low-order", "--gamma would have no effect"),
        ("fit d.csv --x-range 3 1", "from a lower value"),
        ("fit d.csv --x-range 1 3 --scale none", "rescaled"),
        ("export --size 800x600 --width 900 -o a.png", "--size would have no effect"),
        ("export --sweep noise --noise 0.01 -o a.gif", "runs from 0 to 0.5"),
        ("homework --students 2 -o out --key out", "must not be inside"),
        ("homework --students 0 -o out", "from 1 to"),
        ("homework --students 2 -o out --key out/key.csv", "must not be inside"),
        ("fit --lambda -1 --lang zh", "不能小于"),
    ],
)
def test_bad_input_gets_one_line(capsys, line, cause):
    assert main(line.split()) == 2
    output = capsys.readouterr()
    assert (output.out, output.err.count("\n")) == ("", 1)
    assert cause in output.err
    assert [path.name for path in Path().iterdir()] == ["d.csv"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
@pytest.mark.parametrize(
    ("environment", "cause"),
    [({}, "no display"), ({"DISPLAY": "nonsense"}, "Cannot connect"), ({"PYTHONPATH": "."}, "libEGL.so.1")],
)
def test_a_window_that_cannot_open_says_why(environment, cause):
    Path("PySide6.py").write_text("raise ImportError('libEGL.so.1: cannot open shared object file')")
    result = outside(**environment)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr


def test_a_missing_python_package_is_named():
    Path("numpy.py").write_text("raise ImportError('No module named numpy')")
    result = outside("fit", PYTHONPATH=".")
    assert (result.returncode, result.stderr.count("\n"), "numpy" in result.stderr) == (2, 1, True)


def test_export_needs_no_display():
    result = outside("export", "d.csv", "--panel", "l1", "--size", "900x700", "--dpi", "300", "-o", "a.png")
    assert (result.returncode, result.stderr) == (0, "")
    with Image.open("a.png") as picture:
        assert (picture.size, round(picture.info["dpi"][0])) == ((900, 700), 300)


def test_a_figure_asks_for_its_table(numbers, capsys):
    assert main(["export", "d.csv", "--degree", "1", "--lambda", "2", "-o", "a.pdf"]) == 0
    assert numbers("fit a.pdf")["weights"] == pytest.approx([3, 1.25])
    Path("sent").mkdir()
    Path("sent/a.pdf").write_bytes(Path("a.pdf").read_bytes())
    assert main(["fit", "sent/a.pdf"]) == 2
    assert "--data" in capsys.readouterr().err
    assert numbers("fit sent/a.pdf --data d.csv")["weights"] == pytest.approx([3, 1.25])
    Path("renamed.csv").write_text("in,out\n-1,1\n0,2\n1,6\n")
    assert numbers("fit a.pdf --data renamed.csv --x in --y out")["weights"] == pytest.approx([3, 1.25])


def test_the_wheel_runs_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall("site")
    code = "import regviz, regviz.bundled as b; regviz.export('a.svg', preset='five-points'); print(b.RESOURCES)"
    result = subprocess.run([sys.executable, "-c", code], cwd="site", capture_output=True, text=True, check=True)
    assert Path(result.stdout.strip()) == tmp_path / "site/regviz/resources"
    assert Path("site/a.svg").stat().st_size > 10_000


def test_version():
    assert outside("--version").stdout == f"regviz {regviz.__version__}\n"

"""Typed targets: how they are read, what is refused, and E_out against scipy's integration."""

import json
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy import cos, exp, pi, sin
from scipy.integrate import quad

from regviz.cli import main
from regviz.errors import InputError
from regviz.files.presets import preset
from regviz.files.scenes import decode, encode
from regviz.model.analysis import Analysis
from regviz.model.formulas.formula import parse_formula
from regviz.model.formulas.tokens import FormulaError
from regviz.model.scene import Scene
from regviz.model.studies.noise import noise_curve

X = np.array([-0.9, -0.2, 0.1, 0.7])
READINGS = {
    **dict.fromkeys(["sin(2*pi*x)", "SIN(2Pi X)", "sin 2πx", "y = np.sin(2pix)", "ｓｉｎ（2×π·x）"], sin(2 * pi * X)),
    **dict.fromkeys(["-x^2", "−x²", "f(x) = -x**2", "-x x"], -(X**2)),
    "2^-x^2": 2 ** -(X**2),
    "1 - x - x/2/4": 1 - X - X / 8,
    "x^2(1-x)(1+x)": X**2 * (1 - X) * (1 + X),
    "sin x cos x + 1e-1": sin(X) * cos(X) + 0.1,
    "2e - exp(x)": 2 * np.e - exp(X),
    "2||x| - .5|": 2 * abs(abs(X) - 0.5),
    "-0.5 < x ≤ 0.1": [0, 1, 1, 0],
    "max(x, 0) + step(x)": [0, 0, 1.1, 1.7],
    "3": [3] * 4,
}


@pytest.mark.parametrize("text", READINGS)
def test_what_people_type(text):
    assert parse_formula(text)(X) == pytest.approx(READINGS[text])


@pytest.mark.parametrize(
    "marked",
    [
        *("sin(2*@y)", "1 + @sinus(x)", "sin(x@", "x@)", "x +@", "x@2", "@", "x @% 2"),
        *("1/2@x", "e^2@x", "sin 2@*x", "sin@^2(x)", "max(x@)", "@__import__('os')", "x@.real", "x@[0]"),
        "(" * 21 + "@" + "(" * 9 + "x" + ")" * 30,
        "-" * 21 + "@" + "-" * 99 + "x",
        pytest.param("x+" * 100 + "@" + "x+" * 10**5 + "x", id="long"),
    ],
)
def test_a_mistake_is_pointed_at(marked):
    with pytest.raises(FormulaError, match=f"character {marked.index('@') + 1},") as caught:
        Scene().replace(target=marked.replace("@", ""))
    assert caught.value.place == marked.index("@")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("1/x", "x = 0,"),
        ("sqrt(x)", "x = -1,"),
        ("sqrt(x) > 0", "x = -1,"),
        ("1/(x - 0.3)", "x = 0.3,"),
        ("1/(x^2 - 0.6x + 0.09)", "x = 0.3,"),
        ("tan(2x)", "x = -?0.785398,"),
        ("log|x^2 - 0.5|", "x = -?0.707107,"),
        ("9^9^9^9", "not finite"),
        ("1e200x", "beyond"),
        ("sin(1e6x)", "too fast"),
        ("sin(4096pi x)", "too fast"),
        ("quadrtic", "one of sin, quadratic"),
    ],
)
def test_what_cannot_be_a_target_is_refused(text, complaint):
    with pytest.raises(InputError, match=complaint):
        Scene().replace(target=text)


def test_only_the_domain_matters():
    scene = Scene(target="log(x)", domain=(0.1, 1))
    with pytest.raises(InputError, match="x = 0,"):
        scene.replace(domain=(0, 1))


@given(st.lists(st.sampled_from([*"x2e.+-*/^()|<,²π İ", "sin", "sqrt", "max(", "exp", "1e99"]), max_size=9))
def test_any_text_is_a_target_or_is_refused(words):
    with suppress(InputError):
        assert np.isfinite(Analysis(Scene().replace(target="".join(words), degree=2)).e_out)


@pytest.mark.parametrize(
    ("text", "function", "breaks"),
    [
        ("x > 0.3", lambda x: x > 0.3, [0.3]),
        ("floor(7x + 0.1)", lambda x: np.floor(7 * x + 0.1), (np.arange(-6, 8) - 0.1) / 7),
        ("|x - 0.21|", lambda x: abs(x - 0.21), [0.21]),
        ("sqrt(1 - x^2)", lambda x: np.sqrt(1 - x * x), [0]),
        ("sin(400x)", lambda x: sin(400 * x), np.linspace(-0.99, 0.99, 80)),
        ("99exp(-1e8(x^2 - 0.6x + 0.09))", lambda x: 99 * exp(-1e8 * (x - 0.3) ** 2), [0.299, 0.3, 0.301]),
        ("99(|x - 0.3| < 1e-5)", lambda x: 99 * (abs(x - 0.3) < 1e-5), [0.3 - 1e-5, 0.3 + 1e-5]),
    ],
)
def test_e_out_is_accurate(text, function, breaks):
    analysis = Analysis(Scene(target=text, degree=30, n=60))
    fit = np.polynomial.Legendre(analysis.fit.w)
    integral = quad(lambda x: (fit(x) - function(x)) ** 2, -1, 1, points=breaks, limit=500)[0]
    assert analysis.e_out == pytest.approx(integral / 2 + 0.1, rel=1e-7)


def test_a_typed_target_averages_like_the_named_one():
    named, typed = (Analysis(Scene(target=target, n=100, degree=2)) for target in ("sin", "sin(pi x)"))
    assert noise_curve(typed).e_out == pytest.approx(noise_curve(named).e_out)


def test_the_text_is_saved_as_it_was_typed():
    assert decode(encode(Scene(target="−Sin 2πx")), "saved").target == "−Sin 2πx"
    assert Scene(target=" SIN ").target == "sin"


def test_a_formula_may_start_with_a_minus_on_the_command_line(capsys):
    assert main(["fit", "--target", "-x^2", "--noise", "0", "--lambda", "0", "--degree", "2", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["coefficients"] == pytest.approx([0, 0, -1], abs=1e-12)


def test_bishops_points_give_the_weights_of_his_table():
    w = Analysis(preset("bishop")).unregularized.w
    assert w[[0, 1, 2, 9]] == pytest.approx([0.35, 232.37, -5321.83, 125201.43], rel=2e-3)


def test_a_misspelled_name_is_not_a_function_of_e():
    with pytest.raises(InputError, match="or one of sin, quadratic"):
        preset().replace(target="sine")

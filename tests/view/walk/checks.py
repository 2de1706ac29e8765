"""What must hold at every step of the walk."""

import math
import re

import numpy as np
from PySide6.QtWidgets import QPushButton

from regviz.errors import Unavailable
from regviz.view.painting import renderer, screen
from tests.view import driving


def check_optimality(analysis):
    """λ and C describe one solution, and it meets the optimality conditions to rounding."""
    scene = analysis.scene
    try:
        fit, problem = analysis.fit, analysis.prepared.problem
    except Unavailable:
        return
    assert np.isfinite(fit.w).all()
    if scene.penalty == "l0":
        assert np.count_nonzero(fit.w[problem.penalized]) <= fit.C
        return
    mix, gamma, w = analysis.path.penalty.l1_share, problem.gamma, fit.w
    assert fit.lam == scene.lam or fit.C == scene.C or scene.prior_width is not None
    if mix is None:  # the conditions below are those of L1, L2 and their mixtures
        return
    with np.errstate(all="ignore"):
        size = float(np.sum(gamma * np.abs(w) * (mix + (1 - mix) * np.abs(w))))
        norms = np.hypot.reduce(problem.Z, axis=0)
        if not (fit.lam < 1e200 and np.all((np.abs(w) > 1e-140) | (w == 0))):
            return  # underflow: the products below would be meaningless
        slack = 1e-6 * fit.C + 1e-9 * np.sum(gamma * mix * problem.y_norm / np.where(norms, norms, np.inf))
        assert size <= fit.C + slack + 1e-300
        assert fit.lam == 0 or size >= fit.C - slack - 1e-300
        pull = problem.descent(w) * problem.n - 2 * fit.lam * (1 - mix) * gamma * w
        excess = np.where(
            w != 0, np.abs(pull - fit.lam * mix * gamma * np.sign(w)), np.abs(pull) - fit.lam * mix * gamma
        )
        assert not np.any(excess > 1e-7 * norms * (problem.y_norm + norms @ np.abs(w)) + 1e-300), excess


def check_no_dead_end(window):
    """The tab in front is enabled, and each of its panels draws, is computing, or offers the button that mends it."""
    tabs = window.top_bar.tabs
    assert tabs.isTabEnabled(tabs.currentIndex())
    for view in window.grid.shown():
        mend = view.findChild(QPushButton, "mend")
        assert view.chart.plots or view.chart.is_pending or mend.isVisibleTo(view), view.objectName()


def checked_drawing():
    """Stand-ins, as (owner, name, replacement), that refuse to draw what is not finite."""
    return [
        (renderer, "polygon", _finite(renderer.polygon)),
        (screen.ScreenRenderer, "dots", _finite(screen.ScreenRenderer.dots)),
        (screen.ScreenRenderer, "_draw_segments", _finite_segments(screen.ScreenRenderer._draw_segments)),
        *((renderer.Renderer, name, _finite(getattr(renderer.Renderer, name))) for name in ("bars", "dots")),
        (renderer.Renderer, "segments", _finite_segments(renderer.Renderer.segments)),
        (renderer.Renderer, "text", _readable(renderer.Renderer.text)),
    ]


def _finite(draw):
    def checked(*arguments):
        points = arguments[0] if len(arguments) == 1 else arguments[1]
        assert np.all(np.abs(points) < 1e5), points
        return draw(*arguments)

    return checked


def _finite_segments(draw):
    def checked(self, ends, pen):
        assert not np.any(np.abs(ends) >= 1e5), pen  # NaN marks a segment that is left out
        return draw(self, ends, pen)

    return checked


def _readable(draw):
    def checked(self, line, x, y, *rest, **more):
        assert abs(x) + abs(y) < 1e5, line.markup
        assert not re.search(r"\b(nan|inf)\b", line.markup), line.markup
        return draw(self, line, x, y, *rest, **more)

    return checked


def _axes(walk):
    return {
        (view.objectName(), index): (plot.x.label, plot.y.label, plot.x.names, plot.y.names, plot.box)
        for view in walk.window.grid.shown()
        for index, plot in enumerate(view.chart.plots)
    }


def _rank(analysis):
    """Moving a point off another's x lets the best subset have one more size."""
    try:
        return analysis.prepared.problem.rank if analysis.penalty.counts_weights else None
    except Unavailable:
        return None


def drag_with_still_axes(walk, widget, start, end, steps):
    """Unless the hand changes which weights there are, as the cursors of `capacity` do.

    A table's errors may also leave their close view, once, when added noise lifts them out of it.
    """
    walk.window.player.stop()
    walk.window.refresh()
    store, before, scene = walk.window.store, _axes(walk), walk.window.store.scene
    rank = _rank(store.analysis)
    may_widen = {("error", 0)} if scene.imported and widget.objectName() == "noise" else set()

    def check():
        is_alike = (scene.size, scene.n, scene.penalty) == (store.scene.size, store.scene.n, store.scene.penalty)
        is_alike &= math.isinf(scene.p) == math.isinf(store.scene.p)  # at p = ∞ a fold's axis is titled "max"
        is_alike &= _rank(store.analysis) == rank
        for place, axes in _axes(walk).items() if store.is_in_gesture and is_alike else ():
            if before.setdefault(place, axes) == axes:
                continue
            if place in may_widen:
                may_widen.remove(place)
                before[place] = axes
            else:
                message = f"an axis moved in {place}: {before[place]} to {axes}, dragging {widget.objectName()}"
                walk.faults.append(AssertionError(message))

    driving.drag(widget, start, end, steps, during=check, after_press=True)

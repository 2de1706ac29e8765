"""The peer: scikit-learn refits, and matplotlib redraws a plain fit, circle and diamond.

Run alone, it opens its window, paints once, and exits.
"""

import warnings

import numpy as np
import PySide6  # noqa: F401  (tells matplotlib which Qt to use)
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from numpy.polynomial.legendre import legvander
from PySide6.QtWidgets import QApplication
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso, Ridge

warnings.simplefilter("ignore", ConvergenceWarning)
N, DEGREE, PAIR = 15, 10, [2, 9]


class UsualDemo(FigureCanvasQTAgg):
    """Artists are made once and only their data change, which is the kindest plain way to use matplotlib."""

    def __init__(self, blits: bool = False) -> None:
        super().__init__(Figure())
        self.resize(1440, 900)
        rng = np.random.default_rng(0)
        self.x, self.draws, self.grid = rng.uniform(-1, 1, N), rng.normal(size=N), np.linspace(-1, 1, 200)
        self.Z, self.Z_grid = legvander(self.x, DEGREE), legvander(self.grid, DEGREE)
        axes = self.figure.subplot_mosaic([["fit", "fit"], ["l2", "l1"]])
        axes["fit"].set(xlim=(-1, 1), ylim=(-2, 2))
        axes["fit"].plot(self.grid, 2 * self.grid**2 - 0.7, ":")
        (self.points,), (self.curve,) = axes["fit"].plot([], [], "o"), axes["fit"].plot([], [])
        self.shapes = []
        for name in ("l2", "l1"):
            axes[name].set(xlim=(-2.5, 2.5), ylim=(-2, 2), aspect="equal")
            self.shapes.append([axes[name].plot([], [], style)[0] for style in ("-", "o")])
        self.blits, self.background = blits, None
        self.moving = [self.points, self.curve, *self.shapes[0], *self.shapes[1]]
        for artist in self.moving:
            artist.set_animated(blits)

    def move_to(self, lam: float, noise: float) -> None:
        y = 2 * self.x**2 - 0.7 + np.sqrt(noise) * self.draws
        ridge = Ridge(lam, fit_intercept=False).fit(self.Z, y).coef_
        lasso = Lasso(lam / (2 * N), fit_intercept=False).fit(self.Z, y).coef_
        self.points.set_data(self.x, y)
        self.curve.set_data(self.grid, self.Z_grid @ ridge)
        outlines = ((ridge, np.linalg.norm(ridge), 100), (lasso, np.abs(lasso).sum(), 5))
        for (outline, dot), (w, radius, corners) in zip(self.shapes, outlines, strict=True):
            angles = np.linspace(0, 2 * np.pi, corners)
            outline.set_data(radius * np.cos(angles), radius * np.sin(angles))
            dot.set_data(*w[PAIR, None])
        if not self.blits:
            self.draw()
            self.repaint()
            return
        if self.background is None:
            self.draw()
            self.background = self.copy_from_bbox(self.figure.bbox)
        self.restore_region(self.background)
        for artist in self.moving:
            self.figure.draw_artist(artist)
        self.blit(self.figure.bbox)


if __name__ == "__main__":
    app = QApplication([])
    demo = UsualDemo()
    demo.show()
    while not demo.windowHandle().isExposed():
        app.processEvents()
    demo.move_to(2.0, 0.1)
    print("painted", flush=True)

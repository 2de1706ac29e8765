"""Seeded random numbers."""

from typing import Literal, get_args

import numpy as np

Purpose = Literal["inputs", "noise", "target", "split", "folds", "trials", "display", "fresh"]


def stream(seed: int, purpose: Purpose, batch: int = 0) -> np.random.Generator:
    """Return the generator for one purpose. Each has its own, so that raising N keeps the points already drawn."""
    return np.random.default_rng([seed, get_args(Purpose).index(purpose), batch])

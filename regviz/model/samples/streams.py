"""Seeded random numbers."""

from typing import Literal, get_args

import numpy as np

Purpose = Literal["inputs", "noise", "target", "split", "folds", "trials", "display", "fresh"]


def stream(seed: int, purpose: Purpose, batch: int = 0) -> np.random.Generator:
    """Each purpose has its own stream, so that raising N keeps the points already drawn."""
    return np.random.default_rng([seed, get_args(Purpose).index(purpose), batch])

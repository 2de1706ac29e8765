"""Sets of panels that, between them, show nearly every panel beside those that it affects."""

PANEL_SETS = {
    "Geometry": ("fit", "weights", "l2", "l1"),
    "Choosing λ": ("fit", "error", "path", "d-eff"),
    "Four fits": ("strip", "fit", "error"),
    "Penalties": ("lp", "bowl", "shrinkage", "fit"),
    "Descent": ("descent", "fit"),
    "Descent and its errors": ("descent", "descent-errors", "fit"),
    "Draws": ("posterior", "draws"),
    "Priors": ("posterior", "fit"),
    "Noise": ("noise-curves", "fit", "error"),
    "Variance": ("bias-variance", "capacity"),
    "Constraints": ("constraints", "band", "weights"),
    "Bases": ("basis",),
}

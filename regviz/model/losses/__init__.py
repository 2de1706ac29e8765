"""The errors that a fit minimises, each with its solver."""

from regviz.model.fitting.least_squares import SQUARED
from regviz.model.fitting.loss import Loss
from regviz.model.losses.logistic import LOGISTIC

LOSSES: dict[str, Loss] = {
    "squared": SQUARED,
    "logistic": LOGISTIC,
}
FOR_CURVES, FOR_CLASSES = "squared", "logistic"  # the losses that each kind of data starts with

"""The errors that a fit minimises, each with its solver."""

from regviz.model.losses.base import Loss
from regviz.model.losses.logistic import LOGISTIC
from regviz.model.losses.squared import SQUARED

LOSSES: dict[str, Loss] = {
    "squared": SQUARED,
    "logistic": LOGISTIC,
}
FOR_CURVES, FOR_CLASSES = "squared", "logistic"  # the losses that each kind of data starts with

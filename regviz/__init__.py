"""regviz shows how regularization works. Importing it loads no Qt."""

from regviz.errors import InputError
from regviz.model.api import descend, path, posterior, solve
from regviz.model.bases import features
from regviz.model.fitting.path import Fit, Path
from regviz.scripting import export, figure, show
from regviz.version import __version__ as __version__

__all__ = ["Fit", "InputError", "Path", "descend", "export", "features", "figure", "path", "posterior", "show", "solve"]

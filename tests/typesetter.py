"""Lin's notation in the real fonts, for tests that build a chart themselves."""

from regviz.charts.style.notation import LIN
from regviz.charts.typesetting import Typesetter
from regviz.view.painting.text import FONTS

TYPESETTER = Typesetter(LIN, FONTS)

"""Tables, from a file or the clipboard, to Data.

source → text | workbook → a grid of cells → layout → columns → values, dates and words → coding

On the way, headers, thousands, summaries, formulas and merges stop what would be misread without a word.
"""

from regviz.files.tables.loading import load
from regviz.files.tables.previews import Preview, Previewer, preview, sheet_names
from regviz.files.tables.source import NeedsChoice, Pasted, TableSource

__all__ = ["NeedsChoice", "Pasted", "Preview", "Previewer", "TableSource", "load", "preview", "sheet_names"]

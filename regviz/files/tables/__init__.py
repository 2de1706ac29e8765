"""Tables, from a file or the clipboard, to Data.

source → text | arff | workbook → a grid of cells → layout → rows → survey → kinds → columns → roles
       → reading, by values, dates and words → coding

On the way, headers, thousands, summaries, formulas and merges stop what would be misread without a word. `troubles`
gathers the columns' faults into one message, and `left_out` accounts for every column and row that is not fitted.
"""

from regviz.files.tables.left_out import left_out_line
from regviz.files.tables.loading import load, load_unasked
from regviz.files.tables.previews import Preview, Previewer, preview, sheet_names
from regviz.files.tables.source import NeedsChoice, Pasted, TableSource

__all__ = [
    "NeedsChoice",
    "Pasted",
    "Preview",
    "Previewer",
    "TableSource",
    "left_out_line",
    "load",
    "load_unasked",
    "preview",
    "sheet_names",
]

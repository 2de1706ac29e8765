"""Small public-domain data sets that ship with regviz."""

from dataclasses import dataclass, replace

from regviz.bundled import RESOURCES
from regviz.files import tables
from regviz.language import later
from regviz.model.samples.data import Data, TableChoices


@dataclass(frozen=True)
class Example:
    title: str
    credit: str
    degree: int  # a good one to start from
    file_name: str
    x: tuple[str, ...]
    y: str

    def load(self) -> Data:
        data = tables.load(RESOURCES / "examples" / self.file_name, TableChoices(x=self.x, y=self.y))
        assert data.source is not None
        return replace(data, source=data.source.model_copy(update={"is_public": True}))


EXAMPLES = {
    "engel": Example(
        title=later("Engel: food expenditure and income"),
        credit=later("Engel (1857); Koenker and Bassett (1982). Public domain."),
        degree=5,
        file_name="engel.csv",
        x=("income",),
        y="food expenditure",
    ),
    "longley": Example(
        title=later("Longley: employment and six collinear inputs"),
        credit=later("Longley (1967). Public domain."),
        degree=1,
        file_name="longley.csv",
        x=("GNP deflator", "GNP", "unemployed", "armed forces", "population", "year"),
        y="employment",
    ),
    "sunspots": Example(
        title=later("Sunspots: two solar cycles"),
        credit=later("National Geophysical Data Center (NOAA). Public domain."),
        degree=15,
        file_name="sunspots.csv",
        x=("year",),
        y="sunspots",
    ),
}

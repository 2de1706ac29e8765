import numpy as np
import pytest

from regviz.files.examples import EXAMPLES


@pytest.mark.parametrize(("name", "shape"), [("engel", (235, 1)), ("longley", (16, 6)), ("sunspots", (21, 1))])
def test_an_example_loads_whole(name, shape):
    data = EXAMPLES[name].load()
    assert (data.x.shape, data.source.is_public) == (shape, True)


def test_longley_gives_the_certified_coefficients():
    data = EXAMPLES["longley"].load()
    slopes = np.linalg.lstsq(data.x - data.x.mean(axis=0), data.y - data.y.mean())[0]
    assert slopes[[0, -1]] == pytest.approx([15.0618722713733, 1829.15146461355], rel=1e-8)

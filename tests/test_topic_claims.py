"""What each tab says is true of its opening scene and of most resamples, under each penalty that it offers."""

import pytest

from regviz.files.topics import topics
from regviz.model.actions.edits import changed, resampled
from regviz.model.analysis import Analysis
from regviz.model.quantities.expressions import holds

CASES = [(name, penalty) for name, topic in topics().items() for penalty in topic.penalties or ()]


@pytest.mark.parametrize(("name", "penalty"), CASES)
def test_claims_hold_on_the_opening_scene_and_on_resamples(name, penalty):
    topic = topics()[name]
    analyses = [Analysis(changed(Analysis(topic.opening()), penalty=penalty))]
    for _ in range(20):
        analyses.append(Analysis(resampled(analyses[-1])))
    results = [[holds(claim, analysis, analysis) for claim in topic.claims] for analysis in analyses]
    assert topic.claims
    assert all(results[0])
    counts = dict(zip(topic.claims, map(sum, zip(*results[1:], strict=True)), strict=True))
    assert sum(map(all, results[1:])) >= (15 if analyses[0].scene.size == 2 else 17), counts

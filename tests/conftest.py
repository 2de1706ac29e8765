import gc
import os
from itertools import count
from unittest.mock import patch

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from hypothesis import settings

from regviz.language import set_language
from regviz.model.jobs import INLINE, InlineWorker
from regviz.model.studies.trials import Recipe

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_sessionstart():
    gc.disable()  # what is imported stays alive, so searching it for garbage is wasted


def pytest_collection_finish():
    gc.freeze()
    gc.enable()


@pytest.fixture(scope="session")
def homes(tmp_path_factory):
    """Gives paths that are not yet in use. A `tmp_path` for every test would list thousands of folders each time."""
    folder = tmp_path_factory.mktemp("homes")
    return (folder / str(number) for number in count())


@pytest.fixture(autouse=True)
def english_and_a_private_home(homes, monkeypatch):
    monkeypatch.setenv("REGVIZ_HOME", str(next(homes)))
    monkeypatch.setenv("LANGUAGE", "en")
    set_language("en")


@pytest.fixture
def few_trials(monkeypatch):
    """Experiments draw only a few data sets, for tests that need their pictures and not their numbers."""
    batches = Recipe.batches
    monkeypatch.setattr(Recipe, "batches", lambda recipe, trials, size: batches(recipe, min(trials, 8), size))
    with patch.object(INLINE, "_run", InlineWorker()._run):  # so that no other test is given these results
        yield

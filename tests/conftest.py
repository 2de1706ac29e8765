import os

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

import pytest
from hypothesis import settings

from regviz.language import set_language

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english_and_a_private_home(tmp_path, monkeypatch):
    monkeypatch.setenv("REGVIZ_HOME", str(tmp_path / "regviz-home"))
    monkeypatch.setenv("LANGUAGE", "en")
    set_language("en")

import signal
import sys
from pathlib import Path

import pytest


@pytest.fixture
def capped():
    """A reader that runs away fails instead of hanging the tests or exhausting the machine."""
    if sys.platform != "linux":  # the caps are Linux's own; elsewhere the test runs without them
        yield
        return
    import resource

    limits = resource.getrlimit(resource.RLIMIT_AS)
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + 2**30, limits[1]))
    previous = signal.signal(signal.SIGALRM, lambda *_: pytest.fail("the reader ran away"))
    signal.alarm(240)
    yield
    signal.alarm(0)
    signal.signal(signal.SIGALRM, previous)
    resource.setrlimit(resource.RLIMIT_AS, limits)

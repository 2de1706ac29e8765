import decimal

import pytest


@pytest.fixture
def eighty_digits():
    with decimal.localcontext(prec=80):
        yield

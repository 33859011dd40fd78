import pytest

from studio.net import crawler
from tests.shop import Shop


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(crawler, "BACK_OFF", (0.01, 0.02, 0.04))
    with Shop() as shop:
        yield shop

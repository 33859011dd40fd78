import pytest

from tests.shop import Shop


@pytest.fixture
def site():
    with Shop() as shop:
        yield shop

import pytest

from tests.extractors.pantry import Bench, dish


@pytest.fixture
def bench(api, page_set):
    """Four recipes, learnt and not yet labelled."""
    return Bench(api, page_set, map(dish, range(4)))

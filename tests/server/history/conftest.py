import pytest

from tests.server.history.logs import duel_installed


@pytest.fixture(autouse=True, scope="module")
def _duel():
    with duel_installed():
        yield

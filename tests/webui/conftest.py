import pytest

from tests.support.pages import Laptop


@pytest.fixture
def laptop(game_folder):
    started = Laptop(game_folder.parents[1])
    started.game("open", {})
    yield started
    started.services.close()

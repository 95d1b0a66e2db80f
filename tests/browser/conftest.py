from contextlib import ExitStack

import pytest

from tests.support.player import SCREENS, Player, chromium
from tests.support.servers import running


@pytest.fixture(scope="session")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(params=SCREENS)
def screen(request):
    return request.param


@pytest.fixture
def sit_down(browser, tmp_path):
    """Starts Tapeless on the test's data folder. Afterwards, no script may have failed or loaded anything from elsewhere."""
    players = []
    with ExitStack() as ending:

        def start(screen, *arguments):
            server = ending.enter_context(
                running(*arguments or ["serve"], *["--data", tmp_path / "data"] * ("demo" not in arguments))
            )
            players.append(Player(browser, server, screen, tmp_path / "data"))
            ending.callback(players[-1].context.close)
            return players[-1]

        yield start
    assert [fault for player in players for fault in player.faults] == []

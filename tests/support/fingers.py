"""Real touch events, for what a plain tap cannot do."""

from __future__ import annotations

from collections.abc import Sequence

from tests.support.player import Player

Spot = Sequence[float]


class Fingers:
    def __init__(self, player: Player) -> None:
        self._player, self._session = player, player.context.new_cdp_session(player.page)

    def over(self, point_cm: Spot) -> Spot:
        return self._player.on_screen(self._player.pixel_of(point_cm))

    def touch(self, kind: str, *spots: Spot) -> None:
        points = [{"x": x, "y": y} for x, y in spots]
        self._session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    def slide(self, start: Spot, end: Spot) -> None:
        """It is quick enough never to be taken for a hold, however slow the machine."""
        drag = {"x": start[0], "y": start[1], "xDistance": end[0] - start[0], "yDistance": end[1] - start[1]}
        self._session.send("Input.synthesizeScrollGesture", drag | {"gestureSourceType": "touch", "speed": 2000})

    def double_tap(self, spot: Spot) -> None:
        for _ in range(2):
            self.touch("Start", spot)
            self.touch("End")

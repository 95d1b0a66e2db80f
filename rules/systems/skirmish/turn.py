"""What a 28mm unit may be doing when it moves."""

from __future__ import annotations

from collections.abc import Iterator

from rules.turn import CHARGING, Guess, Stir, Turn

_AFTER_LOSSES, _UNEXPLAINED = 1.0, 3.5  # to fall back
_SHAKEN = 1.5  # to retreat of its own accord just after losses


class SkirmishTurn(Turn):
    responses = frozenset({"fall-back"})
    aimed = frozenset({"assault"})

    def activations(self, stir: Stir) -> Iterator[Guess]:
        yield from super().activations(stir)
        if touched := [enemy for model in stir.members for enemy in stir.position.touching(model)]:
            yield from stir.guess("assault", CHARGING, target=touched[0].group)

    def reactions(self, stir: Stir) -> Iterator[Guess]:
        if stir.approach(stir.enemies) < 0:
            yield from stir.guess("fall-back", _AFTER_LOSSES if stir.group in stir.losses else _UNEXPLAINED)

    def reluctance(self, stir: Stir) -> float:
        return _SHAKEN * (stir.group in stir.losses and stir.is_retreat)

"""Takes one reading of a move, and words the question when another is as likely and rules differently."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from game.state.readings import CLOSE, JUST_OVER_CM, Reading
from game.state.state import Choice, Doubt, State
from game.state.turns import role_of
from rules.turn import Stir

_AGREE: dict[str, Any] = {"do": "agree"}


@dataclass(frozen=True)
class Decision:
    """`excused` holds the rules that the reading breaks and the other one keeps."""

    reading: Reading
    doubt: Doubt | None = None
    excused: frozenset[str] = frozenset()


def _ruling(state: State, reading: Reading) -> tuple[bool, bool, bool]:
    """Whether the group has then acted, whether a turn begins, and whether a rule is broken."""
    acts = reading.kind in ("act", "new-turn") and role_of(state, reading.action) == "activation"
    has_acted = reading.kind != "back" and (acts or reading.action.group in state.acted)
    return has_acted, reading.kind == "new-turn", bool(reading.breaches)


def _words(state: State, reading: Reading) -> str:
    special = {
        "knock": "just a nudge",
        "late": "the rest of its move",
        "back": "taken back",
        "new-turn": f"turn {state.turn + 1}",
    }
    kind = reading.action.kind.replace("-", " ")
    return special.get(reading.kind, f"still its {kind}" if reading.kind == "more" and state.chosen else kind)


def _command(state: State, stir: Stir, taken: Reading, other: Reading) -> dict[str, Any]:
    """What turns the game as it was read into the game under the other reading."""
    action, moved = other.action, stir.draft.start
    if other.kind in ("knock", "late", "back"):
        return {"do": "not-a-move", "group": action.group} | ({} if other.kind == "back" else {"start": moved})
    if other.kind == "new-turn" and taken.kind in ("more", "again"):
        return {"do": "turn", "number": state.turn + 1, "acted": [*state.again, action.group]}
    if taken.kind == "new-turn" and other.kind in ("more", "again"):
        return {"do": "turn", "number": state.turn}
    follows = taken.kind == "more" and other.kind != "more"
    details = action.model_dump(mode="json", include={"target", "start", "portal", "turn"}, exclude_none=True)
    flags = {"further": follows, "current": not follows, "new_turn": other.kind == "new-turn"}
    return {"do": "act", "kind": action.kind, "group": action.group, "details": details} | {
        key: True for key in flags if flags[key]
    }


def _just_over(readings: list[Reading]) -> Reading | None:
    best = readings[0]
    alike = [one for one in readings[1:] if one.kind == best.kind and (one.over_cm or JUST_OVER_CM + 1) <= JUST_OVER_CM]
    return alike[0] if alike and not best.breaches else None


def decide(state: State, stir: Stir, readings: list[Reading]) -> Decision:
    best, say, group = readings[0], state.rules.say, stir.group

    def asking(taken: Reading, others: list[Reading], text: str, label: str) -> Decision:
        choices = [Choice(label=_words(state, one).capitalize(), command=_command(state, stir, taken, one)) for one in others]
        excused = {f.rule for f in taken.breaches if any(f.rule not in {b.rule for b in one.breaches} for one in others)}
        return Decision(
            taken, Doubt(group=group, text=text, choices=[Choice(label=label, command=_AGREE), *choices]), frozenset(excused)
        )

    if short := _just_over(readings):
        text = f"{group} went {say(short.over_cm or 0)} over its {_words(state, short)}, or was that a {_words(state, best)}?"
        return asking(short, [best], text, "Too far")
    rivals = [one for one in readings[1:] if one.cost < best.cost + CLOSE and _ruling(state, one) != _ruling(state, best)]
    if best.kind == "again":
        anew = Reading("new-turn", best.cost, best.action, breaches=best.breaches)
        responses = [one for one in readings if one.kind in ("respond", "knock") and one.cost < best.cost + CLOSE][:1]
        return asking(
            best, [anew, *responses], f"{group} has acted already: is this turn {state.turn + 1}?", f"Still turn {state.turn}"
        )
    # A reading that breaks a rule is no rival to one that keeps them all, and a near miss is the player's to flag.
    if rivals := [one for one in rivals if best.breaches or not one.breaches or one.action.kind != best.action.kind][:1]:
        moved = "arrived" if stir.arrived else f"moved {say(stir.longest_cm)}"
        text = f"{group} {moved}: {_words(state, best)}, or {_words(state, rivals[0])}?"
        return asking(best, rivals, text, _words(state, best).capitalize())
    return Decision(best)

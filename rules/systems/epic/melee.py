"""Who fights in an Epic assault, who supports, and how far the defenders may counter-charge."""

from __future__ import annotations

from rules.errors import InputError
from rules.findings import Answer, Row, Truth, listed
from rules.mechanics.sight import sees
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.ruleset import Assault
from rules.systems.epic.units import is_flying
from rules.table.file import Model


def _rule(position: EpicPosition) -> Assault:
    if position.rules.assault is None:
        raise InputError(f"The ruleset '{position.rules.name}' has no rules for assaults; ask for a distance instead.")
    return position.rules.assault


def in_firefight(position: EpicPosition, model: Model, enemies: list[Model]) -> Truth:
    """Within firefight range of an enemy that it can see."""
    reaches = [(position.gap(model, enemy).within(_rule(position).firefight), enemy) for enemy in enemies]
    return Truth.any(Truth.all([near, sees(position, model, enemy)[0]]) for near, enemy in reaches if near is not Truth.NO)


def _rows(label: str, what: str, truths: dict[str, Truth]) -> list[Row]:
    rows = []
    for truth, verb in ((Truth.YES, what), (Truth.TOO_CLOSE, f"{what} (too close to call)")):
        if names := tuple(name for name in truths if truths[name] is truth):
            rows.append(Row(label, truth, names, f"{verb}: {listed(names, 12)}."))
    return rows


def _with_intermingled(position: EpicPosition, defenders: list[Model]) -> list[Model]:
    action = position.action
    joined = action.intermingled if action and action.target == defenders[0].group else []
    return defenders + [model for group in joined for model in position.members[group]]


def ask_assault(position: EpicPosition, attackers: list[Model], defenders: list[Model]) -> Answer:
    """Supporting formations are listed one at a time, since their hits are resolved that way."""
    armies, rows, fighting = (attackers, _with_intermingled(position, defenders)), [], []
    for own, enemy in (armies, armies[::-1]):
        enemy_ids, name = {model.id for model in enemy}, listed(dict.fromkeys(model.group or model.id for model in own))
        close = {m.id: Truth.YES for m in own if any(other.id in enemy_ids for other in position.touching(m))}
        fire = {m.id: in_firefight(position, m, enemy) for m in own if m.id not in close}
        rows += _rows("close combat", f"{name} in close combat", close) + _rows("firefight", f"{name} in the firefight", fire)
        fighting.append({m.id: (close | fire)[m.id] for m in own})

    involved = {model.group for army in armies for model in army}
    for own, enemy, engaged in ((armies[0], armies[1], fighting[1]), (armies[1], armies[0], fighting[0])):
        targets = [model for model in enemy if engaged[model.id] is not Truth.NO]
        for group in position.table.groups:
            if group.id in involved or group.side is None or group.side != position.side(own[0]):
                continue
            placed = {m.id: in_firefight(position, m, targets) for m in position.members[group.id] if not is_flying(m)}
            if (any_placed := Truth.any(placed.values())) is Truth.NO or "marched" in group.traits:
                continue
            if "broken" not in group.traits:
                able = {name: truth for name, truth in placed.items() if "no-firefight" not in position.models[name].traits}
                rows += _rows("support", f"{group.id} supports with", able)
            text = (
                f"{group.id} {'is' if any_placed is Truth.YES else 'may be'} in a position to support, "
                f"and takes a blast marker if {group.side} loses."
            )
            rows.append(Row("blast marker", any_placed, tuple(name for name in placed if placed[name] is not Truth.NO), text))

    a, b, gap = position.nearest(*armies)
    truth = Truth.any(fighting[0].values())
    text = {
        Truth.YES: "The assault goes ahead",
        Truth.NO: "No attacker is in range and sight, so there is no assault",
        Truth.TOO_CLOSE: "Whether there is an assault is too close to call",
    }[truth]
    return Answer(
        "assault",
        truth,
        (a.id, b.id),
        f"{text}: the nearest units are {position.say(gap)} apart.",
        gap,
        _rule(position).firefight,
        rows=tuple(rows),
    )


def ask_counter_charge(position: EpicPosition, attackers: list[Model], defenders: list[Model]) -> Answer:
    """Each defender that is not in contact goes for the nearest enemy of any formation."""
    _rule(position)
    rows, enemies = [], [m for m in position.standing if position.are_enemies(m, defenders[0]) and not is_flying(m)] or attackers
    for model in (defender for defender in defenders if not position.touching(defender)):
        _, enemy, gap = position.nearest([model], enemies)
        if (reach_cm := position.counter_charge_cm(model)) is None:
            rows.append(Row("counter-charge", Truth.TOO_CLOSE, (model.id, enemy.id), f"Give {model.id} a speed_cm."))
            continue
        truth = gap.within(reach_cm)
        result = {Truth.YES: "reaches it", Truth.NO: "falls short", Truth.TOO_CLOSE: "may just reach it"}[truth]
        text = (
            f"{model.id} may go {position.rules.say(reach_cm)} towards {enemy.id}, "
            f"{position.say(gap, reach_cm)} away, and {result}."
        )
        rows.append(Row("counter-charge", truth, (model.id, enemy.id), text))
    reached = sum(row.truth is Truth.YES for row in rows)
    return Answer(
        "counter-charge",
        Truth.any(row.truth for row in rows),
        (),
        f"{len(rows)} may counter-charge, and {reached} can reach contact.",
        rows=tuple(rows),
    )

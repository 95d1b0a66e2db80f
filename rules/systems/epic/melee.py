"""Who fights in an Epic assault, and who supports."""

from __future__ import annotations

from collections.abc import Iterator

from rules.errors import InputError
from rules.findings import Answer, Row, Truth, listed
from rules.mechanics.sight import sees
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.ruleset import Assault
from rules.table.file import Model


def assault_rule(position: EpicPosition) -> Assault:
    if position.rules.assault is None:
        raise InputError(f"The ruleset '{position.rules.name}' has no rules for assaults; ask for a distance instead.")
    return position.rules.assault


def in_firefight(position: EpicPosition, model: Model, enemies: list[Model]) -> Truth:
    """Touching an enemy, or within firefight range of one that it can see."""
    if position.is_aloft(model):
        return Truth.NO
    grounded = sorted((m for m in enemies if not position.is_aloft(m)), key=lambda enemy: position.gap(model, enemy).cm)
    reaches = [(position.gap(model, enemy).within(assault_rule(position).firefight), enemy) for enemy in grounded]
    return Truth.any(
        Truth.YES if position.touch(model, enemy) else Truth.all([near, sees(position, model, enemy)[0]])
        for near, enemy in reaches
        if near is not Truth.NO
    )


def allied_groups(position: EpicPosition, group: str | None) -> list[str | None]:
    """The formations that the action makes one with this: passengers, a commander's, and the intermingled."""
    if action := position.action:
        carried = [position.models[name].group for name in action.disembark]
        for party in ([action.group, *action.combined, *carried], [action.target, *action.intermingled]):
            if group is not None and group in party:
                return list(dict.fromkeys([group, *filter(None, party)]))
    return [group]


def _with_allies(position: EpicPosition, models: list[Model]) -> list[Model]:
    """One model that was named out of its formation stays alone."""
    if not models or len(models) < len(position.members[models[0].group]):
        return models
    return models + [model for group in allied_groups(position, models[0].group)[1:] for model in position.members[group]]


def parties(position: EpicPosition, attackers: list[Model], defenders: list[Model]) -> tuple[list[Model], list[Model]]:
    """Both sides of an assault. A formation that a counter-charge has contacted is drawn in."""
    sides = _with_allies(position, attackers), _with_allies(position, defenders)
    known = {model.group for side in sides for model in side}
    first, second = (
        own + [m for group in dict.fromkeys(touched) if group not in known for m in position.members[group]]
        for own, enemy in (sides, sides[::-1])
        for touched in [[other.group for model in enemy if not position.is_aloft(model) for other in position.touching(model)]]
    )
    return first, second


def _rows(label: str, what: str, truths: dict[str, Truth]) -> Iterator[Row]:
    for truth, verb in ((Truth.YES, what), (Truth.TOO_CLOSE, f"{what} (too close to call)")):
        if names := tuple(name for name in truths if truths[name] is truth):
            yield Row(label, truth, names, f"{verb}: {listed(names, 12)}.")


def supporters(position: EpicPosition, own: list[Model], enemy: list[Model]) -> dict[str, dict[str, Truth]]:
    """Each other formation of a side that is in a position to support, and which of its units are."""
    engaged = {model.id: in_firefight(position, model, own) for model in enemy}
    sure, unsure = ([m for m in enemy if engaged[m.id] is truth] for truth in (Truth.YES, Truth.TOO_CLOSE))
    involved, found = {model.group for model in own + enemy}, {}
    for group in position.table.groups:
        if group.id in involved or group.side is None or group.side != position.side(own[0]) or "marched" in group.traits:
            continue
        placed = {
            m.id: Truth.any([in_firefight(position, m, sure), Truth.all([in_firefight(position, m, unsure), Truth.TOO_CLOSE])])
            for m in position.members[group.id]
        }
        if Truth.any(placed.values()) is not Truth.NO:
            found[group.id] = placed
    return found


def _support_rows(position: EpicPosition, own: list[Model], enemy: list[Model]) -> Iterator[Row]:
    for name, placed in supporters(position, own, enemy).items():
        group, any_placed = position.groups[name], Truth.any(placed.values())
        if "broken" not in group.traits:
            able = {unit: truth for unit, truth in placed.items() if "no-firefight" not in position.models[unit].traits}
            yield from _rows("support", f"{name} supports with", able)
        text = (
            f"{name} {'is' if any_placed is Truth.YES else 'may be'} in a position to support, "
            f"and takes a blast marker if {group.side} loses."
        )
        yield Row("blast marker", any_placed, tuple(unit for unit in placed if placed[unit] is not Truth.NO), text)


def _choices(close: list[Model]) -> Iterator[Row]:
    for trait, what in (
        ("skimmer", "may have both sides use their firefight values"),
        ("war-engine", "may split its dice: close combat for those touching it, firefight for the rest"),
    ):
        if names := tuple(model.id for model in close if trait in model.traits):
            yield Row("reminder", Truth.YES, names, f"{listed(names)} {what}.")


def ask_assault(position: EpicPosition, attackers: list[Model], defenders: list[Model]) -> Answer:
    """Supporting formations are listed one at a time, since their hits are resolved that way."""
    limit_cm, armies = assault_rule(position).firefight, parties(position, attackers, defenders)
    rows, fighting, touching = list[Row](), [], []
    for own, enemy in (armies, armies[::-1]):
        enemy_ids, name = {model.id for model in enemy}, listed(dict.fromkeys(model.group or model.id for model in own))
        close = [m for m in own if not position.is_aloft(m) and any(other.id in enemy_ids for other in position.touching(m))]
        fire = {m.id: in_firefight(position, m, enemy) for m in own if m not in close}
        armed = {unit: truth for unit, truth in fire.items() if "no-firefight" not in position.models[unit].traits}
        rows += _rows("close combat", f"{name} in close combat", {model.id: Truth.YES for model in close})
        rows += _rows("firefight", f"{name} in the firefight", armed)
        fighting.append(Truth.YES if close else Truth.any(fire.values()))
        touching += close
    rows += [*_support_rows(position, *armies), *_support_rows(position, *armies[::-1]), *_choices(touching)]
    a, b, gap = position.nearest(*armies)
    opening = {
        Truth.YES: "The assault goes ahead",
        Truth.NO: "No attacker is in range and sight, so there is no assault",
        Truth.TOO_CLOSE: "Whether there is an assault is too close to call",
    }[fighting[0]]
    text = f"{opening}: the nearest units are {position.say(gap)} apart."
    return Answer("assault", fighting[0], (a.id, b.id), text, gap, limit_cm, rows=tuple(rows))

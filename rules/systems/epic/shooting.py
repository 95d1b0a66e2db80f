"""Who can shoot in Epic: small arms, indirect fire and suppression."""

from __future__ import annotations

from rules.findings import EPSILON_CM, Answer, Row, Truth, listed
from rules.mechanics.fire import Fire, shooting_answer, unarmed_row
from rules.systems.epic.given import Given
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.units import counts_as, is_flying
from rules.table.file import Model, Weapon


class EpicFire(Fire):
    position: EpicPosition

    def __init__(self, position: EpicPosition, given: Given) -> None:
        super().__init__(position)
        self.given = given

    def _is_lobbed(self, weapon: Weapon) -> bool:
        return self.given.indirect and "indirect" in weapon.rules

    def reach_cm(self, shooter: Model, weapon: Weapon) -> float | None:
        rules = self.position.rules
        if weapon.range_cm is None:
            return rules.assault.firefight if rules.assault and "small-arms" in weapon.rules else None
        return weapon.range_cm * (rules.shooting.indirect_factor if self._is_lobbed(weapon) else 1)

    def hits(self, shooter: Model, weapon: Weapon, target: Model, factor: float = 1.0) -> Truth:
        if not self._is_lobbed(weapon):
            return super().hits(shooter, weapon, target, factor)
        far_enough = self.position.gap(shooter, target).beyond(self.position.rules.shooting.indirect_minimum - 2 * EPSILON_CM)
        return Truth.all([self.in_reach(shooter, weapon, target, factor), far_enough])

    def reaches(self, shooters: list[Model], target: Model) -> Truth:
        """With no weapons known, sight alone decides."""
        armed = [(m, w) for m in shooters for w in m.weapons if "small-arms" not in w.rules and w.range_cm is not None]
        return (
            Truth.any(self.hits(m, w, target) for m, w in armed) if armed else Truth.any(self.sight(m, target) for m in shooters)
        )


def _rows(fire: EpicFire, shooters: list[Model], targets: list[Model]) -> list[Row]:
    """Each blast marker suppresses one unit that could otherwise shoot, from the back. A war engine takes its DC to suppress."""
    position, rows = fire.position, {}
    markers = position.groups[shooters[0].group].blast_markers if shooters[0].group and not is_flying(shooters[0]) else 0
    for shooter in sorted(shooters, key=lambda model: -position.nearest([model], targets)[2].cm):
        bearing = {weapon.name: fire.bears(shooter, weapon, targets) for weapon in shooter.weapons}
        guns = {
            w.name: bearing[w.name] for w in shooter.weapons if "small-arms" not in w.rules and bearing[w.name] is not Truth.NO
        }
        _, target, gap = position.nearest([shooter], targets)
        subjects = (shooter.id, target.id)
        if not any(fire.reach_cm(shooter, weapon) is not None for weapon in shooter.weapons):
            row = unarmed_row(fire, shooter, targets)
        elif guns:
            names = listed(name + " (too close to call)" * (truth is Truth.TOO_CLOSE) for name, truth in guns.items())
            hint = "; set its facing for the arc" * (shooter.facing_deg is None and any(w.arc != "all" for w in shooter.weapons))
            row = Row(
                "shoots", Truth.any(guns.values()), subjects, f"{shooter.id} can fire {names}, from {position.say(gap)}{hint}."
            )
        else:
            row = Row(
                "cannot shoot",
                Truth.NO,
                subjects,
                f"{shooter.id} has no weapon with range, arc and sight, at {position.say(gap)}.",
            )
        if markers and (row.truth is not Truth.NO or Truth.any(bearing.values()) is not Truth.NO):
            if markers >= counts_as(shooter):
                row = Row(
                    "suppressed", Truth.NO, subjects, f"{shooter.id} is suppressed, being furthest back at {position.say(gap)}."
                )
            markers = max(markers - counts_as(shooter), 0)
        rows[shooter.id] = row
    return [rows[shooter.id] for shooter in shooters]


def reminders(position: EpicPosition, targets: list[Model]) -> list[Row]:
    rows, reach_cm = [], position.rules.shooting.critical_reach
    jinking = tuple(model.id for model in targets if is_flying(model) and "reinforced-armour" in model.traits)
    if jinking and position.rules.shooting.jink_rerolls:
        rows.append(
            Row("reminder", Truth.YES, jinking, f"If {listed(jinking)} jinks, reinforced armour lets it re-roll the 4+ save.")
        )
    if engines := tuple(
        m.id
        for m in targets
        if "war-engine" in m.traits and any(position.gap(m, o).cm <= reach_cm for o in position.near(m, reach_cm))
    ):
        rows.append(
            Row(
                "reminder",
                Truth.YES,
                engines,
                f"Roll for critical hits on {listed(engines)} even if it is destroyed: others are near.",
            )
        )
    return rows


def ask_shoot(position: EpicPosition, shooters: list[Model], targets: list[Model], given: Given) -> Answer:
    rows = _rows(EpicFire(position, given), shooters, targets)
    if barred := {"broken", "marched"} & set(position.states(shooters[0])):
        rows = [
            Row("cannot shoot", Truth.NO, row.subjects, f"{row.subjects[0]} cannot shoot: its formation is {min(barred)}.")
            for row in rows
        ]
    return shooting_answer(position, shooters, targets, rows, reminders(position, targets))

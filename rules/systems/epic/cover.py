"""Cover in Epic: the penalty to hit, and the infantry's save."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import cached_property

import shapely

from rules.findings import EPSILON_CM, Answer, Row, Truth, error_bar, listed
from rules.mechanics.cover import cover_answer, cover_of, partly_hiding, solid_shelter
from rules.mechanics.sight import AS_MEASURED, GENEROUS, STRICT, is_in
from rules.systems.epic.given import Given
from rules.systems.epic.position import EpicPosition
from rules.systems.epic.units import is_armoured, is_infantry, unit_type
from rules.table.file import Model, Terrain
from rules.table.ruleset import TerrainRule

_OVERWATCH = "overwatch"


class Cover:
    """What shelters each model. Against `indirect` fire, being behind something does not."""

    def __init__(self, position: EpicPosition, *, indirect: bool = False) -> None:
        self.position, self.indirect = position, indirect

    def _ground(self, model: Model, lean: int) -> list[tuple[Terrain, TerrainRule]]:
        """Infantry shelter in anything with a save, and others only in what blocks sight."""
        if self.position.is_aloft(model) or self.position.is_raised(model):
            return []
        return [
            (piece, rule)
            for piece, rule, shape in self.position.terrain
            if (rule.sight == "blocks" or (rule.cover and unit_type(model) == "infantry")) and is_in(model, piece, shape, lean)
        ]

    def _is_watching(self, model: Model, lean: int) -> bool:
        rule = self.position.rules.cover
        ready = rule.overwatch_save and is_infantry(model) and "overwatch" in self.position.states(model)
        return bool(ready and (rule.overwatch_in_terrain or not self._ground(model, lean)))

    def _vehicles_beside(self, model: Model) -> list[Model]:
        position = self.position
        return [
            other
            for other in (position.near(model, position.rules.contact_cm) if is_infantry(model) else ())
            if is_armoured(other)
            and not position.is_aloft(other)
            and (position.rules.cover.enemy_vehicles or not position.are_enemies(other, model))
            and position.touch(model, other)
        ]

    @cached_property
    def _huddles(self) -> dict[str, str]:
        """The vehicle that each stand shelters behind. Where places are limited they are shared out so that most get one."""
        position, most = self.position, self.position.rules.cover.per_vehicle or 0
        needy = [m for m in position.standing if is_infantry(m) and not self._is_watching(m, AS_MEASURED)]
        options = {m.id: beside for m in needy if (beside := self._vehicles_beside(m)) and not self._ground(m, STRICT)}
        places: dict[tuple[str, int], str] = {}

        def settle(name: str, tried: set[tuple[str, int]]) -> bool:
            mine = [(vehicle.id, number) for vehicle in options[name] for number in range(most * position.weight(vehicle))]
            for place in sorted(mine, key=lambda place: place in places):
                if place not in tried:
                    tried.add(place)
                    if place not in places or settle(places[place], tried):
                        places[place] = name
                        return True
            return False

        for name in options:
            settle(name, set())
        return {name: vehicle for (vehicle, _), name in places.items()}

    def _behind(self, model: Model) -> list[str]:
        beside = [vehicle.id for vehicle in self._vehicles_beside(model)]
        if not beside or self.position.rules.cover.per_vehicle is None:
            return beside
        return [name for name in beside if name == self._huddles.get(model.id)]

    def _is_high(self, model: Model) -> bool:
        hills = ((piece, shape) for piece, rule, shape in self.position.terrain if rule.sight == "hill")
        return self.position.is_raised(model) or any(is_in(model, *hill) for hill in hills)

    def _level_with(self, shooter: Model, target: Model, lean: int) -> list[str]:
        """Where a raised unit sees a target that is just as far from the terrain between them, both have its cover."""
        position = self.position
        if not position.rules.sight.pop_up_tie_sees or (lean == STRICT and (shooter.sigma_cm or target.sigma_cm)):
            return []
        if self._is_high(shooter) == self._is_high(target) or position.is_aloft(shooter):
            return []
        ends = position.shape(shooter), position.shape(target)
        return [
            piece.id
            for piece, rule, shape in position.terrain
            if rule.sight != "open"
            and abs(ends[0].gap(shape) - ends[1].gap(shape)) <= error_bar(shooter.sigma_cm, target.sigma_cm) + EPSILON_CM
            and ends[1].gap(shape) > 0
            and shapely.linestrings([shooter.centre, target.centre]).intersects(shape.core)
        ]

    def in_place(self, target: Model, lean: int) -> list[str]:
        """What shelters it from every side."""
        if self.position.is_aloft(target):
            return []
        pieces = [piece.id for piece, _ in self._ground(target, lean)]
        return pieces + self._behind(target) + [_OVERWATCH] * self._is_watching(target, lean)

    def shelter(self, shooter: Model, target: Model, lean: int) -> list[str]:
        position = self.position
        if position.rules.sight.method == "solid":
            return solid_shelter(position, shooter, target, lean)
        if self.indirect or position.is_aloft(target):
            return self.in_place(target, lean)
        return (
            self.in_place(target, lean) + partly_hiding(position, shooter, target, lean) + self._level_with(shooter, target, lean)
        )

    def against(self, shooters: list[Model], target: Model) -> Truth:
        if self.position.rules.sight.method == "plan" and self.in_place(target, STRICT):
            return Truth.YES
        return cover_of(self.position, shooters, target, self.shelter)[0]

    def save(self, model: Model) -> tuple[str, Truth] | None:
        """Its best cover save, and whether it surely has it."""

        def best(lean: int) -> str | None:
            saves = [rule.cover for _, rule in self._ground(model, lean) if unit_type(model) == "infantry"]
            saves += [self.position.rules.cover.overwatch_save] * self._is_watching(model, lean)
            return min(filter(None, saves), default=None)

        sure, hoped = best(STRICT), best(GENEROUS)
        found = hoped or sure
        return (found, Truth.YES if sure == hoped else Truth.TOO_CLOSE) if found else None

    def save_rows(self, models: list[Model]) -> list[Row]:
        sharing = defaultdict(list)
        for model in models:
            if save := self.save(model):
                sharing[save].append(model.id)
        return [
            Row(
                f"{save} save",
                truth,
                tuple(names),
                f"{save} cover save{' (too close to call)' * (truth is not Truth.YES)}: {listed(names, 12)}.",
            )
            for (save, truth), names in sorted(sharing.items())
        ]

    def summary(self, models: list[Model]) -> str:
        """In a few words, and without tracing sight: being partly hidden is left to the question `cover`."""
        rows = self.save_rows(models)
        parts = [f"{len(r.subjects)} of {len(models)} {'have' if r.truth is Truth.YES else 'may have'} a {r.label}" for r in rows]
        saved = {name for row in rows for name in row.subjects}
        bare = sum(bool(self.in_place(model, STRICT)) for model in models if model.id not in saved)
        return listed(parts + [f"{bare} in cover with no save"] * bool(bare))

    def crowding_rows(self, models: list[Model]) -> list[Row]:
        left_out = [m for m in models if self._vehicles_beside(m) and not self.in_place(m, GENEROUS)]
        rows = []
        for vehicle in dict.fromkeys(other.id for model in left_out for other in self._vehicles_beside(model)):
            near = self.position.near(self.position.models[vehicle], self.position.rules.contact_cm)
            names = tuple(m.id for m in near if any(other.id == vehicle for other in self._vehicles_beside(m)))
            places = list(self._huddles.values()).count(vehicle)
            text = f"{vehicle} shelters {places} of the {len(names)} infantry touching it, and their owner chooses which."
            rows.append(Row("choice", Truth.TOO_CLOSE, names, text))
        return rows


def ask_cover(position: EpicPosition, shooters: list[Model], targets: list[Model], given: Given) -> Answer:
    cover = Cover(position, indirect=given.indirect)
    saves, crowding = cover.save_rows(targets), cover.crowding_rows(targets)
    sure = " or ".join(row.label.removesuffix(" save") for row in saves if row.truth is Truth.YES)
    save = f"a {sure} cover save" if sure else "a cover save that is too close to call" if saves else "no cover save"
    effect = f"{position.rules.shooting.cover_to_hit:+} to hit, and {save}"
    answer = cover_answer(position, shooters, targets, cover.shelter, lambda _: effect)
    return replace(
        answer,
        blockers=tuple(name for name in answer.blockers if name != _OVERWATCH),
        rows=(*saves, *crowding),
        details={
            "saves": {name: row.label.removesuffix(" save") for row in saves if row.truth is Truth.YES for name in row.subjects}
        },
    )

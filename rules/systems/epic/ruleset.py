"""What an Epic ruleset holds. The files in `rulesets/` explain each value."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from rules.table.ruleset import (
    ActionRule,
    Coherency,
    Factor,
    Hazard,
    Movement,
    Ruleset,
    Scenario,
    Span,
    TerrainRule,
    Transport,
    Zones,
)
from rules.table.schema import Number, Strict, Word, as_word

UnitType = Annotated[Literal["infantry", "vehicle", "war-engine"], BeforeValidator(as_word)]


class EpicZones(Zones):
    scout: Span
    scout_when_engaged: Span
    scout_screens: bool
    move_slack: Span


class EpicCoherency(Coherency):
    scout: Span | None = None
    per_dc: Span | None = None


class EpicTransport(Transport):
    air_drop: Span
    long_air_drop: Span
    long_air_drop_traits: list[Word]
    air_pickup: Span


class Assault(Strict):
    per_defender: int = Field(ge=1)
    per_charger: int | None = Field(None, ge=1)
    intermingled: Span
    firefight: Span
    counter_charge: Span
    fast_counter_charge: Span
    fast_speed: Span
    withdraw: Span
    fearless_withdraw: Span
    aircraft_barge: bool = False


class EpicShooting(Strict):
    crossfire: Span | None = None
    aircraft_standoff: Span | None = None
    barrage_template: Span | None = None
    orbital_template: Span | None = None
    orbital_extras_touch: bool = True
    extra_templates_at: list[int] = Field(default_factory=list)
    extra_blast_markers_at: list[int] = Field(default_factory=list)
    indirect_factor: Factor
    indirect_minimum: Span = 0
    barrage_is_a_phase: bool = False
    jink_rerolls: bool = False
    critical_reach: Span
    cover_to_hit: int


class EpicScenario(Scenario):
    goals: Literal["tournament", "line-breaker"]
    defend_the_flag: int = Field(ge=1)
    take_and_hold: int = Field(ge=1)
    garrison: Span | None = None
    garrison_speed: Span = 0
    garrison_fast_units: int = Field(ge=0)
    garrison_scouts: Annotated[Number, Field(ge=0, le=1)]


class EpicMovement(Movement):
    infiltrator_factor: Factor


class EpicAction(ActionRule):
    full_scout_zones: bool = False


class EpicTerrain(TerrainRule):
    going: dict[UnitType, Hazard] = Field(default_factory=dict)  # type: ignore[assignment]


class EpicRuleset(Ruleset):
    zones: EpicZones | None = None
    coherency: EpicCoherency
    transport: EpicTransport | None = None
    assault: Assault | None = None
    shooting: EpicShooting
    scenario: EpicScenario | None = None
    movement: EpicMovement
    actions: dict[Word, EpicAction]  # type: ignore[assignment]
    terrain: dict[Word, EpicTerrain]  # type: ignore[assignment]

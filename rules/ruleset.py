"""A ruleset: the numbers and readings of one game, from a TOML file that a club can copy and edit."""

from __future__ import annotations

from importlib.resources import as_file, files
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from rules.errors import InputError, suggestion
from rules.schema import Number, Strict, Word, as_word, read_data, validated

BUILT_IN = ("epic-ragnarok", "netea", "homebrew-28mm")
CM_PER_UNIT = {"cm": 1.0, "in": 2.54}


def _in_cm(value: float, info: ValidationInfo) -> float:
    return value * (info.context or {}).get("cm_per_unit", 1.0)


# Written in the ruleset's unit, and held in centimetres.
Span = Annotated[Number, Field(ge=0, le=1000), AfterValidator(_in_cm)]
UnitType = Annotated[Literal["infantry", "vehicle", "war-engine"], BeforeValidator(as_word)]
Hazard = Annotated[Literal["difficult", "dangerous", "impassable"], BeforeValidator(as_word)]


class Zones(Strict):
    radius: Span
    scout: Span
    scout_when_engaged: Span
    scout_screens: bool
    move_slack: Span


class Coherency(Strict):
    link: Span
    chain: bool
    scout: Span | None = None
    per_dc: Span | None = None


class Transport(Strict):
    disembark: Span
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


class Shooting(Strict):
    crossfire: Span | None = None
    aircraft_standoff: Span | None = None
    barrage_template: Span | None = None
    orbital_template: Span | None = None
    orbital_extras_touch: bool = True
    extra_templates_at: list[int] = Field(default_factory=list)
    extra_blast_markers_at: list[int] = Field(default_factory=list)
    indirect_minimum: Span = 0
    barrage_is_a_phase: bool = False
    jink_rerolls: bool = False
    long_range_factor: Annotated[Number, Field(ge=1)] = 1
    level: Span | None = None


class Scenario(Strict):
    deployment: Span
    goals: Literal["tournament", "line-breaker"]
    objective_range: Span | None = None
    objective_size: Span = 0
    garrison: Span | None = None
    garrison_speed: Span = 0


class Sight(Strict):
    method: Literal["plan", "solid"]
    into_terrain: Span = 0
    pop_up_tie_sees: bool = False
    eye_level: Annotated[Number, Field(gt=0, le=1)] = 1
    models_block: bool = False
    assumed_heights: dict[Word, Span] = Field(default_factory=dict)


class ActionRule(Strict):
    moves: int | None = Field(None, ge=0)  # none: the distance is not limited by speed
    distance: Span | None = None  # in place of the model's speed
    extra: Span = 0  # on top of the move, and not slowed by terrain
    zones: Literal["avoid", "charge", "ignore", "no-entry"] = "avoid"
    full_scout_zones: bool = False
    state: Word | None = None  # a trait that the group has until it next acts
    guess: Literal["never", "activation", "after-assault"] = "never"


class TerrainRule(Strict):
    sight: Literal["open", "blocks", "hill", "unknown-walls"] = "open"
    cover: str | None = None
    speed_factor: Annotated[Number, Field(gt=0)] = 1
    speed_bonus: Span = 0
    going: dict[UnitType, Hazard] = Field(default_factory=dict)


class Movement(Strict):
    tested_at_start: list[Word] = Field(default_factory=list)
    jumpers_test_all_terrain: bool = False
    suppressed_factor: Annotated[Number, Field(gt=0)] = 1


class Turns(Strict):
    first_alternates: bool = False


class Ruleset(Strict):
    format: Literal[1] = 1
    name: str
    unit: Literal["cm", "in"]
    contact_cm: Annotated[Number, Field(ge=0, le=5)]
    nudge: Span
    speeds: dict[Word, Span] = Field(default_factory=dict)
    zones: Zones | None = None
    coherency: Coherency
    transport: Transport | None = None
    assault: Assault | None = None
    shooting: Shooting = Field(default_factory=Shooting)
    sight: Sight
    scenario: Scenario | None = None
    movement: Movement = Field(default_factory=Movement)
    turns: Turns = Field(default_factory=Turns)
    actions: dict[Word, ActionRule]
    terrain: dict[Word, TerrainRule]

    def say(self, length_cm: float, *, places: int = 1) -> str:
        """A length as a player of this game would say it."""
        number = f"{length_cm / CM_PER_UNIT[self.unit]:.{2 if self.unit == 'in' else places}f}".rstrip("0").rstrip(".")
        return f"{number} {self.unit}"


def built_in_text(name: str) -> str:
    if as_word(name) not in BUILT_IN:
        raise InputError(f"There is no built-in ruleset '{name}'; {suggestion(name, BUILT_IN)}")
    return (files("rules") / "rulesets" / f"{as_word(name)}.toml").read_text(encoding="utf-8")


def ruleset_values(name: str, folder: Path = Path()) -> dict[str, Any]:
    """The values of a built-in ruleset, or of a file whose path is taken from `folder`."""
    if as_word(name) in BUILT_IN:
        with as_file(files("rules") / "rulesets" / f"{as_word(name)}.toml") as path:
            return read_data(path)
    if not (folder / name).is_file():
        raise InputError(f"The ruleset '{name}' is neither a file nor built in; {suggestion(name, BUILT_IN)}")
    return read_data(folder / name)


def ruleset_from(values: Any, source: str) -> Ruleset:
    units = [value for key, value in values.items() if as_word(key) == "unit"] if isinstance(values, dict) else []
    return validated(Ruleset, values, source, cm_per_unit=CM_PER_UNIT.get(str(as_word(units[0])), 1.0) if units else 1.0)

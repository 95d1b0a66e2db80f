"""What an open ruleset holds. Only its name and unit are needed; the file in `rulesets/` explains the rest."""

from __future__ import annotations

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ModelWrapValidatorHandler, model_validator

from rules.table.ruleset import ActionRule, Coherency, Movement, Ruleset, Scenario, Sight, Span, TerrainRule
from rules.table.schema import Number, Word

# What a ruleset gets for the keys that it leaves out. None of these makes a finding.
_HEIGHT_CM = 3.3
_TERRAIN = {
    "hill": TerrainRule(sight="hill"),
    "ruins": TerrainRule(sight="unknown-walls"),
    **dict.fromkeys(("building", "wall", "rocks"), TerrainRule(sight="blocks")),
    **dict.fromkeys(("woods", "forest", "rubble", "crater", "hedge", "marsh", "river", "road", "open"), TerrainRule()),
}


class OpenCoherency(Coherency):
    chain: bool = False
    neighbours: Literal[1, 2] = 1
    neighbours_from: int = Field(3, ge=3)
    vertical: Span | None = None


class OpenMovement(Movement):
    move: Span | None = None
    run: Span | None = None
    charge: Span | None = None


class OpenScenario(Scenario):
    deployment: Span = 0


class OpenSight(Sight):
    method: Literal["plan", "solid"] = "solid"
    eye_level: Annotated[Number, Field(gt=0, le=1)] = 0.9
    models_block: bool = True


class OpenRuleset(Ruleset):
    name: str = Field(min_length=1)
    contact_cm: Annotated[Number, Field(ge=0, le=5)] = 0.2
    nudge: Span = 3
    count_levels: bool = True
    engagement: Span | None = None
    engagement_vertical: Span | None = None
    traits: list[Word] = Field(default_factory=list, max_length=200)
    states: list[Word] = Field(default_factory=list, max_length=200)
    coherency: OpenCoherency | None = None
    movement: OpenMovement = Field(default_factory=OpenMovement)
    scenario: OpenScenario = Field(default_factory=OpenScenario)
    sight: OpenSight = Field(default_factory=OpenSight)
    actions: dict[Word, ActionRule] = Field(default_factory=dict)
    terrain: dict[Word, TerrainRule] = Field(default_factory=dict)

    def _usual_actions(self) -> dict[str, ActionRule]:
        """A charge is known by where it ends, and a photo may show it together with the move before it."""
        run, charge = self.movement.run, self.movement.charge
        actions = {"move": ActionRule(moves=1, guess="activation")}
        if run:
            actions["run"] = ActionRule(moves=1, guess="activation").model_copy(update={"extra": run})
        if charge or self.engagement is not None:
            rule = ActionRule(moves=1 if charge else None, zones="charge", guess="activation")
            actions["charge"] = rule.model_copy(update={"extra": charge or 0})
        return actions | {"fall-back": ActionRule(moves=1), "shoot": ActionRule(), "deploy": ActionRule()}

    @model_validator(mode="wrap")
    @classmethod
    def _filled_in(cls, data: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        """The club's own actions, terrain and heights are added to the usual ones, or replace them by name."""
        rules = handler(data)
        sight = rules.sight.model_copy(update={"assumed_heights": {"medium": _HEIGHT_CM} | rules.sight.assumed_heights})
        return rules.model_copy(
            update={"actions": rules._usual_actions() | rules.actions, "terrain": _TERRAIN | rules.terrain, "sight": sight}
        )

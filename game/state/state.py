"""Everything that is known about a game at one moment. This is the schema of the record's format 1."""

from __future__ import annotations

import json
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from pydantic import Field

from rules.findings import Finding, Verdict
from rules.reading import position_under, ruleset_from
from rules.system import check
from rules.table.file import Action, Model, Point, Table
from rules.table.position import Position
from rules.table.ruleset import Ruleset
from rules.table.schema import Strict, validated


@lru_cache(maxsize=4)
def _ruleset(text: str) -> Ruleset:
    return ruleset_from(json.loads(text), "The game's ruleset")


class Anchor(Strict):
    """The calibrated picture to which later ones are registered."""

    picture: str
    calibration: dict[str, Any]


class Note(Strict):
    text: str = Field(max_length=2000)
    bookmark: bool = False


class State(Strict):
    name: str = ""
    table: Table  # its `calibration` is that of `picture`, and its `action` the first of `actions`
    ruleset: dict[str, Any]  # the values in force, so that a later edit of the file does not rewrite this game
    picture: str | None = None
    anchor: Anchor | None = None
    empty: Anchor | None = None
    corners_px: list[Point] | None = None
    spacing_cm: float = 16.0
    photos_taken: list[str] = Field(default_factory=list)  # of a folder, so that they are not played twice
    tape_checks: list[dict[str, Any]] = Field(default_factory=list)
    playing: bool = False
    premeasuring: bool = True
    guessed: list[str] = Field(default_factory=list)  # groups that Tapeless made up, and nobody has confirmed
    ignored: list[Point] = Field(default_factory=list)  # places where a player said there is no model

    snapshot: int = -1  # 0 is the opening position, and each activation adds one
    turn: int = 1
    first_side: str | None = None
    side: str | None = None  # to act next
    acted: list[str] = Field(default_factory=list)
    actions: list[Action] = Field(default_factory=list)  # of this snapshot; several if several groups moved at once
    chosen: bool = False  # a player named the action, so it is not inferred again
    open: bool = False  # a further move by the same group belongs to this activation
    findings: list[dict[str, Any]] = Field(default_factory=list)
    waived: list[str] = Field(default_factory=list)
    notes: list[Note] = Field(default_factory=list)
    last_seen: dict[str, Point] = Field(default_factory=dict)  # of models that vanished or died
    spare: list[Model] = Field(default_factory=list)  # bases that appeared and belong to no model

    def but(self, **changes: Any) -> State:
        fresh = {name: getattr(self, name) for name in type(self).model_fields}
        return State.model_construct(**fresh | changes)

    def with_models(self, *models: Model) -> State:
        changed = {model.id: model for model in models}
        kept = [changed.pop(model.id, model) for model in self.table.models]
        return self.but(table=self.table.but(models=[*kept, *changed.values()]))

    @property
    def rules(self) -> Ruleset:
        return _ruleset(json.dumps(self.ruleset))

    @cached_property
    def position(self) -> Position:
        return position_under(self.table, self.rules)

    def judged(self) -> State:
        """With the findings on its actions. A finding's `key` stays the same for as long as the incident lasts."""
        table, findings = self.table.but(action=next(iter(self.actions), None)), dict[str, dict[str, Any]]()
        # A charge was judged where it ended. What the fight then does to the position is no fault of the charge.
        fought = any(self.rules.actions[action.kind].guess == "after-assault" for action in self.actions[1:])
        if fought:
            findings = {f["key"]: f | {"waived": f["key"] in self.waived} for f in self.findings if f["action"] == 0}
        for number, action in list(enumerate(self.actions))[fought:]:
            for finding in sorted(check(self.position.with_table(table.but(action=action))), key=_gravity):
                key = _incident(finding, action, self.position)
                shown = _allowing_for_cover(finding, action, table).to_json() | {
                    "key": key,
                    "action": number,
                    "waived": key in self.waived,
                }
                first = findings.setdefault(key, shown)
                if first is not shown and first["verdict"] == shown["verdict"]:
                    first["also"] = [*first.get("also", []), *finding.subjects[:1]]
        return self.but(table=table, findings=sorted(findings.values(), key=lambda finding: Verdict(finding["verdict"]).rank))

    def to_json(self) -> dict[str, Any]:
        """Models are keyed by id, so that a patch names only those that changed."""
        data = self.model_dump(mode="json", exclude_none=True, exclude={"table"})
        table = self.table.to_json()
        return data | {"table": table | {"models": {model["id"]: model for model in table.get("models", [])}}}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> State:
        table = data["table"] | {"models": list(data["table"]["models"].values())}
        return validated(cls, data | {"table": table}, "The game")


def _gravity(finding: Finding) -> tuple[int, float]:
    """Of the breaches in one incident, the furthest from its limit speaks for the rest."""
    if finding.verdict is Verdict.VIOLATION and finding.measured and finding.limit_cm:
        return finding.verdict.rank, -abs(finding.measured.cm - finding.limit_cm)
    return finding.verdict.rank, 0


def _incident(finding: Finding, action: Action, position: Position) -> str:
    """Six stands in one formation's zone are one incident, and so are six that moved too far."""
    if finding.rule == "zone-of-control":
        return f"{finding.rule} {action.group} {position.models[finding.subjects[1]].group}"
    whole_group = finding.rule in ("coherency", "move-distance", "portal-entry", "scout-screen")
    return f"{finding.rule} {action.group if whole_group else ' '.join(finding.subjects[:1])}"


def _allowing_for_cover(finding: Finding, action: Action, table: Table) -> Finding:
    """A formation that is partly hidden may have moved with the rest."""
    if (
        finding.rule == "coherency"
        and finding.verdict is not Verdict.OK
        and any(m.state == "hidden" and m.group == action.group for m in table.models)
    ):
        return replace(finding, verdict=Verdict.NOTICE)
    return finding

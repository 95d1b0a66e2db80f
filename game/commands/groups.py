"""Commands that describe the armies."""

from __future__ import annotations

from collections import Counter
from typing import Any, ClassVar

from pydantic import Field

from game.commands.base import Command, Outcome, edited, group_named, models_named, rejudged, with_groups, without
from game.state.state import State
from rules.errors import InputError
from rules.table.file import PROFILE_KEYS, Group, Id, Model, Side, Table, unused_id
from rules.table.schema import validated
from vision.view import View


class EditGroup(Command):
    """Changes a group, or makes one of `models` when there is no `id`. `profile` is set on each of its models."""

    id: Id | None = None
    models: list[Id] = Field(default_factory=list)
    group: dict[str, Any] = Field(default_factory=dict)
    profile: dict[str, Any] = Field(default_factory=dict)

    def apply(self, state: State, view: View | None) -> Outcome:
        joining = models_named(state, self.models)
        if unknown := (self.profile.keys() - PROFILE_KEYS) | (self.group.keys() & {"id"}):
            raise InputError(f"'{min(unknown)}' cannot be set for a whole group.")
        if self.id is None and not joining:
            raise InputError("A new group needs models; lasso some first.")
        if self.id is None:
            side = Counter(map(state.position.side, joining)).most_common(1)[0][0]
            group = Group(id=unused_id("group-", state.table.ids), side=side)
        else:
            group = group_named(state, self.id)
        group = edited(group, self.group)
        members = [m.but(group=group.id) for m in state.table.models if m.group == group.id or m in joining]
        donors = [state.position.groups[name] for name in {m.group for m in joining} if name and name != group.id]
        state = with_groups(state, *donors, group).with_models(*(edited(m, self.profile) if not m.aboard else m for m in members))
        return rejudged(without(state, ())), f"{group.name or group.id} was {'changed' if self.id else 'formed'}"


class Passengers(Command):
    """Puts models that have never been on the table into a transport."""

    transport: Id
    count: int = Field(ge=1, le=50)
    profile: dict[str, Any]

    def apply(self, state: State, view: View | None) -> Outcome:
        (transport,) = models_named(state, [self.transport])
        state = state.with_models(transport.but(traits=sorted({*transport.traits, "transport"})))
        for _ in range(self.count):
            row = {key: value for key, value in self.profile.items() if key in PROFILE_KEYS}
            name = unused_id(f"{transport.group or transport.id}.", state.position.models)
            state = state.with_models(
                validated(Model, row | {"id": name, "group": transport.group, "aboard": transport.id}, name)
            )
        groups = [state.position.groups[transport.group]] if transport.group else []
        return with_groups(state, *groups), f"{self.count} got into {transport.id}"


class AddArmy(Command):
    """Adds the groups and models of a table file to one side. In set-up they are then looked for in the picture."""

    looks_again: ClassVar[bool] = True
    side: Side
    army: dict[str, Any]

    def apply(self, state: State, view: View | None) -> Outcome:
        army = validated(Table, {key: self.army.get(key) for key in ("groups", "models")}, "The army")
        taken, names = state.table.ids, dict[str | None, str]()
        for group in army.groups:
            taken.add(names.setdefault(group.id, unused_id(f"{self.side}-", taken)))
        for model in army.models:
            taken.add(names.setdefault(model.id, unused_id(f"{names.get(model.group, 'model')}.", taken)))
        groups = [g.model_copy(update={"id": names[g.id], "name": g.name or g.id, "side": self.side}) for g in army.groups]
        models = [m.off_table(id=names[m.id], group=names.get(m.group), aboard=names.get(m.aboard)) for m in army.models]
        return with_groups(state, *groups).with_models(*models), f"{len(groups)} groups joined {self.side}"


COMMANDS: dict[str, type[Command]] = {"group": EditGroup, "passengers": Passengers, "army": AddArmy}

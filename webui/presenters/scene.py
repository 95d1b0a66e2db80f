"""A game's state as the page needs it: plain data, with marks in centimetres and the camera that projects them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict

from calibration.camera import CENTRE, DISTORTION, Camera
from game.drawing import marks
from game.drawing.marks import Mark
from game.drawing.rulings import sight_rulings
from game.live.referee import Shown
from game.measuring.doctor import expected_accuracy, strips_seen
from game.state.incidents import Incident
from game.state.names import namer
from game.state.state import State
from game.storage.record import Json, Record
from game.storage.timeline import timeline
from rules.findings import Answer, Finding, Truth
from rules.reading import built_in_vocabulary
from rules.system import ask, system_of
from rules.table.file import ARCS
from rules.table.position import Position
from webui.presenters.play import play_json
from webui.presenters.setup import setup_json

VOCABULARY = asdict(built_in_vocabulary()) | {"arcs": list(ARCS)}


def marks_json(found: Iterable[Mark]) -> list[Json]:
    return [
        {
            "kind": m.kind,
            "rings": [ring.round(2).tolist() for ring in m.rings_cm],
            "closed": m.closed,
            "z": m.z_cm,
            "tone": m.tone,
            "label": m.label,
            "subject": m.subject,
        }
        for m in found
    ]


def camera_json(camera: Camera) -> Json:
    return {
        "size": camera.size_wh,
        "axes": camera.axes.tolist(),
        "eye": camera.eye_cm.tolist(),
        "focal": camera.focal_px,
        "centre": camera.values[CENTRE].tolist(),
        "distortion": camera.values[DISTORTION].tolist(),
        "trusted": camera.trusted_squared,
    }


def answer_json(state: State, answer: Answer) -> Json:
    data, named = answer.to_json(), namer(state)
    return data | {
        "text": named(answer.text),
        "rows": [row | {"text": named(row["text"])} for row in data["rows"]],
        "marks": marks_json(marks.answer_marks(state.position, answer)),
    }


def findings_json(state: State, findings: Sequence[Incident]) -> list[Json]:
    """Each with the marks that light it up: its line, and the zone or range that it is about."""
    position, named, listed = state.position, namer(state), []
    for incident in findings:
        finding, extra = incident.finding, list[Mark]()
        others = [
            position.models[name]
            for name in finding.subjects[1:2]
            if name in position.models and position.models[name].x_cm is not None
        ]
        if finding.rule == "zone-of-control" and others:
            extra += marks.zone_marks(position, position.members[others[0].group])
        if finding.rule == "disembark":
            extra += (mark for mark in marks.disembark_marks(position) if mark.subject in finding.subjects)
        for name in incident.also:
            extra += list(marks.finding_marks(position, Finding(finding.rule, finding.verdict, (name,), "")))[:1]
        text = named(finding.text) + (f" The same goes for {len(incident.also)} more." if incident.also else "")
        listed.append(incident.to_json() | {"text": text, "marks": marks_json([*extra, *marks.finding_marks(position, finding)])})
    return listed


def _models_json(position: Position, named: Callable[[str], str]) -> list[Json]:
    standing = {model.id for model in position.standing}
    return [
        m.model_dump(mode="json", exclude_defaults=True)
        | {
            "label": named(m.id),
            "standing": m.id in standing,
            "size_cm": [m.size.length_cm, m.size.width_cm],
            "square": m.size.shape == "rectangle",
            "tone": marks.side_tone(position, m),
        }
        for m in position.table.models
    ]


def _shot_json(state: State) -> Json | None:
    """The acting group's shot at its target: who can shoot if its weapons are known, and otherwise sight alone."""
    position, action = state.position, next(iter(state.actions), None)
    if action is None or state.rules.actions[action.kind].zones == "charge":
        return None
    for answer in sight_rulings(position):
        armed = any(model.weapons for model in position.members[action.group]) and answer.answer is not Truth.NO
        return answer_json(state, ask(position, "shoot", [action.group, action.target or ""]) if armed else answer)
    return None


def scene_json(state: State, findings: Sequence[Incident], extra: Iterable[Mark] = ()) -> Json:
    position, rules = state.position, state.rules
    drawn = [*marks.terrain_marks(position), *marks.move_marks(position), *marks.group_labels(position), *extra]
    for action in state.actions[1:]:
        drawn += marks.move_marks(position.with_table(state.table.but(action=action)))
    return {
        **state.model_dump(mode="json", include={"name", "playing", "premeasuring", "notes", "tape_checks"}),
        **setup_json(state),
        **play_json(state),
        **state.table.model_dump(
            mode="json", include={"ruleset", "width_cm", "depth_cm", "groups", "terrain", "objectives", "declared", "edges"}
        ),
        "models": _models_json(position, namer(state)),
        "marks": marks_json(drawn),
        "findings": findings_json(state, findings),
        "shot": _shot_json(state),
        "rules": {
            "name": rules.name,
            "unit": rules.unit,
            "actions": list(rules.actions),
            "charges": [kind for kind, rule in rules.actions.items() if rule.zones == "charge"],
            "terrain": list(rules.terrain),
            "solid_terrain": [kind for kind, rule in rules.terrain.items() if rule.sight != "open"],
            "zones": bool(rules.zones),
            "questions": {name: {"subjects": q.subjects, "takes": q.takes} for name, q in system_of(position).questions.items()},
        },
    }


def calibration_json(state: State, shown: Shown) -> Json:
    """Which strips are in view, what to move, and the accuracy to expect."""
    data: Json = {"trouble": shown.trouble, "advice": shown.advice} | (expected_accuracy(shown.view) if shown.view else {})
    if not state.playing:
        data |= {"strips": strips_seen(shown.tags), "tags": [tag.corners_px.round(1).tolist() for tag in shown.tags]}
    return data


def timeline_json(record: Record) -> Json:
    snapshots = timeline(record)
    named = namer(snapshots[-1].state) if snapshots else str
    rows = [snapshot.summary() for snapshot in snapshots]
    for row in rows:
        row["findings"] = [finding | {"text": named(finding["text"])} for finding in row["findings"]]
        row["declared"] = [named(text) for text in row["declared"]]
    return {"snapshots": rows}

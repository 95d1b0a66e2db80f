"""The battle report: one self-contained page about a game."""

from __future__ import annotations

import base64
import itertools
import time
from collections import Counter
from collections.abc import Callable, Sequence
from importlib.resources import files

from jinja2 import Environment

from game.drawing.activation import shots
from game.drawing.annotate import encoded
from game.drawing.wording import Wording
from game.reports.pictures import drawing_of, picture, standing_rulings, turn_map
from game.reports.scores import final_score, turn_scores
from game.state.distances import Went, went
from game.state.incidents import Incident
from game.state.state import State
from game.storage.record import Json, Record
from game.storage.timeline import Snapshot, action_rows
from rules.findings import Truth, Verdict
from rules.table.file import Model
from rules.table.ruleset import Unit

Progress = Callable[[int, int], None]
MAX_DISPUTE_PICTURES = 60
_SHOTS = {Truth.YES: "shoots at", Truth.NO: "has no shot at", Truth.TOO_CLOSE: "may have a shot at"}


def _casualties(snapshots: Sequence[Snapshot], now: State) -> dict[str, tuple[Model, int, bool]]:
    """Each with the snapshot in which it fell, and whether that was said only in review. One that play brought back is none."""
    fallen: dict[str, tuple[Model, int, bool]] = {}
    for snapshot in snapshots:
        for name in snapshot.corrected_losses:
            model, late = snapshot.state.position.models[name], name not in snapshot.losses
            if late or (name in now.position.models and now.position.models[name].removed):
                fallen.setdefault(name, (model, snapshot.number, late))
    return fallen


def _armies(now: State, fallen: Sequence[Model]) -> dict[str, list[Json]]:
    armies: dict[str, list[Json]] = {}
    for group in now.table.groups:
        own = {model.id for model in (*now.table.models, *fallen) if model.group == group.id}
        lost = sum(model.group == group.id for model in fallen)
        gone = sum(m.group == group.id and m.id in now.last_seen and m.missing and not m.removed for m in now.table.models)
        row = {"name": group.name or group.id, "points": group.points, "models": len(own), "lost": lost, "gone": gone}
        armies.setdefault(group.side or "no side", []).append(row)
    return armies


def _rulings(findings: Sequence[Incident], wording: Wording) -> list[Json]:
    numbered = standing_rulings(findings)
    return [
        {"finding": finding, "text": wording.finding(finding), "number": finding in numbered and numbered.index(finding) + 1}
        for finding in findings
        if finding.is_raised
    ]


def _doubts(state: State, move: Went) -> list[str]:
    unjudged = move.furthest and move.verdict in (None, Verdict.NOTICE)
    return ["assumed"] * (not state.chosen) + [f"{move.unseen} not seen" if move.unseen else "not judged"] * bool(unjudged)


def _entry(snapshot: Snapshot, wording: Wording, names: dict[str, str], lost: Sequence[tuple[Model, bool]]) -> Json:
    """`wording` and `names` are those of the end of the game, when the groups have the names that they are known by."""
    data, own = snapshot.state.to_json(), Wording(snapshot.state, wording.rules.unit)
    names = {group.id: group.name or group.id for group in snapshot.state.table.groups} | names
    actions = action_rows(data["actions"], data["table"]["models"], {g["id"]: g for g in data["table"].get("groups", [])})
    fired = {position.action.group: answer for position, answer in shots(own) if position.action}
    for number, (row, action) in enumerate(zip(actions, snapshot.state.actions, strict=True)):
        shot = fired.pop(action.group, None) if action.target else None
        row["name"], move = names[action.group], went(snapshot.state, number)
        row["went"], row["doubts"] = move.furthest and wording.position.say(move.furthest), _doubts(snapshot.state, move)
        row["aim"] = action.target and f"{_SHOTS[shot.answer] if shot else 'against'} {names[action.target]}"
        row["why"] = shot and shot.answer is not Truth.YES and wording.named(shot.text)
    counts = Counter((names.get(model.group or "", model.id), late) for model, late in lost)
    return {
        "number": snapshot.number,
        "turn": snapshot.data["turn"] if snapshot.number else 0,
        "actions": actions,
        "losses": [f"{count} of {name}{' (marked later)' * late}" for (name, late), count in counts.items()],
        "declared": [wording(step.text) for step in snapshot.steps if step.kind == "declared"],
        "notes": [note for note in snapshot.notes if not note.get("bookmark")],
        "bookmarks": [note for note in snapshot.notes if note.get("bookmark")],
        "rulings": _rulings(snapshot.shown, wording),
        "corrections": [wording(text) for text in snapshot.corrections],
        "corrected": _rulings(snapshot.corrected, wording),
    }


def html_report(record: Record, snapshots: Sequence[Snapshot], unit: Unit | None, progress: Progress) -> bytes:
    now = record.done[-1].game
    wording, fallen = Wording(now, unit), _casualties(snapshots, now)
    names = {group.id: group.name or group.id for group in now.table.groups}
    entries = [
        _entry(s, wording, names, [(model, late) for model, number, late in fallen.values() if number == s.number])
        for s in snapshots
    ]
    turns = [list(group) for _, group in itertools.groupby(entries, lambda entry: entry["turn"])]
    disputes = [entry for entry in entries if entry["rulings"] or entry["corrections"] or entry["bookmarks"]]
    drawings = [drawing_of(snapshot, unit) for snapshot in snapshots]

    wanted = [(turn[-1]["number"], "table") for turn in turns]
    for entry in disputes[:MAX_DISPUTE_PICTURES]:
        wanted += [(entry["number"], kind) for kind in ("played", "corrected")[: 1 + bool(entry["corrections"])]]
    pictures = {}
    for number, kind in wanted:
        corrected, whole = drawings[number], kind == "table"
        played = drawing_of(snapshots[number], unit, corrected=False) if snapshots[number].corrections else corrected
        focus = [] if whole else [*played.rulings, *corrected.rulings] or corrected.moves  # both versions show the same ground
        drawing = played if kind == "played" else corrected
        image = picture(record, drawing, 1400 if whole else 900, shown_px=640, bare=whole, captioned=False, focus=focus)
        pictures[number, kind] = base64.b64encode(encoded(image, "JPEG", quality=68)).decode()
        progress(len(pictures), len(wanted))

    scores, sides = list(turn_scores(snapshots, now)), {group.id: group.side for group in now.table.groups}
    template = Environment(autoescape=True).from_string((files("game.reports") / "report.html").read_text(encoding="utf-8"))
    return template.render(
        name=now.name or "A game",
        date=time.strftime("%d %B %Y", time.localtime(snapshots[0].steps[0].time_s)).lstrip("0"),
        rules=wording.rules,
        group_word=now.system.forms(now.rules).group_word,
        trouble=record.damaged,
        activations=len(snapshots) - 1,
        sides=now.position.sides,
        scores={score.turn: score for score in scores},
        final=final_score(scores),
        numbers=sorted({*(entry["turn"] for entry in entries), *(score.turn for score in scores)} - {0}),
        lost=Counter((entries[number]["turn"] or 1, sides.get(model.group or "")) for model, number, _ in fallen.values()),
        armies=_armies(now, [model for model, _, _ in fallen.values()]),
        turns=[{"entries": turn, "map": turn_map([drawings[entry["number"]] for entry in turn])} for turn in turns],
        disputes=disputes,
        pictures=pictures,
    ).encode()

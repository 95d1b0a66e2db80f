"""The rulings on a measured photo, as sentences and as a picture."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from PIL import Image

from game.drawing.annotate import annotate
from game.drawing.marks import position_marks
from rules.findings import Answer, Finding, Verdict
from rules.system import ask, check
from rules.table.position import Position
from vision.view import View


@dataclass(frozen=True)
class Rulings:
    findings: list[Finding]
    answers: list[Answer]


def sight_rulings(position: Position, sight: Iterable[tuple[str, str]] = ()) -> list[Answer]:
    """Sight between the given pairs and from the acting group to its target."""
    pairs, action = list(sight), position.action
    if (
        action
        and action.target
        and action.target != action.group
        and position.members[action.group]
        and position.members[action.target]
    ):
        pairs.append((action.group, action.target))
    return [ask(position, "sight", pair) for pair in dict.fromkeys(pairs)]


def rule_on(position: Position, sight: Iterable[tuple[str, str]] = ()) -> Rulings:
    return Rulings(check(position), sight_rulings(position, sight))


def annotated(view: View, position: Position, rulings: Rulings) -> Image.Image:
    legend = [
        (f.verdict.value, f"{number}: {f.text}") for number, f in enumerate(rulings.findings, 1) if f.verdict is not Verdict.OK
    ]
    legend += [("", answer.text) for answer in rulings.answers]
    marks = position_marks(position, rulings.findings, rulings.answers)
    return annotate(view.picture.rgb, lambda points, z_cm: view.camera.px_from_table_cm(points, z_cm=z_cm), marks, legend)

"""Plays a rendered game through the page, as a player who knows the truth, and counts taps, corrections and false alarms."""

from __future__ import annotations

import itertools
import math
import tempfile
import tomllib
from collections import Counter
from pathlib import Path
from typing import Any

import shapely
from playwright.sync_api import Locator

from benchmarks.common import game_from_arguments
from tests.support.player import Player, chromium
from tests.support.servers import running

Json = dict[str, Any]
MATCH_CM = 1.0
_KINDS = {"infantry": "Infantry", "vehicle": "Vehicles", "war-engine": "War engine", "bike": "Bikes"}


class Evening:
    """`groups` pairs each of the script's groups with the page's."""

    def __init__(self, player: Player, folder: Path) -> None:
        self.player, self.folder, self.groups = player, folder, dict[str, str]()
        self.setup = tomllib.loads((folder / "setup.toml").read_text())
        self.epic = self.setup["ruleset"] != "homebrew-28mm"

    def command(self, control: str | Locator) -> None:
        """Presses something that changes the game, and waits until the page shows the change."""
        with self.player.page.expect_response(lambda response: "/scene" in response.url):
            self.player.press(control) if isinstance(control, str) else self.player.touch_on(control)
        self.player.page.wait_for_timeout(400)

    def true_names(self, frame: Json) -> dict[str, str | None]:
        """For each model on the page, the true model that stands there."""
        standing = [model for model in self.player.scene()["models"] if model["standing"]]
        near = {
            m["id"]: min((math.dist(at[:2], (m["x_cm"], m["y_cm"])), name) for name, at in frame["models"].items())
            for m in standing
        }
        return {shown: name if miss_cm <= MATCH_CM else None for shown, (miss_cm, name) in near.items()}

    def trace(self, piece: Json) -> None:
        outline = shapely.Polygon(piece["outline_cm"])
        (x, y), radius = outline.centroid.coords[0], math.sqrt(outline.area / math.pi)
        for point in piece["outline_cm"] if len(piece["outline_cm"]) <= 6 else [(x - radius, y), (x + radius, y)]:
            self.player.tap(point, piece["floor_cm"] * (piece["kind"] == "hill"))
        if piece["kind"] == "hill" or (not self.epic and piece["kind"] != "woods"):
            self.player.press(piece["kind"].capitalize())
            self.player.write("Height", f"{piece['height_cm'] / (1 if self.epic else 2.54):.2f}")
            self.command("Save")
        else:
            self.command(piece["kind"].capitalize())

    def confirm_groups(self, frame: Json) -> None:
        truth, rows = self.true_names(frame), {row["group"]: row for row in reversed(self.setup["models"])}
        while (scene := self.player.scene())["guessed"]:
            group = next(group for group in scene["groups"] if group["id"] in scene["guessed"])
            names = [truth[model["id"]] for model in scene["models"] if model["group"] == group["id"]]
            if not any(names):
                self.command("Not models")
                continue
            true = Counter(name.split(".")[0] for name in names if name).most_common(1)[0][0]
            self.groups.setdefault(true, group["id"])
            if group["side"] != (side := "near" if true.startswith("red") else "far"):
                self.command(self.player.control(side.capitalize(), exact=False))
            self.command(_KINDS[rows[true]["traits"][0]] + f" {rows[true]['speed_cm']}" * self.epic)

    def correct(self, frame: Json) -> int:
        """Mends each model that the page has wrong, and returns how many that was."""
        player, count = self.player, 0
        for model in [model for model in player.scene()["models"] if model["standing"]]:
            if self.true_names(frame).get(model["id"], "") is None:
                player.tap((model["x_cm"], model["y_cm"]), model.get("z_cm", 0))
                self.command("Not a model")
                count += 1
        for name in frame["models"].keys() - set(self.true_names(frame).values()):
            player.tap(frame["models"][name])
            self.command("Add a model here")
            count += 1
            if player.control("Clear the selection").count():
                player.press("Clear the selection")
        truth = self.true_names(frame)
        for model in player.scene()["models"]:
            if (name := truth.get(model["id"])) and model["group"] != (
                group := self.groups.get(name.split(".")[0], model["group"])
            ):
                player.tap(frame["models"][name])
                self.command(f"Join {group}")
                player.press("Clear the selection")
                count += 1
        return count

    def set_up(self, frame: Json) -> None:
        player = self.player
        player.press("New game")
        if not self.epic:
            player.choose("Rules", "homebrew-28mm")
        if self.setup["width_cm"] != 180:
            for label, key in (("Long side", "width_cm"), ("Short side", "depth_cm")):
                player.write(label, f"{self.setup[key] / (1 if self.epic else 2.54):.2f}")
        player.press("Start")
        player.press("Next: camera")
        player.upload("Upload a photo", self.folder / frame["file"])
        player.press("Next: terrain")
        for piece in self.setup["terrain"]:
            self.trace(piece)
        player.press("Next: armies")
        self.confirm_groups(frame)
        corrections = self.correct(frame)
        self.command("Begin the game")
        groups, pieces = len(self.setup["groups"]), len(self.setup["terrain"])
        print(f"Set-up of {groups} groups and {pieces} terrain pieces: {player.taps} taps, with {corrections} corrections")

    def play(self, frame: Json, lost: int) -> Counter[str]:
        """`lost` models really left the table before this frame."""
        player, tally, before = self.player, Counter[str](), self.player.scene()["snapshot"]
        player.upload("Next photo", self.folder / frame["file"])
        scene, planted = player.scene(), frame.get("violations", [])
        raised = [
            f["rule"] for f in scene["findings"] if f["verdict"] in ("violation", "too-close") and scene["snapshot"] > before
        ]
        tally.update(
            {"false alarms": sum(rule not in planted for rule in raised), "missed violations": len({*planted} - {*raised})}
        )
        acted = [action["group"] for action in scene["actions"]] * (scene["snapshot"] > before)
        tally["wrong activations"] += acted != [self.groups[frame["group"]] for _ in range(frame["kind"] == "activation")]
        for offer in scene["offers"]:
            true_loss = offer["kind"] == "vanished" and len(offer["models"]) == lost
            tally["casualties" if true_loss else "false alarms"] += 1
            answers = {"vanished": "Destroyed" if true_loss else "Still there", "spare": "Ignore"}
            self.command(answers.get(offer["kind"]) or ("They are models" if len(offer["models"]) > 1 else "It is a model"))
        tally["corrections"] += self.correct(frame)
        if troubles := {kind: count for kind, count in tally.items() if count and kind != "casualties"}:
            print(f"  {frame['file']}: {troubles} {raised} {[offer['text'] for offer in scene['offers']]}")
        return tally


def main() -> None:
    folder, frames = game_from_arguments(__doc__)
    with tempfile.TemporaryDirectory() as data, running("serve", "--data", data) as server, chromium() as browser:
        evening, tally = Evening(Player(browser, server, "laptop", Path(data)), folder), Counter[str]()
        evening.set_up(frames[0])
        for earlier, frame in itertools.pairwise(frames):
            tally.update(evening.play(frame, len(earlier["models"].keys() - frame["models"].keys())))
        scene = evening.player.scene()
        print(f"{scene['snapshot']} activations in {scene['turn']} turns: {dict(tally)}")


if __name__ == "__main__":
    main()

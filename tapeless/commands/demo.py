from __future__ import annotations

import tempfile
from pathlib import Path
from typing import Annotated

from typer import Option

from tapeless.commands import measure
from tapeless.commands.serving import Browser, Port, Share, serve


def run(
    port: Port = None,
    browser: Browser = True,
    share: Share = False,
    picture: Annotated[
        Path | None, Option(help="Open no page: print one photo's rulings, and write its annotated picture here.")
    ] = None,
) -> None:
    """Watch a sample game being refereed, with no camera."""
    from game.live.demo import GAME, SAMPLES, Demo
    from webui.services import Services

    if picture:
        measure.run(SAMPLES / "08.jpg", SAMPLES / "position.toml", picture=picture, sight=["blue-armour:red-tanks"])
        return
    with tempfile.TemporaryDirectory(prefix="tapeless-demo-") as folder:
        services = Services(Path(folder))
        services.demo = Demo(services.host, Path(folder, "games"))
        serve(services, port, browser=browser, share=share, page=f"#/game/{GAME}")

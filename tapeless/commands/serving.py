"""Runs the page's server, for `serve` and `demo`."""

from __future__ import annotations

import contextlib
import signal
import sys
import webbrowser
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from webui.services import Services

DEFAULT_PORT = 8765
Port = Annotated[int | None, Option(min=0, max=65535, help=f"Without it, {DEFAULT_PORT} or else any free one.")]
Browser = Annotated[bool, Option(help="Open the page in a browser.")]
Share = Annotated[bool, Option("--share", help="Serve the local network too, to those who scan the QR code.")]


def serve(services: Services, port: int | None, *, browser: bool, share: bool, page: str = "") -> None:
    import segno

    from webui.server import listen

    with contextlib.closing(services):
        server = listen(services, [DEFAULT_PORT, 0] if port is None else [port], share=share)
        print(f"Tapeless is at {server.address}{page}\nCtrl-C stops it.", flush=True)
        if server.shared:
            segno.make(server.shared[0].address).terminal(compact=True)
            addresses = " or ".join(f"{network.address} ({network.name})" for network in server.shared)
            print(f"On a phone in the same network, scan that or open {addresses}", flush=True)
        elif share:
            print("This machine is on no network, so no phone can reach it; join one, or a phone's hotspot.", flush=True)
        if browser:
            webbrowser.open(server.address + page)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        server.run()

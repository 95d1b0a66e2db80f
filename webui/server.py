"""Serves the app with waitress, on loopback or on the local network."""

from __future__ import annotations

import logging
import secrets
import socket
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from waitress import create_server

from game.storage.bundles import MAX_BUNDLE_MB
from rules.errors import InputError
from webui.app import create_app
from webui.networks import SharedNetwork, networks
from webui.services import Services


@dataclass(frozen=True)
class Server:
    address: str
    shared: list[SharedNetwork]
    run: Callable[[], None]


def _bind(host: str, ports: Sequence[int]) -> socket.socket:
    for port in ports:
        try:
            return socket.create_server((host, port))
        except OSError:
            continue
    raise InputError(f"Port {ports[0]} is in use or not allowed; choose another with --port.")


def listen(services: Services, ports: Sequence[int], *, share: bool) -> Server:
    """On the first of `ports` that is free."""
    secret, listening = secrets.token_urlsafe(16) if share else None, _bind("0.0.0.0" if share else "127.0.0.1", ports)
    app, tail = create_app(services, secret), f":{listening.getsockname()[1]}/" + f"?key={secret}" * share
    if share:  # asked afresh each time, since a laptop often joins the phone's hotspot after starting
        app.config["SHARED_NETWORKS"] = partial(networks, tail)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    # Waitress refuses in plain text, so its limit lies just above the app's largest.
    server = create_server(
        app, sockets=[listening], threads=12, connection_limit=400, max_request_body_size=(MAX_BUNDLE_MB + 4) << 20
    )
    return Server(f"http://127.0.0.1{tail}", app.config["SHARED_NETWORKS"](), server.run)

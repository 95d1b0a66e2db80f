from contextlib import closing

import pytest

from webui.app import create_app
from webui.services import Services


@pytest.fixture
def read(cli, tmp_path):
    def run(content, *more):
        (tmp_path / "list").write_bytes(content if isinstance(content, bytes) else content.encode())
        return cli("import", "list", "--json", *more)

    return run


@pytest.fixture
def client(tmp_path):
    """On the data folder that the command uses."""
    with closing(Services(tmp_path / "data")) as services:
        yield create_app(services).test_client()


@pytest.fixture
def paste(client):
    def send(text, **more):
        reply = client.post("/api/v1/army-list", json={"text": text} | more)
        assert reply.status_code == 200, reply.json
        return reply.json

    return send

import os
import socket

import pytest


@pytest.fixture
def configure(monkeypatch, tmp_path):
    """Sets the settings given, with none of the developer's own and no `.env` in reach."""
    kept = {k: v for k, v in os.environ.items() if "TOOLCOURSE_" not in k and "API_KEY" not in k}
    monkeypatch.setattr(os, "environ", kept)
    monkeypatch.chdir(tmp_path)
    return kept.update


@pytest.fixture
def closed_address():
    """A port that this test holds and nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/v1"

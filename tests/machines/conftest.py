import pytest
from machines.conditions import Port, legacy_locale


@pytest.fixture(scope="session")
def legacy(tmp_path_factory):
    return legacy_locale(tmp_path_factory.mktemp("locale"))


@pytest.fixture
def closed_port():
    port = Port(listening=False)
    with port.socket:
        yield port


@pytest.fixture
def listener():
    port = Port(listening=True)
    with port.socket:
        yield port


@pytest.fixture
def home(tmp_path):
    """A folder in which the search for a `.env` ends, having found no settings."""
    (tmp_path / ".env").touch()
    return tmp_path

"""`make test-live`, on loopback."""

import re
import sys
from contextlib import contextmanager
from functools import partial

import httpx2
import nbformat
import openai
import pytest
from providers.bad_models import Fumbler
from providers.services import KEY, DeepSeek, OpenAI, Service, client_for

from scripts.live.__main__ import main
from scripts.live.loopback import serving
from scripts.live.relay import Caps, Relay
from scripts.live.run import run
from toolcourse.settings import real_endpoint

HELLO = [{"role": "user", "content": "Hello!"}]


@contextmanager
def relayed(service, caps, **changes):
    with service.running(), httpx2.Client(trust_env=False) as http:
        relay = Relay(real_endpoint(service.settings(**changes)), caps, http)
        with serving(relay.answer) as address, client_for(address, relay.key) as client:
            yield relay, client, partial(client.chat.completions.create, model=service.model)


@pytest.fixture
def live(configure, monkeypatch, capsys):
    def command(settings, *options):
        configure(settings)
        monkeypatch.setattr(sys, "argv", ["live", *map(str, options)])
        return main(), "".join(capsys.readouterr())

    return command


def test_nothing_is_sent_past_the_request_cap():
    with relayed(service := Service(), Caps(requests=2)) as (_, _, ask):
        ask(messages=HELLO), ask(messages=HELLO)
        with pytest.raises(openai.APIStatusError, match="Raise --requests"):
            ask(messages=HELLO)
    assert len(service.requests) == 2


@pytest.mark.parametrize("kind", [Service, Fumbler])  # the second reports no usage
def test_nothing_is_sent_that_could_pass_the_token_cap(kind):
    with (
        relayed(service := kind(), Caps(tokens=200, reply_tokens=20)) as (_, _, ask),
        pytest.raises(openai.APIStatusError, match="Raise --tokens"),
    ):
        for _ in range(100):
            ask(messages=HELLO)
    assert 0 < service.tokens <= 200


def test_plain_streamed_and_embedded_tokens_are_counted_as_the_server_counts():
    with relayed(service := OpenAI(), Caps()) as (relay, client, ask):
        ask(messages=HELLO)
        assert list(ask(messages=HELLO, stream=True, stream_options={"include_usage": True}))
        client.embeddings.create(model=service.embedding_model, input=["one", "two"])
    assert (relay.requests, relay.tokens) == (3, service.tokens)


@pytest.mark.parametrize("kind", [OpenAI, DeepSeek])
@pytest.mark.parametrize(
    ("asked", "given"), [({}, 3), ({"max_tokens": 99}, 3), ({"max_completion_tokens": 2}, 2)]
)
def test_each_reply_is_limited(kind, asked, given):
    with relayed(kind(), Caps(reply_tokens=3)) as (_, _, ask):
        assert ask(messages=HELLO, **asked).usage.completion_tokens == given


def test_the_relay_serves_only_its_own_run():
    with relayed(service := Service(), Caps()) as (_, client, _):
        other = client.with_options(api_key="another")
        with pytest.raises(openai.AuthenticationError):
            other.chat.completions.create(model=service.model, messages=HELLO)
    assert service.requests == []


def test_a_refused_feature_is_passed_on_and_does_not_stop_the_run():
    with (
        relayed(DeepSeek(), Caps()) as (relay, _, ask),
        pytest.raises(openai.BadRequestError, match="unavailable now"),
    ):
        ask(messages=HELLO, response_format={"type": "json_schema"})
    assert not relay.stopped


@pytest.mark.parametrize("wrong", ["api_key", "model", "base_url"])
def test_a_wrong_setting_stops_the_run_at_once(wrong, closed_address):
    value = {"api_key": "sk-wrong-secret", "model": "small", "base_url": closed_address}[wrong]
    with (
        relayed(OpenAI(), Caps(), **{wrong: value}) as (relay, _, ask),
        pytest.raises(openai.APIStatusError) as caught,
    ):
        ask(messages=HELLO, model=relay.real.model)
    assert "doctor --live" in relay.stopped and relay.requests == 1
    assert "secret" not in str(caught.value)


def test_with_nothing_configured_it_says_so(live):
    status, said = live({"OPENAI_API_KEY": KEY})
    assert status == 2 and "No real model is configured, so nothing ran" in said


def test_bad_options_are_named_before_anything_is_spent(live, tmp_path, capsys):
    (mine := tmp_path / "00_start_here.ipynb").write_text("my work")
    with Service().running() as service:
        assert "no chapter 99" in live(service.settings(), 99)[1]
        assert "already holds" in live(service.settings(), "--keep", tmp_path)[1]
        with pytest.raises(SystemExit):
            live(service.settings(), "--requests", 0)
    assert "above 0" in capsys.readouterr().err
    assert service.requests == [] and mine.read_text() == "my work"


@pytest.mark.slow
def test_a_run_from_a_dotenv_file_reports_each_notebook_and_stops_at_the_cap(live, tmp_path):
    with DeepSeek().running() as service:
        (tmp_path / ".env").write_text("".join(f"{k}={v}\n" for k, v in service.settings().items()))
        status, said = live({}, 0, 2, 3, "--requests", 4, "--keep", "kept")
    assert re.search(r"00_start_here +1 +\d+  ok\n02_\w+ +3 +\d+  stopped\nTotal", said), said
    assert re.search(rf"Total +4 +{service.tokens}  1 of 3 ok", said)
    assert (status, len(service.requests)) == (1, 4) and "Raise --requests" in said
    assert "deepseek-flash (deepseek)" in (tmp_path / "kept/00_start_here.ipynb").read_text("utf-8")


@pytest.mark.slow
def test_a_cell_that_raises_or_hangs_fails_its_notebook_alone(configure, tmp_path, capsys):
    sources = {"raises": "1 / 0", "hangs": "import time; time.sleep(600)", "fine": "1"}
    for name, source in sources.items():
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source)])
        nbformat.write(notebook, tmp_path / name)
    with Service().running() as service:
        real = real_endpoint(service.settings())
        assert run(real, [tmp_path / name for name in sources], Caps(), 10, None) == 1
        said = capsys.readouterr().out
        assert run(real, [tmp_path / "fine"], Caps(), 60, None) == 0
    assert "Cell 1 raised ZeroDivisionError" in said and "ran over 10 s" in said
    assert "1 of 3 ok" in said

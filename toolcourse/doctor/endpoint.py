"""Examining the configured real model, with at most five small requests."""

from collections.abc import Callable, Iterator
from typing import Any

import openai

from toolcourse.doctor.finding import Finding
from toolcourse.settings import REFUSALS, Endpoint, read_settings, real_endpoint

QUESTION = [{"role": "user", "content": "Use the tool to get the weather in Oslo."}]
CITY = {
    "type": "object",
    "properties": {"city": {"type": "string"}},
    "required": ["city"],
    "additionalProperties": False,
}
TOOL = {
    "type": "function",
    "function": {"name": "get_weather", "description": "Get a city's weather.", "parameters": CITY},
}
WRONG_ADDRESS = "Check TOOLCOURSE_BASE_URL. It usually ends in /v1."
NEEDS_TOOLS = "Choose a model that supports tool calling. Start llama.cpp with --jinja."


def examine_endpoint() -> Iterator[Finding]:
    """Tell the usual faults apart, then list the features that this provider refuses."""
    real = real_endpoint(read_settings())
    if real is None:
        fix = "Set TOOLCOURSE_PROVIDER, or TOOLCOURSE_BASE_URL and TOOLCOURSE_MODEL."
        yield Finding("FAULT", "--live needs a real model, and none is configured.", fix)
        return
    options: dict[str, Any] = {"max_retries": 0, "timeout": openai.Timeout(120, connect=10)}
    with openai.OpenAI(base_url=real.base_url, api_key=real.api_key, **options) as client:
        try:
            yield from _examine(client, real)
        except openai.APIError as error:
            yield _diagnose(error, real)


def _examine(client: openai.OpenAI, real: Endpoint) -> Iterator[Finding]:
    # OpenAI's newer models refuse the old name, and many other servers ignore the new one.
    limit = {"max_completion_tokens" if real.provider == "openai" else "max_tokens": 400}

    def ask(**options: Any) -> Any:
        return client.chat.completions.create(
            model=real.model, **{"messages": QUESTION, **limit, **options}
        )

    plain = ask()
    if not getattr(plain, "choices", None):
        yield Finding("FAULT", "The server answers, but not as a chat API does.", WRONG_ADDRESS)
        return
    yield Finding("ok", f"{real.model} answers.")
    offered = _try(lambda: ask(tools=[TOOL]))
    if isinstance(offered, openai.APIStatusError):
        yield Finding("FAULT", f"The server refuses tools: {real.quote(offered)}", NEEDS_TOOLS)
        return
    yield _tool_use(plain, offered)
    schema = {"type": "json_schema", "json_schema": {"name": "place", "schema": CITY}}
    features: dict[str, Callable[[], Any]] = {
        "a forced tool_choice": lambda: ask(tools=[TOOL], tool_choice="required"),
        "a JSON schema as response_format": lambda: ask(response_format=schema),
    }
    if model := real.embedding_model:
        features["embeddings"] = lambda: client.embeddings.create(model=model, input="hello")
    else:
        fix = "If the server has one, name it in TOOLCOURSE_EMBEDDING_MODEL."
        yield Finding("note", "No embedding model is set, so search uses keywords alone.", fix)
    for feature, request in features.items():
        if isinstance(reply := _try(request), openai.APIStatusError):
            yield Finding("note", f"It refuses {feature}, as lessons will say: {real.quote(reply)}")
        else:
            yield Finding("ok", f"It accepts {feature}.")


def _tool_use(plain: Any, offered: Any) -> Finding:
    if offered.choices[0].message.tool_calls:
        return Finding("ok", "It calls a tool when offered one.")
    # A tool's schema costs prompt tokens, so the same count means that the model never saw it.
    if plain.usage and offered.usage and plain.usage.prompt_tokens == offered.usage.prompt_tokens:
        return Finding("FAULT", "The server silently ignores tools.", NEEDS_TOOLS)
    what = "It answered in words, not with a call: the server or the model ignores tools."
    return Finding("FAULT", what, NEEDS_TOOLS)


def _try(request: Callable[[], Any]) -> Any:
    """The reply, or the error if it only says that this server lacks the feature."""
    try:
        return request()
    except openai.APIStatusError as error:
        if error.status_code not in REFUSALS:
            raise
        return error


def _diagnose(error: openai.APIError, real: Endpoint) -> Finding:
    if not isinstance(error, openai.APIStatusError):
        fix = "Check that it is running, and check TOOLCOURSE_BASE_URL, your network and proxy."
        return Finding("FAULT", f"The server is unreachable: {error.message}", fix)
    said = real.quote(error)
    if error.status_code in (401, 403):
        return Finding("FAULT", f"The key was refused: {said}", "Check TOOLCOURSE_API_KEY.")
    if error.status_code in (402, 429):
        fix = "Wait a minute, or add credit to the account."
        return Finding("FAULT", f"The account is over a limit: {said}", fix)
    if error.status_code in (400, 404, 422) and "model" in said.lower():
        fix = "Set TOOLCOURSE_MODEL to a name from the provider's list. In Ollama, pull it first."
        return Finding("FAULT", f"The model {real.model} is unknown there: {said}", fix)
    fix = WRONG_ADDRESS if error.status_code < 500 else "The fault is the server's. Try later."
    return Finding("FAULT", f"The server answered {error.status_code}: {said}", fix)

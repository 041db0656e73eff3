"""An OpenAI client that reaches the mock, and only the mock, whatever the environment holds."""

import os
from typing import Any

import openai


def connect(base_url: str, api_key: str, options: dict[str, Any]) -> openai.OpenAI:
    """The real SDK's client, with each setting that it would take from a variable given here."""
    ambient = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
    unwanted = ["OpenAI-Organization", "OpenAI-Project", *(line.split(":")[0] for line in ambient)]
    headers: dict[str, Any] = {name.strip(): openai.omit for name in unwanted if name.strip()}
    headers = {name: value for name, value in headers.items() if name.lower() != "authorization"}
    key = options.get("api_key", api_key)
    settings: dict[str, Any] = {
        "base_url": base_url,
        "api_key": key,
        "admin_api_key": "",
        **options,
        "default_headers": {
            **headers,
            "Authorization": f"Bearer {key}",
            **(options.get("default_headers") or {}),
        },
    }
    if "http_client" not in settings:
        # No proxy can reach this machine's loopback.
        settings["http_client"] = openai.DefaultHttpxClient(trust_env=False)
    return openai.OpenAI(**settings)

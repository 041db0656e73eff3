"""Stand-ins for models that answer badly, in ways seen from small ones."""

import json
from itertools import cycle

from providers.services import Service, refuse_broken_calls

BABBLE = (
    "The weather is a very important part of the weather. The weather is a very",
    "",
    'Here is the JSON:\n```json\n{"tool": "...", "query": \n```\nI hope this helps!',
    "<b>天气</b> [red] {0} %s \\ $x^$ \x1b[2J �",
    None,
    '["web_search", "search_arxiv_paper"]',
    "no " * 400,
)


class Babbler(Service):
    """Its server drops tools and schemas without a word, and it says whatever comes next."""

    def __init__(self):
        super().__init__()
        self.lines = cycle(BABBLE)

    def read(self, body):
        for unread in ("tools", "tool_choice", "parallel_tool_calls", "response_format"):
            body.pop(unread, None)

    def write(self, body, choice):
        choice["message"]["content"] = next(self.lines)


def arguments(text):
    return lambda name, good: [(name, text)]


def each_value(value):
    return lambda name, good: [(name, json.dumps(dict.fromkeys(json.loads(good), value)))]


# From the right call to the calls that are made instead.
FAULTS = {
    "broken": lambda name, good: [(name, good.replace('"', "'"))],
    "cut off": lambda name, good: [(name, good[: len(good) // 2])],
    "unknown": lambda name, good: [("look_it_up", good)],
    "duplicated": lambda name, good: [(name, good)] * 2,
    "empty": arguments(""),
    "no object": arguments("[1]"),
    "wrong names": arguments('{"input": "it"}'),
    "wrong types": each_value([None]),
    "wrong values": each_value("SELECT 'a' AS x, 'b' AS y UNION ALL SELECT NULL, NULL"),
    "endless": lambda name, good: [(name, good)],
}


class Fumbler(Service):
    """It makes each kind of bad call in turn, or only the kinds named, and reports no usage."""

    def __init__(self, *faults):
        super().__init__()
        self.faults = cycle(faults or FAULTS)

    def read(self, body):
        refuse_broken_calls(body)  # as llama.cpp does, having handed them over itself

    def forward(self, route, body):
        last = max(i for i, message in enumerate(body["messages"]) if message["role"] == "user")
        self.fault = next(self.faults) if body.get("tools") else None
        if self.fault == "endless":  # it never notices that the results have come
            body = {**body, "messages": body["messages"][: last + 1], "tool_choice": "auto"}
        return {**super().forward(route, body), "usage": None}

    def write(self, body, choice):
        message = choice["message"]
        if not message.get("tool_calls"):
            return
        function = message["tool_calls"][0]["function"]
        made = FAULTS[self.fault](function["name"], function["arguments"])
        message["content"] = "Let me check."
        message["tool_calls"] = [
            {
                "id": f"call_{len(self.requests)}_{number}",
                "type": "function",
                "function": {"name": name, "arguments": text},
            }
            for number, (name, text) in enumerate(made)
        ]
        choice["finish_reason"] = "length" if self.fault == "cut off" else "tool_calls"

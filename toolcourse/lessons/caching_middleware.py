"""Built from chapters/09_caching_middleware.md. Edit that, then run `make notebooks`."""

import json
import time
from collections.abc import Callable
from typing import Any

from agentscope.message import ToolResultState
from agentscope.tool import ToolBase, ToolChunk, ToolMiddlewareBase


class Cache(ToolMiddlewareBase):
    """Replays a tool's successful result for `ttl` seconds. For tools that only read."""

    def __init__(self, ttl: float = 300, clock: Callable[[], float] = time.monotonic) -> None:
        self.ttl, self.clock = ttl, clock
        self.hits = self.misses = 0
        self.saved: dict[tuple[str, str], tuple[float, list[ToolChunk]]] = {}

    def clear(self) -> None:
        self.saved.clear()

    async def on_tool_call(self, tool: ToolBase, input_kwargs: Any, next_handler: Any) -> Any:
        now = self.clock()
        self.saved = {key: entry for key, entry in self.saved.items() if now < entry[0]}
        key = (tool.name, json.dumps(input_kwargs, sort_keys=True))
        if key in self.saved:
            self.hits += 1
            for chunk in self.saved[key][1]:
                yield chunk
            return
        self.misses += 1
        chunks = []
        async for chunk in next_handler(**input_kwargs):
            chunks.append(chunk)
            yield chunk
        if all(chunk.state != ToolResultState.ERROR for chunk in chunks):
            self.saved[key] = (now + self.ttl, chunks)

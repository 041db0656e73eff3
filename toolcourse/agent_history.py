"""What `toolcourse.history` does for a list of messages, for an AgentScope agent."""

import json
from collections.abc import Callable
from typing import Any

import json_repair
from agentscope.agent import Agent
from agentscope.message import ToolCallBlock
from agentscope.middleware import MiddlewareBase

from toolcourse.history import is_json_object


class SendableHistory(MiddlewareBase):
    """AgentScope repairs broken arguments to run a call, but sends them back unrepaired."""

    async def on_model_call(
        self, agent: Agent, input_kwargs: dict[str, Any], next_handler: Callable[..., Any]
    ) -> Any:
        """Send mended copies. The agent's own memory keeps what the model really wrote."""
        messages = [
            message.model_copy(update={"content": [_mended(block) for block in message.content]})
            for message in input_kwargs["messages"]
        ]
        return await next_handler(**{**input_kwargs, "messages": messages})


def _mended(block: Any) -> Any:
    if not isinstance(block, ToolCallBlock) or is_json_object(block.input):
        return block
    try:
        text = json.dumps(json_repair.loads(block.input), ensure_ascii=False)
    except (ValueError, RecursionError):
        text = ""
    return block.model_copy(update={"input": text if is_json_object(text) else "{}"})

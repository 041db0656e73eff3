"""Habits: named failures that real models have, laid over the reasoner's decision."""

from collections.abc import Collection

from mock_llm.conversation import Conversation
from mock_llm.decision import Decision
from mock_llm.reasoner import decide

HABITS = ("invent_facts", "guess_arguments", "wrap_json", "break_json", "unknown_tool", "repeat_call", "obey_results")


def respond(conversation: Conversation, habits: Collection[str] = ()) -> Decision:
    """Decide, then let each habit that is switched on spoil the decision."""
    return decide(conversation)

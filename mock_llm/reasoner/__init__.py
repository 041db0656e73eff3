"""From a conversation to a decision, by general rules."""

from mock_llm.conversation import Conversation
from mock_llm.decision import Decision


def decide(conversation: Conversation) -> Decision:
    """Choose the next reply."""
    return Decision("No skill applies.", "I cannot answer that.")

"""What the mock decided to say or call, and why."""

from dataclasses import dataclass

from mock_llm.conversation import Call


@dataclass(frozen=True)
class Decision:
    """One reply. `reason` is a sentence or two for the learner, shown in the trace."""

    reason: str
    text: str = ""
    calls: tuple[Call, ...] = ()

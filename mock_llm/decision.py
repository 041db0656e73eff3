"""What the mock decided to say or call, and why."""

from dataclasses import dataclass
from typing import Literal

from mock_llm.conversation import Call


@dataclass(frozen=True)
class Decision:
    """One reply. `reason` is a sentence or two for the learner, shown in the trace.

    `kind` says what the text is: `json` is for a program to read, `stuck` admits to having no
    answer, and `refusal` stands in for JSON that could only be written by making values up.
    """

    reason: str
    text: str = ""
    calls: tuple[Call, ...] = ()
    kind: Literal["prose", "json", "stuck", "refusal"] = "prose"

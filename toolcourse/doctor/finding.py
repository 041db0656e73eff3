"""One line of the doctor's report."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    """`note` is a condition that the course copes with; `FAULT` is one that stops it."""

    level: Literal["ok", "note", "FAULT"]
    what: str
    fix: str = ""

    def __str__(self) -> str:
        return f"{self.level:7}{self.what}" + (f"\n       Fix: {self.fix}" if self.fix else "")

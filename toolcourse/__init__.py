"""What lessons import: `connect` to a model, `show` a conversation, `check` an exercise."""

from toolcourse.connection import connect
from toolcourse.errors import CourseError
from toolcourse.exercises import check
from toolcourse.trace import show

__all__ = ["CourseError", "check", "connect", "show"]

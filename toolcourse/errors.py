"""The one error that the course raises on purpose."""


class CourseError(Exception):
    """Something that the user can fix. The message says what happened and what to do."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback, which would only bury the advice.
        return [f"CourseError: {self}"]

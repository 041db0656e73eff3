"""How each stage of reading a file says that it will not guess."""


class Unreadable(Exception):
    """The cause and the fix, in one line. `load_csv` puts the file's name in front."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {message}" if line else message)


def quoted(cell: str) -> str:
    """A cell as a message shows it: short, on one line, with control characters spelt out."""
    return repr(cell if len(cell) <= 40 else cell[:37] + "...")

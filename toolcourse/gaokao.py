"""The database of chapter 15. `data/gaokao.sql` says where its figures come from."""

import sqlite3
from contextlib import closing
from pathlib import Path

from toolcourse.course import PACKAGE
from toolcourse.errors import CourseError
from toolcourse.tables import load_csv

FIGURES = PACKAGE / "data" / "gaokao.csv"
LIMITS = (
    "The gaokao figures are teaching data, not checked against the yearbooks, and admissions "
    "change basis in 2017. The other tables are invented."
)


def create_database(path: Path) -> Path:
    """Make the two gaokao tables and four invented ones, in a new file at `path`."""
    if path.exists():
        raise CourseError(f"{path} exists already. Choose a new name for the database.")
    load_csv(FIGURES, path)
    with closing(sqlite3.connect(path)) as connection:
        try:
            connection.executescript(FIGURES.with_suffix(".sql").read_text("utf-8"))
        except sqlite3.Error as error:
            fix = "Keep its header as it was, and one row for each year."
            raise CourseError(f"{FIGURES} does not fit its tables ({error}). {fix}") from None
    return path

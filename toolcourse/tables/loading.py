"""A CSV file becomes one table of a SQLite database."""

import os
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from toolcourse.errors import CourseError
from toolcourse.tables.body import data_rows
from toolcourse.tables.columns import Column, Value, read_columns
from toolcourse.tables.decoding import read_text
from toolcourse.tables.header import column_names, find_header, tidy_name, unused_name
from toolcourse.tables.problems import Unreadable
from toolcourse.tables.rows import read_rows

MOST_COLUMNS = 500


@dataclass(frozen=True)
class LoadedTable:
    """What a file became. `notes` says what was skipped, renamed or guessed on the way."""

    name: str
    columns: tuple[str, ...]
    rows: int
    notes: tuple[str, ...]


def load_csv(file: str | Path, database: str | Path) -> LoadedTable:
    """Add a file to a database, as a new table named after it. The file is only read.

    Raises `CourseError`, and adds nothing, if the file could be read in more than one way.
    """
    path = Path(file).expanduser()
    notes: list[str] = []
    try:
        columns, rows = _read(path, notes)
    except Unreadable as problem:
        raise CourseError(f"{_printable(str(file))}: {problem}") from None
    with closing(sqlite3.connect(database)) as connection, connection:
        taken = [name for (name,) in connection.execute("SELECT name FROM sqlite_master")]
        wanted = _printable(path.stem) or "data"
        if wanted.lower().startswith("sqlite_"):  # SQLite keeps these names for itself
            wanted = f"my_{wanted}"
        name = unused_name(wanted, taken)
        if name != wanted:
            notes.append(f"there is already a table {wanted!r}, so this one is {name!r}.")
        # A header is only ever a quoted name, and a cell is only ever a bound parameter.
        definitions = ",\n".join(map(_definition, columns))
        connection.execute("BEGIN")
        connection.execute(f"CREATE TABLE {_quote(name)} (\n{definitions}\n)")
        slots = ", ".join("?" * len(columns))
        connection.executemany(f"INSERT INTO {_quote(name)} VALUES ({slots})", rows)
    return LoadedTable(name, tuple(column.name for column in columns), len(rows), tuple(notes))


def _read(path: Path, notes: list[str]) -> tuple[list[Column], list[tuple[Value, ...]]]:
    rows, separator = read_rows(read_text(path, notes))
    if (width := max(len(row.filled) for row in rows[:100])) > MOST_COLUMNS:
        raise Unreadable(f"{width} columns are over the limit of {MOST_COLUMNS}. Keep fewer.")
    header = find_header(rows, notes)
    rows = data_rows(header.row, rows[header.body :], notes)
    kept = [i for i, name in enumerate(header.row.cells) if name or any(r.cells[i] for r in rows)]
    names = dict(zip(kept, column_names(header.row, kept, notes), strict=True))
    columns = read_columns(names, rows, separator, notes)
    values = [
        [column.values.get(row.cells[index]) for row in rows]
        for index, column in zip(kept, columns, strict=True)
    ]
    return columns, list(zip(*values, strict=True))


def _definition(column: Column) -> str:
    # A unit is one of the few that numbers.py lists, so it cannot end the comment.
    return f"  {_quote(column.name)} {column.kind}" + f" /* ({column.unit}) */" * bool(column.unit)


def _quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _printable(name: str) -> str:
    """A file's name as text. Under an ASCII locale, a Chinese one arrives as undecoded bytes."""
    return tidy_name(name if name.isprintable() else os.fsencode(name).decode("utf-8", "replace"))

"""The schema card: what a model needs to know about a table to write SQL for it."""

import re
import sqlite3
from contextlib import closing

LONGEST_VALUE = 80  # a longer cell is prose, which nobody filters on by equality
_PIECE = re.compile(
    r"""--[^\n]*|/\*.*?\*/|'(?:''|[^'])*'|"(?:""|[^"])*"|`[^`]*`|\[[^\]]*\]|[(),]""", re.DOTALL
)
_DATE = re.compile(r"\d{4}[-/]\d\d?(?:[-/]\d\d?\b.*)?")


def describe_table(
    connection: sqlite3.Connection, table: str, question: str = "", *, max_values: int = 30
) -> str:
    """A CREATE TABLE statement whose comments say what each column holds.

    The comments that the table was created with are kept. A text column lists its values, or,
    past `max_values`, a few examples and the values that occur in `question`.
    """
    found = connection.execute(
        "SELECT name, sql FROM sqlite_master WHERE type IN ('table', 'view') "
        "AND name = ? COLLATE NOCASE",
        (table,),
    ).fetchone()
    if found is None:
        raise ValueError(f"There is no table named {table!r}. Check the name in sqlite_master.")
    table, comments = found[0], _comments(found[1])
    columns = connection.execute(f"PRAGMA table_info({_quote(table)})").fetchall()
    links = {
        source: f"REFERENCES {_name(parent)}" + (f"({_name(target)})" if target else "")
        for _, _, parent, source, target, *_ in connection.execute(
            f"PRAGMA foreign_key_list({_quote(table)})"
        )
    }
    keys = [name for _, name, _, _, _, key in columns if key]
    lines = [_line(f"CREATE TABLE {_name(table)} (", comments.get(-1, ""))]
    for index, (_, name, kind, *_) in enumerate(columns):
        parts = [_name(name), kind, "PRIMARY KEY" if keys == [name] else "", links.get(name, "")]
        code = " ".join(filter(None, parts)) + ("," if index < len(columns) - 1 else "")
        contents = _contents(connection, _quote(table), _quote(name), question, max_values)
        lines.append(_line(f"  {code}", comments.get(index, ""), contents))
    return "\n".join([*lines, ");"])


def _contents(
    connection: sqlite3.Connection, table: str, column: str, question: str, max_values: int
) -> str:
    filled, distinct, low, high = connection.execute(
        f"SELECT COUNT({column}), COUNT(DISTINCT {column}), MIN({column}), MAX({column}) "
        f"FROM {table}"
    ).fetchone()
    if not filled or isinstance(high, bytes):
        return "binary" if filled else "empty"
    unique = "unique " if distinct == filled > 1 else ""
    if not isinstance(high, str):
        return f"{unique}range: {low} to {high}"
    if all(_DATE.fullmatch(str(end)) and _listable(end) for end in (low, high)):
        return f"{unique}range: {_literal(low)} to {_literal(high)}"
    select = f"SELECT DISTINCT {column} FROM {table} WHERE {column} <> ''"
    if distinct <= max_values:
        rows = connection.execute(select).fetchall()
    else:
        # A value is asked about when the question holds it, or holds its first word.
        first_word = f"substr({column}, 1, instr({column} || ' ', ' ') - 1)"
        rows = connection.execute(
            f"{select} AND instr(:question, lower({first_word})) "
            f"ORDER BY instr(:question, lower({column})) = 0, length({column}) DESC LIMIT :most",
            {"question": question.lower() + "\n" + question, "most": max_values},
        ).fetchall()
        rows += connection.execute(f"{select} LIMIT 3").fetchall()
    values = [_literal(value) for (value,) in dict.fromkeys(rows) if _listable(value)][:max_values]
    if len(values) == distinct:
        return f"{unique}values: {', '.join(values)}"
    return f"{distinct} {unique}values, such as: {', '.join(values)}".removesuffix(", such as: ")


def _comments(sql: str) -> dict[int, str]:
    """Comments by column number (-1 for the table). Each belongs to the code that it follows."""
    comments: dict[int, str] = {}
    depth, owner, upcoming, end = 0, -1, -1, 0
    for match in _PIECE.finditer(sql):
        piece, gap = match[0], sql[end : match.start()]
        end = match.end()
        is_comment = piece.startswith(("--", "/*"))
        if gap.strip() or not is_comment:
            owner = upcoming
        if is_comment:
            # On a line of its own a comment introduces the next column, or at the top, the table.
            whose = upcoming if "\n" in gap and not gap.strip() and owner >= 0 else owner
            text = " ".join(piece[2:].removesuffix("*/").split())
            comments[whose] = "; ".join(filter(None, [comments.get(whose), text]))
        depth += (piece == "(") - (piece == ")")
        if depth == 1 and piece in ("(", ","):
            upcoming += 1
    return comments


def _line(code: str, *notes: str) -> str:
    return f"{code} -- {' | '.join(filter(None, notes))}" if any(notes) else code


def _listable(value: object) -> bool:
    """A line break would end the comment, and turn the rest of the cell into SQL."""
    text = str(value)
    return len(text) <= LONGEST_VALUE and text.splitlines() == [text] and "\0" not in text


def _literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def _quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _name(name: str) -> str:
    """The name bare if SQLite reads it as a column that way, which rules out keywords."""
    if name.isidentifier():
        with closing(sqlite3.connect(":memory:")) as scratch:
            try:
                probe = scratch.execute(f"SELECT {name} FROM (SELECT 7 AS {_quote(name)})")
                if probe.fetchone() == (7,):
                    return name
            except sqlite3.Error:
                pass
    return _quote(name)

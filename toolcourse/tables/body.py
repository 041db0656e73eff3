"""Keep the rows that are data: no totals, no footnotes, no repeated headers."""

import math
import re

from toolcourse.tables.header import is_figure
from toolcourse.tables.numbers import COMMA, POINT, read_number
from toolcourse.tables.problems import Unreadable, quoted
from toolcourse.tables.rows import Row

TOTAL = re.compile(
    r"(?i)(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|[总合小共] *[计計]|总和|汇总)[:：]?"
)
# A quick first look at every row, for anything that TOTAL or SUMMARY could match.
MAYBE_TOTAL = re.compile(
    r"total|gesamt|sum(?:me)?\b|average|mean\b|all\b|[计計]|总和|汇总|平均|全[国部]"
)
SUMMARY = re.compile(r"(?i)\b(?:(?:sub)?totals?|average|mean|all)\b|[总合小]计|汇总|平均|全[国部]")
FOOTNOTE = re.compile(r"(?i)[*#]|(?:notes?|sources?|备?注|说明|(?:数据|资料)?来源|制表人?) ?[:：]")


def data_rows(header: Row, rows: list[Row], notes: list[str]) -> list[Row]:
    """The data under a header, each row as wide as the header."""
    rows = _without_footnotes(header, [row for row in rows if row.cells != header.cells], notes)
    named = max(header.filled) + 1
    rows = _without_totals([_fitted(row, named, len(header.cells)) for row in rows], notes)
    if not rows:
        raise Unreadable("there is a header but no data. Add at least one row.", header.line)
    return rows


def _without_footnotes(header: Row, rows: list[Row], notes: list[str]) -> list[Row]:
    start = len(rows)
    while start > 1 and len(header.filled) > 1 and rows[start - 1].filled == {0}:
        start -= 1
    for index in range(start, len(rows)):
        row = rows[index]
        set_apart = row.line > rows[index - 1].line + 1 and not is_figure(row.cells[0])
        if set_apart or FOOTNOTE.match(row.cells[0]):
            notes.append(f"line {row.line}: skipped the footnote {quoted(row.cells[0])}.")
            return rows[:index]
    return rows


def _fitted(row: Row, named: int, width: int) -> Row:
    if len(row.cells) == width:
        return row
    if len(row.cells) >= named and not any(row.cells[width:]):
        return Row(row.line, (row.cells + [""] * width)[:width])
    short = len(row.cells) < named
    fix = "Add the missing ones, even if empty." if short else "Quote any cell with a separator."
    counts = f"has {len(row.cells)} cells, and the header has {named}"
    raise Unreadable(f"the row of {quoted(row.cells[0])} {counts}. {fix}", row.line)


def _without_totals(rows: list[Row], notes: list[str]) -> list[Row]:
    """A total left among the data would double every sum. But Total is also a firm's name."""
    labelled = [i for i, row in enumerate(rows) if MAYBE_TOTAL.search("\n".join(row.cells).lower())]
    suspects = sorted(i for i in {*labelled, len(rows) - 1} if rows and _may_be_total(rows[i]))
    data = _without(rows, suspects)
    usual = set.intersection(*(row.filled for row in data[:20])) if data else set()
    fences = [-1, *suspects, len(rows)]
    dropped: list[int] = []
    for before, index, after in zip(fences, fences[1:], fences[2:], strict=False):
        row, sparse = rows[index], bool(usual - rows[index].filled)  # a total has no date or name
        label = " ".join(_words(row))
        covered = [rows[before + 1 : index], rows[index + 1 : after]]
        if index in (suspects[0], suspects[-1]):
            covered.append(data)
        certain = _says_total(row) and (sparse or label.lower() not in ("total", "sum"))
        if certain or ((label or sparse) and any(_adds_up(row, others) for others in covered)):
            dropped.append(index)
        elif _says_total(row) and any(map(is_figure, row.cells)):
            fix = "Delete the row, or give it a fuller name if it is data."
            raise Unreadable(f"{quoted(label)} is not the other rows' total. {fix}", row.line)
    if dropped:
        more = f", and {len(dropped) - 1} more like it" if dropped[1:] else ""
        notes.append(f"line {rows[dropped[0]].line}: skipped a row of totals{more}.")
    if kept := [i for i in sorted({*labelled} - {*dropped}) if _says_total(rows[i])]:
        notes.append(f"line {rows[kept[0]].line}: kept as data. If it is a total, delete it.")
    return _without(rows, dropped)


def _without(rows: list[Row], indexes: list[int]) -> list[Row]:
    unwanted = set(indexes)
    return [row for index, row in enumerate(rows) if index not in unwanted]


def _words(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell.strip("-—/") and not is_figure(cell)]


def _says_total(row: Row) -> bool:
    return any(map(TOTAL.fullmatch, row.cells))


def _may_be_total(row: Row) -> bool:
    words = _words(row)
    if len(words) == 2 and _says_total(row):
        return not all(row.cells)  # the subtotal of a group may name the group
    return not words or (len(words) == 1 and bool(SUMMARY.search(words[0]) or _says_total(row)))


def _adds_up(row: Row, others: list[Row]) -> bool:
    """Whether most of a row's numbers are the sum, or the mean, of the others in their column."""
    means = bool(re.search("(?i)average|mean|平均", "".join(row.cells)))
    if len(others) < (1 if _says_total(row) else 2):
        return False
    for mark in (POINT, COMMA):
        agreed = []
        for index, cell in enumerate(row.cells):
            if claimed := read_number(cell, mark):
                found = (read_number(other.cells[index], mark) for other in others)
                values = [quantity.value for quantity in found if quantity]
                result = sum(values) / (len(values) if means and values else 1)
                agreed.append(math.isclose(claimed.value, result, rel_tol=0.002))
        if agreed and 2 * sum(agreed) >= len(agreed):
            return True
    return False

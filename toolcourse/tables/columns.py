"""Decide what each column holds. A column is read one way throughout, or not at all."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta

from toolcourse.tables.dates import DAY_FIRST, MONTH_FIRST, is_date, read_date
from toolcourse.tables.numbers import (
    COMMA,
    CURRENCY,
    MISSING,
    POINT,
    Quantity,
    is_number,
    read_number,
)
from toolcourse.tables.problems import Unreadable, quoted
from toolcourse.tables.rows import Row

CODE = re.compile(r'0[0-9]+|[0-9]{16,}|\+[0-9]{8,}|="[^"]*"')  # arithmetic would damage these
CODE_NAME = re.compile(
    r"(?i)(?:^|[\W_])(?:id|no|sku|isbn|zip|\w*code|\w*phone|version|room)\.?$"
    r"|(?:[编学工单证型账房]号|[编代号]码|邮编|电话|手机号?|版本)$"
)
DATE_NAME = re.compile(r"(?i)(?<![a-z])date(?![a-z])|日期")
MONTH_NAME = re.compile(r"(?i)month|date|period|月份?$|日期|时间")
YEAR_MONTH = re.compile(r"(?:19|20)\d\d\.(?:0?[1-9]|1[0-2])")  # October is not 2024.1
AS_TEXT = " (text)"
ESCAPE = f'or end the header with "{AS_TEXT.strip()}"'

Value = str | int | float | None
Reading = Mapping[str, Quantity | str]


@dataclass(frozen=True)
class Column:
    """A name, a SQLite type, and the value that each distinct cell stands for."""

    name: str
    kind: str
    values: Mapping[str, Value] = field(repr=False)
    unit: str = ""


@dataclass(frozen=True)
class _Cells:
    """One column's distinct cells, each with the first line that it is on."""

    name: str
    lines: dict[str, int]

    def about(self, cell: str, remark: str) -> str:
        return f"line {self.lines[cell]}: {quoted(cell)} under {quoted(self.name)} {remark}"


def read_columns(
    names: Mapping[int, str], rows: list[Row], separator: str, notes: list[str]
) -> list[Column]:
    """The columns at the given positions. What one column proves settles doubts in another."""
    columns = [_distinct(name, index, rows) for index, name in names.items()]
    options = [_readings(cells) for cells in columns]
    proven = {next(iter(readings)) for readings in options if len(readings) == 1}
    for cells, readings in zip(columns, options, strict=True):
        if separator == "," and list(readings) == [COMMA]:  # "1,5" might also be a list of two
            cell = next(cell for cell in readings[COMMA] if not read_number(cell, POINT))
            notes.append(cells.about(cell, "is taken to mean that decimals follow a comma."))
    # Where commas separate the cells, or the header is Chinese, the decimal mark is a point.
    if COMMA not in proven and (separator == "," or re.search("[一-鿿]", "".join(names.values()))):
        proven.add(POINT)
    return [
        _typed(cells, _choose(cells, readings, proven), notes) if readings else _text(cells)
        for cells, readings in zip(columns, options, strict=True)
    ]


def _distinct(name: str, index: int, rows: list[Row]) -> _Cells:
    lines: dict[str, int] = {}
    for row in rows:
        lines.setdefault(row.cells[index], row.line)
    lines.pop("", None)
    return _Cells(name, lines)


def _readings(cells: _Cells) -> dict[str, Reading]:
    """Each convention under which every cell is a number, or a date. Text has none."""
    present = [cell for cell in cells.lines if not MISSING.fullmatch(cell)]
    if not present or cells.name.lower().endswith(AS_TEXT) or any(map(CODE.fullmatch, present)):
        return {}
    if CODE_NAME.search(cells.name) and not all(map(str.isdecimal, present)):
        return {}
    if MONTH_NAME.search(cells.name) and all(map(YEAR_MONTH.fullmatch, present)):
        return {}
    found = {POINT: _read_all(present, read_number, POINT)}
    marked = any(POINT in cell or COMMA in cell for cell in present)
    found[COMMA] = _read_all(present, read_number, COMMA) if marked else found[POINT]
    found |= {order: _read_all(present, read_date, order) for order in (DAY_FIRST, MONTH_FIRST)}
    readings = {convention: reading for convention, reading in found.items() if reading}
    if not readings:
        _refuse_mixture(cells, present, "number", is_number, read_number, (POINT, COMMA))
        _refuse_mixture(cells, present, "date", is_date, read_date, (DAY_FIRST, MONTH_FIRST))
    return readings


def _read_all(
    cells: Iterable[str], read: Callable[[str, str], Quantity | str | None], convention: str
) -> Reading | None:
    reading = {}
    for cell in cells:
        if (value := read(cell, convention)) is None:
            return None
        reading[cell] = value
    return reading


def _refuse_mixture(
    cells: _Cells,
    present: list[str],
    kind: str,
    fits: Callable[[str], bool],
    read: Callable[[str, str], object],
    conventions: tuple[str, str],
) -> None:
    """Figures with a stray word among them would sort and add up wrongly as text."""
    sample = present[:: len(present) // 500 + 1]
    if 2 * sum(map(fits, sample)) <= len(sample):
        return
    misfits = min(([c for c in present if not read(c, way)] for way in conventions), key=len)
    like = next(cell for cell in present if cell not in misfits)
    fix = f"Correct or empty it, {ESCAPE}."
    raise Unreadable(cells.about(misfits[0], f"is not a {kind} written like {quoted(like)}. {fix}"))


def _choose(cells: _Cells, readings: dict[str, Reading], proven: set[str]) -> Reading:
    one, *others = [readings[way] for way in readings if way in proven] or readings.values()
    for other in others:
        for cell, value in one.items():
            if value == (rival := other[cell]):
                continue
            if isinstance(value, str) or isinstance(rival, str):
                fix = f"Write the dates year first, {ESCAPE}."
                raise Unreadable(cells.about(cell, f"could be {value} or {rival}. {fix}"))
            small, large = sorted([value.value, rival.value], key=abs)
            fix = f"Remove the thousands separators, or write it as {small:.4f}."
            raise Unreadable(cells.about(cell, f"could be {large} or {small}. {fix}"))
    return one


def _typed(cells: _Cells, reading: Reading, notes: list[str]) -> Column:
    if blank := next((cell for cell in cells.lines if cell not in reading), None):
        notes.append(cells.about(blank, "is read as no data."))
    numbers = {cell: value for cell, value in reading.items() if isinstance(value, Quantity)}
    if not numbers:
        return Column(cells.name, "TEXT", {cell: str(day) for cell, day in reading.items()})
    values = {cell: quantity.value for cell, quantity in numbers.items()}
    if DATE_NAME.search(cells.name) and all(20_000 < n < 70_000 for n in values.values()):
        # A spreadsheet counts days from the end of 1899, and saves the count if unformatted.
        days = {cell: str(date(1899, 12, 30) + timedelta(n)) for cell, n in values.items()}
        first = next(iter(days))
        notes.append(cells.about(first, f"is read as a spreadsheet's date, {days[first]}."))
        return Column(cells.name, "TEXT", days)
    kind = "INTEGER" if all(isinstance(value, int) for value in values.values()) else "REAL"
    return Column(cells.name, kind, values, _unit(cells, numbers))


def _unit(cells: _Cells, numbers: dict[str, Quantity]) -> str:
    """The column's one unit. A bare 5 beside $7 is dollars, but beside 7% it could be 500%."""
    like, unit = next(((cell, n.unit) for cell, n in numbers.items() if n.unit), ("", ""))
    is_money = re.fullmatch(CURRENCY, unit)
    for cell, number in numbers.items():
        if number.unit != unit and (number.unit or not (is_money or number.value == 0)):
            fix = f"Use one unit throughout, {ESCAPE}."
            raise Unreadable(cells.about(cell, f"is not in the unit of {quoted(like)}. {fix}"))
    return unit


def _text(cells: _Cells) -> Column:
    name = cells.name[: -len(AS_TEXT)] if cells.name.lower().endswith(AS_TEXT) else cells.name
    if {cell.lower() for cell in cells.lines} <= {"true", "false"}:
        return Column(name, "TEXT", {cell: cell.lower() for cell in cells.lines})
    # ="007" is how an export stops Excel from dropping the zeros.
    values = {cell: cell[2:-1] if re.fullmatch('="[^"]*"', cell) else cell for cell in cells.lines}
    return Column(name, "TEXT", values)

"""Score the mock's SQL on the questions in sql_cases/, by what its final answer states.

python benchmarks/sql_questions.py [--misses] [BATCH ...]
"""

import argparse
import csv
import json
import re
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from mock_llm.conversation import Conversation, Step, Tool, Turn
from mock_llm.sql import respond
from toolcourse.tables.schema import describe_table

CASES = Path(__file__).parent / "sql_cases"
TOOLS = (
    Tool("find", "Find the table schemas for a question.", {"properties": {"question": {}}}),
    Tool("run", "Run a SELECT statement.", {"properties": {"sql": {}}}),
)


def load(files: list[str]) -> sqlite3.Connection:
    """One table for each of these clean CSV files."""
    connection = sqlite3.connect(":memory:")
    for name in files:
        header, *rows = csv.reader((CASES / name).read_text("utf-8").splitlines())
        numeric = [
            all(re.fullmatch(r"[-\d]?[\d.]*", c) for c in cells)
            for cells in zip(*rows, strict=True)
        ]
        columns = [
            f'"{h}" {"NUMERIC" if n else "TEXT"}' for h, n in zip(header, numeric, strict=True)
        ]
        table = Path(name).stem
        connection.execute(f'CREATE TABLE "{table}" ({", ".join(columns)})')
        insert = f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(header))})'
        connection.executemany(insert, [[cell or None for cell in row] for row in rows])
    return connection


def ask(connection: sqlite3.Connection, question: str) -> tuple[str, str]:
    """The last SQL that ran, if any did, and the answer."""
    turn, sql = Turn(question), ""
    while (decision := respond(Conversation((turn,), tools=TOOLS))) and decision.calls:
        call = decision.calls[0]
        if call.name == "find":
            tables = connection.execute("SELECT name FROM sqlite_master").fetchall()
            result = "\n".join(describe_table(connection, name, question) for (name,) in tables)
        else:
            sql = call.arguments["sql"]
            try:
                result = json.dumps({"rows": connection.execute(sql).fetchall()})
            except sqlite3.Error as error:
                result = f"Error: {error}"
        turn = replace(turn, steps=(*turn.steps, Step(call, result)))
    return sql, decision.text if decision else ""


def states(answer: str, value: Any) -> bool:
    """Whether the answer holds this text, or this number to two decimal places."""
    if isinstance(value, str):
        return value in answer
    return any(abs(float(n) - value) < 0.0051 for n in re.findall(r"-?\d+(?:\.\d+)?", answer))


def judge(case: dict[str, Any]) -> tuple[str, str, str]:
    """Right needs every value of the reference query stated, from as many rows as it has."""
    with closing(load(case["tables"])) as connection:
        sql, answer = ask(connection, case["question"])
        if not sql or answer.startswith(("The query failed", "查询失败")):
            return "declined" if case["sql"] else "right", sql, answer
        if not case["sql"]:  # the data cannot answer this one
            return "right" if re.search("no data|没有数据", answer) else "wrong", sql, answer
        expected = connection.execute(case["sql"]).fetchall()
        as_many = len(connection.execute(sql).fetchall()) == len(expected)
    right = as_many and all(states(answer, value) for row in expected for value in row)
    return "right" if right else "wrong", sql, answer


def main() -> None:
    """Print each batch's score."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batches", nargs="*", type=Path, default=sorted(CASES.glob("*.jsonl")))
    parser.add_argument("--misses", action="store_true", help="show each miss")
    options = parser.parse_args()
    for batch in options.batches:
        verdicts: Counter[str] = Counter()
        for case in map(json.loads, batch.read_text("utf-8").splitlines()):
            verdict, sql, answer = judge(case)
            verdicts[verdict] += 1
            if options.misses and verdict != "right":
                print(f"  {verdict}: {case['question']}\n      {sql or answer[:60]}")
        print(batch.stem, *(f"{verdicts[v]} {v}" for v in ("right", "declined", "wrong")), sep="  ")


if __name__ == "__main__":
    main()

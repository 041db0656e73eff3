"""Put the questions in sql_cases/ to `toolcourse chat` on the mock, and score its answers.

python benchmarks/sql_questions.py [--misses] [BATCH ...]
"""

import argparse
import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from toolcourse.tables import load_csv

CASES = Path(__file__).parent / "sql_cases"
Case = dict[str, Any]


def conversations(batch: Path) -> list[tuple[list[Path], list[Case]]]:
    """A batch's files and questions. Neighbours about the same files are one conversation."""
    cases = map(json.loads, batch.read_text("utf-8").splitlines())
    return [
        ([batch.parent / name for name in names], list(group))
        for names, group in groupby(cases, key=lambda case: case["tables"])
    ]


@contextmanager
def database(files: list[Path]) -> Iterator[sqlite3.Connection]:
    """The tables that `toolcourse chat` makes of these files."""
    with tempfile.TemporaryDirectory() as folder:
        for file in files:
            load_csv(file, Path(folder, "cases.db"))
        with closing(sqlite3.connect(Path(folder, "cases.db"))) as connection:
            yield connection


def ask(files: list[Path], cases: list[Case]) -> list[dict[str, Any]]:
    """What the program prints for each question."""
    printed = subprocess.run(
        [sys.executable, "-m", "toolcourse", "chat", "--json", *(f"--csv={f}" for f in files)],
        input="\n".join(case["question"] for case in cases),
        env={**os.environ, "TOOLCOURSE_PROVIDER": "mock"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    return [json.loads(line) for line in printed.stdout.splitlines()]


def states(answer: str, value: Any) -> bool:
    """Whether the answer holds this text, or this number to two decimal places."""
    if isinstance(value, str):
        return value in answer
    return any(abs(float(n) - value) < 0.0051 for n in re.findall(r"-?\d+(?:\.\d+)?", answer))


def judge(connection: sqlite3.Connection, case: Case, sql: list[str], answer: str) -> str:
    """Right needs every value of the reference query stated, from as many rows as it has."""
    if not sql:
        return "declined" if case["sql"] else "right"
    if not case["sql"]:  # the data cannot answer this one
        return "right" if re.search("no data|没有数据", answer) else "wrong"
    expected = connection.execute(case["sql"]).fetchall()
    as_many = len(connection.execute(sql[-1]).fetchall()) == len(expected)
    right = as_many and all(states(answer, value) for row in expected for value in row)
    return "right" if right else "wrong"


def main() -> None:
    """Print each batch's score."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batches", nargs="*", type=Path, default=sorted(CASES.glob("*.jsonl")))
    parser.add_argument("--misses", action="store_true", help="show each miss")
    options = parser.parse_args()
    for batch in options.batches:
        verdicts: Counter[str] = Counter()
        for files, cases in conversations(batch):
            with database(files) as connection:
                for case, reply in zip(cases, ask(files, cases), strict=True):
                    verdict = judge(connection, case, reply["sql"], reply["answer"])
                    verdicts[verdict] += 1
                    if options.misses and verdict != "right":
                        print(f"  {verdict}: {case['question']}")
                        print("     ", *reply["sql"], reply["answer"][:100].replace("\n", " "))
        print(batch.stem, *(f"{verdicts[v]} {v}" for v in ("right", "declined", "wrong")), sep="  ")


if __name__ == "__main__":
    main()

"""Score the mock, or any OpenAI-compatible endpoint, on choosing tools and filling arguments.

    python benchmarks/tool_calls.py [--bfcl FOLDER] [--url URL] [--only NAME] [--misses N] [--json]

It scores the sets in benchmarks/cases and, given BFCL's public data folder, four of BFCL's.
Each of those gets two rows: the cases that the mock was tuned on, and the rest.
A folder holds NAME.json (JSON Lines of id, question, function) and possible_answer/NAME.json.
A set without an answer file expects no call at all. A case is right when the calls match the
expected ones in any order, with every argument among its accepted values ("" accepts leaving it
out) and no other argument. Strings are compared without case, spaces and light punctuation.
"""

import argparse
import http.client
import json
import re
import statistics
import time
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mock_llm import MockLLM

CASES = Path(__file__).with_name("cases")
BFCL_SETS = ("simple_python", "multiple", "parallel", "irrelevance")
Call = tuple[str, Any]
Case = tuple[dict[str, Any], list[Call]]
JSON_TYPES = {"dict": "object", "float": "number", "tuple": "array", "any": "string"}


def read_lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line.strip()]


def wire_name(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64]


def json_schema(node: Any) -> Any:
    """Rename BFCL's Python-style types to JSON Schema's."""
    if isinstance(node, list):
        return [json_schema(item) for item in node]
    if not isinstance(node, dict):
        return node
    return {
        key: JSON_TYPES.get(value, value)
        if key == "type" and isinstance(value, str)
        else json_schema(value)
        for key, value in node.items()
    }


def request_body(case: dict[str, Any], model: str) -> dict[str, Any]:
    tools = [
        {
            "type": "function",
            "function": {
                "name": wire_name(function["name"]),
                "description": function.get("description", ""),
                "parameters": json_schema(function["parameters"]),
            },
        }
        for function in case["function"]
    ]
    return {"model": model, "messages": case["question"][0], **({"tools": tools} if tools else {})}


def same_value(got: Any, want: Any) -> bool:
    if isinstance(want, dict):
        return same_arguments(got, want)
    if isinstance(want, list):
        return isinstance(got, list) and len(got) == len(want) and all(map(same_value, got, want))
    if isinstance(want, str):
        return isinstance(got, str) and plain(got) == plain(want)
    return isinstance(got, bool) == isinstance(want, bool) and got == want


def plain(text: str) -> str:
    return re.sub(r"[ ,./\-_*^]", "", text).lower().replace("'", '"')


def same_arguments(got: Any, want: dict[str, Any]) -> bool:
    if not isinstance(got, dict) or got.keys() - want.keys():
        return False
    for name, accepted in want.items():
        options = accepted if isinstance(accepted, list) else [accepted]
        if name not in got:
            if options and "" not in options:
                return False
        elif not any(same_value(got[name], option) for option in options):
            return False
    return True


def same_calls(got: list[Call], want: list[Call]) -> bool:
    if not want or len(got) != len(want):
        return not got and not want
    name, arguments = want[0]
    return any(
        call[0] == name
        and same_arguments(call[1], arguments)
        and same_calls(got[:i] + got[i + 1 :], want[1:])
        for i, call in enumerate(got)
    )


def answers_of(path: Path) -> Path:
    return path.parent / "possible_answer" / path.name


def cases(path: Path) -> Iterator[Case]:
    answer_file = answers_of(path)
    answers = {a["id"]: a for a in read_lines(answer_file)} if answer_file.exists() else None
    for case in read_lines(path):
        truth = answers[case["id"]]["ground_truth"] if answers else []
        yield case, [(wire_name(tool), args) for call in truth for tool, args in call.items()]


def samples(path: Path) -> dict[str, list[Case]]:
    """A set's cases, under the name of their row."""
    if path.parent == CASES:
        return {path.stem: list(cases(path))}
    tuned = tomllib.loads((CASES / "bfcl_tuned.toml").read_text("utf-8"))
    ids = {f"{name}_{number}" for name, numbers in tuned.items() for number in numbers}
    rows: dict[str, list[Case]] = {}
    for case in cases(path):
        part = "tuned" if case[0]["id"] in ids else "unseen"
        rows.setdefault(f"{path.stem} {part}", []).append(case)
    return dict(sorted(rows.items()))


def ask(link: http.client.HTTPConnection, path: str, body: dict[str, Any]) -> list[Call] | None:
    """Return the calls that the endpoint made, or None where it gave an error or broken JSON."""
    headers = {"Content-Type": "application/json", "Authorization": "Bearer none"}
    try:
        link.request("POST", f"{path}/chat/completions", json.dumps(body).encode(), headers)
        message = json.loads(link.getresponse().read())["choices"][0]["message"]
        calls = [call["function"] for call in message.get("tool_calls") or []]
        return [(call["name"], json.loads(call["arguments"])) for call in calls]
    except (KeyError, ValueError, http.client.HTTPException, ConnectionResetError):
        link.close()
        return None


def score(url: str, sample: list[Case], model: str, misses: int = 0) -> dict[str, float]:
    parts = urlsplit(url)
    link = http.client.HTTPConnection(parts.netloc, timeout=120)
    right = right_tools = errors = 0
    seconds = []
    for case, want in sample:
        start = time.perf_counter()
        got = ask(link, parts.path.rstrip("/"), request_body(case, model))
        seconds.append(time.perf_counter() - start)
        if got is None:
            errors += 1
            continue
        right_tools += sorted(c[0] for c in got) == sorted(c[0] for c in want)
        if same_calls(got, want):
            right += 1
        elif misses > 0:
            misses -= 1
            question = case["question"][0][-1]["content"]
            print(f"{case['id']}: {question}\n  got  {got}\n  want {want}")
    link.close()
    total = len(seconds)
    return {
        "cases": total,
        "tool": round(100 * right_tools / total, 1),
        "exact": round(100 * right / total, 1),
        "errors": errors,
        "median_ms": round(1000 * statistics.median(seconds), 1),
    }


def sets(bfcl: Path | None) -> list[Path]:
    """The files to score. BFCL puts its version in each file's name."""
    found = sorted(CASES.glob("*.json"))
    if bfcl is None:
        return found
    for name in BFCL_SETS:
        files = sorted(bfcl.glob(f"BFCL_v[0-9]_{name}.json"))
        if not files or not (name == "irrelevance" or answers_of(files[-1]).exists()):
            raise SystemExit(
                f"{bfcl} lacks the set {name} or its answers. Give --bfcl the folder "
                "berkeley-function-call-leaderboard/bfcl_eval/data of BFCL's repository."
            )
        found.append(files[-1])
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description="Score an endpoint on tool-calling cases.")
    parser.add_argument("--bfcl", type=Path, help="BFCL's public data folder")
    parser.add_argument("--url", help="such as http://127.0.0.1:8000/v1 (default: start the mock)")
    parser.add_argument("--model", default="mock")
    parser.add_argument("--only", default="", help="only the sets whose name contains this")
    parser.add_argument("--misses", type=int, default=0, help="print this many misses a set")
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()
    files = [path for path in sets(args.bfcl) if args.only in path.stem]
    with ExitStack() as stack:
        url = args.url or stack.enter_context(MockLLM()).base_url
        rows = {
            name: score(url, sample, args.model, args.misses)
            for path in files
            for name, sample in samples(path).items()
        }
    if args.json:
        print(json.dumps(rows))
        return
    print(f"{'set':32}{'cases':>6}{'tool %':>8}{'exact %':>9}{'errors':>8}{'median ms':>11}")
    for name, row in rows.items():
        print(f"{name:32}" + "{cases:6}{tool:8}{exact:9}{errors:8}{median_ms:11}".format(**row))


if __name__ == "__main__":
    main()

import pkgutil
import re

import pytest

from toolcourse.course import course_root

PAGE = (course_root() / "docs" / "old-names.md").read_text("utf-8")
ROWS = [line for line in PAGE.split("## ")[1].splitlines() if line.startswith("| `")]


def exists(name):
    owner, _, last = name.rpartition(".")
    try:
        found = pkgutil.resolve_name(owner)
    except (ImportError, AttributeError):
        return False
    return hasattr(found, last) or last in getattr(found, "model_fields", {})


def test_the_table_was_found():
    assert len(ROWS) > 10


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.split("`")[1])
def test_the_old_name_is_gone_and_the_new_one_exists(row):
    old, new = re.findall(r"\| `([\w.]+)`", row)
    assert not exists(old)
    assert exists(new)

"""Values whose meaning depends on the parameter that takes them."""

import pytest
from planning import calls, tool

SEND = tool("send_message", "Send a text message.", to=str, text=str)
RATE = {"type": "number", "description": "年利率，百分数"}
DAY = {"type": "string", "enum": ["周五", "周六", "周日"]}
LENDER = {"type": "string", "description": "Who has it now"}


@pytest.mark.parametrize(
    ("question", "to", "text"),
    [
        ("tell dad lunch is at noon", "dad", "lunch is at noon"),
        ("Text Ann the bus is late", "Ann", "the bus is late"),
        ("Text Ann that I will be there", "Ann", "I will be there"),
        ("Tell Ann to bring a coat", "Ann", "bring a coat"),
        ("告诉妈妈我已经到了", "妈妈", "我已经到了"),
    ],
)
def test_what_follows_the_hearer_is_the_message(question, to, text):
    assert calls(question, SEND) == [("send_message", {"to": to, "text": text})]


@pytest.mark.parametrize("question", ["Text Ann", "Text Ann please", "Message Ann for me!"])
def test_a_courtesy_is_not_a_message(question):
    assert calls(question, SEND) == []


@pytest.mark.parametrize(
    ("question", "name", "parameters", "expected"),
    [
        ("Log a 10k run", "log_run", {"km": float}, [{"km": 10}]),
        ("Set my budget to 10k", "set_budget", {"amount": float}, [{"amount": 10000}]),
        ("利率2.5%的利息", "利息", {"rate": RATE}, [{"rate": 2.5}]),
        ("May I see the rainfall for June?", "rainfall", {"month": str}, [{"month": "June"}]),
        ("Get June's rainfall gauge", "rainfall_gauge", {"owner": str}, [{"owner": "June"}]),
        ("Rainfall over 15 years", "rainfall", {"month": int}, []),
        ("周六周日的菜单", "菜单", {"day": DAY}, [{"day": "周六"}, {"day": "周日"}]),
        ("Delete my workout playlist", "delete_playlist", {"name": str}, [{"name": "workout"}]),
        (
            "Lend the saw to Ann",
            "lend",
            {"thing": str, "holder": LENDER},
            [{"thing": "saw", "holder": "Ann"}],
        ),
    ],
)
def test_the_parameter_decides_how_a_value_is_read(question, name, parameters, expected):
    found = calls(question, tool(name, "", **parameters))
    assert [arguments for _, arguments in found] == expected

import ast
from pathlib import Path

from lesson_gate import Gate

# Written by the lesson's `save` on AgentScope 2.0.11. Learners have such files: keep it as it is.
SAVED = Path(__file__).with_name("saved_conversation.json")


class TestMemoryAndSteering(Gate):
    chapter = "13_memory_and_steering"
    wrong = {
        "trim-the-history": """
def trim(messages, limit):
    kept = messages[1:][-limit:]
    while kept[0]["role"] == "tool":
        kept = kept[1:]
    return [messages[0], *kept]
""",
        "forget-a-note": """
def make_forget(path):
    def forget(topic: str):
        "Forget notes."
        lines = path.read_text("utf-8").splitlines(keepends=True)
        kept = [line for line in lines if topic.lower() not in line.lower()]
        path.write_text("".join(kept), "utf-8")
        return f"Removed {len(lines) - len(kept)} notes."
    return forget
""",
        "answer-within": """
async def answer_within(agent, text, seconds):
    said = await asyncio.wait_for(ask(agent, text), seconds)
    return None if "interruption" in said else said
""",
    }
    also_right = {
        "trim-the-history": """
def trim(messages, limit):
    turns = []
    for message in messages[1:]:
        if message["role"] == "user":
            turns.append([])
        turns[-1].append(message)
    while len(turns) > 1 and sum(map(len, turns)) > limit:
        del turns[0]
    return sum(turns, messages[:1])
""",
        "forget-a-note": """
def make_forget(path):
    def forget(topic: str):
        "Forget notes."
        if not topic.strip():
            return "Name a topic."
        lines = path.read_text("utf-8").splitlines()
        kept = [line + "\\n" for line in lines if topic.casefold() not in line.casefold()]
        path.write_text("".join(kept), "utf-8")
        return f"{len(lines) - len(kept)} gone."
    return forget
""",
        "answer-within": """
async def answer_within(agent, text, seconds):
    task = asyncio.create_task(ask(agent, text))
    done, _ = await asyncio.wait([task], timeout=seconds)
    if done:
        return task.result()
    task.cancel()
    await asyncio.wait([task])
""",
    }

    def test_a_new_agent_forgets_and_a_resumed_one_does_not(self, lesson):
        assert lesson.rerun("monday = ").count("tool call:") == 1
        assert "peanuts" not in lesson.rerun("tuesday = ")
        lesson.rerun("def save(")
        trace = lesson.rerun("def load(")
        assert "18°C" in trace and "peanuts" in trace
        assert "True" in lesson.run("'小梅'.encode() in saved.read_bytes()")
        assert "False" in lesson.run("llm.api_key in saved.read_text('utf-8')")

    def test_a_conversation_saved_by_an_earlier_release_still_resumes(self, lesson):
        trace = lesson.rerun("def load(", "load(saved)", f"load(Path({str(SAVED)!r}))")
        assert "18°C" in trace and "peanuts" in trace
        assert "小梅" in lesson.run("show(tuesday)")

    def test_compression_bounds_the_context_and_loses_detail(self, lesson):
        growing = ast.literal_eval(lesson.rerun("async def long_chat("))
        assert growing == sorted(set(growing))
        assert ast.literal_eval(lesson.rerun("small = ", "500", "5000")) == growing
        assert lesson.rerun("print(bounded.state.summary)").strip() == ""
        bounded = ast.literal_eval(lesson.rerun("small = "))
        assert bounded != sorted(bounded) and max(bounded) < 400 < growing[-1]
        summary = lesson.rerun("print(bounded.state.summary)")
        assert "peanuts" in summary and "Beijing" not in summary
        assert "peanuts" not in lesson.run("show(bounded)")
        assert "peanuts" in lesson.rerun("show(bounded, last=1)")

    def test_a_note_reaches_only_its_own_user(self, lesson):
        assert "peanuts" in lesson.rerun("next_month = ")
        xiaomei, tom = lesson.rerun("def agent_for(").splitlines()
        assert "peanuts" in xiaomei and "peanuts" not in tom

    def test_an_interrupted_agent_carries_on(self, lesson):
        assert lesson.rerun("hasty = ").startswith("interrupted")
        trace = lesson.rerun("show(hasty)")
        assert "has been interrupted" in trace and "18°C" in trace

    def test_calls_overlap_unless_they_are_unsafe_or_block(self, lesson):
        in_turn = "['start Beijing', 'end Beijing', 'start Shanghai', 'end Shanghai']"
        together, apart = lesson.rerun("for safe in").splitlines()
        assert "['start Beijing', 'start Shanghai'" in together and in_turn in apart
        waiting = 'await asyncio.sleep(0.4 if city == "Beijing" else 0.1)'
        lesson.rerun("def find_hotel(", waiting, "import time; time.sleep(0.1)")
        assert lesson.rerun("for safe in").count(in_turn) == 2

    def test_the_card_is_filled_from_the_tool(self, lesson):
        assert "{'city': 'Shenzhen', 'temperature': 28}" in lesson.rerun("class WeatherCard(")

from lesson_gate import Gate


class TestFunctionCalling(Gate):
    chapter = "05_function_calling"
    wrong = {
        "describe-a-tool": """
class Length(BaseModel):
    "Convert a length in metres to feet, inches or miles."
    value: float
    unit: str
length_tool = as_tool("convert_length", Length)
""",
        "mend-the-history": """
def add_results(messages, reply):
    return [*messages, reply, run_call(reply.tool_calls[0])]
""",
        "join-a-stream": """
def join_calls(pieces):
    calls = []
    for piece in pieces:
        if piece.get("id"):
            calls.append({"id": piece["id"], "name": piece["function"]["name"], "arguments": ""})
        calls[-1]["arguments"] += piece["function"]["arguments"]
    return [{**call, "arguments": json.loads(call["arguments"])} for call in calls]
""",
    }
    also_right = {
        "describe-a-tool": """
from typing import Literal
class Length(BaseModel):
    "Change units."
    value: float
    unit: Literal["miles", "feet", "inches"]
length_tool = as_tool("convert_length", Length)
""",
        "mend-the-history": """
def add_results(messages, reply):
    messages.append(reply.to_dict())
    messages.extend(map(run_call, reversed(reply.tool_calls)))
    return messages
""",
    }

    def test_the_score_is_the_one_that_the_text_describes(self, lesson):
        assert "Score: 11 of 12" in lesson.rerun("scoreboard(")

    def test_the_suggested_changes_work(self, lesson):
        topic = "retrieval-augmented generation"
        lesson.rerun("question = {", topic, "chain-of-thought prompting")
        lesson.rerun("def ask(")
        assert "2201.11903" in lesson.rerun("def run_call(")
        lesson.rerun("question = {", f"Find the paper on {topic}.", "Hello!")
        assert "tool_calls" not in lesson.rerun("def ask(")
        assert lesson.rerun("def run_call(").strip() == "[]"

    def test_a_renamed_tool_is_called_by_its_new_name(self, lesson):
        trace = lesson.run("""
FUNCTIONS["library_lookup"] = search_arxiv_paper
show(round_trip("Find the BERT paper.", [TOOLS[0], as_tool("library_lookup", PaperSearch)]))
""")
        assert "tool call: library_lookup(" in trace
        assert "1810.04805" in trace

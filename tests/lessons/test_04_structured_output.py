from lesson_gate import Gate


class TestStructuredOutput(Gate):
    chapter = "04_structured_output"
    wrong = {
        "tighten-the-form": """
class NewsSearch(BaseModel):
    query: str = Field(min_length=1)
    days: int = Field(7, description="From 1 to 30.")
    language: Literal["en", "zh"] = "en"
""",
        "add-a-branch": """
class SavePaper(BaseModel):
    "Save a paper."
    tool: Literal["save_paper"]
    title: str
    priority: str = "low"
WIDER_CHOICE = TypeAdapter(WebSearch | PaperSearch | NoTool | SavePaper)
""",
        "strip-the-fence": """
def unfence(reply):
    return reply.replace("```json", "").replace("```", "").strip()
""",
    }
    also_right = {
        "tighten-the-form": """
class NewsSearch(BaseModel):
    language: str = Field("en", pattern="^(en|zh)$")
    query: Annotated[str, Field(min_length=1)]
    days: Annotated[int, Field(gt=0, lt=31)] = 7
""",
        "add-a-branch": """
class SavePaper(BaseModel):
    "Keep it for later."
    tool: Literal["save_paper"] = "save_paper"
    title: str
    priority: Literal["high", "low"] = Field("low")
WIDER_CHOICE = TypeAdapter(SavePaper | Choice)
""",
        "strip-the-fence": """
def unfence(reply):
    lines = reply.strip().splitlines(keepends=True)
    return "".join(lines[1:-1]) if lines[0].startswith("```") else reply
""",
    }

    def test_the_score_is_the_one_that_the_text_describes(self, lesson):
        assert "Score: 9 of 12" in lesson.rerun("scoreboard(assistant)")

    def test_a_number_is_converted_only_when_there_is_no_doubt(self, lesson):
        old = '{"max_results": 2}'
        converted = lesson.rerun("def problems(", old, '{"query": "BERT", "max_results": "3"}')
        assert "max_results=3" in converted
        refused = lesson.rerun("def problems(", old, '{"query": "BERT", "max_results": 2.5}')
        assert "fractional part" in refused

    def test_the_guided_reply_is_fenced_and_holds_the_count(self, lesson):
        assert "```json" in lesson.rerun("GUIDE = ")
        assert "max_results=3" in lesson.rerun("def read_choice(")

    def test_a_retry_mends_the_reply_unless_there_is_only_one_attempt(self, lesson):
        mended = lesson.rerun("def ask_mock(")
        assert mended.count("That is not valid") == 1 and "PaperSearch(" in mended
        once = lesson.rerun("def ask_mock(", '.", ask_mock)', '.", ask_mock, attempts=1)')
        assert "That is not valid" in once and "PaperSearch(" not in once

    def test_no_tool_runs_when_the_attempts_run_out(self, lesson):
        assert lesson.rerun("max_tokens=8").splitlines()[3:] == ["choice: None"]
        assert "Sorry" in lesson.run('assistant("Find the BERT paper.", lambda messages: "{")')

    def test_three_papers_are_reported(self, lesson):
        assert lesson.rerun("def assistant(").count("arxiv id") == 3

    def test_response_format_needs_no_fence_or_retry(self, lesson):
        raw, parsed = lesson.rerun("class Decision(").splitlines()
        assert raw.startswith("{") and "PaperSearch(" in parsed and "LoRA" in parsed

    def test_the_form_holds_one_paper_of_two(self, lesson):
        choice = lesson.rerun("""choose('Find the papers""")
        assert choice.startswith("PaperSearch(") and ("ReAct" in choice) != ("Toolformer" in choice)

    def test_a_wrong_refusal_is_explained(self, lesson):
        lesson.rerun("class NewsSearch(", ' = "en"', "")
        feedback = lesson.rerun('check("tighten-the-form"')
        lesson.rerun("class NewsSearch(")
        assert "language: Field required" in feedback

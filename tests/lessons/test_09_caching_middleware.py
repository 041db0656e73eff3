import asyncio

import pytest
from agentscope.tool import FunctionTool
from lesson_gate import Gate, text_of

from toolcourse.lessons.caching_middleware import Cache
from toolcourse.lessons.database_tool import USERS_SCHEMA, create_users_database, make_sql_tool


def saw(lesson, source):
    """What Run All printed for the first cell that holds `source`."""
    return text_of(next(c for c in lesson.first if c.cell_type == "code" and source in c.source))


class TestCachingMiddleware(Gate):
    chapter = "09_caching_middleware"
    wrong = {
        "hide-emails": """
class HideEmails(ToolMiddlewareBase):
    async def on_tool_call(self, tool, input_kwargs, next_handler):
        async for chunk in next_handler(**input_kwargs):
            yield ToolChunk(
                content=[TextBlock(text=EMAIL.sub("[hidden]", b.text)) for b in chunk.content]
            )
""",
        "mend-the-cache": """
class MendedCache(FirstCache):
    async def on_tool_call(self, tool, input_kwargs, next_handler):
        key = (tool.name, json.dumps(input_kwargs, sort_keys=True))
        if key not in self.saved:
            self.saved[key] = [chunk async for chunk in next_handler(**input_kwargs)]
        for chunk in self.saved[key]:
            yield chunk
""",
        "clear-after-a-write": """
class ClearAfter(ToolMiddlewareBase):
    def __init__(self, cache):
        self.cache = cache
    async def on_tool_call(self, tool, input_kwargs, next_handler):
        async for chunk in next_handler(**input_kwargs):
            yield chunk
        self.cache.clear()
""",
    }
    also_right = {
        "hide-emails": """
class HideEmails(ToolMiddlewareBase):
    async def on_tool_call(self, tool, input_kwargs, next_handler):
        async for chunk in next_handler(**input_kwargs):
            for block in chunk.content:
                block.text = EMAIL.sub("[hidden]", block.text)
            yield chunk
""",
        "mend-the-cache": "MendedCache = Cache",
    }

    def test_three_wordings_make_one_query(self, lesson):
        lines = saw(lesson, "async def morning").splitlines()
        calls = [line for line in lines if line.startswith("tool call:")]
        assert (len(calls), len(set(calls))) == (3, 1)

    def test_taking_the_cache_away_changes_the_hit_count(self, lesson):
        without = lesson.rerun("layers = [cache]", "layers = [cache]", "layers = []")
        assert "hits: 0, misses: 0" in without
        assert without.count("database: calling") == 3
        cached = lesson.rerun("layers = [cache]")
        assert "hits: 2, misses: 1" in cached
        assert cached.count("database: calling") == 1

    def test_a_different_question_is_a_miss(self, lesson):
        lesson.run('QUESTIONS.append("How many inactive users are there?")')
        said = lesson.rerun("layers = [cache]")
        lesson.run("QUESTIONS.pop()")
        assert "hits: 2, misses: 2" in said

    def test_the_helper_still_works_with_the_layers_taken_off(self, lesson):
        assert "[[4]]" in lesson.rerun("logged =", '[Log("outer"), Log("inner")]', "[]")

    def test_no_tool_here_finds_a_paper(self, lesson):
        assert "tool call" not in saw(lesson, "Find the paper")

    def test_the_first_cache_gives_the_wrong_weather(self, lesson):
        assert "Shanghai: 22°C, sunny" in saw(lesson, "def get_weather")

    def test_a_stream_is_passed_on_at_once_and_replayed(self, lesson):
        miss, hit = saw(lesson, "def list_names").split("hit")
        assert miss.index("received Alice") < miss.index("fetching Bob")
        assert hit.split() == ["received", "Alice", "received", "Bob"]

    def test_a_result_expires_at_five_minutes(self, lesson):
        assert "299 s: hits 2, misses 1\nat 300 s: hits 2, misses 2" in saw(lesson, "now = 0")

    def test_a_write_leaves_a_stale_answer(self, lesson):
        before, _, after, cleared = saw(lesson, "bring Bob back").strip().splitlines()
        assert "[[4]]" in before and "[[4]]" in after and "[[3]]" in cleared

    def test_a_hit_skips_the_inner_layers(self, lesson):
        said = saw(lesson, "log outside")
        assert (said.count("outside: calling"), said.count("inside: calling")) == (2, 1)

    def test_the_cache_saves_no_tokens(self, lesson):
        lines = saw(lesson, "meter = Meter()").strip().splitlines()
        without, cached = (line.partition(": ")[2] for line in lines)
        assert without == cached
        assert cached.startswith("6 model calls") and " 0 tokens" not in cached


def use(tool, **arguments):
    async def collect():
        return [chunk.content[0].text async for chunk in await tool(**arguments)]

    return asyncio.run(collect())


def test_a_broken_stream_is_not_kept():
    def broken():
        yield "half"
        raise ConnectionError

    cache = Cache()
    for _ in range(2):
        with pytest.raises(ConnectionError):
            use(FunctionTool(broken, middlewares=[cache]))
    assert (cache.hits, cache.misses) == (0, 2)


def test_an_outage_of_the_database_is_not_kept(tmp_path):
    path = tmp_path / "users.db"
    tool = make_sql_tool(path, USERS_SCHEMA, middlewares=[Cache()])
    assert use(tool, sql="SELECT COUNT(*) FROM users")[0].startswith("Error:")
    create_users_database(path)
    assert "[[5]]" in use(tool, sql="SELECT COUNT(*) FROM users")[0]


def test_expired_results_are_dropped_even_if_never_asked_for_again():
    cache = Cache(ttl=10, clock=iter([0, 1, 20]).__next__)
    tool = FunctionTool(lambda word: word, "echo", middlewares=[cache])
    assert [use(tool, word=word) for word in "abc"] == [["a"], ["b"], ["c"]]
    assert len(cache.saved) == 1

"""Built from chapters/15_text_to_sql.md. Edit that, then run `make notebooks`."""

from collections.abc import AsyncIterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from agentscope import event as events
from agentscope.agent import Agent
from agentscope.message import UserMsg
from agentscope.tool import FunctionTool

from toolcourse.lessons.agentscope_agent import make_agent, make_model
from toolcourse.lessons.caching_middleware import Cache
from toolcourse.lessons.database_tool import make_sql_tool, open_read_only
from toolcourse.lessons.retrieval import Embed, HybridIndex
from toolcourse.tables import describe_table


def table_names(path: Path) -> list[str]:
    with closing(open_read_only(path)) as connection:
        rows = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        return [name for (name,) in rows]


def table_card(path: Path, table: str, question: str = "") -> str:
    """What a model needs to know to query a table. Values that `question` names are included."""
    with closing(open_read_only(path)) as connection:
        return describe_table(connection, table, question)


def make_metadata_tool(path: Path, embed: Embed | None = None, top_k: int = 3) -> FunctionTool:
    """The tool `match_metadata`, for the tables that the database has now."""
    names = {table_card(path, name): name for name in table_names(path)}
    index = HybridIndex(list(names), embed)

    def match_metadata(question: str) -> str:
        """Find the tables that could answer a question, and return their schemas.

        Args:
            question: What the user wants to know, in plain words.
        """
        found = index.search(question, top_k)
        spare = [card for card in names if card not in found]  # a small database is shown whole
        cards = [*found, *spare][:top_k]
        return "\n\n".join(table_card(path, names[card], question) for card in cards)

    return FunctionTool(match_metadata, is_read_only=True)  # type: ignore[arg-type]


SYSTEM_PROMPT = """You answer questions about a SQLite database, in the user's language.
Call match_metadata to find the right tables, unless you have seen their schemas already.
Then call execute_sql. Let the query do any arithmetic. If it fails, look up the schema again.
Take every figure from a query's result, and give its unit.
If a result is empty or null, say that there is no data. Never guess."""


def make_assistant(
    llm: object, path: Path, embed: Embed | None = None, cache: Cache | None = None
) -> Agent:
    """An agent that answers from the database at `path`, using `llm` or `llm.mock`."""
    match_metadata = make_metadata_tool(path, embed)
    execute_sql = make_sql_tool(path, "", middlewares=[cache or Cache()])
    return make_agent(make_model(llm), [match_metadata, execute_sql], SYSTEM_PROMPT)


class Step(NamedTuple):
    kind: str  # "call", "result", "error" or "text"
    text: str = ""
    tool: str = ""
    arguments: str = ""


async def steps(agent: Agent, question: str) -> AsyncIterator[Step]:
    """Put a question to the agent, and report each step as it happens."""
    tools, arguments, results = {}, {}, {}
    async for event in agent.reply_stream(UserMsg("user", question)):
        key = getattr(event, "tool_call_id", "")
        if isinstance(event, events.ToolCallStartEvent):
            tools[key], arguments[key], results[key] = event.tool_call_name, "", ""
        elif isinstance(event, events.ToolCallDeltaEvent):
            arguments[key] += event.delta
        elif isinstance(event, events.ToolResultStartEvent):
            yield Step("call", "", tools[key], arguments[key])
        elif isinstance(event, events.ToolResultTextDeltaEvent):
            results[key] += event.delta
        elif isinstance(event, events.ToolResultEndEvent):
            kind = "result" if event.state == "success" else "error"
            yield Step(kind, results[key], tools[key], arguments[key])
        elif isinstance(event, events.TextBlockDeltaEvent):
            yield Step("text", event.delta)

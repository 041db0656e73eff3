"""From a question to a query: what to select, how to group it, and in what order."""

from dataclasses import replace

from mock_llm.sql.arithmetic import share_of, two_columns, two_rows
from mock_llm.sql.conditions import read_conditions
from mock_llm.sql.linking import link
from mock_llm.sql.mentions import PART, Mention
from mock_llm.sql.outputs import (
    LEVELS,
    count_of,
    is_row,
    money_columns,
    named_output,
    read_group,
    row_label,
    summarised,
)
from mock_llm.sql.query import CannotTell, Output, Query
from mock_llm.sql.ranking import rank
from mock_llm.sql.reading import NOTHING, NOUNS, Reading, is_vague
from mock_llm.sql.schema import Table

# If one of these is left over, the query would answer a different question.
WEIGHTY: tuple[str, ...] = (
    "number",
    "date",
    "ordinal",
    "not",
    "than",
    ">",
    "<",
    ">=",
    "<=",
    "more",
    "less",
    "most",
)
WEIGHTY += ("least", "average", "difference", "minus", "ratio", "share", "plus", "times", "beyond")
WEIGHTY += ("adjective", "missing", "change", "fall", "before", "after", "since", "value")


def plan(question: str, tables: tuple[Table, ...]) -> Query:
    """The query that answers a question. Raises CannotTell instead of guessing."""
    r = Reading(question, *link(question, tables))
    links = tuple((m.text, m.column.name) for m in r.mentions if m.column and not is_vague(m))
    _refuse(r.free("beyond"))
    # 多大 is "how big": its 多 is no adjective.
    r.take(*(m for m in r.free("adjective") if m.text == "多" and r.near(m, 1).adjective))
    conditions = tuple(read_conditions(r))
    # "30 minutes long" only repeats the unit.
    repeats = [m for m in r.free("adjective") if r.near(m, -2).kind == "number" and not m.lead]
    r.take(*(m for m in repeats if r.near(m, -3) not in r.free("than")))
    query = Query(r.source, (), conditions, links=links, loose=any(map(_is_loose, r.mentions)))
    _refuse([word for word in r.free("unknown") if not _harmless(r, word, bool(conditions))])
    query = two_rows(r, query) or share_of(r, query) or _shape(r, query)
    _refuse(r.free(*WEIGHTY))
    if not query.group and query.outputs[-1].how in ("SUM", "COUNT"):
        _refuse(r.free("each", "trend"))  # one grand total is no breakdown
    return query


def _is_loose(mention: Mention) -> bool:
    senses = mention.senses
    weights = [*senses.columns.values(), *senses.values.values(), *senses.tables.values()]
    if mention.kind in ("column", "value", "table"):
        return max(weights) < PART or (mention.otherwise == "thing" and max(weights) < 0.9)
    return mention.kind in ("unknown", "thing")


def _refuse(words: list[Mention]) -> None:
    if words:
        raise CannotTell("word", words[0].text)


def _harmless(r: Reading, word: Mention, filtered: bool) -> bool:
    """Whether its place shows an unknown word to be neither a filter nor a quantity."""
    before, after = r.near(word, -1), r.near(word, 1)
    anchored = after in r.taken or after.kind in ("most", "least", "each", "count", "by")
    if before.kind in ("number", "value") and not word.lead:
        return True  # a unit, or what the value is: "5 laps", "the Oslo office"
    if word.text[0].isupper() and word.start and not (before.kind == "value" or r.chinese):
        return False  # a name, such as a place, that the table has no column for
    if any(m.otherwise == "thing" and is_vague(m) for m in r.measures()):
        return False  # in "how many people left", the unknown word is what says which figure
    if word.value:
        if len(word.text) > 1 and r.is_measure(after) and not after.lead:
            return False  # it is the first half of a name that no column has
        if word.value[0] in "vdqfmr":
            return len(word.text) == 1 or anchored or before in r.taken
    elif anchored and (after.lead or word.text.endswith(("ed", "ing")) or after.kind != "value"):
        return before.kind not in ("sum", "average") and (
            after.kind != "number" or bool(after.lead)
        )
    # The name of what is being listed or ranked: "which gadgets", "the cheapest gadget".
    modifies = (
        after.kind in ("column", "unknown", *NOUNS) and not after.lead and not r.is_measure(after)
    )
    listed = before.kind in ("which", "number") or bool(
        before.adjective and not before.adjective.plain
    )
    listed |= word.lead.endswith("的") and (before in r.taken or before.kind in ("most", "least"))
    return listed and not modifies and (filtered or bool(r.free("most", "least")))


def _shape(r: Reading, query: Query) -> Query:
    """The common kinds of question: list, count, total, average and rank, whole or by group."""
    fixed = {c.column for c in query.conditions if len(c.picks) == 1}
    one_row = any(column.unique for column in fixed) and (
        not r.source.joins or all(a.unique and b.unique for a, b in r.source.joins)
    )
    derived = two_columns(r)
    group = read_group(r, query)
    nouns = [(m, o) for m in r.mentions if (o := named_output(r, m)) and o.column not in fixed]
    if any(not is_vague(m) for m, _ in nouns if m.column):
        nouns = [
            (m, o)
            for m, o in nouns
            if not m.column or not is_vague(m) or r.near(m, -1).kind == "which"
        ]
    ranks = r.free("most", "least") or (
        r.free("more", "less", "adjective") if group and not r.free("than", "each") else []
    )
    if ranks:
        return rank(r, query, ranks, nouns, derived, group)
    counts = r.free("count", "amount")
    heads = [m for word in counts for m in (r.near(word, 1), r.near(word, 2), r.near(word, -1))]
    counted = next(
        (m for m in heads if m not in r.taken and (m.column or m.kind in NOUNS)), NOTHING
    )
    measures = r.measures()
    if (
        r.free("which", "who")
        and nouns
        or (counted.kind in NOUNS and counted.text != "人")
        or (counted.column and not r.is_measure(counted))
    ):
        measures = [
            m for m in measures if not is_vague(m) or r.free("sum", "average") and not counts
        ]
    if counted.kind in NOUNS and not r.chinese and r.free("count"):  # things are never a price
        measures = [m for m in measures if m.column and not m.column.concepts & LEVELS]
    columns = list(dict.fromkeys(r.use(m) for m in measures))
    for word in r.free("adjective", "amount") if not derived else ():  # "how old", "how much"
        asked = word.lead.endswith("how") or r.chinese
        if asked and (described := r.measured_by(word)):
            r.take(word)
            columns += [described[0]] * (described[0] not in columns)
        elif word.kind == "amount" and not columns:
            columns = money_columns(r)
    if (
        counts
        and not columns
        and not derived
        and r.chinese
        and r.near(counts[0], 1).text in ("钱", "元")
    ):
        columns = money_columns(r)
    values = [derived] if derived else [Output(r.source.ref(c), c) for c in columns]
    summary = "AVG" if r.take_all("average") else "SUM" if r.take_all("sum") and not one_row else ""
    additive = not any(c.concepts & LEVELS or c.formula[1:2] == ("/",) for c in columns)
    listing = bool(nouns and r.free("which", "who")) or r.source.tables[0].label.role == "year"
    if values and not summary and not one_row:
        if (group and not is_row(r, group)) or (counts and additive and not listing and not group):
            summary = "SUM"
        if group and summary and not additive and not counts and "price" not in columns[0].concepts:
            raise CannotTell("summary", columns[0].name)
    having = any(c.having for c in query.conditions)
    if having and not group:
        if not nouns or counts:
            raise CannotTell("word", next(c.said for c in query.conditions if c.having))
        group = nouns[0][1]
    if not values and (
        r.free("count")
        or (group and not having and not is_row(r, group))
        or (summary == "SUM" and not r.free("which"))
    ):
        if any(m.kind == "unknown" and m not in r.taken and m in heads[:1] for m in r.mentions) or (
            one_row and not nouns and not r.free(*NOUNS)
        ):
            raise CannotTell("measure", r.question)
        if one_row and not nouns and any(column.role == "year" for column in fixed):
            raise CannotTell("measure", r.question)  # a year's one row is not what was counted
        shown = next((o for m, o in nouns if m is counted), None)
        if (
            shown
            and r.chinese
            and counted.start < counts[0].start
            and counts[0].kind == "count"
            and r.near(counts[0], 1) is NOTHING
            and counts[0].lead in ("是", "为")
        ):
            return replace(query, outputs=(shown,))  # 电话是多少 asks for the text
        if not counts and not r.free(*NOUNS) and not nouns:
            raise CannotTell("measure", r.question)
        values, summary = [count_of(r, shown)], "COUNT"
    elif summary and not values:
        raise CannotTell("measure", r.question)
    if summary or having:
        outputs = [summarised(value, summary) for value in values]
        if group:
            return replace(
                query, outputs=(group, *outputs), group=group.sql, order=_order(r, outputs)
            )
        return replace(query, outputs=tuple(outputs))
    names = [output for _, output in nouns]
    if (
        not values
        and not names
        and not (r.free("which", *NOUNS, "who") or (query.conditions and not r.free("unknown")))
    ):
        raise CannotTell("measure", r.question)
    if not values and not names and one_row:
        values = [
            Output(r.source.ref(c), c) for c in r.source.columns if c not in fixed and not c.formula
        ]
    aggregated = bool(derived and "SUM(" in derived.sql)
    if group or (not names and not one_row and not aggregated):
        names = [group or row_label(r), *names]
    outputs = list(dict.fromkeys(names + values))
    order = _order(r, values) or (
        group.sql if group and group.column and group.column.role in ("year", "date") else ""
    )
    repeats = not values and not any(
        o.column and o.column.unique and not r.source.joins for o in outputs
    )
    return replace(
        query,
        outputs=tuple(outputs),
        order=order,
        distinct=repeats,
        group=group.sql if group and aggregated else "",
    )


def _order(r: Reading, values: list[Output]) -> str:
    words = r.take_all("sort", "ascending", "descending")
    return (
        values[-1].sql + " DESC" * any(m.kind == "descending" for m in words)
        if words and values
        else ""
    )

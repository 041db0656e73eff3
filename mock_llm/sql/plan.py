"""From a question to a query: what to select, how to group it, and in what order."""

from dataclasses import replace

from mock_llm.sql.conditions import NOUNS, read_conditions
from mock_llm.sql.linking import link
from mock_llm.sql.mentions import Mention
from mock_llm.sql.query import CannotTell, Output, Query
from mock_llm.sql.reading import NOTHING, Reading, direction, is_vague
from mock_llm.sql.schema import Column, Table

# Adding up one of these is rarely what is meant, unless the question says "total".
LEVELS = {"price", "age", "rating", "score", "temperature", "height", "speed", "weight", "pay"}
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
SIGNS = {"difference": "-", "minus": "-", "ratio": "/", "share": "/", "plus": "+", "times": "*"}


def plan(question: str, tables: tuple[Table, ...]) -> Query:
    """The query that answers a question. Raises CannotTell instead of guessing."""
    r = Reading(question, *link(question, tables))
    links = tuple((m.text, m.column.name) for m in r.mentions if m.column and not is_vague(m))
    _refuse(r.free("beyond"))
    # 多大 is "how big": its 多 is no adjective.
    r.take(*(m for m in r.free("adjective") if m.text == "多" and r.near(m, 1).adjective))
    conditions = tuple(read_conditions(r))
    # "30 minutes long" only repeats the unit.
    r.take(*(m for m in r.free("adjective") if r.near(m, -2).kind == "number" and not m.lead))
    query = Query(r.source, (), conditions, links=links)
    _refuse([word for word in r.free("unknown") if not _harmless(r, word, bool(conditions))])
    query = _two_rows(r, query) or _share(r, query) or _shape(r, query)
    _refuse(r.free(*WEIGHTY))
    if not query.group and query.outputs[-1].how in ("SUM", "COUNT"):
        _refuse(r.free("each", "trend"))  # one grand total is no breakdown
    return query


def _refuse(words: list[Mention]) -> None:
    if words:
        raise CannotTell("word", words[0].text)


def _harmless(r: Reading, word: Mention, filtered: bool) -> bool:
    """Whether its place shows an unknown word to be neither a filter nor a quantity."""
    before, after = r.near(word, -1), r.near(word, 1)
    anchored = after in r.taken or after.kind in ("most", "least", "each", "count", "by")
    if before.kind in ("number", "value") and not word.lead:
        return True  # a unit, or what the value is: "5 laps", "the Oslo office"
    if word.value:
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


def _arithmetic(r: Reading) -> Output | None:
    """Two columns made into one: a difference, a ratio, a sum or a product."""
    pair = list({m.column: m for m in r.measures()}.values())
    if len(pair) == 1:
        pair = list({m.column: m for m in r.mentions if r.is_measure(m)}.values())
    if len(pair) != 2:
        return None
    first, second = pair
    between = r.near(first, 1)
    words = r.free(*SIGNS) or r.free("than")
    if not words and (
        between.kind == "each"
        or (
            r.free("sum")
            and between.kind == "and"
            and not r.free("each", "by")
            and "分别" not in r.question
            and r.free("sum")[0].text.lower() not in ("total", "总")
        )
    ):
        words = [between]
    if not words:
        return None
    kind = words[0].kind
    sign = SIGNS.get(kind) or {"than": "-", "each": "/", "and": "+"}[kind]
    grade = r.free("more", "less", "adjective") if r.free("than") else []
    part_last = (
        kind == "share"
        and not r.chinese
        and words[0].start < first.start
        and not second.lead.startswith(("of", "out"))
        and between.kind != "to"
    )
    if part_last or (sign == "-" and grade and direction(grade[0]) < 0):
        first, second = second, first
    r.take(*words, *grade, *r.free("than"))
    a, b = (r.source.ref(r.use(m)) for m in (first, second))
    if sign == "/" and not r.free("most", "least", "average") and not r.free("which"):
        a, b = f"SUM({a})", f"SUM({b})"
        r.take_all("sum")
    sql = f"{a} {sign} {b}"
    if sign == "/":
        sql = f"ROUND({100.0 if kind == 'share' else 1.0} * {sql}, {2 if kind == 'share' else 3})"
    if kind == "difference" and not r.free("most", "least"):
        sql = f"ABS({sql})"
    return Output(sql, None, "share" if kind == "share" else sign)


def _measure(r: Reading, word: Mention) -> tuple[Column, int] | None:
    """The column that "highest" or "cheaper" is about, and -1 if its scale runs backwards."""
    specific = bool(word.adjective and not word.adjective.plain)
    after, before = r.near(word, 1), r.near(word, -1)
    while after.kind in ("sum", "average", "number", "count") and after.lead != "的":
        after = r.near(after, 1)
    while before.kind in ("sum", "average", "ordinal", "verb"):
        before = r.near(before, -1)
    by = [r.near(m, step) for m in r.free("by") for step in (1, 2)]
    beside = [before, *by] if r.chinese else [after, *by] if specific else [after, *by, before]
    described = r.measured_by(word) if specific else None
    for mention in beside:
        if r.is_measure(mention) and not (described and is_vague(mention)):
            column = r.use(mention)
            return described if described and described[0] == column else (column, 1)
    if described or (described := r.measured_by(word)):
        return described
    if specific:
        raise CannotTell("measure", word.text)
    if free := r.measures():
        return r.use(min(free, key=lambda m: abs(m.start - word.start))), 1
    return None


def _two_rows(r: Reading, query: Query) -> Query | None:
    """One quantity in two rows, or two groups of rows: how much more is A than B?"""
    pair = next((c for c in query.conditions if len(c.picks) == 2), None)
    words = r.free("ratio", "difference", "minus", "change", "fall")
    grade = r.free("more", "less", "adjective")
    if not pair or not (words or (grade and r.free("than") and r.free("count", "amount"))):
        return None
    if len({m.column for m in r.measures()}) > 1 or r.free("most", "least"):
        return None
    word = (grade or words)[0]
    column, sign = _measure(r, word) or (None, 1)
    if not column and not r.free("count", *NOUNS):
        raise CannotTell("measure", word.text)
    summary = "AVG" if r.take_all("average") else "SUM"
    value = f"{summary}({r.source.ref(column)})" if column else "COUNT(*)"
    rest = [c.sql for c in query.conditions if c is not pair]
    left = pair.sql.rpartition(" IN (")[0]
    a, b = (f"({r.source.select(value, [f'{left} = {pick}', *rest])})" for pick in pair.picks)
    kind = words[0].kind if words else "minus"
    if kind in ("change", "fall") and pair.picks[0] < pair.picks[1]:
        a, b = b, a  # the later year first
    if kind == "fall" or (kind == "minus" and direction(word) * sign < 0):
        a, b = b, a
    sql, how = f"{a} - {b}", kind if kind in ("change", "fall") else "-"
    if kind == "ratio":
        sql, how = f"1.0 * {a} / {b}", "/"
    elif r.take_all("share"):
        base = a if kind == "fall" or direction(word) * sign < 0 else b
        sql, how = f"100.0 * ({sql}) / {base}", "share"
    elif kind == "difference":
        sql = f"ABS({sql})"
    r.take(*words, *grade, *r.free("than"))
    output = Output(f"ROUND({sql}, 2)", column if how not in ("/", "share") else None, how)
    return replace(query, outputs=(output,), standalone=True)


def _share(r: Reading, query: Query) -> Query | None:
    """What part of the rows, or of a total, meets a condition."""
    words, measures = r.free("share"), r.measures()
    if not words or not query.conditions or len({m.column for m in measures}) > 1:
        return None
    if r.free("most", "least", "each"):
        return None
    earlier = [c for c in query.conditions if c.at < words[0].start]
    part = earlier[-1] if earlier else query.conditions[-1]
    rest = tuple(c for c in query.conditions if c is not part)
    value = (
        f"SUM({r.source.ref(r.use(measures[0]))})"
        if measures and not is_vague(measures[0])
        else "COUNT(*)"
    )
    r.take(*words)
    sql = f"ROUND(100.0 * {value} FILTER (WHERE {part.sql}) / {value}, 2)"
    return replace(query, outputs=(Output(sql, None, "share"),), conditions=rest)


def _named(r: Reading, mention: Mention) -> Output | None:
    """What to show for a noun: its own column, or the name of its table's rows."""
    column = mention.column
    owner = next((t for t in r.source.tables if t.name in mention.senses.tables), None)
    if mention.kind == "table" and owner:
        column = owner.label
    elif mention.kind in ("who", "where", "when"):
        concepts = {"who": {"person", "staff", "pupil"}, "where": {"place", "shop"}, "when": set()}
        fits = [c for c in r.with_role("text") if c.concepts & concepts[mention.kind]]
        fits += r.with_role("date", "year") if mention.kind == "when" else []
        hinted = [m.column for m in r.free("column") if m.column in fits]
        labels = (
            [
                t.label
                for t in r.source.tables
                if "name" in t.label.concepts
                and "title" not in t.label.name.lower()
                and t.label.title[-1:] != ("名",)
                or t.label.name == "姓名"
            ]
            if mention.kind == "who"
            else []
        )
        column = next(iter(hinted or labels or fits), None)
    if not column or mention in r.taken or column.role == "number":
        return None
    if column.role == "key" or column.title[-1:] == ("id",):  # "which customer" wants a name
        table = owner or next(t for t in r.source.tables if t.name == column.table)
        column = (
            table.label
            if mention.senses.columns.get(column, 0) < 0.95 and (owner or column.unique)
            else column
        )
    sql = r.source.ref(column)
    if column.role == "date" and (
        unit := {"year": 4, "年": 4, "month": 7, "月": 7}.get(mention.text.lower().rstrip("s份"))
    ):
        sql = f"substr({sql}, 1, {unit})"
    return Output(sql, column)


def _shape(r: Reading, query: Query) -> Query:
    """The common kinds of question: list, count, total, average and rank, whole or by group."""
    fixed = {c.column for c in query.conditions if len(c.picks) == 1}
    one_row = any(column.unique for column in fixed) and (
        not r.source.joins or all(a.unique and b.unique for a, b in r.source.joins)
    )
    derived = _arithmetic(r)
    group = _group(r, query)
    nouns = [(m, o) for m in r.mentions if (o := _named(r, m)) and o.column not in fixed]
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
        return _rank(r, query, ranks, nouns, derived, group)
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
            columns = _money(r)
    if (
        counts
        and not columns
        and not derived
        and r.chinese
        and r.near(counts[0], 1).text in ("钱", "元")
    ):
        columns = _money(r)
    values = [derived] if derived else [Output(r.source.ref(c), c) for c in columns]
    summary = "AVG" if r.take_all("average") else "SUM" if r.take_all("sum") and not one_row else ""
    additive = not any(c.concepts & LEVELS or c.formula[1:2] == ("/",) for c in columns)
    listing = bool(nouns and r.free("which", "who")) or r.source.tables[0].label.role == "year"
    if values and not summary and not one_row:
        if (group and not _is_row(r, group)) or (counts and additive and not listing and not group):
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
        or (group and not having and not _is_row(r, group))
        or (summary == "SUM" and not r.free("which"))
    ):
        if any(m.kind == "unknown" and m not in r.taken and m in heads[:1] for m in r.mentions) or (
            one_row and not nouns and not r.free(*NOUNS)
        ):
            raise CannotTell("measure", r.question)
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
        values, summary = [_count(r, shown)], "COUNT"
    elif summary and not values:
        raise CannotTell("measure", r.question)
    if summary or having:
        outputs = [_summarised(value, summary) for value in values]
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
        names = [group or _label(r), *names]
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


def _money(r: Reading) -> list[Column]:
    for concept in ("price", "money", "pay", "revenue"):
        if found := [c for c in r.with_role("number") if concept in c.concepts]:
            return found
    raise CannotTell("measure", r.question)


def _label(r: Reading) -> Output:
    """The name of a row. Of joined tables, the one that no condition has pinned down."""
    pinned = {c for m in r.mentions if m.kind == "value" for c, _ in m.senses.values}
    label = min(
        (t.label for t in r.source.tables),
        key=lambda c: (c in pinned, c.role == "key" or c.title[-1:] == ("id",)),
    )
    return Output(r.source.ref(label), label)


def _is_row(r: Reading, name: Output) -> bool:
    """Whether each value of this output stands for one row, so that there is nothing to group."""
    column = name.column
    once = all(
        b.unique if column and a.table == column.table else a.unique for a, b in r.source.joins
    )
    return bool(column and column.unique and once and not name.sql.startswith("substr("))


def _group(r: Reading, query: Query) -> Output | None:
    """What the answer has one line for: "per city", a trend's years, or the values compared."""
    for word in r.free("each", "by"):
        noun = r.near(word, 1)
        if word.kind == "by" and r.near(word, -1).kind in ("each", "verb"):
            continue
        if found := _named(r, noun) or (noun.kind == "thing" and _label(r)):
            if found.column and found.column.unique and r.free("average") and _is_row(r, found):
                r.take(noun)  # "average cost per trip"
                continue
            r.take(word, noun)
            return found
        if (
            r.is_measure(noun)
            and word.kind == "each"
            and noun.column
            and len(r.measures()) + len(r.free("count")) > 1
            and not is_vague(noun)
        ):
            r.take(word)
            return Output(r.source.ref(r.use(noun)), noun.column)
    calendar = r.with_role("year", "date")
    if calendar and (r.take_all("trend") or (not r.free("most", "least") and r.take_all("change"))):
        r.take_all("change")
        return Output(r.source.ref(calendar[0]), calendar[0])
    several = [c.column for c in query.conditions if len(c.picks) > 1]
    apart = (
        r.free("more", "less", "adjective", "each")
        or "分别" in r.question
        or not r.free("sum", "count", "average", "most", "least", "which", "who")
    )
    if several and apart:
        return Output(r.source.ref(several[0]), several[0])
    return None


def _count(r: Reading, noun: Output | None) -> Output:
    """COUNT(*), or a count of different values if the noun's column repeats them."""
    column = noun.column if noun else None
    different = r.take_all("distinct")
    if different and not noun:
        raise CannotTell("measure", different[0].text)
    if noun and column and not _is_row(r, noun):
        label = any(column == table.label for table in r.source.tables)
        if (
            different
            or not label
            or (r.source.joins and column.unique)
            or not any(m.kind == "table" for m in r.mentions)
        ):
            return Output(f"COUNT(DISTINCT {noun.sql})", column, "COUNT")
    return Output("COUNT(*)", None, "COUNT")


def _summarised(value: Output, summary: str) -> Output:
    if summary not in ("SUM", "AVG") or "SUM(" in value.sql:
        return value
    sql = f"SUM({value.sql})" if summary == "SUM" else f"ROUND(AVG({value.sql}), 2)"
    return Output(sql, value.column, summary)


def _order(r: Reading, values: list[Output]) -> str:
    words = r.take_all("sort", "ascending", "descending")
    return (
        values[-1].sql + " DESC" * any(m.kind == "descending" for m in words)
        if words and values
        else ""
    )


def _rank(
    r: Reading,
    query: Query,
    words: list[Mention],
    nouns: list[tuple[Mention, Output]],
    derived: Output | None,
    group: Output | None,
) -> Query:
    """The highest or lowest: the rows that hold it, the top group, or just the figure."""
    word = next((m for m in words if m.adjective), words[0])
    if len({direction(m) for m in words if m.adjective or m.text.lower() not in ("top", "前")}) > 1:
        return _both_ends(r, query, words)
    if sum(bool(m.adjective) for m in words) > 1:
        raise CannotTell("word", words[-1].text)
    asked = [
        m
        for m, _ in nouns
        if m.kind in ("who", "when", "where")
        or "which" in (r.near(m, -1).kind, r.near(m, -2).kind)
        and r.near(m, -1).kind not in ("most", "least")
    ]
    subject = next((o for m, o in nouns if m in asked), nouns[0][1] if nouns else None)
    neighbour = r.near(word, -1 if r.chinese else 1)
    neighbour = (
        r.near(neighbour, -1 if r.chinese else 1)
        if neighbour.kind in ("count", "verb")
        else neighbour
    )
    by_amount = not word.adjective or not word.adjective.concepts  # most, fewest, 最多
    tallied = (
        by_amount
        and word.text.lower() not in ("top", "bottom", "前")
        and (
            neighbour.kind in (*NOUNS, "value")
            or bool(neighbour.column and neighbour.column.role != "number")
        )
    )
    tallied &= not any(not is_vague(m) for m in r.measures())
    column, sign = (
        (None, 1)
        if derived or (tallied and subject and not _is_row(r, subject))
        else _measure(r, word) or (None, 1)
    )
    summary = "AVG" if r.take_all("average") else "SUM" if r.take_all("sum") else ""
    key = derived or (Output(r.source.ref(column), column) if column else _count(r, None))
    number = next(iter(r.take_all("number")), None)
    place = next(iter(r.take_all("ordinal")), None)
    r.take(*words)
    down = direction(word) * sign > 0
    each = group if group and not any(c.column == group.column for c in query.conditions) else None
    subject = subject if each else group or subject
    if key.how == "COUNT" and (
        not subject or _is_row(r, subject) or not (by_amount or r.free("count"))
    ):
        raise CannotTell("measure", word.text)
    extreme = Output(f"{'MAX' if down else 'MIN'}({key.sql})", key.column, "MAX" if down else "MIN")
    if each:
        if summary or number or key.how == "COUNT":
            raise CannotTell("word", word.text)
        # SQLite takes a bare column from the row that holds the MAX or MIN.
        return replace(query, outputs=(each, subject or _label(r), extreme), group=each.sql)
    subject = subject or _label(r)
    additive = bool(column and column.role == "number" and not column.concepts & LEVELS)
    about_row = (
        len(nouns) > 1
        or any(m.start > word.start for m in r.free(*NOUNS))
        and not r.chinese
        and not by_amount
    )
    if (
        not summary
        and not _is_row(r, subject)
        and (nouns or group)
        and column
        and (by_amount or (additive and not about_row and word.adjective and word.adjective.plain))
    ):
        summary = (
            "SUM"
            if additive
            or (
                by_amount
                and word.text.lower() not in ("top", "max", "maximum", "min", "minimum", "前")
                and not column.concepts & (LEVELS - {"price", "score"})
            )
            else ""
        )
    if any(m.lead.endswith("single") for m in r.mentions):
        summary = ""
    grouped = (bool(summary) and not _is_row(r, subject)) or key.how == "COUNT"
    if grouped:
        key = _summarised(key, summary)
        outputs = [subject, key]
    else:
        extra = [
            Output(r.source.ref(c), c) for c in (r.use(m) for m in r.measures() if not is_vague(m))
        ]
        for adjective in r.free("adjective", "amount"):  # "how old is the tallest"
            described = r.measured_by(adjective)
            extra += [
                Output(r.source.ref(c), c)
                for c in (
                    [described[0]]
                    if described
                    else _money(r)
                    if adjective.kind == "amount" and not column
                    else []
                )
            ]
            r.take(*([adjective] if described else []))
        outputs = list(dict.fromkeys([subject, *(o for _, o in nouns), *extra, key]))
    limit = (number.value if number else "1") + (f" OFFSET {int(place.value) - 1}" if place else "")
    order = key.sql + (" DESC" if down else "" if key.how == "COUNT" else " NULLS LAST")
    if summary and number and not nouns:
        raise CannotTell("word", number.text)  # the total of the top three
    return replace(
        query,
        outputs=tuple(outputs),
        group=subject.sql if grouped else "",
        order=order,
        limit=limit,
    )


def _both_ends(r: Reading, query: Query, words: list[Mention]) -> Query:
    """The highest and the lowest of one column, or the distance between them."""
    found = _measure(r, words[0] if r.chinese else words[-1])
    if not found or r.free("each", "who"):
        raise CannotTell("measure", words[0].text)
    r.take(*words)
    name = r.source.ref(found[0])
    if r.take_all("difference", "minus", "than"):
        r.take_all("more", "less", "adjective")
        return replace(query, outputs=(Output(f"MAX({name}) - MIN({name})", found[0], "-"),))
    return replace(
        query, outputs=tuple(Output(f"{f}({name})", found[0], f) for f in ("MAX", "MIN"))
    )

"""The WHERE clause: values, comparisons, ranges, dates and their negations."""

import re
from collections.abc import Iterator
from dataclasses import replace

from mock_llm.sql.mentions import Mention
from mock_llm.sql.query import CannotTell, Condition, literal
from mock_llm.sql.reading import NOTHING, Reading, direction, is_vague
from mock_llm.sql.schema import BRACKETS, Column
from mock_llm.sql.vocabulary import SCALES, SYNONYMS, phrase

BEFORE = {">": ">", "<": "<", ">=": ">=", "<=": "<="}
BEFORE |= {"after": ">", "since": ">=", "before": "<", "until": "<="}
AFTER = {"upwards": ">=", "downwards": "<=", "afterwards": ">", "beforehand": "<"}
OPPOSITE = {">": "<=", "<": ">=", ">=": "<", "<=": ">", "=": "<>", "BETWEEN": "NOT BETWEEN"}
YEAR = re.compile(r"1[5-9]\d\d|20\d\d")
NOUNS = ("thing", "table")
SOFT = ("verb", "unit", "thing", "unknown")


def read_conditions(r: Reading) -> list[Condition]:
    """Every condition in the question. Several values of one column become one IN."""
    found = [*_comparisons(r), *_numbers(r), *_values(r), *_flags(r), *_guesses(r)]
    merged: list[Condition] = []
    for new in sorted(found, key=lambda condition: condition.at):
        same = next((c for c in merged if c.column == new.column and c.picks and new.picks), None)
        if same:
            picks = tuple(dict.fromkeys(same.picks + new.picks))
            left = same.sql.rpartition(" IN (" if len(same.picks) > 1 else " = ")[0]
            sql = _among(left, picks) if left else f"({same.sql} OR {new.sql})"
            both = replace(same, sql=sql, picks=picks, said=f"{same.said}, {new.said}")
            merged[merged.index(same)] = replace(both, guessed=same.guessed or new.guessed)
        elif merged and _alternative(r, merged[-1], new):
            merged[-1] = replace(new, sql=f"({merged[-1].sql} OR {new.sql})", picks=())
        else:
            merged.append(new)
    return merged


def _alternative(r: Reading, first: Condition, second: Condition) -> bool:
    between = [m for m in r.free("and") if first.at < m.start < second.at]
    return any(m.text.lower() in ("or", "或", "或者") for m in between)


def _among(left: str, picks: tuple[str, ...], negated: bool = False) -> str:
    if len(picks) == 1:
        return f"{left} {'<>' if negated else '='} {picks[0]}"
    return f"{left} {'NOT ' * negated}IN ({', '.join(picks)})"


def _negated(r: Reading, mention: Mention) -> bool:
    """Whether a "not" governs this mention, across verbs and across a list of values."""
    for step in range(-1, -5, -1):
        before = r.near(mention, step)
        if before.kind == "not" and (before not in r.taken or r.near(mention, -1).kind == "and"):
            r.take(before)
            return True
        listed = before.kind == "value" and r.near(mention, step + 1).kind == "and"
        if not listed and before.kind not in (*SOFT, "column", "by", "to", "and"):
            break
    return False


def _comparator(r: Reading, subject: Mention) -> tuple[str, Mention, list[Mention]]:
    """The operator that goes with a number or a name, its adjective, and the words spent."""
    before = r.near(subject, -1)
    if before.kind in BEFORE:
        return BEFORE[before.kind], NOTHING, [before]
    if before.kind == "than":
        for step in (-2, -3, -4) if before.text.isascii() else (1, 2, 3):
            word = r.near(subject, step)
            if word.kind in ("more", "less", "adjective"):
                return ">" if direction(word) > 0 else "<", word, [before, word]
    if before.kind == "most" and before.text == "最多" or before.text == "最少":
        return "<=" if direction(before) > 0 else ">=", NOTHING, [before]
    for step in (1, 2):
        after = r.near(subject, step)
        if after.kind in AFTER or (after.text == "前" and r.near(after, 1).kind != "number"):
            return AFTER.get(after.kind, "<"), NOTHING, [after]
        if after.kind not in (*SOFT, "column"):
            break
    return "=", NOTHING, []


def _subject(r: Reading, first: Mention, last: Mention, adjective: Mention) -> tuple[Column, int]:
    """The column that a number is compared with: by its unit, the word before, or the adjective."""
    unit, roles = r.near(last, 1), ("number", "year", "key")
    year = YEAR.fullmatch(last.value) and last.scale == 1
    calendar = r.with_role("year", "date") if year else []
    nearby: list[Mention] = []
    for step in range(-1, -6, -1):
        word = r.near(first, step)
        if word.kind in ("value", "which", "count", "number") and word not in r.taken:
            break
        if word.column and (word.column.role in roles or word.column in calendar):
            nearby.append(word)
    compared = any(r.near(first, -1).kind == kind for kind in (">", "<", ">=", "<=", "than"))
    compared = compared and not _is_second_year(r, first)
    priced = r.question[: first.start].endswith(("$", "£", "€", "¥"))
    if calendar and not priced and not (compared and (nearby or r.is_measure(unit))):
        named = [m for m in (unit, *nearby, *r.mentions) if m.column in calendar]
        r.take(*(m for m in named[:1] if m is unit or m in nearby))
        if named or not (nearby and last.lead in ("is", "of", "是", "为")):
            return (named[0].column if named else None) or calendar[0], 1
    has_unit = unit.column and unit.column.role in roles and unit.lead in ("", "个", "名", "位")
    has_unit = has_unit and not (last.text.endswith("%") and nearby)
    fresh = [m for m in nearby if m not in r.taken]
    if has_unit and unit.column:
        r.take(unit)
        agreeing = [m for m in fresh[:1] if m.column in unit.senses.columns and not m.rival]
        if agreeing or not fresh or is_vague(fresh[0]) or not is_vague(unit):
            return r.use(agreeing[0] if agreeing else unit), 1
    specific = adjective.adjective and not adjective.adjective.plain
    if (specific or not fresh) and (described := r.measured_by(adjective)):
        return described
    if priced and not (fresh and not is_vague(fresh[0])):
        money = [c for c in r.with_role("number") if c.concepts & {"price", "money", "pay"}]
        if len(money) == 1:
            return money[0], 1
    if nearby and not specific:
        return r.use((fresh or nearby)[0]), 1
    later = [
        m for m in r.measures() if 0 < m.start - last.end < 12 and m.lead in ("in", "on", "of")
    ]
    if later:
        return r.use(later[0]), 1
    # A bare number: an age if it fits one, or else the only column whose range holds it.
    fits = [c for c in r.with_role("number") if _holds(c, float(last.value) * last.scale)]
    fits = [c for c in fits if "age" in c.concepts] or fits
    if len(fits) == 1 and not specific and not year and r.near(first, -1).kind != "unknown":
        return fits[0], 1
    raise CannotTell("number", last.text)


def _holds(column: Column, value: float) -> bool:
    try:
        return not column.bounds or float(column.bounds[0]) <= value <= float(column.bounds[-1])
    except ValueError:
        return False


def _amount(number: Mention, column: Column, scale: int) -> str:
    """The number in the column's own unit: 3 million is 300 in a column of 万."""
    unit = " ".join(BRACKETS.findall(column.name + column.comment)) + " " + column.name
    named = [
        size
        for word, size in SCALES.items()
        if re.search(rf"{word}(?![克米瓦卡])", unit) and len(word.encode()) > 1
    ]
    spelled = [int(zeros.replace(",", "")) for zeros in re.findall(r"\b10*,?000\b", unit)]
    size = max(named + spelled, default=1) if scale > 1 else 1
    if (
        number.text.endswith("%")
        and column.bounds
        and not _holds(column, 1.5)
        and _holds(column, float(number.value) / 100)
    ):
        size = 100
    return f"{float(number.value) * scale / size:.15g}"


def _numbers(r: Reading) -> Iterator[Condition]:
    for first in r.free("number", "date"):
        if first in r.taken or _counts_places(r, first):
            continue
        operator, adjective, spent = _comparator(r, first)
        if _is_second_year(r, first):
            operator, adjective, spent = "=", NOTHING, []
        gap = 2 if r.near(first, 1).kind in ("unit", "column") else 1
        link, last = r.near(first, gap), r.near(first, gap + 1)
        ranged = link.kind == "to" or (link.kind == "and" and bool(r.free("between")))
        if link.kind in ("number", "date") and link.lead in ("-", "–", "—"):
            ranged, last = True, link
        two_rows = r.free("difference", "change", "fall") and not r.free("most", "least", "trend")
        if ranged and last.kind in ("number", "date") and not two_rows:
            operator, spent = "BETWEEN", [link, *r.free("between"), r.near(first, gap - 1)]
        else:
            last = first
        if operator == "=" and first.text.lower() in ("one", "一") and not r.near(first, 1).column:
            r.take(first)  # "which one"
            continue
        noun = r.near(last, 1)
        tally = noun.kind in NOUNS or bool(noun.column and noun.column.role in ("text", "key"))
        tally &= not (noun.lead.isascii() and noun.lead) and not noun.lead.endswith("的")
        if tally and operator in BEFORE and len(first.value) < 4:
            r.take(first, noun, *spent)
            sql = f"COUNT(*) {operator} {first.value}"
            yield Condition(
                sql, r.source.columns[0], r.said(first, *spent), first.start, having=True
            )
            continue
        before = set(r.taken)
        column, sign = (
            _calendar(r, first) if first.kind == "date" else _subject(r, first, last, adjective)
        )
        r.take(first, last, *spent)
        if sign < 0:
            operator = operator.translate(str.maketrans("<>", "><"))
        words = sorted(r.taken - before, key=lambda m: m.start)
        if _negated(r, spent[0] if spent and spent[0].start < first.start else first):
            operator = OPPOSITE[operator]
        left, ends = _sides(r, column, first, last)
        summary = r.near(words[0], -1)
        having = summary.kind in ("sum", "average") and summary not in r.taken and operator != "="
        if having := having and any(
            m.column and m.column.role == "text" and not m.column.unique for m in r.free("column")
        ):
            r.take(summary)
            left = f"{'SUM' if summary.kind == 'sum' else 'AVG'}({left})"
        sql = f"{left} {operator} {' AND '.join(ends if 'BETWEEN' in operator else ends[:1])}"
        picks = (ends[0],) if operator == "=" else ()
        yield Condition(sql, column, r.said(*words), first.start, picks, having=having)


def _is_second_year(r: Reading, number: Mention) -> bool:
    """In "how many more in 2020 than in 2010", the second year is a row and not a threshold."""
    years = [m for m in r.mentions if m.kind == "number" and YEAR.fullmatch(m.value)]
    asked = r.free("count", "amount") and r.with_role("year", "date")
    against = r.near(number, -1).kind == "than" and bool(number.lead or r.chinese)
    return bool(asked) and against and number in years[1:]


def _counts_places(r: Reading, number: Mention) -> bool:
    """Whether this is the 3 of "top 3" or "the 3 cheapest", which belongs to LIMIT."""
    before, after = r.near(number, -1), r.near(number, 1)
    if not number.value.isdigit() or int(number.value) > 100 or not r.free("most", "least"):
        return False
    plain = (
        _comparator(r, number)[0] == "="
        or before.lead + after.lead == ""
        and before.text == "前"
        or number.lead == "的"
    )
    named = before.column and before.column.role != "text" and after.kind not in ("most", "least")
    return (
        plain
        and not named
        and not (r.is_measure(after) and not after.lead and before.kind not in ("most", "least"))
    )


def _calendar(r: Reading, date: Mention) -> tuple[Column, int]:
    columns = r.with_role("date") or [c for c in r.source.columns if "month" in c.concepts]
    named = [m for m in r.free("column") if m.column in columns and m.column]
    if not columns or (len(columns) > 1 and not named):
        raise CannotTell("number", date.text)
    r.take(*(m for m in named[:1] if r.near(m, -1).kind not in ("which", "each", "by")))
    return (named[0].column if named else None) or columns[0], 1


def _sides(r: Reading, column: Column, first: Mention, last: Mention) -> tuple[str, list[str]]:
    """The two sides of a comparison. A date column is cut down to the part that was given."""
    name, ends = r.source.ref(column), [first.value, last.value]
    if column.role != "date":
        if first.kind == "date":  # a column of months
            if column.role == "text" or first.value[0] != "_":
                raise CannotTell("number", first.text)
            return name, [str(int(end[5:7])) for end in ends]
        return name, [
            _amount(m, column, m.scale if m.scale > 1 else last.scale) for m in (first, last)
        ]
    year = next((end[:4] for end in ends if end[0] != "_"), "")
    ends = [end.replace("____", year).lstrip("-") for end in ends]
    sample = column.bounds[0] if column.bounds else ""
    if sample and not re.match(r"\d{4}[-/]\d\d(?![-/]\d\b)", sample):
        raise CannotTell("number", first.text)  # 2024/1/5 does not sort as text
    if not year or len(ends[0]) != len(sample or "yyyy-mm-dd"):
        name = f"substr({name}, {1 if year else 6}, {len(ends[0])})"
    return name, [literal(end.replace("-", sample[4:5] or "-")) for end in ends]


def _comparisons(r: Reading) -> Iterator[Condition]:
    """Against something other than a number: the average, another row, another column."""
    if (
        r.free("amount")
        or any(r.near(m, -1).adjective for m in r.free("count"))
        or (not r.chinese and any(r.near(m, 1).kind in ("more", "less") for m in r.free("count")))
    ):
        return  # "how much more" wants the difference
    for other in r.free("average", "value", "column"):
        operator, adjective, spent = _comparator(r, other)
        if (
            operator not in "<>"
            or any(m in r.taken for m in spent)
            or r.near(other, 1).kind == "number"
        ):
            continue
        if other.kind == "column" and not r.is_measure(other):
            continue
        if other.kind == "value" and not r.free("which", "who", "count"):
            continue
        candidates = [m for m in r.measures() if m is not other]
        candidates.sort(key=lambda m: abs(m.start - other.start))
        described = (
            r.measured_by(adjective)
            if not candidates or (adjective.adjective and not adjective.adjective.plain)
            else None
        )
        if not described and not candidates:
            raise CannotTell("measure", spent[-1].text)
        column, sign = described or (r.use(candidates[0]), 1)
        name = r.source.ref(column)
        if other.kind == "column":
            right = r.source.ref(r.use(other))
        elif other.kind == "average":
            right = f"({r.source.select(f'AVG({name})', [])})"
        else:
            owner, value = max(other.senses.values, key=other.senses.values.__getitem__)
            if not owner.unique:
                raise CannotTell("word", spent[0].text)
            right = f"({r.source.select(name, [f'{r.source.ref(owner)} = {literal(value)}'])})"
        r.take(other, *spent, *(m for m in candidates if m.column == column))
        operator = operator if sign > 0 else "<>".replace(operator, "")
        operator = OPPOSITE[operator] if _negated(r, spent[0]) else operator
        yield Condition(f"{name} {operator} {right}", column, r.said(other, *spent), other.start)


def _values(r: Reading) -> Iterator[Condition]:
    for mention in r.free("value"):
        best = max(mention.senses.values.values())
        options = [pair for pair, weight in mention.senses.values.items() if weight == best]
        columns = list(dict.fromkeys(column for column, _ in options))
        beside = [r.near(mention, step) for step in (-1, 1, -2)]
        naming = [m for m in beside if m.kind == "column" and set(columns) & set(m.senses.columns)]
        way = (
            "destination"
            if beside[0].kind == "to"
            else "origin"
            if re.search("from|从", mention.lead) or beside[1].kind == "to"
            else ""
        )
        columns = (
            [c for c in columns if way in c.concepts]
            or [c for m in naming[:1] for c in columns if c in m.senses.columns]
            or columns
        )
        if len({c.table for c in columns}) > 1:
            columns = columns[:1]
        # "the north branch" names one thing, whereas "which branch, north or south" asks.
        r.take(
            mention,
            *(m for m in naming if r.near(m, -1).kind not in ("which", "each") and m in beside[:2]),
        )
        negated = _negated(r, mention)
        tests = []
        for column in columns:
            picks = tuple(literal(value) for owner, value in options if owner == column)
            tests.append(_among(r.source.ref(column), picks, negated))
        sql = tests[0] if len(tests) == 1 else f"({(' AND ' if negated else ' OR ').join(tests)})"
        simple = len(tests) == 1 and not negated
        yield Condition(sql, columns[0], mention.text, mention.start, picks if simple else ())


def _flags(r: Reading) -> Iterator[Condition]:
    """A yes-or-no column named as a property, and a column said to be missing."""
    for mention in r.free("column"):
        column = mention.column
        if not column or r.near(mention, -1).kind in ("each", "by"):
            continue
        name = r.source.ref(column)
        states = {phrase(value): literal(value) for value, _ in column.values}
        if column.bounds == ("0", "1") or "BOOL" in column.declared.upper():
            states = {("yes",): "1", ("no",): "0"}
        yes = [sql for words, sql in states.items() if words in SYNONYMS["yes"]]
        gaps = [m for m in (r.near(mention, -1), r.near(mention, 1)) if m.kind == "missing"]
        if yes and len(states) <= 2:
            if not r.free("which", "who", "count", "sum", "average", "most", "least", "share"):
                continue  # "is it vegan?" asks for the flag
            sql = _among(name, tuple(yes), _negated(r, mention))
        elif gaps or (r.near(mention, -1).kind == "not" and r.near(mention, -1) not in r.taken):
            r.take(*gaps, *([] if gaps else [r.near(mention, -1)]))
            blank = "0" if column.role == "number" and not gaps else "''"
            sql = f"IFNULL({name}, {blank}) = {blank}"
        else:
            continue
        r.take(mention)
        yield Condition(sql, column, mention.text, mention.start)


def _guesses(r: Reading) -> Iterator[Condition]:
    """Filter on a name that the schema does not list, so that it is never silently dropped."""
    texts = r.with_role("text")
    for word in r.free("unknown"):
        before, after = r.near(word, -1), r.near(word, 1)
        if before.kind == "value" and not word.lead and not word.text[0].isupper():
            continue
        quoted = r.question[word.start - 1 : word.start] in tuple("'\"“‘「《")
        proper = (
            quoted
            or word.value in ("nr", "ns", "nt", "nz", "nrt")
            or (
                word.text[0].isupper()
                and (word.start > 0 or r.question[word.end :].startswith("'s"))
            )
        )
        beside = [
            m
            for m in (before, after)
            if m.column in texts
            and m not in r.taken
            and r.near(m, -1).kind not in ("which", "count", "each", "by")
        ]
        stated = [
            m
            for m in beside
            if m is before and word.lead in ("is", "=", "是", "为", "named", "called")
        ]
        modifies = after.kind == "table" and after.lead in ("", "的")
        states = [c for c in texts if "status" in c.concepts] if modifies else []
        if not (proper or stated or states):
            continue
        placed = re.search(r"\b(in|at|from)\b|在|来自", word.lead) or word.value == "ns"
        places = [c for c in texts if c.concepts & {"place", "shop", "department"} and placed]
        labels = [t.label for t in r.source.tables if t.label in texts]
        named = [
            m.column for m in stated or [m for m in beside if m is after and not m.lead] if m.column
        ]
        options = named or (states if not proper else places or labels)
        if options:
            r.take(word, *(m for m in beside if m.column == options[0]))
            if _negated(r, word):
                raise CannotTell("word", word.text)  # a wrong guess would exclude nothing
            picks = (literal(word.text),)
            sql = _among(r.source.ref(options[0]), picks)
            yield Condition(sql, options[0], word.text, word.start, picks, guessed=True)

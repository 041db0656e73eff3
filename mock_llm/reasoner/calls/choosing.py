"""Decide which tool a question is about, if any."""

from dataclasses import dataclass

from mock_llm.reasoner.calls.filling import Picks, fill, used
from mock_llm.reasoner.calls.lexicon import CUES, SYNONYMS, VERBS, Word, match, read
from mock_llm.reasoner.calls.mentions import shaped
from mock_llm.reasoner.calls.parallel import Span, clauses
from mock_llm.reasoner.calls.phrases import names, within
from mock_llm.reasoner.calls.slots import Form
from mock_llm.reasoner.words import stem

THRESHOLD = 0.6
SHORTLIST = 4
COMMONPLACE = ("date", "name", "phrase", "text")  # values that would suit almost any tool
K = [0.6, 0.25, 0.1, 0.3]
WRITES = frozenset({"ADD", "BUY", "SEND", "SET", "DELETE"})
TITLED = frozenset({"TITLE", "PAPER", "BOOK", "MOVIE", "MUSIC"})


@dataclass(frozen=True)
class Choice:
    """A tool for a stretch of the question, with the words that point to it."""

    form: Form
    span: Span
    score: float
    evidence: tuple[str, ...]
    picks: Picks

    @property
    def complete(self) -> bool:
        """Whether every required parameter has a value."""
        return all(slot in self.picks for slot in self.form.slots if slot.required)


def ranked(forms: list[Form], text: str, span: Span) -> list[Choice]:
    """The likeliest tools, best first. Only a shortlist is worth filling in."""
    words = within(text, *span)
    weights = [(form, _weights(words, form)) for form in forms]
    weights.sort(key=lambda pair: -sum(pair[1].values()))
    choices = [_judge(form, text, span, found) for form, found in weights[:SHORTLIST]]
    return sorted(choices, key=lambda choice: -choice.score)


def _weights(words: list[Word], form: Form) -> dict[Word, float]:
    """How much each word says for the tool. Its name counts most; a repeated word counts once."""
    found: dict[str, tuple[Word, float]] = {}
    for word in words:
        weight = max(
            match(word, form.named),
            match(word, form.described) * 0.8,
            match(word, form.detail) * 0.4,
        )
        if not _is_subject(word, form):
            weight *= 1 if "DELETE" in word.senses else 0.5 if word.senses & WRITES else 0.35
        if weight:
            found.setdefault(stem(word.text), (word, weight))
    return dict(found.values())


def _is_subject(word: Word, form: Form) -> bool:
    """False for a verb that many tools share. "book" is a verb, except to a tool about books."""
    return not word.action or bool(word.senses & form.topics)


def _judge(form: Form, text: str, span: Span, weights: dict[Word, float]) -> Choice:
    picks = fill(form, text, *span)
    words = within(text, *span)
    values = used(picks)
    quotes = [m for m in shaped(text) if m.kind == "quote"]
    outside = [w for w in words if not any(m.overlaps(w.start, w.end) for m in values + quotes)]
    weights = {
        w: x for w, x in weights.items() if not any(q.overlaps(w.start, w.end) for q in quotes)
    }
    evidence = [
        word.text for word, weight in weights.items() if weight >= max(weights.values()) / 2
    ]
    score = sum(weights.values())
    titles = [m for m in (*names(text, form), *quotes) if span[0] <= m.start < span[1]]
    titles = [m for m in titles if m.value.count(" ") > 1 or text[m.start] == "《"]
    if titles and (form.described | form.detail | form.named) & TITLED:
        score += 0.9 if "TITLE" in form.described | form.detail else 0.7
        evidence.append(titles[0].value)
    # Values that fit speak for a tool; subjects that it never mentions speak against it.
    dates = [m for m in values if m.kind == "date"]
    weights = {
        w: x
        for w, x in weights.items()
        if x > 0.5 or not any(m.overlaps(w.start, w.end) for m in dates)
    }
    subjects = [word for word in weights if _is_subject(word, form)]
    telling = [p for p in picks.values() if subjects or p.mentions[0].kind not in COMMONPLACE]
    score += min(
        1.2,
        sum(0.4 if pick.score >= 2.5 else 0.2 if pick.score >= 1.5 else 0.1 for pick in telling),
    )
    score -= 0.15 * min(2, sum(slot.required and slot not in picks for slot in form.slots))
    strange = [w for w in outside if w.content and not w.action and not match(w, form.everything)]
    score -= min(K[0], sum(K[1] if stem(w.text) in SYNONYMS else K[2] for w in strange))
    # Values that complete the call and leave nothing unexplained need little other evidence.
    needed = [slot for slot in form.slots if slot.required]
    if not strange and all(s in picks for s in needed) and any(p.score >= 3.5 for p in telling):
        score += 0.4
    subject = [w for w in read(form.title) if w.content and not w.action]
    asked = frozenset[str]().union(*(w.senses | w.hints for w in words))
    score -= (
        K[3] * sum(not w.senses & asked for w in subject) / max(len(subject), 1) * text.isascii()
    )
    stated = [m for pick in picks.values() if pick.score >= 2 for m in pick.mentions] + quotes
    score -= _clash(form, [w for w in words if not any(m.overlaps(w.start, w.end) for m in stated)])
    evidence = evidence or [text[m.start : m.end] for m in values]
    return Choice(form, span, score, tuple(evidence[:3]), picks)


def _clash(form: Form, words: list[Word]) -> float:
    """The cost of asking for one action from a tool that performs another."""
    verbs = [word for word in words if word.action and word.content]
    wanted = frozenset[str]().union(*(word.senses for word in verbs))
    if "DELETE" in wanted and "DELETE" not in form.everything and len(words) < 25:
        return 3
    if "DELETE" in form.actions and not wanted & form.actions:
        return 1.5
    if wanted & form.actions or not form.actions:
        return 0
    if form.actions <= WRITES:
        asks = any(word.low in CUES["wondering"] for word in words)
        return 0.7 if asks or wanted & {"GET"} and not wanted & WRITES else 0
    return 0.5 if form.actions == {"GET"} and wanted & {"ADD", "BUY", "SEND"} else 0


def is_small_talk(text: str) -> bool:
    """A greeting, thanks or a passing remark: nothing is asked for."""
    words = read(text)
    content = [word for word in words if word.content and word.low not in CUES["remark"]]
    if any(m.kind != "date" and m.value != 1 for m in shaped(text)):
        return False
    if not content or any(word.low in CUES["asking"] for word in words):
        return not content and not shaped(text)
    parts = [within(text, *span) for span in clauses(text, 0, len(text))]
    remarks = [any(w.low in CUES["remark"] for w in p) for p in parts if set(p) & set(content)]
    return all(remarks) and not content[0].senses & VERBS


def choose(forms: list[Form], text: str) -> list[Choice]:
    """The tools that the question asks for: one, or one for each of its clauses."""
    whole = (0, len(text))
    best = [c for c in ranked(forms, text, whole)[:1] if c.score >= THRESHOLD]
    parts: list[Choice] = []
    for span in clauses(text, *whole) if len(forms) > 1 and best else ():
        choice = ranked(forms, text, span)[0]
        if choice.score >= THRESHOLD and (not parts or choice.form is not parts[-1].form):
            start = span[0] if parts else 0
            parts.append(Choice(choice.form, (start, span[1]), 0, (), {}))
        elif parts:
            parts[-1] = Choice(parts[-1].form, (parts[-1].span[0], span[1]), 0, (), {})
    parts = [ranked([part.form], text, part.span)[0] for part in parts]
    if len(parts) > 1 and any(part.complete for part in parts):
        # A clause that only supplies values for the best tool is not a request of its own.
        extra = [p for p in parts if p.form is not best[0].form]
        if all(_stands_alone(p, best[0], text) for p in extra):
            return parts
    return best or _last_resort(forms, text)


def _stands_alone(part: Choice, best: Choice, text: str) -> bool:
    mine, theirs = (choice.form.named | choice.form.described for choice in (part, best))
    named = any(match(word, mine) > match(word, theirs) for word in within(text, *part.span))
    firm = [m for pick in best.picks.values() if pick.score >= 2 for m in pick.mentions]
    shared = any(mention.overlaps(*part.span) for mention in firm)
    bar = max(1.2 if shared else THRESHOLD, best.score - 3)
    return named and part.score >= bar and (part.complete or not shared)


def _last_resort(forms: list[Form], text: str) -> list[Choice]:
    """A general search tool takes any real question that nothing else fits."""
    words = read(text)
    wonders = any(w.low in CUES["wondering"] or "GET" in w.senses for w in words)
    content = [word for word in words if word.content and not word.action]
    chat = any(word.low in CUES["listener"] for word in words) and len(content) < 3
    chat = chat and not any("GET" in word.senses for word in words)
    general = [form for form in forms if form.general]
    if (
        not (general and wonders and content)
        or chat
        or text.rstrip("?？ ").endswith("呢")
        and len(content) < 2
    ):
        return []
    return [c for c in ranked(general, text, (0, len(text)))[:1] if c.complete]

"""From a file's bytes to its text."""

import codecs
import re
from pathlib import Path

from charset_normalizer import from_bytes

from toolcourse.tables.problems import Unreadable, quoted

MOST_MEGABYTES = 50
RESAVE = 'Save it as "CSV UTF-8".'
MARKS = {  # UTF-32 comes first, because its mark begins with UTF-16's
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
SIGNATURES = {
    b"PK\x03\x04": "a workbook (.xlsx, .ods) or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls)",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF",
    b"SQLite format 3": "a SQLite database",
}
MARKUP = re.compile(r'\s*(?:<[?!]?[a-zA-Z][^>]*>\s*<|[\[{][\s\[{]*"[^"\n]*"\s*:)')
WINDOWS_ENCODINGS = ["gb18030", "cp1252", "cp950", "cp932", "cp949", "cp1251"]


def read_text(path: Path, notes: list[str]) -> str:
    """The file's text. An encoding that had to be guessed is added to `notes`."""
    data = _read_bytes(path)
    for signature, kind in SIGNATURES.items():
        if data.startswith(signature):
            raise Unreadable(f"this is {kind}, not a CSV file. {RESAVE}")
    encoding = _declared_encoding(data) or _guess_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        bad = error.object[error.start : error.end]
        raise Unreadable(f"{bad!r} is not {error.encoding} text. {RESAVE}", line) from None
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", text[:2000])) > len(text[:2000]) / 50:
        raise Unreadable(f"this is binary data, not a CSV file. {RESAVE}")
    if MARKUP.match(text):
        raise Unreadable(f"this is JSON, HTML or XML, not a CSV file. {RESAVE}")
    if not encoding.startswith("utf") and (word := re.search(r"\w{0,9}[^\0-\x7f]\w*", text)):
        notes.append(f"read as {encoding}. If {quoted(word[0])} looks wrong, save it as UTF-8.")
    return text


def _read_bytes(path: Path) -> bytes:
    limit = MOST_MEGABYTES * 1_000_000
    if path.is_dir():
        raise Unreadable("this is a folder. Name a CSV file inside it.")
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)  # a pipe has no size to ask for
    except FileNotFoundError:
        raise Unreadable("no such file. Check the name and the folder.") from None
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror}). Try a copy of it.") from None
    if len(data) > limit:
        raise Unreadable(f"larger than the limit of {MOST_MEGABYTES} MB. Keep fewer rows.")
    return data


def _declared_encoding(data: bytes) -> str | None:
    """The Unicode encoding that a mark, or the shape of the bytes, leaves no doubt about."""
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            return encoding
    even, odd = data[:2000:2].count(0), data[1:2000:2].count(0)
    if abs(even - odd) > len(data[:2000]) / 20:
        return "utf-16-be" if even > odd else "utf-16-le"
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - broken
    # UTF-8 with a few bad bytes is damaged: any other encoding would garble the rest.
    return "utf-8" if sound >= 2 * broken else None


def _guess_encoding(data: bytes) -> str:
    sample = b"\n".join([line for line in data.splitlines() if not line.isascii()][:500])
    # A few short cells are too little for statistics, so the commonest cases are recognised by
    # their shape first: everyday Chinese characters, and lone accents among plain letters.
    foreign = re.sub(r"[\0-\x7f]", "", sample.decode("gb18030", "replace"))
    leads = [lead for lead in foreign.encode("gb2312", "ignore")[::2] if not 0xA3 < lead < 0xB0]
    if "\ufffd" not in foreign and len(leads) >= 0.5 * len(foreign):
        # Korean fits the same bytes, but only the first half of their range.
        korean = len(set(foreign)) > 12 and max(leads) < 0xC9
        return "cp949" if korean else "gb18030"
    runs = re.findall(rb"[\x80-\xff]+", sample)
    if sum(map(len, runs)) < 1.3 * len(runs):
        return "cp1252"
    if best := from_bytes(sample, cp_isolation=WINDOWS_ENCODINGS).best():
        return best.encoding
    raise Unreadable(f"this is binary data, or text in an unknown encoding. {RESAVE}")

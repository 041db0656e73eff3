"""The options of `make test-live`."""

import argparse
import sys
from pathlib import Path

from scripts.live.relay import Caps
from scripts.live.run import run
from toolcourse.course import course_notebooks
from toolcourse.errors import CourseError
from toolcourse.settings import HOW_TO_CONFIGURE, read_settings, real_endpoint


def positive(text: str) -> int:
    """A whole number above zero."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number above 0, not {text!r}")
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    """Every option."""
    parser = argparse.ArgumentParser(
        "python -m scripts.live", description="Run the solved notebooks on your real model."
    )
    parser.add_argument("chapters", nargs="*", type=int, help="chapter numbers; default: all")
    for option, default, meaning in (
        ("--requests", Caps.requests, "requests in the whole run"),
        ("--tokens", Caps.tokens, "tokens read and written in the whole run"),
        ("--reply-tokens", Caps.reply_tokens, "tokens in one reply, thinking included"),
        ("--seconds", 900, "seconds for one cell"),
    ):
        said = f"most {meaning}; default: {default}"
        parser.add_argument(option, type=positive, default=default, metavar="N", help=said)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="save the notebooks as they ran")
    return parser


def chosen(chapters: list[int]) -> list[Path]:
    """The notebooks with these numbers, or all of them."""
    known = {int(path.name[:2]): path for path in course_notebooks()}
    if missing := [number for number in chapters if number not in known]:
        raise CourseError(f"There is no chapter {missing[0]}. Choose from 0 to {max(known)}.")
    return [known[number] for number in dict.fromkeys(chapters) or known]


def prepare(folder: Path, paths: list[Path]) -> None:
    """Find out before paying that the results can be saved, and over nobody's work."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CourseError(f"Cannot make {folder}: {error.strerror}. Choose another.") from None
    if taken := [path.name for path in paths if (folder / path.name).exists()]:
        raise CourseError(f"{folder} already holds {taken[0]}. Give --keep an empty folder.")


def main() -> int:
    """Parse, run, and turn an error that the user can fix into one line."""
    options = make_parser().parse_args()
    try:
        real = real_endpoint(read_settings())
        if real is None:
            raise CourseError(f"No real model is configured, so nothing ran. {HOW_TO_CONFIGURE}")
        paths = chosen(options.chapters)
        if options.keep:
            prepare(options.keep, paths)
        caps = Caps(options.requests, options.tokens, options.reply_tokens)
        return run(real, paths, caps, options.seconds, options.keep)
    except CourseError as error:
        print(f"test-live: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())

"""The manual page, in roff."""

import re

from scripts.reference.commands import commands, paragraphs
from trayagg import __version__
from trayagg.cli import main

_OPTIONS = {
    "--json": "After any command: print one JSON object a line.",
    "-h, --help": "Show the help, of trayagg or of a command.",
    "--version": "Show the version.",
}
_FILES = {
    "~/.config/trayagg/config.toml": "The settings. Without it, the defaults hold.",
    "~/.local/share/trayagg/": "The history and the log.",
}


def page() -> str:
    lines = [
        '.\\" Written by `python -m scripts.reference`.',
        f'.TH TRAYAGG 1 "" "trayagg {__version__}" "User Commands"',
        ".nh",
        ".ad l",
        ".SH NAME",
        r"trayagg \- turn bursts of desktop notifications into one toast",
        ".SH SYNOPSIS",
        r"\fBtrayagg\fR [\fICOMMAND\fR] [\fIOPTIONS\fR]",
        ".SH DESCRIPTION",
        _paragraphs(paragraphs(main)),
        ".SH OPTIONS",
        *map(_entry, _OPTIONS.items()),
        ".SH COMMANDS",
    ]
    for command in commands():
        lines += [f".SS {_text(command.usage)}", _paragraphs(command.paragraphs)]
        lines += map(_entry, command.options)
    lines += [".SH FILES", *map(_entry, _FILES.items())]
    lines += [".SH EXIT STATUS", "0 on success, 1 on an error, and 2 for a mistyped command line."]
    return "\n".join([*lines, ""])


def _paragraphs(texts: list[str]) -> str:
    return "\n.PP\n".join(map(_text, texts))


def _entry(entry: tuple[str, str]) -> str:
    return "\n".join(filter(None, (".TP", rf"\fB{_text(entry[0])}\fR", _text(entry[1]))))


def _text(text: str) -> str:
    text = text.replace("\\", r"\e").replace("-", r"\-").replace("~", r"\(ti")
    return re.sub(r"^[.']", r"\\&\g<0>", re.sub("`([^`]+)`", r"\\fB\1\\fR", text))

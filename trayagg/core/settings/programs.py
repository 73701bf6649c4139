"""A rule's sound and command, as config.toml spells them."""

import re
import shlex
import sys

from trayagg.core.language import E_
from trayagg.core.settings.schema import TEXT, Form, several

NO_SOUND, USUAL_SOUND = "none", "message-new-instant"

_QUOTED = re.compile(r"""\\.|'[^']*+'|"(?:\\.|[^"\\])*+\"""", re.DOTALL)
_FOR_A_SHELL = re.compile(r"[|&;<>$`]")


def split_words(line: str) -> list[str]:
    """As a Unix shell does, except that on Windows a backslash is part of a path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    return list(words)


def _parse_sound(value: object) -> str:
    if isinstance(value, bool):
        return USUAL_SOUND if value else NO_SOUND
    sound = _parse_argument(TEXT.parse(value))
    return NO_SOUND if sound.lower() == NO_SOUND else sound


def _parse_command(value: object) -> tuple[str, ...]:
    words: tuple[str, ...] = _ARGUMENTS.parse(_split(value) if isinstance(value, str) else value)
    if not (isinstance(value, str | list) and words and words[0].strip()):
        raise ValueError(E_('a program and its arguments, such as ["logger", "mail came"]'))
    return words


def _split(line: str) -> list[str]:
    """One line may stand for the list, unless it was plainly written for a shell."""
    try:
        words = split_words(line)
    except ValueError:
        raise ValueError(E_("a command in which each quote is closed")) from None
    if _FOR_A_SHELL.search(_QUOTED.sub("", line)):
        raise ValueError(E_("a command that needs no shell; put it in a script, or in sh -c '…'"))
    return words


def _parse_argument(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float) or "\0" in str(value):
        raise ValueError("text")
    return str(value)


_ARGUMENTS = several(Form("text", _parse_argument))
SOUND = Form("text", _parse_sound)
COMMAND = Form("a list: a program and its arguments", _parse_command, list)

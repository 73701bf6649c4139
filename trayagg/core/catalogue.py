"""One language's translations, read straight from the text of a gettext PO file.

Nothing is compiled, so an edited file works at the next start. Whatever is wrong with a
translation, its English is used instead.
"""

import gettext
import json
import re
from collections.abc import Callable, Iterator
from functools import cached_property
from string import Formatter

from trayagg.core.language import PROBLEM
from trayagg.core.problems import Problems

Key = tuple[str, str]  # a context, which is mostly empty, and the English
_FIELD = re.compile(r'^(msg[\w\[\]]+)[ \t]+"(.*"(?:[ \t]*\n".*")*)[ \t]*$|^#,.*\bfuzzy\b', re.M)
_BREAK = re.compile(r'"[ \t]*\n"')
_GROUPED = "{count:,}"
_PLURAL_RULE = re.compile(r"\bplural=([^;\n]+)")


class Catalogue(gettext.NullTranslations):
    def __init__(self, language: str, text: str) -> None:
        super().__init__()
        self._language = language
        self.entries = dict(_entries(text))

    def info(self) -> dict[str, str]:
        return {"language": self._language}

    def gettext(self, message: str) -> str:
        return self._find(("", message)) or super().gettext(message)

    def pgettext(self, context: str, message: str) -> str:
        if context == PROBLEM:
            return super().pgettext(context, self._problems.translate(message))
        return self._find((context, message)) or super().pgettext(context, message)

    def ngettext(self, msgid1: str, msgid2: str, n: int) -> str:
        try:
            found = self._find(("", msgid1), self._plural_form(n), msgid2)
        except (ValueError, ArithmeticError, SyntaxError):  # in the header's rule
            found = None
        if found and n >= 1000 and _GROUPED in found:
            found = found.replace(_GROUPED, self._grouped(n))
        return found or super().ngettext(msgid1, msgid2, n)

    def _grouped(self, count: int) -> str:
        """Python would write 1,234, which is a fraction in most languages."""
        from babel import UnknownLocaleError  # slow to load
        from babel.numbers import format_decimal

        try:
            return format_decimal(count, locale=self._language)
        except (UnknownLocaleError, ValueError):
            return str(count)

    def _find(self, key: Key, form: int = 0, plural: str = "") -> str | None:
        forms = self.entries.get(key, ())
        found = forms[form] if 0 <= form < len(forms) else ""
        return found if found and is_usable(found, key[1] + plural) else None

    @cached_property
    def _plural_form(self) -> Callable[[int], int]:
        rule = _PLURAL_RULE.search("".join(self.entries.get(("", ""), ())))
        return gettext.c2py(rule[1] if rule else "")

    @cached_property
    def _problems(self) -> Problems:
        """A remedy may quote a setting's help, so whole sentences from the windows count too."""
        keys = (
            (context, english)
            for context, english in self.entries
            if context == PROBLEM or (english.endswith(".") and "{" not in english)
        )
        return Problems({key[1]: found for key in keys if (found := self._find(key))})


def placeholders(text: str) -> set[tuple[str, str | None, str | None]]:
    """Each one's name, format and conversion. Raises ValueError for a stray brace."""
    fields = (field[1:] for field in Formatter().parse(text) if field[1] is not None)
    return {(name or f"#{at}", spec, how) for at, (name, spec, how) in enumerate(fields, 1)}


def is_usable(translation: str, english: str) -> bool:
    """Whether it can be filled in wherever the English can, and then sent over a bus."""
    try:
        filled = placeholders(translation) <= placeholders(english)
        return filled and b"\0" not in translation.encode()
    except ValueError:
        return False


def _entries(text: str) -> Iterator[tuple[Key, tuple[str, ...]]]:
    """Babel's reader would take six times as long, at every start."""
    fields: dict[str, str] = {}
    for keyword, quoted in [*_FIELD.findall(text), ("", "")]:
        if not keyword.startswith("msgstr") and ("msgstr" in fields or "msgstr[0]" in fields):
            forms = tuple(value for name, value in fields.items() if name.startswith("msgstr"))
            key = fields.get("msgctxt", ""), fields.get("msgid", "")
            if any(forms) and ("fuzzy" not in fields or key == ("", "")):
                yield key, forms
            fields = {}
        fields[keyword or "fuzzy"] = _unquoted(quoted)


def _unquoted(quoted: str) -> str:
    text = _BREAK.sub("", quoted)[:-1]
    try:
        return str(json.loads(f'"{text}"', strict=False)) if "\\" in text else text
    except ValueError:
        return ""

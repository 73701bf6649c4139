"""The languages that the user has chosen for the desktop, and our translations into them."""

import locale
import logging
import os
import re
import sys
from collections.abc import Iterator, Sequence
from gettext import NullTranslations
from pathlib import Path

from trayagg.system.paths import RESOURCES

log = logging.getLogger(__name__)
FOLDER = RESOURCES / "locale"
VARIABLES = "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"
_NAME = re.compile(r"([a-z]{2,3})(?:[-_]([A-Z][a-z]{3}))?(?:[-_]([A-Z]{2}))?(?![A-Za-z])")
_SERVED_BY = {
    **dict.fromkeys(("no", "nn"), "nb"),
    **dict.fromkeys(("zh", "zh_Hans"), "zh_CN"),
    **dict.fromkeys(("zh_Hant", "zh_HK", "zh_MO"), "zh_TW"),
}


def wanted() -> list[str]:
    """The favourite first, as the system spells them."""
    if chosen := next(filter(None, map(os.environ.get, VARIABLES)), None):
        return chosen.split(":")
    if sys.platform == "win32":
        import ctypes

        return [locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")]
    return _of_macos() if sys.platform == "darwin" else []


def translations(languages: Sequence[str], folder: Path = FOLDER) -> NullTranslations:
    """A word that one language lacks comes from the next, and in the end is English."""
    first = None
    for name in dict.fromkeys(_file_names(languages)):
        try:
            text = (folder / f"{name}.po").read_text("utf-8-sig")
        except FileNotFoundError:
            continue
        except (OSError, UnicodeError) as error:
            log.warning("The translations in %s.po cannot be read: %s", name, error)
            continue
        from trayagg.core.catalogue import Catalogue  # English needs none

        if first:
            first.add_fallback(Catalogue(name, text))
        else:
            first = Catalogue(name, text)
    return first or NullTranslations()


def _file_names(languages: Sequence[str]) -> Iterator[str]:
    for found in filter(None, map(_NAME.match, languages)):
        language, script, country = found.groups()
        if language == "en":
            return
        exact = "_".join(filter(None, (language, script or country)))
        yield from (exact, _SERVED_BY.get(exact, language), _SERVED_BY.get(language, language))


def _of_macos() -> list[str]:
    import plistlib

    try:
        settings = (Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
        return list(map(str, plistlib.loads(settings).get("AppleLanguages", ())))
    except (OSError, ValueError):
        return []

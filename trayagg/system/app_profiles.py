"""Loading the sender profiles and languages: the built-in ones, then the user's own."""

import tomllib
from pathlib import Path
from typing import Any

from trayagg.core.classify.language.vocabulary import Vocabulary
from trayagg.core.classify.profile import AppProfile, AppProfiles
from trayagg.core.classify.reader import Reader
from trayagg.core.classify.sources import Sources
from trayagg.core.settings import schema
from trayagg.system.desktop_entries import find_entry
from trayagg.system.files import replacing
from trayagg.system.paths import RESOURCES

MAX_FILE_BYTES = 2**20

BUILT_IN = RESOURCES / "senders"
_CORRECTIONS = Path("senders", "corrections.txt")

FOLDER = "senders"


def load_reader(config_folder: Path) -> tuple[Reader, list[str]]:
    """A reader, and what is wrong with each of the user's files that was skipped."""
    profiles, problems = AppProfiles(), []
    for path in sorted(BUILT_IN.glob("*.toml")):
        for app, values in tomllib.loads(path.read_text("utf-8")).items():
            profiles.add(app, values)
    for path in sorted((config_folder / FOLDER).glob("[!.]*.[tT][oO][mM][lL]")):
        try:
            for app, values in _read_users(path).items():
                profiles.add(profiles.named([app]) or app, values)
        except (OSError, ValueError) as error:
            problems.append(f"{path}: {getattr(error, 'strerror', None) or error}")
    vocabulary, signs = Vocabulary(), Vocabulary()
    for path in sorted((BUILT_IN / "languages").glob("*.txt")):
        vocabulary.learn(path.read_text("utf-8"))
    signs.learn((BUILT_IN / "signs.txt").read_text("utf-8"))
    rules = (BUILT_IN / "rules.txt").read_text("utf-8")
    reader = Reader(Sources(profiles, vocabulary, find_entry), vocabulary, signs, rules)
    try:
        reader.corrections = load_corrections(config_folder)
    except OSError as error:
        problems.append(f"{config_folder / _CORRECTIONS}: {error.strerror}")
    return reader, problems


def load_corrections(config_folder: Path) -> frozenset[str]:
    path = config_folder / _CORRECTIONS
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else []
    return frozenset(filter(None, map(str.strip, lines)))


def save_corrections(config_folder: Path, corrections: frozenset[str]) -> None:
    (path := config_folder / _CORRECTIONS).parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft:
        draft.write_text("".join(f"{line}\n" for line in sorted(corrections)), "utf-8")


def _read_users(path: Path) -> dict[str, dict[str, Any]]:
    """The file's tables, checked, and spelt as the built-in ones are."""
    if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"expected a file of at most {MAX_FILE_BYTES // 2**20} MB")
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("expected text in UTF-8") from None
    except RecursionError:
        raise ValueError("expected lists that are not nested so deeply") from None
    checked = {}
    for app, values in tables.items():
        if not app.strip() or not app.isprintable() or not isinstance(values, dict):
            raise schema.SettingError(app, "expected a table named for an app, such as [my-app]")
        try:
            profile = schema.load(AppProfile, values)
        except schema.SettingError as error:
            raise error.inside(app) from None
        # Only the keys that were written, so that the others keep their built-in values.
        checked[app.strip().lower()] = {
            key: each.form.spell(getattr(profile, key))
            for key, each in schema.declared(AppProfile).items()
            if key in map(schema.plain_key, values)
        }
    return checked

"""Format 1 stored states and causes as English phrases. What is a code already stays as it is."""

import re
import sqlite3
from functools import cache

_STATES = {
    "read before its toast": "read",
    "replaced by a newer one": "replaced",
    "left to the desktop": "left",
}
_CAUSES = {
    "built-in rule": "built_in_rule",
    "too many waiting": "too_many_waiting",
    "too many at once": "too_many_at_once",
    "after an error in trayagg": "fault",
    "the history was not available": "no_history",
    "held by quiet hours": "quiet_hours",
    "held by pause": "pause",
    "held by another app": "inhibited",
    "held by Do Not Disturb": "do_not_disturb",
    "held by the locked screen": "locked",
    "held by screen sharing": "sharing",
}
# Only the rows that change are written, and no index has to follow.
MIGRATION = """
    UPDATE notifications SET cause = cause_code(cause) WHERE cause GLOB '* *';
    UPDATE notifications SET state = state_code(state) WHERE state GLOB '* *';
    ALTER TABLE guests RENAME TO other_apps;
    CREATE TABLE visits (at REAL, item INTEGER, PRIMARY KEY (at, item)) WITHOUT ROWID;
"""
# For reading it as it is. This stays right if the file is migrated meanwhile.
VIEWS = """
    CREATE TEMP VIEW other_apps AS SELECT app, grp FROM notifications WHERE app IS NOT NULL;
    CREATE TEMP TABLE visits (at, item);
"""


def state_code(phrase: str) -> str:
    return _STATES.get(phrase, phrase)


@cache
def cause_code(phrase: str) -> str:
    if numbered := re.fullmatch(r"(held for the digest by )?rule (\d+)", phrase):
        return f"{'digest' if numbered[1] else 'rule'}:{numbered[2]}"
    return _CAUSES.get(phrase, phrase)


def add_functions(db: sqlite3.Connection) -> None:
    for function in (state_code, cause_code):
        db.create_function(function.__name__, 1, function, deterministic=True)

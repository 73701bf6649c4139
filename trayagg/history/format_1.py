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
    -- The steady time at which it was last read or added to. Null until it is stamped.
    ALTER TABLE groups ADD COLUMN since REAL;
    DROP INDEX groups_read;
    UPDATE groups SET since = coalesce(read_at, last_at);
    CREATE INDEX groups_unstamped ON groups (id) WHERE since IS NULL;
    CREATE TABLE visits (at REAL, item INTEGER, PRIMARY KEY (at, item)) WITHOUT ROWID;

    ALTER TABLE groups ADD muted INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE groups ADD for_me INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE apps ADD muted INTEGER NOT NULL DEFAULT 0;  -- of its unread groups
    CREATE TRIGGER muted_added AFTER INSERT ON groups WHEN new.muted AND new.read_at IS NULL BEGIN
        UPDATE apps SET muted = muted + 1 WHERE id = new.app;
    END;
    CREATE TRIGGER muted_changed AFTER UPDATE OF muted, read_at ON groups
    WHEN new.muted OR old.muted BEGIN
        UPDATE apps SET muted = muted + (new.muted AND new.read_at IS NULL)
            - (old.muted AND old.read_at IS NULL) WHERE id = new.app;
    END;
    CREATE TRIGGER muted_deleted AFTER DELETE ON groups WHEN old.muted AND old.read_at IS NULL BEGIN
        UPDATE apps SET muted = muted - 1 WHERE id = old.app;
    END;
    UPDATE groups SET muted = 1 WHERE read_at IS NULL AND NOT EXISTS (SELECT 1 FROM notifications
        WHERE grp = groups.id AND NOT (state = 'silent' AND cause GLOB 'rule:*'));
    CREATE INDEX groups_unmuted ON groups (last_id) WHERE read_at IS NULL AND NOT muted;
    CREATE INDEX groups_for_me ON groups (last_id) WHERE read_at IS NULL AND NOT muted AND for_me;
    CREATE VIEW unread_unmuted AS SELECT id, last_id FROM groups INDEXED BY groups_unmuted
        WHERE read_at IS NULL AND NOT muted;
    CREATE VIEW unread_for_me AS SELECT id, last_id FROM groups INDEXED BY groups_for_me
        WHERE read_at IS NULL AND NOT muted AND for_me;

    ALTER TABLE groups ADD pinned INTEGER NOT NULL DEFAULT 0;
    -- Its most important notification, as importance << 32 | id. 0 stands for the newest.
    ALTER TABLE groups ADD lead INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE groups ADD fold INTEGER;
    UPDATE groups SET fold = stored_fold(n.at, n.content), for_me = is_mention(n.at, n.content)
        FROM notifications n WHERE n.id = last_id
        AND (instr(n.content, '"kind":"mail"') OR instr(n.content, '"kind":"mention"'));
    CREATE INDEX groups_ever_for_me ON groups (last_id) WHERE for_me;
    CREATE INDEX notifications_by_time ON notifications (at) WHERE grp IS NOT NULL;
    CREATE INDEX groups_pinned ON groups (last_id) WHERE pinned;
    CREATE INDEX groups_closed ON groups (key) WHERE read_at IS NOT NULL;
    CREATE INDEX groups_by_fold ON groups (fold, last_id, read_at)
        WHERE fold IS NOT NULL AND NOT for_me AND NOT pinned AND people = 1;

    CREATE VIRTUAL TABLE trigrams USING fts5vocab (search, instance);
    INSERT INTO notes SELECT 'outdated after', 0 FROM search_content LIMIT 1;
"""
# For reading it as it is. This stays right if the file is migrated meanwhile.
VIEWS = """
    CREATE TEMP VIEW other_apps AS SELECT app, grp FROM notifications WHERE app IS NOT NULL;
    CREATE TEMP TABLE visits (at, item);
    CREATE TEMP VIEW unread_unmuted AS SELECT id, last_id FROM groups WHERE read_at IS NULL;
    CREATE TEMP TABLE unread_for_me (id, last_id);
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

"""A fold is one sender's many mails of one day, listed as one row.

Each stays a group of its own, so that reading one mail in its app reads no other.
"""

import datetime

from trayagg.core.model.notification import Item, Kind
from trayagg.core.model.text import digest

MANY = 5
# As its index spells it. What is for the user, pinned or answered by others keeps its own row.
FOLDABLE = "fold IS NOT NULL AND NOT for_me AND NOT pinned AND people = 1"
MEMBERS = f"FROM groups INDEXED BY groups_by_fold WHERE {FOLDABLE} AND fold ="
IS_FOLDED = f"({FOLDABLE} AND EXISTS (SELECT 1 {MEMBERS} g.fold LIMIT 1 OFFSET {MANY - 1}))"


def fold_of(item: Item) -> int | None:
    """It is negative, so that it can be the id of a row among those of groups."""
    meaning = item.meaning
    if meaning.kind is not Kind.MAIL or not meaning.actor:
        return None
    day = datetime.date.fromtimestamp(item.at)
    key = f"{meaning.app}\0{meaning.actor_id}\0{meaning.actor}\0{day}"
    return -1 - int.from_bytes(digest(key, 7))


def has_a_row(*, unread: bool) -> str:
    """True of a group `g` that is in no fold, or is the newest of its fold that is listed."""
    listed = " AND read_at IS NULL" if unread else ""
    newer = f"EXISTS (SELECT 1 {MEMBERS} g.fold AND last_id > g.last_id{listed})"
    return f"NOT ({IS_FOLDED} AND {newer})"

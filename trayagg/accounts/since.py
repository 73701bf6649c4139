"""A cursor for services that are asked for "everything since a time"."""

from collections.abc import Iterable

from msgspec import Struct

OVERLAP = 60  # seconds that are fetched again, since an item may show up after a newer one
MAX_SEEN = 500  # past this the overlap shrinks, down to the newest second


class SinceCursor(Struct, frozen=True):
    """All that is older than `since` is dealt with; of the rest, what is in `seen`.

    Times are the server's, so our own clock may be wrong.
    """

    since: int = 0
    seen: dict[str, int] = {}  # an id, and its time when it was last seen

    def is_new(self, key: str, at: int) -> bool:
        return at >= self.since and at > self.seen.get(key, -1)

    def adding(self, items: Iterable[tuple[str, int]]) -> "SinceCursor":
        seen = self.seen | dict(items)
        if not (times := sorted(seen.values())[-MAX_SEEN:]):
            return self
        since = max(self.since, times[-1] - OVERLAP, times[0] if len(seen) > MAX_SEEN else 0)
        return SinceCursor(since, {key: at for key, at in seen.items() if at >= since})

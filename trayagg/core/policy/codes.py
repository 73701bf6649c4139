"""One-time codes, which stay in memory for a while to be copied."""

import re

from msgspec import Struct

from trayagg.core.model.notification import Item
from trayagg.core.model.recent import remember
from trayagg.core.settings.times import MINUTE

KEPT_FOR = 15 * MINUTE
SPACING = "[-. \xa0\u2009\u202f\u2010\u2011\u2013]"
_MOST = 50


class Code(Struct, frozen=True):
    item: int
    at: float
    source: str
    code: str


class RecentCodes:
    def __init__(self) -> None:
        self._codes: dict[int, Code] = {}

    def add(self, item: Item) -> None:
        meaning = item.meaning
        if meaning.code:
            code = Code(item.id, item.at, meaning.actor or meaning.app_name, typed(meaning.code))
            remember(self._codes, item.id, code, _MOST)

    def current(self, now: float) -> list[Code]:
        """Newest first. Those that have had their time are forgotten."""
        self._codes = {key: it for key, it in self._codes.items() if abs(now - it.at) < KEPT_FOR}
        return list(reversed(self._codes.values()))


def typed(code: str) -> str:
    """As a form wants it: without the spacing that made it readable, and in Western digits."""
    signs = re.sub(SPACING, "", code)
    if signs.isdecimal():
        return "".join(str(int(digit)) for digit in signs)
    return code.replace(" ", "")

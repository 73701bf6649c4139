"""Drawing on Windows and macOS, where a toast must not be read back as a notification."""

import re
from collections import deque

from msgspec.structs import replace

from trayagg.core.model.toast import Toast, Traits
from trayagg.desktops.base import Host, Mode

# The system files our toasts under whatever it takes us for, such as Python. So they start with
# invisible characters, which also tell them apart after a restart.
OWN_MARK = "\u200b\u200c\u200b"
_OUR_HOSTS = re.compile(r"python|NotifyIconGenerated|Explorer\.Notification", re.IGNORECASE)


class MarkingDesktop:
    """As it is, it draws like any other app, and receives nothing."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._shown: deque[str] = deque(maxlen=100)

    @property
    def mode(self) -> Mode | None:
        return Mode.OWN

    @property
    def description(self) -> str:
        return "The system draws the toasts."

    @property
    def traits(self) -> Traits:
        return self._host.fallback.traits

    async def show(self, toast: Toast) -> None:
        self._shown.append(toast.content.summary)
        content = replace(toast.content, summary=OWN_MARK + toast.content.summary)
        await self._host.fallback.show(replace(toast, content=content))

    def hide(self, toast_id: int) -> None:
        self._host.fallback.hide(toast_id)

    def is_ours(self, app: str, summary: str) -> bool:
        if summary.startswith(OWN_MARK) or "trayagg" in app.lower():
            return True
        # Should the system drop the mark, each toast would feed the next one.
        start = summary.removesuffix("…")
        return bool(_OUR_HOSTS.search(app)) and any(each.startswith(start) for each in self._shown)

    async def start(self) -> None:
        pass

    async def stop(self) -> None:
        pass

    async def resume(self) -> None:
        """There is no `watch` mode to leave."""

    def set_quiet(self, quiet: bool) -> None:
        """Apps have no way of asking us."""

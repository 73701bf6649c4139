"""Pairs the id that an app was given with the server's id for the same notification."""

from trayagg.core.model.recent import remember

# Far above the daemon's ids, whose signals some apps also see, and still fit for a signed integer.
FIRST_ID, LAST_ID = 1 << 30, (1 << 31) - 1
_MOST = 2000  # a pair outlasts its toast, because the daemon's history lists it


class SharedIds:
    """Each lookup gives 0 for an id that has no partner."""

    def __init__(self) -> None:
        self._apps: dict[int, int] = {}
        self._servers: dict[int, int] = {}

    def pair(self, server: int, app: int) -> None:
        """An `app` of 0 says that the server's id no longer stands for one notification."""
        remember(self._apps, server, app, _MOST)
        remember(self._servers, app, server, _MOST)

    def of_app(self, server: int) -> int:
        return self._apps.get(server, 0)

    def of_server(self, app: int) -> int:
        server = self._servers.get(app, 0)
        return server if app and self.of_app(server) == app else 0

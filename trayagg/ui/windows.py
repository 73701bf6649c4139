"""Opens the windows, loading each one's code when it is first wanted."""

from trayagg.ui.link import Link


class Windows:
    def __init__(self, link: Link) -> None:
        self._link = link

    def show(self, page: str) -> None: ...

    def show_group(self, group_id: int) -> None: ...

    def close(self) -> None: ...

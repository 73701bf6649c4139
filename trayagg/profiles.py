"""Loading the sender profiles: the built-in ones, then the user's."""

from pathlib import Path

from trayagg.core.senders import Reader


def load_reader(config_folder: Path) -> tuple[Reader, list[str]]:
    return Reader(), []

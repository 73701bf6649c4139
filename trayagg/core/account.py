"""The settings of one account."""

from dataclasses import dataclass

from trayagg.core.schema import TEXT, choice, duration, setting, several
from trayagg.core.spelling import DAY

TYPES = ("github", "gitea", "imap", "feed", "mastodon", "webmention", "ntfy")


@dataclass(frozen=True, kw_only=True)
class Account:
    type: str = setting(choice(TYPES), "The service.")
    name: str = setting(TEXT, "Your name for it, which its notifications carry as their app.")
    url: str | None = setting(TEXT, "The server's address.", None)
    interval: float = setting(duration(most=7 * DAY), "The time between polls.", 60)
    secret_command: tuple[str, ...] = setting(
        several(TEXT), "A command that prints the secret. Without it the keyring has it.", ()
    )

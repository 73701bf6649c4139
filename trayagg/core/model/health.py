"""How an account is doing."""

from enum import StrEnum

from msgspec import Struct


class AccountState(StrEnum):
    STARTING = "starting"
    OK = "ok"
    OFFLINE = "offline"
    LIMITED = "limited"  # the server asked for a pause
    RETRYING = "retrying"  # a failure that may pass
    FAILING = "failing"  # a lasting one, of which the user has been told


class Health(Struct, frozen=True):
    name: str
    type: str
    state: AccountState = AccountState.STARTING
    text: str = ""  # what is wrong, and the remedy
    last_success: float | None = None  # Unix seconds

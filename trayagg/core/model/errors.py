"""The errors that are the user's to read."""

from msgspec import Struct


class TrayaggError(Exception):
    """Its text names the cause, and is shown as it is."""


class Check(Struct, frozen=True):
    name: str
    ok: bool
    text: str
    remedy: str = ""

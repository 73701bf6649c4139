"""One finding of `trayagg doctor`."""

from msgspec import Struct


class Check(Struct, frozen=True):
    name: str
    ok: bool
    text: str
    remedy: str = ""

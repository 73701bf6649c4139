"""What the user has to do in the system's own settings, on Windows and macOS."""

from msgspec import Struct

from trayagg.core.model.errors import Check


class SetupStep(Struct, frozen=True):
    text: str
    page: str = ""  # the address of its page in those settings


class Setup(Struct, frozen=True):
    database: Check
    steps: tuple[SetupStep, ...]

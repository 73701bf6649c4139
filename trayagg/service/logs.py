"""The service's log, which holds no notification's text."""

import logging
import traceback
from typing import Any


class WithoutValues(logging.Formatter):
    """An exception's own message may quote a notification, so only its type and place stay."""

    def formatException(self, ei: Any) -> str:
        return "".join(traceback.format_tb(ei[2])) + type(ei[1]).__name__


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(WithoutValues("%(asctime)s trayagg: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])


def log_loop_error(_loop: object, context: dict[str, Any]) -> None:
    """asyncio's own message would show the arguments of the callback."""
    logging.getLogger(__name__).error("An error was not handled", exc_info=context.get("exception"))

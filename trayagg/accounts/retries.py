"""When to try again after a failure, and when a failure has lasted."""

from trayagg.accounts.errors import AccountError, Offline, Throttled
from trayagg.core.model.health import AccountState
from trayagg.core.settings.times import DAY

FIRST_WAIT = 15  # seconds, or the account's interval if that is shorter


class Retries:
    """One run of failures. It adds up its own waits, so time asleep never counts."""

    def __init__(self, interval: float) -> None:
        self._interval = interval
        self._backoff = min(interval, FIRST_WAIT)
        self._lasted = 0.0

    def after(self, error: AccountError, *, online: bool) -> tuple[AccountState, float]:
        """The account's state and the seconds to wait. `online` says that other servers answer."""
        # What is seldom polled is not asked more often for failing, once the first tries are over.
        longest = max(error.longest_wait, self._interval if self._lasted > error.grace else 0)
        wait = min(self._backoff, longest)
        self._backoff = 2 * wait
        if isinstance(error, Offline) and not online:
            return AccountState.OFFLINE, min(wait, error.longest_wait)
        state = AccountState.RETRYING
        if isinstance(error, Throttled):
            state, wait = AccountState.LIMITED, max(wait, min(error.wait, DAY))
        if self._lasted >= error.grace:
            state = AccountState.FAILING
        self._lasted += wait
        return state, wait

"""How a poll fails, and when it is tried again. Texts are ours: others' may repeat the secret."""

import errno
import socket
import ssl

from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.health import AccountState
from trayagg.core.settings.times import DAY, HOUR, MINUTE

FIRST_WAIT = 15  # seconds, or the account's interval if that is shorter
_NO_NETWORK = (errno.ENETUNREACH, errno.ENETDOWN, errno.EHOSTUNREACH, errno.EADDRNOTAVAIL)


class AccountError(TrayaggError):
    """A failure that may pass by itself, such as a server's error or a malformed reply."""

    grace: float = 15 * MINUTE  # how long it has to last before the user is told
    longest_wait: float = 5 * MINUTE  # between attempts

    def __init__(self, text: str, remedy: str = "If it lasts, check the account's url.") -> None:
        super().__init__(f"{text} {remedy}".strip())
        self.text, self.remedy = text, remedy


class Misconfigured(AccountError):
    """Only the user can mend it."""

    grace = 0
    longest_wait = HOUR  # repeated logins may lock an account


class Denied(Misconfigured):
    """The server wants a secret, or another one."""


class NoSecret(AccountError):
    """The keyring or the command gave none. At login, either may just be late."""

    grace = 2 * MINUTE
    longest_wait = MINUTE


class CommandFailed(NoSecret):
    longest_wait = HOUR  # each run may ask for a passphrase


class Offline(AccountError):
    """Nothing answered, which is no failure unless other servers do."""


class Throttled(AccountError):
    grace = 3 * HOUR

    def __init__(self, wait: float) -> None:
        super().__init__(
            "The server asked for fewer requests.", "If it lasts, raise the account's interval."
        )
        self.wait = wait


def network_error(error: BaseException, host: str) -> AccountError:
    """Explain a failure to connect or to read, whichever library has wrapped it."""
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            # A hotel's login page looks the same, so it gets the usual grace.
            return AccountError(
                f"The certificate of {host} is not trusted: {cause.verify_message.rstrip('.')}.",
                "Check the url, or name your own authority's certificate in ca_file.",
            )
        if isinstance(cause, ssl.SSLError):
            return AccountError(f"TLS with {host} failed.", "Check the url's scheme and port.")
        if isinstance(cause, ConnectionRefusedError):
            return AccountError(f"{host} refused the connection.")
        if isinstance(cause, socket.gaierror | TimeoutError) or (
            isinstance(cause, OSError) and cause.errno in _NO_NETWORK
        ):
            return Offline(f"{host} does not answer.", "Check the network and the account's url.")
        cause = cause.__cause__ or cause.__context__
    return AccountError(f"The connection to {host} broke.")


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

"""How a poll fails, and when it is tried again. Texts are ours: others' may repeat the secret."""

import errno
import socket
import ssl

from trayagg.core.language import E_
from trayagg.core.model.errors import TrayaggError
from trayagg.core.model.health import AccountState
from trayagg.core.settings.times import DAY, HOUR, MINUTE

FIRST_WAIT = 15  # seconds, or the account's interval if that is shorter
_NO_NETWORK = (errno.ENETUNREACH, errno.ENETDOWN, errno.EHOSTUNREACH, errno.EADDRNOTAVAIL)


class AccountError(TrayaggError):
    """A failure that may pass by itself, such as a server's error or a malformed reply."""

    grace: float = 15 * MINUTE  # how long it has to last before the user is told
    longest_wait: float = 5 * MINUTE  # between attempts

    def __init__(
        self, text: str, remedy: str = E_("If it lasts, check the account's url.")
    ) -> None:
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
            E_("The server asked for fewer requests."),
            E_("If it lasts, raise the account's interval."),
        )
        self.wait = wait


def caused_by(error: BaseException | None, kind: type[BaseException]) -> bool:
    while error and not isinstance(error, kind):
        error = error.__cause__ or error.__context__
    return error is not None


def network_error(error: BaseException, host: str) -> AccountError:
    """Explain a failure to connect or to read, whichever library has wrapped it."""
    cause: BaseException | None = error
    while cause:
        if isinstance(cause, ssl.SSLCertVerificationError):
            # A hotel's login page looks the same, so it gets the usual grace.
            return AccountError(
                E_("The certificate of {host} is not trusted: {reason}.").format(
                    host=host, reason=cause.verify_message.rstrip(".")
                ),
                E_("Check the address, or give the account your own certificate authority."),
            )
        if isinstance(cause, ssl.SSLError):
            return AccountError(
                E_("TLS with {host} failed.").format(host=host),
                E_("Check the url's scheme and port."),
            )
        if isinstance(cause, ConnectionRefusedError):
            return AccountError(E_("{host} refused the connection.").format(host=host))
        if isinstance(cause, socket.gaierror | TimeoutError) or (
            isinstance(cause, OSError) and cause.errno in _NO_NETWORK
        ):
            return Offline(
                E_("{host} does not answer.").format(host=host),
                E_("Check the network and the account's url."),
            )
        cause = cause.__cause__ or cause.__context__
    return AccountError(E_("The connection to {host} broke.").format(host=host))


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

"""Tokens and passwords: in the system keyring, or printed by the account's `secret_command`.

The keyring's functions block, for as long as an unlock dialog is open. All raise NoSecret.
"""

import asyncio
import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from trayagg.accounts.failures import CommandFailed, NoSecret
from trayagg.core.language import E_
from trayagg.core.model.errors import Check
from trayagg.core.settings.account import Account
from trayagg.core.settings.programs import split_words
from trayagg.system.call_thread import CallThread
from trayagg.system.processes import NO_WINDOW, user_environment

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

SERVICE = "trayagg"
COMMAND_TIMEOUT = 120  # seconds; enough to type a passphrase
MAX_OUTPUT = 2**20  # bytes

_MISSING = (
    E_("No keyring is running."),
    E_("Start one, such as GNOME Keyring, KWallet or KeePassXC, or set secret_command."),
)
_LOCKED = (E_("The keyring is locked."), E_("Unlock it."))

_one_dialog = threading.Lock()
_declined = threading.Event()  # the user dismissed the unlock dialog, so polls do not reopen it


def entry_name(account: Account) -> str:
    """It names the server, so that an edited url never sends the secret to another one."""
    return f"{account.name.casefold()} ({account.type}, {account.server})"


def store_secret(account: Account, secret: str) -> None:
    with _keyring() as ring:
        ring.set_password(SERVICE, entry_name(account), secret)
        kept = ring.get_password(SERVICE, entry_name(account))
    if kept != secret:
        raise NoSecret(E_("The keyring did not keep the secret."), _MISSING[1])


def read_secret(account: Account, *, insist: bool = True) -> str | None:
    """Without `insist`, an unlock dialog that was dismissed is not shown again."""
    with _keyring(insist) as ring:
        return ring.get_password(SERVICE, entry_name(account))


def delete_secret(account: Account) -> None:
    with _keyring() as ring:
        if ring.get_password(SERVICE, entry_name(account)) is not None:
            ring.delete_password(SERVICE, entry_name(account))


def has_secrets() -> bool:
    """As far as that can be told without a dialog."""
    with contextlib.suppress(NoSecret), _explained():
        return bool(_holds_ours(_backend()))
    return False


def delete_all_secrets(accounts: Iterable[Account]) -> None:
    """Also those of accounts that were edited away, where the keyring can list them."""
    with _keyring() as ring:
        if _holds_ours(ring) is False:  # or the user might be asked to make a keyring
            return
    for account in accounts:
        delete_secret(account)
    with _keyring() as ring:
        deleted = set()
        while (found := ring.get_credential(SERVICE, None)) and found.username not in deleted:
            ring.delete_password(SERVICE, found.username)
            deleted.add(found.username)


def check_keyring() -> Check:
    """Shows no dialog."""
    try:
        with _explained():
            ring = _backend()
            if _is_locked(ring):
                raise NoSecret(*_LOCKED)
    except NoSecret as error:
        return Check("keyring", False, error.text, error.remedy)
    return Check("keyring", True, f"Secrets are kept in: {ring.name}.")


async def find_secret(account: Account, *, insist: bool) -> str | None:
    """From wherever the account keeps it, without blocking."""
    if account.secret_command:
        return await _run(account.secret_command)
    with CallThread() as worker:
        return await worker.run(lambda: read_secret(account, insist=insist))


@contextlib.contextmanager
def _keyring(insist: bool = True) -> Iterator["KeyringBackend"]:
    with _one_dialog, _explained():
        ring = _backend()
        if _declined.is_set() and not insist and _is_locked(ring) is not False:
            raise NoSecret(*_LOCKED)
        _declined.clear()
        yield ring


@contextlib.contextmanager
def _explained() -> Iterator[None]:
    from keyring.errors import KeyringLocked

    try:
        yield
    except NoSecret:
        raise
    except KeyringLocked:
        _declined.set()
        raise NoSecret(*_LOCKED) from None
    except Exception as error:  # each backend lets its own library's errors through
        raise NoSecret(
            E_("The keyring failed ({error}).").format(error=type(error).__name__), _MISSING[1]
        ) from None


def _backend() -> "KeyringBackend":
    import keyring
    from keyring.backends import SecretService, fail

    chosen = keyring.get_keyring()
    if not isinstance(chosen, fail.Keyring):
        return chosen
    # The library chooses once, and at login the keyring may start after us.
    if SecretService.Keyring.viable:
        return SecretService.Keyring()  # type: ignore[no-untyped-call]
    raise NoSecret(*_MISSING)


def _is_secret_service(ring: "KeyringBackend") -> bool:
    from keyring.backends import SecretService

    return isinstance(getattr(ring, "backends", [ring])[0], SecretService.Keyring)


def _holds_ours(ring: "KeyringBackend") -> bool | None:
    """None for a keyring that cannot be asked without a dialog."""
    if not _is_secret_service(ring):
        return None
    import secretstorage

    with contextlib.closing(secretstorage.dbus_init()) as bus:
        return next(secretstorage.search_items(bus, {"service": SERVICE}), None) is not None


def _is_locked(ring: "KeyringBackend") -> bool | None:
    """None for a keyring that cannot be asked without a dialog."""
    if not _is_secret_service(ring):
        return None
    import secretstorage

    with contextlib.closing(secretstorage.dbus_init()) as bus:
        try:
            return secretstorage.Collection(bus).is_locked()
        except secretstorage.ItemNotFoundException:  # storing the first secret makes it
            return False


async def _run(command: tuple[str, ...]) -> str:
    """The first line that it prints, which is where password managers put the password."""
    remedy = E_("Run it in a terminal to see why.")
    try:
        program, *arguments = _words(command)
        process = await asyncio.create_subprocess_exec(
            program,
            *arguments,
            env=user_environment(),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,  # reading our terminal from the background would stop us too
            creationflags=NO_WINDOW,
        )
    except (OSError, ValueError):
        raise CommandFailed(
            E_("secret_command cannot be started."), E_("Check the program's name.")
        ) from None
    try:
        async with asyncio.timeout(COMMAND_TIMEOUT):
            output = await _output(process)
    except BaseException as error:
        with contextlib.suppress(ProcessLookupError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        with contextlib.suppress(TimeoutError, CommandFailed):
            async with asyncio.timeout(1):
                await _output(process)  # with its pipe full, it would never count as ended
        if isinstance(error, TimeoutError):
            raise CommandFailed(E_("secret_command did not finish."), remedy) from None
        raise
    if process.returncode:
        raise CommandFailed(
            E_("secret_command failed with status {returncode}.").format(
                returncode=process.returncode
            ),
            remedy,
        )
    if not (secret := first_line(output)):
        raise CommandFailed(E_("secret_command printed nothing."), remedy)
    return secret


async def _output(process: asyncio.subprocess.Process) -> bytes:
    assert process.stdout
    try:
        await process.stdout.readexactly(MAX_OUTPUT + 1)
    except asyncio.IncompleteReadError as ended:
        await process.wait()
        return ended.partial
    raise CommandFailed(
        E_("secret_command printed more than 1 MiB."), E_("Make it print only the secret.")
    )


def _words(command: tuple[str, ...]) -> list[str]:
    """A whole command line may stand for the list. No shell runs it, so `~` is expanded here."""
    words = list(command)
    if len(words) == 1 and not os.path.exists(words[0]):  # noqa: PTH110
        words = split_words(words[0])
    return [os.path.expanduser(word) for word in words]  # noqa: PTH111


def first_line(output: bytes) -> str:
    return output.decode("utf-8-sig", "replace").strip("\r\n").partition("\n")[0].rstrip("\r")

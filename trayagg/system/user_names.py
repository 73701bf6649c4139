"""The user's names, where the settings leave them to the account."""

import dataclasses
import os
import sys

from trayagg.core.settings.tables import Settings


def account_names() -> tuple[str, ...]:
    """The full and the given name, if the account has one."""
    if sys.platform == "win32" or os.getuid() == 0:  # root's is "root"
        return ()
    import pwd

    try:
        words = pwd.getpwuid(os.getuid()).pw_gecos.partition(",")[0].split()
    except KeyError:
        return ()
    # An initial or a title, such as "Dr.", is not what anyone is called.
    given = [word for word in words if len(word) > 1 and not word.endswith(".")]
    return tuple(dict.fromkeys([" ".join(words), given[0]])) if given else ()


def with_names(settings: Settings) -> Settings:
    """For the engine. It is never saved, so that a renamed account is followed."""
    if settings.me.names is not None:
        return settings
    return dataclasses.replace(settings, me=dataclasses.replace(settings.me, names=account_names()))

"""Sam's desktop with the real HexChat and Thunderbird, and the servers and people behind them.

To try trayagg in it by hand, at a Python prompt: `python -im tests.support.morning xfce`.
There, `morning`, `desktop`, `app` and `toasts` are at hand, and leaving ends them all:

    morning.say("ana", "#dev", "sam: prod is down")
    morning.send_mail("Maria Keller", "Budget")
    desktop.screenshot().save("screen.png")
"""

import atexit
import contextlib
import json
import os
import socket
import sys

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.servers import Dovecot, Server, mail, program
from tests.support.waiting import wait_for

CHANNELS = "#dev", "#random"
MAIL_USER, MAIL_PASSWORD = "ascii", "plain-password"
START = 120  # seconds for an app, on a loaded machine


class Ngircd(Server):
    def start(self):
        (config := self.folder / "ngircd.conf").write_text(f"""
            [Global]
            Name = irc.example.test
            Info = Work
            Listen = 127.0.0.1
            Ports = {self.port}
            MotdPhrase = Hello
            [Limits]
            MaxConnectionsIP = 0
            MaxPenaltyTime = 0
            PingTimeout = 86400
            [Options]
            DNS = no
            Ident = no
            PAM = no
        """)
        self.launch([program("ngircd"), "--nodaemon", "--config", config])


class Colleague:
    """Somebody in every channel."""

    def __init__(self, server, nick):
        self._link = socket.create_connection(("127.0.0.1", server.port), timeout=60)
        self._lines = self._link.makefile(encoding="utf-8")
        self.ask(f"NICK {nick}\r\nUSER {nick} 0 * :{nick}", " 001 ")
        for channel in CHANNELS:
            self.ask(f"JOIN {channel}", " 366 ")

    def ask(self, command, answer):
        self._link.sendall(f"{command}\r\n".encode())
        return next(line for line in self._lines if answer in line)

    def say(self, where, text):
        self.ask(f"PRIVMSG {where} :{text}\r\nPING :said", " PONG ")

    def sees(self, nick):
        return nick in self.ask(f"NAMES {CHANNELS[-1]}", " 353 ").rpartition(":")[2].split()

    def close(self):
        self._lines.close()
        self._link.close()


class Morning(contextlib.ExitStack):
    """A context manager. Start `app`, and then call `start_apps`."""

    def __init__(self, kind="dunst", tray=False):
        super().__init__()
        self._kind, self._tray, self._colleagues = kind, tray, {}
        for name in ("hexchat", "thunderbird", "ngircd", "dovecot"):
            program(name)

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            # The servers come first, since a desktop ends every process that is younger than it.
            self.irc, self.imap = stack.enter_context(Ngircd()), stack.enter_context(Dovecot())
            self.desktop = stack.enter_context(Desktop(self._kind, tray=self._tray))
            self.app = stack.enter_context(App(self.desktop.env))
            self.toasts = self.desktop.recorder().toasts
            self.push(stack.pop_all())
        return self

    def start_apps(self):
        """Return once both are connected. Thunderbird has the focus."""
        self._start_hexchat()
        self._start_thunderbird()

    def say(self, nick, where, text):
        """`where` is a channel, or "sam"."""
        self._colleague(nick).say(where, text)

    def send_mail(self, sender, subject, text="Hello"):
        address = f"{sender} <{sender.split()[0].lower()}@example.test>"
        self.imap.append(MAIL_USER, mail(subject, text, address, To="sam@example.test"))

    def has_read(self, subject):
        """By the mail server's flags."""
        with self.imap.client(MAIL_USER) as client:
            client.select(readonly=True)
            return bool(client.search(None, "SEEN", "SUBJECT", f'"{subject}"')[1][0])

    def window(self, name):
        """The X11 id of a visible window whose title has this, or None."""
        found = self.desktop.run("xdotool", "search", "--onlyvisible", "--name", name)
        return next(iter(found.stdout.split()), None)

    def switch_to(self, name):
        window = wait_for(lambda: self.window(name), name, START)
        self.desktop.run("xdotool", "windowactivate", "--sync", window, check=True)

    def keys(self, *keys):
        self.desktop.run("xdotool", "key", *keys, check=True)

    def _colleague(self, nick):
        if nick not in self._colleagues:
            self._colleagues[nick] = self.enter_context(
                contextlib.closing(Colleague(self.irc, nick))
            )
        return self._colleagues[nick]

    def _start_hexchat(self):
        joins = "".join(f"J={channel}\n" for channel in CHANNELS)
        connect_at_start = 8 + 2  # and use the nick below
        network = (
            f"v=2.16.1\n\nN=Work\nE=UTF-8\nF={connect_at_start}\nS=127.0.0.1/{self.irc.port}\n"
        )
        self.desktop.write(".config/hexchat/servlist.conf", network + joins)
        settings = {"irc_nick1": "sam", "irc_user_name": "sam", "irc_join_delay": 0}
        settings |= {"gui_slist_skip": 1, "gui_join_dialog": 0, "gui_tray": 0}
        settings |= {f"input_balloon_{each}": 1 for each in ("chans", "hilight", "priv")}
        text = "".join(f"{key} = {value}\n" for key, value in settings.items())
        self.desktop.write(".config/hexchat/hexchat.conf", text)
        self.hexchat = self.desktop.spawn("hexchat")

        def joined():
            if os.geteuid() == 0:  # it warns of that first
                self.keys("Return")
            return self._colleague("ana").sees("sam")

        wait_for(joined, "HexChat to join", START)

    def _start_thunderbird(self):
        # Whatever it asks of the web goes to a port that is ours and refuses.
        (nowhere := self.enter_context(socket.socket())).bind(("127.0.0.1", 0))
        preferences = {
            "network.proxy.type": 1,
            "network.proxy.socks": "127.0.0.1",
            "network.proxy.socks_port": nowhere.getsockname()[1],
            "network.proxy.socks5_remote_dns": True,
            "network.proxy.failover_direct": False,
            "network.proxy.allow_bypass": False,
            "network.manage-offline-status": False,
            "network.connectivity-service.enabled": False,
            "datareporting.policy.dataSubmissionEnabled": False,
            "mail.inappnotifications.enabled": False,
            "mail.shell.checkDefaultClient": False,
            "mail.rights.override": True,
            "mailnews.start_page.enabled": False,
            "mail.biff.play_sound": False,
            "mail.accountmanager.accounts": "account1",
            "mail.accountmanager.defaultaccount": "account1",
            "mail.account.account1.server": "server1",
            "mail.account.account1.identities": "id1",
            "mail.identity.id1.useremail": "sam@example.test",
            "mail.identity.id1.valid": True,
            "mail.server.server1.type": "imap",
            "mail.server.server1.name": "sam@example.test",
            "mail.server.server1.hostname": "127.0.0.1",
            "mail.server.server1.port": self.imap.port,
            "mail.server.server1.userName": MAIL_USER,
            "mail.server.server1.check_time": 1,  # minute, should it miss a push
            "mail.server.server1.login_at_startup": True,
        }
        lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
        self.desktop.write(".thunderbird/sam/user.js", "".join(lines))
        profiles = "[General]\nStartWithLastProfile=1\n[Profile0]\nName=default\nIsRelative=1\n"
        self.desktop.write(".thunderbird/profiles.ini", f"{profiles}Path=sam\nDefault=1\n")
        self.thunderbird = self.desktop.spawn("thunderbird", env={"MOZ_LEGACY_PROFILES": "1"})
        self.switch_to("Enter your password")
        self.desktop.run("xdotool", "type", f"{MAIL_PASSWORD}\r", check=True)
        self.switch_to("^Inbox")


if __name__ == "__main__":
    morning = Morning(*sys.argv[1:2] or ["xfce"], tray=True).__enter__()
    atexit.register(morning.close)
    desktop, app, toasts = morning.desktop, morning.app, morning.toasts
    app.start(tray=True)
    morning.start_apps()

"""Real servers on loopback, each in a folder of its own. A test skips if its program is missing."""

import contextlib
import imaplib
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx
import pytest

from tests.support import second_tries
from tests.support.waiting import wait_for

# Dovecot and Gitea refuse to work as root.
if sys.platform != "win32":  # which has none of these servers
    import pwd

    USER = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())


def program(name):
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return found or pytest.skip(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def certificate(folder):
    """A self-signed one for 127.0.0.1, and its key."""
    cert, key = folder / "cert.pem", folder / "key.pem"
    options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2"
    names = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = [program("openssl"), *options.split(), *names, "-out", cert, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    return cert, key


class Server:
    def __enter__(self):
        second_tries.allow()
        # Not pytest's folder, which other users cannot enter.
        self.folder = Path(tempfile.mkdtemp(prefix="trayagg-server-"))
        self.folder.chmod(0o755)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, trust_env=False, timeout=60)
        self.processes = []
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        self.http.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def launch(self, command, ready=None, **options):
        log = self.folder / "output.log"
        with log.open("a") as output:
            process = subprocess.Popen(command, stdout=output, stderr=output, **options)
        self.processes.append(process)
        ready = ready or (lambda: listening(self.port))
        wait_for(lambda: process.poll() is not None or ready())
        assert process.poll() is None, log.read_text()

    def stop(self):
        while self.processes:
            process = self.processes.pop()
            process.terminate()
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(5)
            process.kill()
            process.wait()


class Dovecot(Server):
    """Any user name works, each with its own mail."""

    password = 'pä ss"word'

    def __init__(self, more_settings=""):
        self._more_settings = more_settings

    def start(self):
        dovecot, folder = program("dovecot"), self.folder
        if not subprocess.check_output([dovecot, "--version"]).startswith(b"2.3"):
            pytest.skip("these settings are for dovecot 2.3")
        self.tls_port = free_port()
        self.cert, key = certificate(folder)
        (folder / "mail").mkdir()
        os.chown(folder / "mail", USER.pw_uid, USER.pw_gid)
        (folder / "users").write_text("ascii:{PLAIN}plain-password\nana lima:{PLAIN}plain\n")
        group = subprocess.check_output(["id", "-gn", USER.pw_name], text=True).strip()
        password = self.password.encode().hex()
        (folder / "dovecot.conf").write_text(f"""
            listen = 127.0.0.1
            protocols = imap
            base_dir = {folder}/run
            state_dir = {folder}/state
            log_path = {folder}/output.log
            ssl_cert = <{self.cert}
            ssl_key = <{key}
            disable_plaintext_auth = no
            auth_failure_delay = 0
            auth_username_chars =
            {self._more_settings}
            mail_location = maildir:{folder}/mail/%u
            mail_fsync = never
            mail_max_userip_connections = 100
            first_valid_uid = 1
            default_internal_user = {USER.pw_name}
            default_internal_group = {group}
            default_login_user = {USER.pw_name}
            passdb {{
              driver = passwd-file
              args = {folder}/users
            }}
            passdb {{
              driver = static
              args = password={{PLAIN.HEX}}{password}
            }}
            userdb {{
              driver = static
              args = uid={USER.pw_uid} gid={USER.pw_gid} home={folder}/mail/%u
            }}
            service anvil {{
              chroot =
              unix_listener anvil-auth-penalty {{
                mode = 0
              }}
            }}
            service imap-login {{
              chroot =
              inet_listener imap {{
                port = {self.port}
              }}
              inet_listener imaps {{
                port = {self.tls_port}
              }}
            }}
        """)
        self.url = f"imap://127.0.0.1:{self.port}"
        self.launch([dovecot, "-F", "-c", folder / "dovecot.conf"])

    def client(self, user):
        client = imaplib.IMAP4("127.0.0.1", self.port, timeout=60)
        client.authenticate("PLAIN", lambda _: f"\0{user}\0{self.password}".encode())
        return client

    def append(self, user, *mails, folder="INBOX", flags=None):
        with self.client(user) as client:
            client.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            for each in mails:
                assert client.append(folder, flags, None, each)[0] == "OK"


def mail(subject, text="Hello", sender="Ana Lima <ana@example.test>", **headers):
    lines = [f"{name.replace('_', '-')}: {value}" for name, value in headers.items()]
    head = [f"From: {sender}", f"Subject: {subject}", *lines]
    return "\r\n".join([*head, "Content-Type: text/plain; charset=utf-8", "", text]).encode()


class Ntfy(Server):
    """Topics that start with `open` are public; the others are for the user `ana`."""

    password = "ntfy-password"

    def start(self):
        config = self.folder / "server.yml"
        fresh = not config.exists()
        config.write_text(
            f"listen-http: 127.0.0.1:{self.port}\n"
            f"cache-file: {self.folder}/cache.db\n"
            "cache-startup-queries: pragma synchronous = off;\n"
            f"auth-file: {self.folder}/auth.db\n"
            "auth-default-access: deny-all\n"
            'auth-access: ["*:open*:rw"]\n'
            "visitor-request-limit-burst: 100000\n"
        )
        self.launch([program("ntfy"), "serve", "-c", config])
        if fresh:
            self._manage("user", "add", "--role=admin", "ana")
            self.token = self._manage("token", "add", "ana").split()[1]

    def _manage(self, command, *arguments):
        return subprocess.check_output(
            [program("ntfy"), command, "-c", self.folder / "server.yml", *arguments],
            env={**os.environ, "NTFY_PASSWORD": self.password},
            stderr=subprocess.STDOUT,
            text=True,
        )

    def publish(self, topic, message, **fields):
        headers = {"Authorization": f"Bearer {self.token}"}
        body = {"topic": topic, "message": message, **fields}
        self.http.post("/", json=body, headers=headers).raise_for_status()


class Gitea(Server):
    """The mail that it sends is kept in files."""

    def start(self):
        folder = self.folder
        self._command = [program("gitea"), "-w", folder, "-c", folder / "app.ini"]
        self._options = {"env": {"HOME": str(folder), "PATH": os.environ["PATH"]}, "cwd": folder}
        if os.getuid() == 0:
            self._options |= {"user": USER.pw_uid, "group": USER.pw_gid, "extra_groups": []}
        (folder / "sendmail").write_text(
            f"#!/bin/sh\ncat > {folder}/$$.part && mv {folder}/$$.part {folder}/$$.eml\n"
        )
        (folder / "sendmail").chmod(0o755)
        sections = {
            "server": f"HTTP_ADDR=127.0.0.1 HTTP_PORT={self.port} ROOT_URL={self.url}/ "
            "DOMAIN=127.0.0.1 DISABLE_SSH=true OFFLINE_MODE=true",
            "database": f"DB_TYPE=sqlite3 PATH={folder}/gitea.db SQLITE_JOURNAL_MODE=WAL",
            "security": "INSTALL_LOCK=true",
            "cron.update_checker": "ENABLED=false",
            "api": "MAX_RESPONSE_ITEMS=7",
            "service": "ENABLE_NOTIFY_MAIL=true",
            "mailer": "ENABLED=true PROTOCOL=sendmail FROM=gitea@example.test "
            f"SENDMAIL_PATH={folder}/sendmail",
            "queue": "TYPE=channel",
        }
        (folder / "app.ini").write_text(
            f"RUN_USER={USER.pw_name}\n"
            + "".join(
                "\n".join([f"[{name}]", *keys.split(), ""]) for name, keys in sections.items()
            )
        )
        for path in (folder, folder / "app.ini"):
            os.chown(path, USER.pw_uid, USER.pw_gid)
        self._options["env"]["USER"] = USER.pw_name
        self._manage("migrate")
        self._manage("admin user create --username ben --email ben@example.test --admin " + _LOGIN)
        self.launch([*self._command, "web"], **self._options)
        self._tokens = {"ben": self.token("ben", "all")}

    def _manage(self, command):
        command = [*self._command, *command.split()]
        return subprocess.check_output(command, text=True, **self._options)

    def token(self, user, *scopes):
        reply = self.http.post(
            f"/api/v1/users/{user}/tokens",
            json={"name": "-".join(scopes), "scopes": scopes},
            auth=(user, _PASSWORD),
        )
        return reply.raise_for_status().json()["sha1"]

    def call(self, method, path, user="ben", **body):
        headers = {"Authorization": f"Bearer {self._tokens[user]}"}
        reply = self.http.request(method, f"/api/v1{path}", json=body or None, headers=headers)
        return reply.raise_for_status().json() if reply.content else None

    def add_user(self, name):
        """With a repository `name/app`, in which `ben` may write."""
        details = {"email": f"{name}@example.test", "password": _PASSWORD}
        self.call("POST", "/admin/users", username=name, must_change_password=False, **details)
        self._tokens[name] = self.token(name, "all")
        self.call("POST", "/user/repos", name, name="app", auto_init=True, default_branch="main")

    def open_pull_request(self, owner, title, body):
        repository = f"/repos/{owner}/app"
        self.call("POST", f"{repository}/contents/new.txt", content="aGk=", new_branch="change")
        return self.call(
            "POST", f"{repository}/pulls", head="change", base="main", title=title, body=body
        )

    def mails_to(self, user):
        mails = (path.read_bytes() for path in self.folder.glob("*.eml"))
        return [each for each in mails if f"{user}@example.test".encode() in each]


_PASSWORD = "gitea-password-1"
_LOGIN = f"--password {_PASSWORD} --must-change-password=false"


class Keyring(Server):
    """A private bus, on which nothing starts unasked. `unlock` starts GNOME Keyring there."""

    def start(self):
        program("gnome-keyring-daemon")
        bus, config = self.folder / "bus", self.folder / "bus.conf"
        (self.folder / "run").mkdir(mode=0o700)
        self.env = {
            "HOME": str(self.folder),
            "PATH": os.environ["PATH"],
            "XDG_RUNTIME_DIR": str(self.folder / "run"),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={bus}",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.folder}/no-bus",
        }
        config.write_text(
            f"<busconfig><type>session</type><listen>unix:path={bus}</listen>"
            '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/>'
            '<allow own="*"/></policy></busconfig>'
        )
        self.launch([program("dbus-daemon"), "--nofork", f"--config-file={config}"], bus.exists)

    def quit(self):
        if len(self.processes) > 1:
            self.daemon.terminate()
            self.processes.pop().wait()

    def unlock(self):
        self.quit()
        (self.folder / "password").write_text("keyring-password")
        with (self.folder / "password").open() as password:
            self.launch(
                ["gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"],
                lambda: self._collection("collection.ensure_not_locked()"),
                stdin=password,
                env=self.env,
            )
        self.daemon = self.processes[-1]

    def lock(self):
        assert self._collection("collection.lock()")

    def _collection(self, statement):
        code = f"import secretstorage as s; collection = s.Collection(s.dbus_init()); {statement}"
        done = subprocess.run([sys.executable, "-c", code], env=self.env, capture_output=True)
        return done.returncode == 0

"""The settings of one account, and what each type of account needs."""

import re
from dataclasses import dataclass
from urllib.parse import SplitResult, unquote, urlsplit

from trayagg.core.language import E_, N_
from trayagg.core.settings.schema import (
    SWITCH,
    TEXT,
    SettingError,
    choice,
    declared,
    duration,
    setting,
    several,
)
from trayagg.core.settings.times import DAY, MINUTE

SHORTEST_INTERVAL = 0.1
COMMON_KEYS = ("type", "name", "interval", "secret_command", "ca_file", "allow_unencrypted")

_TOPIC = re.compile(r"[-_A-Za-z0-9]{1,64}")
_LOOPBACK = re.compile(r"localhost|::1|127(\.[0-9]{1,3}){3}")


def is_loopback(host: str) -> bool:
    return bool(_LOOPBACK.fullmatch(host))


@dataclass(frozen=True)
class Field:
    """One line of an account's form: a key of its table, or its secret."""

    key: str
    label: str
    help: str
    required: bool = False
    default: str = ""


@dataclass(frozen=True)
class AccountType:
    label: str
    fields: tuple[Field, ...]  # besides COMMON_KEYS; the first is the url
    secret: Field
    interval: float = MINUTE
    schemes: tuple[str, str] = ("https", "http")  # with TLS, and without


def _token(help: str) -> Field:
    return Field("secret", N_("Access token"), help, required=True)


ACCOUNT_TYPES = {
    "github": AccountType(
        "GitHub",
        (
            Field(
                "url",
                N_("Server"),
                N_("Only for GitHub Enterprise."),
                default="https://api.github.com",
            ),
        ),
        _token(N_("A classic personal access token with the notifications scope.")),
    ),
    "gitea": AccountType(
        N_("Gitea or Forgejo"),
        (Field("url", N_("Server"), N_("Such as https://codeberg.org."), required=True),),
        _token(N_("An access token that may read notifications and issues.")),
    ),
    "imap": AccountType(
        N_("Mail (IMAP)"),
        (
            Field(
                "url", N_("Server"), N_("Such as imap.example.org; imap://… for STARTTLS."), True
            ),
            Field("user", N_("User name"), N_("Often your mail address."), required=True),
            Field("folder", N_("Folder"), N_("The folder to watch."), default="INBOX"),
            Field("oauth", "OAuth", N_("Log in with a token that the secret's command prints.")),
        ),
        Field("secret", N_("Password"), N_("The password, or an app password."), required=True),
        schemes=("imaps", "imap"),
    ),
    "feed": AccountType(
        N_("RSS or Atom feed"),
        (
            Field(
                "url",
                N_("Feed address"),
                N_("The feed, or a page that links to it."),
                required=True,
            ),
            Field("user", N_("User name"), N_("Only for a feed behind a password.")),
        ),
        Field(
            "secret",
            N_("Password"),
            N_("Only for a private feed: the user's password, or a token."),
        ),
        interval=15 * MINUTE,
    ),
    "mastodon": AccountType(
        "Mastodon",
        (Field("url", N_("Server"), N_("Such as https://mastodon.social."), required=True),),
        _token(N_("An access token with read:notifications, from Preferences, Development.")),
    ),
    "webmention": AccountType(
        "webmention.io",
        (
            Field(
                "url",
                N_("Server"),
                N_("Only for your own server."),
                default="https://webmention.io",
            ),
            Field(
                "domain", N_("Site"), N_("One of your sites, such as example.org. All if left out.")
            ),
        ),
        _token(N_("The API key on webmention.io's settings page.")),
        interval=5 * MINUTE,
    ),
    "ntfy": AccountType(
        "ntfy",
        (
            Field("url", N_("Server"), N_("Only for your own server."), default="https://ntfy.sh"),
            Field("topics", N_("Topics"), N_("The topics to subscribe to."), required=True),
            Field("user", N_("User name"), N_("Only for protected topics, with a password.")),
        ),
        Field(
            "secret",
            N_("Token or password"),
            N_("Only for protected topics: a token or a password."),
        ),
        interval=5,  # before connecting again
    ),
}
TYPES = tuple(ACCOUNT_TYPES)


@dataclass(frozen=True, kw_only=True)
class Account:
    """The fields are as the user wrote them; the properties fill in what was left out."""

    type: str = setting(choice(TYPES), "The service.")
    name: str = setting(TEXT, N_("Your name for it, which its notifications carry as their app."))
    url: str | None = setting(TEXT, "The server's address.", None)
    user: str | None = setting(TEXT, "imap, feed, ntfy: the user name to log in with.", None)
    folder: str | None = setting(TEXT, "imap: the folder to watch, if not the inbox.", None)
    oauth: bool = setting(SWITCH, "imap: secret_command prints an OAuth access token.", False)
    topics: tuple[str, ...] = setting(several(TEXT), "ntfy: the topics to subscribe to.", ())
    domain: str | None = setting(TEXT, "webmention: only this one of your sites.", None)
    interval: float | None = setting(
        duration(most=7 * DAY), "The time between polls. Each type has its own default.", None
    )
    secret_command: tuple[str, ...] = setting(
        several(TEXT), N_("A command that prints the secret. Without it the keyring has it."), ()
    )
    ca_file: str | None = setting(
        TEXT, N_("A PEM file of the authority that signed the server's certificate."), None
    )
    allow_unencrypted: bool = setting(
        SWITCH,
        N_("Send the secret without TLS, which is otherwise only done on this machine."),
        False,
    )

    def __post_init__(self) -> None:
        own_keys = {*COMMON_KEYS, *(field.key for field in self.about.fields)}
        for key, each in declared(Account).items():
            if key not in own_keys and getattr(self, key) != each.default:
                raise SettingError(
                    key, E_("is not a setting of {type} accounts").format(type=self.type)
                )
        if not self.name.isprintable():
            raise SettingError("name", E_("expected one line of text"))
        if self.period < SHORTEST_INTERVAL:
            raise SettingError(
                "interval", E_("expected at least {seconds}s").format(seconds=SHORTEST_INTERVAL)
            )
        self._check_url()
        if self.type == "imap" and not self.login:
            raise SettingError("user", E_("is missing; expected the name to log in with"))
        if self.oauth and not self.secret_command:
            raise SettingError(
                "secret_command", E_("is missing; OAuth needs a fresh token from it")
            )
        if self.type == "ntfy" and not self.topic_names:
            raise SettingError("topics", E_('is missing; expected a list such as ["alerts"]'))
        if self.type == "ntfy" and not all(map(_TOPIC.fullmatch, self.topic_names)):
            raise SettingError("topics", E_("expected names of up to 64 letters, digits, - and _"))

    def _check_url(self) -> None:
        # No message repeats the address, which may hold a password.
        secure, plain = self.about.schemes
        if not self.url and self.about.fields[0].required:
            raise SettingError("url", E_("is missing.") + f" {self.about.fields[0].help}")
        try:
            address = self.address
            valid = address.scheme in self.about.schemes and address.port != 0
        except ValueError:
            valid = False
        if not valid or not self.host or " " in self.host or not self.host.isprintable():
            raise SettingError(
                "url",
                E_("expected an address starting {secure}:// or {plain}://").format(
                    secure=secure, plain=plain
                ),
            )
        if address.password is not None:
            raise SettingError("url", E_("expected no password; that belongs in the keyring"))
        if address.username and all(field.key != "user" for field in self.about.fields):
            raise SettingError("url", E_("expected the server's address alone, without a user"))

    @property
    def about(self) -> AccountType:
        return ACCOUNT_TYPES[self.type]

    @property
    def address(self) -> SplitResult:
        url = self.url or self.about.fields[0].default
        if "://" in url:
            return urlsplit(url)
        starttls = self.type == "imap" and urlsplit(f"//{url}").port == 143
        return urlsplit(f"{self.about.schemes[starttls]}://{url}")

    @property
    def host(self) -> str:
        return self.address.hostname or ""

    @property
    def server(self) -> str:
        """The host, with the port if one is given."""
        return self.address.netloc.rpartition("@")[2].lower()

    @property
    def is_local(self) -> bool:
        return is_loopback(self.host)

    @property
    def period(self) -> float:
        return self.about.interval if self.interval is None else self.interval

    @property
    def login(self) -> str:
        return self.user or unquote(self.address.username or "")

    @property
    def folder_name(self) -> str:
        return self.folder or unquote(self.address.path.strip("/")) or "INBOX"

    @property
    def topic_names(self) -> tuple[str, ...]:
        """From `topics`, or else from the end of the url, as ntfy's own apps show a topic."""
        written = ",".join(self.topics) or self._path.rpartition("/")[2]
        return tuple(sorted({name.strip() for name in written.split(",")} - {""}))

    @property
    def base_url(self) -> str:
        """What the paths of the service's API are appended to."""
        with_topics = self.type == "ntfy" and not self.topics
        path = self._path.rpartition("/")[0] if with_topics else self._path
        return f"{self.address.scheme}://{self.server}{path}"

    @property
    def _path(self) -> str:
        """Without the endpoint, which ntfy's manual shows after the topics."""
        path = self.address.path.rstrip("/")
        return (path.removesuffix("/json") or path) if self.type == "ntfy" else path

    def shares_secret_with(self, other: "Account") -> bool:
        """Whether the keyring's secret for `other` still serves after this edit of it."""
        return not other.secret_command and (self.server, self.login) == (other.server, other.login)

    @property
    def needs_secret(self) -> bool:
        """If not, a secret is still looked for once the server asks for one."""
        return self.about.secret.required or bool(self.login or self.secret_command)

"""Naming threads, so that the same conversation, post or page always gets the same name."""

import re
import zlib
from urllib.parse import urlsplit

MAX_QUOTE = 120

_TRACKING = re.compile(
    r"(?:utm_\w+|fbclid|gclid|dclid|msclkid|yclid|igshid|mc_[ce]id|mkt_tok|_hs(?:enc|mi)|ref_src"
    r"|notification_referrer_id|email_(?:source|token))(?:=|$)"
)
# On GitHub and Gitea, pull requests and issues share one series of numbers. Elsewhere they do not.
_SHARED_NUMBER = re.compile(
    r"(?:/api/v\d)?(?:/repos)?((?:/[\w.-]++){2,3}?)(?<!/-)/(?:pulls?|issues|discussions)/(\d++)"
    r"(?:/.*|\.diff|\.patch)?"
)
_OWN_NUMBER = re.compile(r"(.+?/(?:-/merge_requests|-/issues|pull-requests)/\d++)(?:/.*)?")
_FORGE_SUBJECT = re.compile(
    r"\[([\w.-]++/[\w.-]++)\] .*\((?:PR |Issue |Discussion )?#(\d++)\)", re.IGNORECASE
)


def named_thread(hint: str) -> str:
    """The thread for a hint, which is the hint itself unless that is a web address."""
    return issue_thread(hint) or _page_thread(hint) or hint


def issue_thread(url: str) -> str | None:
    """The thread of the pull request or issue that an address leads into, if it does."""
    if parts := _split(url):
        host, path, _, _ = parts
        if found := _OWN_NUMBER.fullmatch(path):
            return f"https://{host}{found[1].lower()}"
        if found := _SHARED_NUMBER.fullmatch(path):
            return _issue("github.com" if host == "api.github.com" else host, found[1], found[2])
    return None


def forge_thread(subject: str) -> str | None:
    """The thread that the subject of a mail from GitHub names."""
    found = _FORGE_SUBJECT.fullmatch(subject) if subject.startswith("[") else None
    return _issue("github.com", f"/{found[1]}", found[2]) if found else None


def quote(text: str) -> str:
    """A text as part of a thread's name: short, yet different for different texts."""
    text = " ".join(text.split())
    return text if len(text) <= MAX_QUOTE else f"{text[:MAX_QUOTE]}…{zlib.crc32(text.encode()):08x}"


def _issue(host: str, repository: str, number: str) -> str:
    return f"https://{host}{repository.lower()}/issues/{number}"


def _page_thread(url: str) -> str | None:
    if not (parts := _split(url)):
        return None
    host, path, query, fragment = parts
    kept = "&".join(sorted(each for each in query.split("&") if each and not _TRACKING.match(each)))
    # In a single-page app, such as a web mailbox, the fragment is the page.
    route = f"#{fragment}" if "/" in fragment else ""
    return f"https://{host}{path}{'?' if kept else ''}{kept}{route}"


def _split(url: str) -> tuple[str, str, str, str] | None:
    if not url[:8].lower().startswith(("http://", "https://")) or " " in url:
        return None
    try:
        _, authority, path, query, fragment = urlsplit(url)
    except ValueError:
        return None
    host = authority.rpartition("@")[2].lower().removeprefix("www.")
    return host.removesuffix(":443").removesuffix(":80"), path.rstrip("/"), query, fragment

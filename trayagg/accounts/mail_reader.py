"""From the start of a mail to its notification."""

import contextlib
import email
import email.policy
import re
from email.message import EmailMessage
from typing import cast
from urllib.parse import quote

from trayagg.accounts.html_text import EXCERPT, html_text
from trayagg.core.classify.threads.naming import forge_thread
from trayagg.core.language import _
from trayagg.core.model.notification import Notification
from trayagg.core.model.polling import labelled
from trayagg.core.model.text import cut

MAX_HEADER = 1_000  # characters

_ID = re.compile(r"<([^<>\s]++)>")
_FORGE_ID = re.compile(r"([\w.-]++/[\w.-]++)/(pulls?|issues)/([0-9]++)(?:/[^@]*+)?@([\w.-]++)")
_FORGE_SENDERS = ("x-github-sender", "x-gitea-sender", "x-forgejo-sender")
_REPLY_PREFIX = re.compile(r"^(?:(?:re|fwd?|aw|wg|sv|antw)\s*+:\s*+)+", re.IGNORECASE)


class _ShortHeaders(email.policy.EmailPolicy):
    """The parser takes quadratic time over a header: half a minute for a long Content-Type."""

    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        return name, value[:MAX_HEADER]


_POLICY = _ShortHeaders()


def mail_notification(app: str, raw: bytes) -> Notification:
    headers: dict[str, str] = {}
    subject = name = address = text = ""
    # The email package raises all sorts on broken mail, and one mail must not block a folder.
    with contextlib.suppress(Exception):
        mail = cast(EmailMessage, email.message_from_bytes(raw, policy=_POLICY))
        for key, value in mail.raw_items():
            headers.setdefault(key.lower(), " ".join(value.split()))
        text = _text(mail)
    with contextlib.suppress(Exception):
        subject = _decoded(_POLICY.header_factory("subject", headers["subject"]))
    with contextlib.suppress(Exception):
        sender = _POLICY.header_factory("from", headers["from"])
        first = sender.addresses[0]
        name, address = _decoded(first.display_name), _decoded(first.addr_spec).lower()

    ids = (_ID.search(headers.get(key, "")) for key in ("references", "in-reply-to", "message-id"))
    root = next((found[1] for found in ids if found), "")
    page = _forge_page(root, headers.get("list-archive", ""))
    login = next(filter(None, map(headers.get, _FORGE_SENDERS)), "")
    actor = name or address or _("Unknown sender")
    topic = _REPLY_PREFIX.sub("", subject)
    answer = f"mailto:{quote(address, '@')}?subject={quote(f'Re: {topic}', errors='replace')}"
    return labelled(
        app,
        actor,
        f"{subject or _('(no subject)')}\n{text}",
        category="email.arrived",
        thread=page or forge_thread(topic) or (root and f"mid:{root}"),
        place=topic,
        actor=actor,
        # All of a forge's mail comes from one address.
        actor_id=f"{login.lower()}@{root.rpartition('@')[2]}" if page and login else address,
        link=page or (answer if "@" in address else ""),
    )


def _decoded(text: str) -> str:
    """Headers may hold raw UTF-8, which the parser leaves as escaped bytes."""
    return text.encode(errors="surrogateescape").decode(errors="replace").strip()


def _text(mail: EmailMessage) -> str:
    if not (part := mail.get_body(("plain", "html"))):
        return ""
    text = part.get_content()
    if part.get_content_subtype() == "html":
        text = html_text(text)
    own = text.replace("\r\n", "\n").partition("\n-- \n")[0]
    lines = (line.strip() for line in own.splitlines() if not line.startswith(">"))
    return cut("\n".join(filter(None, lines)), EXCERPT)


def _forge_page(root: str, archive: str) -> str:
    """The pull request or issue that GitHub's or Gitea's mail is about."""
    if not (found := _FORGE_ID.fullmatch(root)):
        return ""
    repository, section, number, host = found.groups()
    # The archive has what the id lacks: a scheme, a port, a path.
    home = archive.strip("<> ")
    if not re.fullmatch(rf"https?://{re.escape(host)}[:/].*{re.escape(repository)}", home):
        home = f"https://{host}/{repository}"
    return f"{home}/{section}/{number}"

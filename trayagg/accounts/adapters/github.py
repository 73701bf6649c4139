"""GitHub, and GitHub Enterprise."""

import re
from collections.abc import Iterator
from typing import Any

from trayagg.accounts.adapter import PollPage, Session
from trayagg.accounts.forge import Forge, forge_pages
from trayagg.core.model.polling import dig
from trayagg.core.settings.account import Account

# The API gives no web address, and a token without the repo scope cannot ask for it.
_SUBJECT = re.compile(r"/(pulls|issues|commits|discussions)/(\w+)$")
_WEB_PATHS = {"pulls": "pull", "commits": "commit"}
_SECTIONS = {
    "CheckSuite": "/actions",
    "WorkflowRun": "/actions",
    "Discussion": "/discussions",
    "Release": "/releases",
    "RepositoryInvitation": "/invitations",
    "RepositoryDependabotAlertsThread": "/security/dependabot",
    "RepositoryVulnerabilityAlert": "/security/dependabot",
}


def pages(session: Session, cursor: str | None) -> Iterator[PollPage]:
    api = api_of(session.account)
    forge = Forge(api, "per_page", lambda reply, _: bool(reply.next_page), _links)
    return forge_pages(forge, session, cursor)


def api_of(account: Account) -> str:
    """The url may be the API's or the web site's."""
    host = account.host.removeprefix("www.")
    if host == "github.com" or host.endswith(".ghe.com"):
        return f"https://api.{host.removeprefix('api.')}"
    is_api = account.address.path.strip("/") or host.startswith("api.") or account.is_local
    return account.base_url if is_api else f"{account.base_url}/api/v3"


def _links(thread: Any) -> tuple[str, str]:
    repository = dig(thread, "repository", "html_url")
    if repository and (found := _SUBJECT.search(dig(thread, "subject", "url"))):
        page = f"{repository}/{_WEB_PATHS.get(found[1], found[1])}/{found[2]}"
        return page, page
    return "", repository + _SECTIONS.get(dig(thread, "subject", "type"), "")

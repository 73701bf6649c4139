"""Loopback stand-ins that follow the documented paging, 304 and rate-limit replies."""

import contextlib
import datetime
import email.utils
import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

TOKEN = "s3cret-token"


class Site:
    """`answer` gives a status, headers and a body: bytes, chunks of them, or a value for JSON."""

    def __init__(self, answer=None, certificate=None):
        self.requests = []
        self.override = answer  # answers first, unless it returns None
        self.lock = threading.RLock()  # held for a change that must be seen whole
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url = urlsplit(self.path)
                query = dict(parse_qsl(url.query))
                request = SimpleNamespace(path=url.path, query=query, headers=self.headers)
                reply = site.override and site.override(request)
                with site.lock:
                    reply = reply or site.answer(request)
                request.status, headers, body = reply
                site.requests.append(request)
                if isinstance(body, list | dict):
                    body = json.dumps(body).encode()
                with contextlib.suppress(OSError):
                    self.send_response(request.status)
                    for name, value in headers.items():
                        self.send_header(name, str(value))
                    self.end_headers()
                    for chunk in [body] if isinstance(body, bytes) else body:
                        self.wfile.write(chunk)

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if certificate else ''}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request):
        return 404, {}, b""


def _iso(seconds):
    return f"{datetime.datetime.fromtimestamp(seconds, datetime.UTC):%Y-%m-%dT%H:%M:%SZ}"


class GitHub(Site):
    def __init__(self):
        super().__init__()
        self.threads, self.comments = {}, {}
        self.now, self.poll_interval = 1_700_000_000, 0

    def update(self, number, *, comment=None, by="ben", step=1, unread=True, reason="subscribed"):
        """Activity on the pull request `octo/app#number`. Its web pages are never fetched."""
        with self.lock:
            self.now += step
            page = f"https://github.com/octo/app/pull/{number}"
            subject = self.threads.get(number, {}).get("subject") or {
                "title": f"Change {number}",
                "type": "PullRequest",
                "url": f"{self.url}/repos/octo/app/pulls/{number}",
                "latest_comment_url": None,
            }
            if comment:
                path = f"/repos/octo/app/issues/comments/{len(self.comments)}"
                subject["latest_comment_url"] = self.url + path
                self.comments[path] = {
                    "user": {"login": by},
                    "body": comment,
                    "created_at": _iso(self.now),
                    "html_url": f"{page}#issuecomment-{len(self.comments)}",
                }
            self.threads[number] = {
                "id": str(number),
                "unread": unread,
                "reason": reason,
                "updated_at": _iso(self.now),
                "subject": subject,
                "repository": {"full_name": "octo/app", "html_url": "https://github.com/octo/app"},
            }

    def answer(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {}, {"message": "Bad credentials"}
        if request.path in self.comments:
            return 200, {}, self.comments[request.path]
        if request.path != "/notifications":
            return 404, {}, {"message": "Not Found"}
        modified = email.utils.formatdate(self.now, usegmt=True)
        headers = {"Last-Modified": modified, "X-Poll-Interval": self.poll_interval}
        if request.headers["If-Modified-Since"] == modified:
            return 304, headers, b""
        query = request.query
        threads = [
            thread
            for thread in sorted(self.threads.values(), key=lambda each: each["updated_at"])[::-1]
            if thread["updated_at"] > query.get("since", "")
            if thread["unread"] or query.get("all") == "true"
        ]
        page, size = int(query.get("page", 1)), min(int(query.get("per_page", 50)), 50)
        if page * size < len(threads):
            headers["Link"] = f'<{self.url}/notifications?page={page + 1}>; rel="next"'
        return 200, headers, threads[(page - 1) * size : page * size]


class Mastodon(Site):
    def __init__(self):
        super().__init__()
        self.events = []

    def add(self, type, name, post="1", **status):
        handle = name.lower().replace(" ", "")
        event = {
            "id": str(len(self.events) + 1),
            "type": type,
            "account": {
                "acct": f"{handle}@far.test",
                "display_name": name,
                "url": f"https://far.test/@{handle}",
            },
        }
        if post:
            url = f"https://social.test/@me/{post}"
            event["status"] = {"id": post, "url": url, "content": "<p>My post</p>", **status}
        self.events.append(event)

    def answer(self, request):
        if request.headers["Authorization"] != f"Bearer {TOKEN}":
            return 401, {}, {"error": "The access token is invalid"}
        limit, events = min(int(request.query.get("limit", 40)), 80), self.events
        if "min_id" in request.query:
            return 200, {}, events[int(request.query["min_id"]) :][:limit][::-1]
        return 200, {}, events[int(request.query.get("since_id", 0)) :][::-1][:limit]


class Webmentions(Site):
    def __init__(self):
        super().__init__()
        self.mentions = []

    def add(self, property, name, **more):
        number = len(self.mentions) + 1
        author = {"name": name, "url": f"https://people.test/{number}"}
        self.mentions.append(
            {
                "wm-id": number,
                "wm-property": property,
                "wm-target": "https://me.test/post/",
                "wm-source": f"https://people.test/{number}/note",
                "author": author,
                **more,
            }
        )

    def answer(self, request):
        query = request.query
        if query.get("token") != TOKEN:
            return 401, {}, {"error": "forbidden"}
        found = self.mentions[int(query.get("since_id", 0)) :]
        found = found if query.get("domain", "me.test") == "me.test" else []
        found = found if query.get("sort-dir") == "up" else found[::-1]
        return 200, {}, {"type": "feed", "children": found[: int(query.get("per-page", 20))]}


class Feed(Site):
    def __init__(self):
        super().__init__()
        self.titles = []  # oldest first
        self.head = ""

    def answer(self, request):
        etag = f'"{hash(tuple(self.titles))}"'
        if request.headers["If-None-Match"] == etag:
            return 304, {}, b""
        items = "".join(
            f"<item><guid isPermaLink='false'>{title}</guid><title>{title}</title>"
            f"<link>/posts/{title}</link><description>&lt;p&gt;On {title}</description></item>"
            for title in map(escape, reversed(self.titles))
        )
        body = f"<rss version='2.0'><channel><title>News</title>{self.head}{items}</channel></rss>"
        return 200, {"ETag": etag, "Content-Type": "application/rss+xml"}, body.encode()

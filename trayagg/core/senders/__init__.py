"""Understanding a notification: which app, which thread, who, and whether it can wait."""

from trayagg.core.notification import (
    ACTOR_HINT,
    CRITICAL,
    KIND_HINT,
    THREAD_HINT,
    Kind,
    Meaning,
    Notification,
)


class Reader:
    def read(self, notification: Notification) -> tuple[Notification, Meaning]:
        n, hints = notification, notification.hints
        app = str(hints.get("desktop-entry") or n.app_name or "unknown").lower()
        actor, colon, text = n.body.partition(": ")
        kind = Kind.MESSAGE if colon else Kind.WARNING if n.urgency == CRITICAL else Kind.STATUS
        if hints.get(KIND_HINT) in tuple(Kind):
            kind = Kind(str(hints[KIND_HINT]))
        thread = str(hints.get(THREAD_HINT, f"{app}/{n.summary}" if colon else ""))
        return n, Meaning(
            app,
            n.app_name or app,
            kind,
            thread=thread or None,
            place=n.summary if colon else None,
            actor=str(hints.get(ACTOR_HINT, actor if colon else "")) or None,
            text=text if colon else n.body,
            why="title over name and text",
        )

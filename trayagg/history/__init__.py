"""The grouped history, in SQLite. The service writes it, and anyone of this user may read it."""

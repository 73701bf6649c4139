"""The files that the first release wrote, which `data/format-1/make.py` tells of."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.app import App
from tests.support.desktop import Desktop
from tests.support.servers_web import Feed
from tests.support.waiting import wait_for
from trayagg.core.model.effects import Reason, State
from trayagg.core.model.toast import Hold
from trayagg.history import database, indexed
from trayagg.history.reader import History
from trayagg.history.rows import Query, is_silenced

OLD = Path(__file__).parents[1] / "data" / "format-1"
ANSWERS = json.loads((OLD / "answers.json").read_text())
KILLED_HALFWAY = """
import os, signal
from trayagg.cli import main
from trayagg.history import format_1

def add_functions(db, usual=format_1.add_functions):
    usual(db)
    db.execute("PRAGMA cache_size = 1")  # so that the causes' new codes are on the disk by then
    db.create_function("state_code", 1, lambda _: os.kill(os.getpid(), signal.SIGKILL))

format_1.add_functions = add_functions
main(["run", "--no-tray"])
"""


@pytest.fixture
def app():
    with Desktop("headless") as desktop, App(desktop.env | {"TZ": "UTC"}) as app, Feed() as feed:
        settings, _ = (OLD / "config.toml").read_text().split("url = ")
        app.configure(f'{settings}url = "{feed.url}"\n')
        app.paths.data_folder.mkdir(parents=True)
        for name in ("history.sqlite3", "history.inbox"):
            shutil.copyfile(OLD / name, app.paths.data_folder / name)
        yield app


def answers(app):
    return {question: app.run(*question.split()).stdout for question in ANSWERS["stopped"]}


def rows(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


def test_commands_answer_as_they_did(app):
    assert answers(app) == ANSWERS["stopped"]
    assert rows(app.paths.history, "PRAGMA user_version") == [(2,)]


def test_phrases_become_codes_and_all_else_stays(path):
    shutil.copyfile(OLD / path.name, path)
    kept = [f"SELECT * FROM {table}" for table in ("actors", "search", "days", "habits")]
    kept.append(f"SELECT * FROM notes WHERE key != '{indexed.OUTDATED}'")
    kept.append("SELECT id, key, app, count, people, last_id, last_at, read_at FROM groups")
    kept.append("SELECT id, name, icon, groups, unread FROM apps")
    kept.append("SELECT id, at, grp, app, until, content FROM notifications")
    before = [rows(path, sql) for sql in (*kept, "SELECT * FROM guests")]
    database.open_to_write(path, patience=1).close()
    assert all(before)
    assert [rows(path, sql) for sql in (*kept, "SELECT * FROM other_apps")] == before
    states, causes = zip(*rows(path, "SELECT state, cause FROM notifications"), strict=True)
    assert len(set(map(State, states))) == 9
    codes = {cause.partition(":")[0] for cause in causes}
    assert len(codes) == 16
    assert codes <= {*Reason, *Hold}


def test_searches_find_the_same_before_while_and_after_the_index_is_brought_up_to_date(
    path, monkeypatch
):
    shutil.copyfile(OLD / path.name, path)
    monkeypatch.setattr(indexed, "_ROWS_PER_STEP", 10)
    with closing(History.open(path)) as history:
        items = [record.item for record in history.records(Query())]
        searches = {f'"{each.notification.body[-size:]}"' for each in items for size in (1, 2, 6)}
        searches |= {f'from:"{each.meaning.actor}"' for each in items if each.meaning.actor}
        searches |= {f'in:"{each.meaning.place}"' for each in items if each.meaning.place}

        def found():
            return {each: [g.id for g in history.groups(Query(search=each))] for each in searches}

        before = found()
        assert sum(map(bool, before.values())) > 30
        with closing(database.open_to_write(path, patience=1)) as db:
            assert not indexed.is_up_to_date(db)
            for _ in indexed.bring_up_to_date(db):
                assert found() == before
            assert indexed.is_up_to_date(db)
            texts = [text for (text,) in db.execute("SELECT text FROM search")]
    assert sorted(texts) == sorted(map(indexed.text_of, items))


def test_the_service_brings_the_index_up_to_date(app):
    app.start()
    with closing(History.open(app.paths.history)) as history:
        wait_for(lambda: indexed.is_up_to_date(history.db))


def test_the_pause_the_snooze_and_what_waited_go_on(app):
    app.start()
    (status,) = app.json("status")
    expected = ANSWERS["status"] | {"mode": status["mode"]}  # that was in front of dunst
    assert {name: status[name] for name in expected} == expected
    assert "#waits" not in app.output()
    app.run("resume")
    app.run("flush")

    def pending():
        found = {each["summary"]: each["outcome"] for each in app.json("history", "--items")}
        return {title for title, outcome in found.items() if outcome.startswith(("wait", "snoo"))}

    wait_for(lambda: pending() == {"#later"})
    assert "Chat · 3 messages in 3 conversations" in app.output()
    assert "Issue 2" in app.output()


def test_a_kill_in_the_middle_of_the_migration_loses_nothing(app):
    killed = subprocess.run([sys.executable, "-c", KILLED_HALFWAY], env=app.env, timeout=60)
    assert killed.returncode == -signal.SIGKILL
    assert Path(f"{app.paths.history}-wal").stat().st_size > 0
    assert answers(app) == ANSWERS["stopped"]


def test_a_reader_leaves_the_format_to_an_older_writer_and_outlasts_the_migration(path):
    shutil.copyfile(OLD / path.name, path)
    with closing(History.open(path)) as history:

        def seen():
            shared = [group.count for group in history.groups(Query(app="forge"))]
            return shared, [record.outcome for record in history.records(Query())]

        with closing(sqlite3.connect(path, isolation_level=None)) as older:
            assert older.execute("PRAGMA user_version").fetchone() == (1,)
            older.execute("UPDATE notifications SET cause = 'rule 12' WHERE id = 1")
        shared, outcomes = seen()
        assert (shared, outcomes[-1]) == ([2], "left to the desktop, rule 12")
        database.open_to_write(path, patience=1).close()
        assert seen() == (shared, outcomes)


def test_what_a_rule_had_silenced_is_muted_once_migrated(path):
    shutil.copyfile(OLD / path.name, path)
    with closing(History.open(path)) as history:
        before = {group.id for group in history.unmuted(1000)}
        assert not history.unmuted(1000, for_me=True)
        silenced = {
            each.group for each in history.records(Query()) if is_silenced(each.state, each.cause)
        }
    database.open_to_write(path, patience=1).close()
    with closing(History.open(path)) as history:
        assert before - {group.id for group in history.unmuted(1000)} == silenced != set()
    assert rows(path, "SELECT sum(muted) FROM apps") == [(len(silenced),)]

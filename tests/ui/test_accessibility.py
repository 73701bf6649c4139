"""Every page and dialog can be used by keyboard, by name, and with large type on a small screen."""

import contextlib
import random

import pytest
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QAccessible, QColor, QIcon, QPalette, QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QWidget,
)

from tests.support.systems import not_on_windows
from tests.ui import made_up
from tests.ui.rig import dialog, keys, pick, press, until
from trayagg.core.settings.account import ACCOUNT_TYPES
from trayagg.ipc.protocol import PageName
from trayagg.ui.style import theme
from trayagg.ui.style.contrast import contrast
from trayagg.ui.style.icons import glyph
from trayagg.ui.widgets.controls import OneLine
from trayagg.ui.widgets.until import UntilDialog
from trayagg.ui.widgets.window import Dialog

CONFIG = """
[[quiet_hours]]
from = "22:00"
to = "7:00"
[[rule]]
app = "chat"
window = "5m"
"""
ROOM = 1366, 730  # a small screen, less a panel


def every_screen(rig):
    """Each with its name, while it is showing."""
    with made_up.Writer(rig.app.paths) as writer:
        made_up.ordinary_day(writer)
    history = rig.start(CONFIG).history(3)
    history.groups.select(0)
    until(history.detail.transcript.toPlainText)
    yield "history", history
    history.groups.setFocus()
    keys("F1")
    yield from in_dialog("keys", history)
    UntilDialog(history, "Pause", lambda _: None).open()
    yield from in_dialog("until", history)
    rig.program.show(PageName.INSIGHTS)
    yield "insights", history
    rig.program.show(PageName.WELCOME)
    yield "welcome", rig.windows.welcome
    for key in list(PageName)[list(PageName).index(PageName.SETTINGS) + 1 :]:
        page = rig.page(key)
        until(lambda key=key, page=page: key != "apps" or page.findChildren(QComboBox))
        yield key, rig.windows.settings
    settings = rig.windows.settings
    press(rig.page("rules"), "Edit…")
    yield from in_dialog("rule", settings)
    press(rig.page("accounts"), "Add an account")
    for each in ACCOUNT_TYPES.values():
        pick(dialog(settings).type, each.label)
        yield each.label, dialog(settings)
    dialog(settings).reject()


def in_dialog(name, window):
    yield name, dialog(window)
    dialog(window).reject()


def settled(window):
    window.activateWindow()
    until(window.isActiveWindow)
    for _ in range(3):
        until(lambda: True)
    return window


def place(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def tab_stops(window):
    """In the order in which Tab visits them, each with its place before any scrolling."""
    places = {each: place(each) for each in window.findChildren(QWidget)}
    stops = []
    for _ in range(200):
        QTest.keyClick(window.focusWidget() or window, Qt.Key.Key_Tab)
        if window.focusWidget() in stops:
            break
        stops.append(window.focusWidget())
    return [(each, places[each]) for each in stops if each]


def test_tab_follows_the_reading_order_and_every_stop_has_a_name(rig):
    wrong, visited = [], 0
    for name, window in every_screen(rig):
        for area in settled(window).findChildren(QScrollArea):
            area.verticalScrollBar().setValue(0)
        stops = tab_stops(window)
        visited += len(stops)
        scrolls = {area.widget() for area in window.findChildren(QScrollArea)}
        backwards = []
        for (first, a), (second, b) in zip(stops, stops[1:] + stops[:1], strict=True):
            below, beside = b.center().y() > a.bottom(), b.left() > a.center().x()
            out_of_scroll = any(it.isAncestorOf(first) > it.isAncestorOf(second) for it in scrolls)
            if not (below or (beside and (b.bottom() > a.top() or not isinstance(window, Dialog)))):
                backwards += [] if out_of_scroll else [(said(first), said(second))]
        wrong += [(name, *each) for each in backwards[:-1] if len(backwards) > 1]  # one goes round
        wrong += [(name, "no name", type(each).__name__) for each, _ in stops if not said(each)]
    assert (wrong, visited > 150) == ([], True)


def said(widget):
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


@pytest.fixture
def large_type(qapp, monkeypatch):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: QSize(*ROOM))
    usual, large = qapp.font(), qapp.font()
    large.setPointSize(16)
    qapp.setFont(large)
    yield
    qapp.setFont(usual)


def is_cut(widget):
    if isinstance(widget, QLineEdit):
        return (
            widget.fontMetrics().horizontalAdvance(widget.placeholderText()) > widget.width() - 12
        )
    if isinstance(widget, QLabel) and widget.wordWrap():
        return widget.heightForWidth(widget.width()) > widget.height()
    if isinstance(widget, QLabel | QComboBox) or (
        isinstance(widget, QPushButton) and widget.text()
    ):
        wanted = widget.fontMetrics().horizontalAdvance(getattr(widget, "text", str)())
        wanted = widget.sizeHint().width() if isinstance(widget, QComboBox) else wanted
        return not isinstance(widget, OneLine) and wanted > widget.width()
    if isinstance(widget, QScrollArea):
        return widget.widget().minimumSizeHint().width() > widget.viewport().width()
    return False


@not_on_windows("off the screen, Qt has no fonts there")
def test_nothing_is_cut_at_16_points_on_a_small_screen(large_type, rig):
    for name, window in every_screen(rig):
        size = settled(window).size()
        assert size.width() <= ROOM[0] and size.height() <= ROOM[1], name
        with contextlib.suppress(AssertionError, TimeoutError):  # layouts settle in their own time
            until(lambda window=window: not cut_in(window))
        assert cut_in(window) == [], name


def cut_in(window):
    shown = (each for each in window.findChildren(QWidget) if each.isVisible())
    return [(type(each).__name__, said(each)) for each in shown if is_cut(each)]


THEMES = [  # base, text and highlight
    ("#ffffff", "#232629", "#3daee9"),  # Breeze
    ("#1b1e20", "#fcfcfc", "#3daee9"),
    ("#ffffff", "#2e3436", "#3584e4"),  # Adwaita
    ("#2d2d2d", "#ffffff", "#15539e"),
    ("#272727", "#f7f7f7", "#e95420"),  # Yaru
]


@pytest.mark.parametrize("seed", range(len(THEMES) * 4))
def test_contrast_meets_aa_with_any_accent(qapp, seed):
    base, text, accent = map(QColor, THEMES[seed % len(THEMES)])
    if seed >= len(THEMES):
        accent = QColor(random.Random(seed).getrandbits(24))
    usual, palette = qapp.palette(), QPalette(base)
    for role, color in (("Base", base), ("Text", text), ("Highlight", accent)):
        palette.setColor(QPalette.ColorRole[role], color)
    qapp.setPalette(palette)
    try:
        it = theme.colors()
    finally:
        qapp.setPalette(usual)
    assert round(contrast(QColor("white"), QColor("#767676")), 2) == 4.54  # WCAG's own example
    for ground in (it.paper, it.page, it.card, it.side, it.selected, it.tint, it.alert):
        for ink in (it.text, it.muted, it.link, it.good, it.warning, it.bad):
            assert contrast(ink, ground) >= 4.5
        assert contrast(it.faint, ground) >= 3
    assert min(contrast(it.on_accent, it.accent), contrast(it.text, it.mark)) >= 4.5
    assert min(contrast(it.accent, ground) for ground in (it.paper, it.card)) >= 3


def test_stock_icons_are_the_desktops_in_our_colour(qapp, tmp_path):
    folder = tmp_path / "square" / "16"
    folder.mkdir(parents=True)
    (folder.parent / "index.theme").write_text("[Icon Theme]\nDirectories=16\n[16]\nSize=16\n")
    square = '<svg viewBox="0 0 16 16"><rect width="16" height="16" fill="red"/></svg>'
    (folder / "edit-copy-symbolic.svg").write_text(square)
    (folder / "user-trash.svg").write_text(square)
    paths, name = QIcon.themeSearchPaths(), QIcon.themeName()
    QIcon.setThemeSearchPaths([str(tmp_path)])
    QIcon.setThemeName("square")
    try:
        corners = [glyph(it).pixmap(16).toImage().pixelColor(0, 0) for it in ("copy", "delete")]
    finally:
        QIcon.setThemeSearchPaths(paths)
        QIcon.setThemeName(name)
    assert (corners[0].rgb(), corners[1].alpha()) == (theme.colors().text.rgb(), 0)

import time

from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from tests.ui.rig import choose, until
from trayagg.ipc.protocol import Ping, SnoozeGroups
from trayagg.ui.tray.badge import Look, tray_icon


def test_each_state_has_a_picture_of_its_own(qapp):
    icons = [*(tray_icon(look, 1) for look in Look), tray_icon(Look.NEW, 12)]
    pictures = [icon.pixmap(16).toImage() for icon in icons]
    assert all(pictures.count(each) == 1 for each in pictures)


def test_the_icon_and_its_tooltip_follow_the_state(rig):
    tray = rig.start().tray

    def shows(look, words):
        until(lambda: (tray.look, tray.icon.toolTip()) == (look, f"trayagg: {words}"), words)

    shows(Look.IDLE, "Nothing new")
    rig.send("Ana", "Hello", thread="a")
    shows(Look.NEW, "1 new · 1 waiting")
    tray.icon.activated.emit(QSystemTrayIcon.ActivationReason.Trigger)
    shows(Look.WAITING, "1 unread · 1 waiting")
    choose(tray.menu, "Show waiting now")
    shows(Look.IDLE, "1 unread")
    choose(next(each.menu() for each in tray.menu.actions() if each.menu()), "Until I resume")
    shows(Look.PAUSED, "Paused until you resume · 1 unread")
    choose(tray.menu, "Resume")
    rig.app.configure("nonsense")
    rig.app.ask(Ping())
    shows(Look.TROUBLE, "Needs your attention · 1 unread")


def test_the_menu_opens_a_group_and_copies_a_code(rig):
    rig.start().send("Ana", "Hello", thread="a")
    rig.send("Bank", "Your verification code is 482913", app="Messages")
    choose(rig.tray.menu, "Copy 482913")
    assert QApplication.clipboard().text() == "482913"
    choose(rig.tray.menu, "Chat: Ana")
    until(lambda: "Hello" in rig.windows.history.detail.transcript.toPlainText())


def test_the_menu_leaves_out_what_is_snoozed(rig):
    def listed():
        return [each.text() for each in rig.tray.menu.actions() if each.text().startswith("Chat")]

    rig.start().send("Ana", "Hello", thread="a")
    rig.send("Ben", "Hello", thread="b")
    until(lambda: listed() == ["Chat: Ben", "Chat: Ana"])
    rig.app.ask(SnoozeGroups([rig.app.json("history")[0]["id"]], 600))
    until(lambda: listed() == ["Chat: Ana"])


def entries(rig):
    return [each.text() for each in rig.tray.menu.actions() if each.text()]


def test_what_is_for_me_comes_first_and_what_is_muted_counts_nowhere(rig):
    rig.start('[me]\npeople = ["Maria"]\n[[rule]]\napp = "Noise"\naction = "mute"\n')
    rig.send("Maria", "Hello", thread="m", actor="Maria")
    for number in range(25):
        rig.send(f"Room {number}", f"Hello {number}", thread=f"r{number}")
        rig.send(f"Din {number}", f"Hi {number}", app="Noise", thread=f"n{number}")
    listed = ["For you", "Chat: Maria", *(f"Chat: Room {number}" for number in (24, 23, 22, 21))]
    until(lambda: entries(rig)[:7] == ["26 new · 25 waiting", *listed], "the menu")
    assert (rig.app.status()["unread"], rig.app.status()["muted"]) == (51, 25)


def test_pauses_silently(rig):
    choose(rig.start().tray.menu, "Pause", "Pause silently", "Until I resume")
    until(lambda: rig.tray.words == "Paused silently until you resume")
    window = rig.history()
    until(lambda: "Only critical warnings show." in "".join(window.banners.texts))
    choose(window.side.pauses, "For 1 hour")
    until(lambda: "You still see what is urgent" in "".join(window.banners.texts))


def test_says_when_quiet_hours_end_and_skips_them(rig):
    start, end = (time.strftime("%H:%M", time.localtime(time.time() + at)) for at in (-3600, 3600))
    rig.start(f'[[quiet_hours]]\nfrom = "{start}"\nto = "{end}"\n')
    until(lambda: rig.tray.words.startswith("Quiet hours until") and end[2:] in rig.tray.words)
    choose(rig.tray.menu, "Skip quiet hours until")
    until(lambda: not rig.link.status.quiet)
    choose(rig.tray.menu, "Keep quiet hours after all")
    until(lambda: rig.link.status.quiet)
    choose(rig.history().side.pauses, "Skip quiet hours until")
    until(lambda: not rig.link.status.quiet)

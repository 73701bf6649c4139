"""The library's own code for Windows, over stand-ins for the parts of Windows that Wine lacks."""

import sys
from types import SimpleNamespace
from unittest.mock import MagicMock
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QObject

from tests.ui.rig import until
from trayagg.core.model.notification import Notification
from trayagg.core.model.toast import Toast
from trayagg.desktops.polled.windows import DATABASE
from trayagg.ui.tray.notifier import Notifier

if sys.platform != "win32":
    pytest.skip("it needs Windows, or Wine", allow_module_level=True)

from desktop_notifier.backends import winrt

ACTIONS = (("default", "Open"), ("https://example.test/?a&b", '"/><action'), ("mute", "Mute"))


class Document:
    def load_xml(self, text):
        self.text, self.tree = text, ElementTree.fromstring(text)


@pytest.fixture
def system(monkeypatch):
    manager = MagicMock()
    monkeypatch.setattr(winrt, "ToastNotificationManager", MagicMock(get_default=lambda: manager))
    monkeypatch.setattr(winrt, "CoreApplication", SimpleNamespace(id=""))
    monkeypatch.setattr(winrt, "XmlDocument", Document)
    monkeypatch.setattr(winrt, "ToastNotification", lambda document: MagicMock(xml=document))
    manager.notifier = manager.create_toast_notifier_with_id.return_value
    manager.notifier.setting = winrt.NotificationSetting.ENABLED
    return manager


@pytest.fixture
def notifier(qtbot, system):
    owner = QObject()
    made = Notifier(owner)
    made.heard = []
    for name in ("sent", "clicked", "pressed", "dismissed"):
        getattr(made, name).connect(lambda *told, name=name: made.heard.append((name, *told)))
    yield made
    owner.deleteLater()


def send(notifier, system, *, silent=False, **content):
    notifier.send("a-1", Toast(1, Notification("Chat", **content), silent=silent))
    assert until(lambda: notifier.heard).pop() == ("sent", "a-1", True)
    return system.notifier.show.call_args.args[0]


def test_its_sender_is_the_one_that_is_left_out(notifier, system):
    send(notifier, system, summary="Ana")
    (sender,) = system.create_toast_notifier_with_id.call_args.args
    assert sender in DATABASE.own_ids


@pytest.mark.parametrize(
    ("sent", "drawn"),
    [
        ("</text><image src='x'/>&amp;]]>", "</text><image src='x'/>&amp;]]>"),
        ("a\x01\ud800\uffffb", "a\ufffdb"),
        ("ms-resource:Title", "\u200bms-resource:Title"),
        ("{name}", "\u200b{name}"),
        ("&" * 9000, "&" * 499 + "…"),
    ],
    ids=["markup", "forbidden", "resource", "binding", "long"],
)
def test_others_text_stays_text(notifier, system, sent, drawn):
    xml = send(notifier, system, summary=sent, body=sent, actions=ACTIONS).xml
    assert [each.tag for each in xml.tree.find("visual/binding")] == ["text", "text"]
    assert xml.tree.findall("visual/binding/text")[1].text == drawn
    assert [each.get("content") for each in xml.tree.iter("action")] == ['"/><action', "Mute"]
    assert len(xml.text.encode()) < 5000


def test_a_click_and_a_button_come_back_even_after_the_banner_has_gone(notifier, system):
    toast = send(notifier, system, summary="Ana", actions=ACTIONS, silent=True)
    assert toast.xml.tree.find("audio").get("silent") == "true"
    (activate,), (dismiss,) = toast.add_activated.call_args.args, toast.add_dismissed.call_args.args
    dismiss(toast, SimpleNamespace(reason=winrt.ToastDismissalReason.TIMED_OUT))
    mute = toast.xml.tree.findall("actions/action")[1]
    for arguments in (toast.xml.tree.get("launch"), mute.get("arguments")):
        activate(toast, MagicMock(**{"as_.return_value.arguments": arguments}))
    dismiss(toast, SimpleNamespace(reason=winrt.ToastDismissalReason.USER_CANCELED))
    until(lambda: len(notifier.heard) == 3)
    assert notifier.heard == [("clicked", "a-1"), ("pressed", "a-1", 1), ("dismissed", "a-1")]


def test_a_toast_that_the_system_refuses_is_reported(notifier, system):
    system.notifier.show.side_effect = OSError
    notifier.send("a-1", Toast(1, Notification(summary="Ana")))
    assert until(lambda: notifier.heard) == [("sent", "a-1", False)]

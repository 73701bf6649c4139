import plistlib

import pytest

from tests.support.systems import not_on_windows
from trayagg.system import locales


@pytest.fixture
def chosen(monkeypatch):
    def choose(**variables):
        for name in locales.VARIABLES:
            monkeypatch.setenv(name, variables.get(name, ""))
        return locales.translations(locales.wanted()).info().get("language")

    return choose


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "de_AT.UTF-8"}, "de"),
        ({"LANG": "de_DE@euro", "LC_MESSAGES": "fr_CA.UTF-8"}, "fr"),
        ({"LC_MESSAGES": "fr_FR", "LC_ALL": "es_MX"}, "es"),
        ({"LC_ALL": "es_ES", "LANGUAGE": "ca:it"}, "it"),
        ({"LANG": "de_DE", "LANGUAGE": "en_US:de"}, None),
        ({"LANG": "de_DE", "LC_ALL": "C"}, None),
        ({"LANG": "POSIX"}, None),
        ({"LANGUAGE": "../de:fil_PH"}, None),
        ({"LANG": "pt_BR.UTF-8"}, "pt"),
        ({"LANG": "nn_NO.UTF-8"}, "nb"),
        ({"LANG": "no_NO"}, "nb"),
        ({"LANG": "zh_SG"}, "zh_CN"),
        ({"LANG": "zh_HK.UTF-8"}, "zh_TW"),
        ({"LANGUAGE": "zh-Hant-US"}, "zh_TW"),
    ],
)
def test_the_language_is_the_desktops(chosen, variables, expected):
    assert chosen(**variables) == expected


@not_on_windows("it is about macOS")
def test_macos_has_it_in_its_preferences(chosen, monkeypatch, tmp_path):
    monkeypatch.setattr("sys.platform", "darwin")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert chosen() is None
    (folder := tmp_path / "Library/Preferences").mkdir(parents=True)
    settings = plistlib.dumps({"AppleLanguages": ["sv-FI", "en"]}, fmt=plistlib.FMT_BINARY)
    (folder / ".GlobalPreferences.plist").write_bytes(settings)
    assert chosen() == "sv"


def test_a_missing_word_comes_from_the_next_file_that_can_be_read(tmp_path):
    (tmp_path / "pt_PT.po").write_bytes(b'\xef\xbb\xbfmsgid "Screen"\r\nmsgstr "Ecr\xc3\xa3"\r\n')
    (tmp_path / "pt.po").write_bytes(b'msgid "Open"\nmsgstr "Latin-1 \xe3"')
    (tmp_path / "es.po").write_text('msgid "Open"\nmsgstr "Abrir"')
    found = locales.translations(["pt_PT", "es"], tmp_path)
    assert list(map(found.gettext, ["Screen", "Open", "Mute"])) == ["Ecrã", "Abrir", "Mute"]

import pytest
from PySide6.QtSvg import QSvgRenderer

from trayagg.core.settings.account import TYPES
from trayagg.system.paths import RESOURCES


@pytest.mark.parametrize("type", TYPES)
def test_each_type_has_an_icon(type):
    assert QSvgRenderer(str(RESOURCES / "icons" / "accounts" / f"{type}.svg")).isValid()

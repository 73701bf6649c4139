"""Contrast as WCAG 2 defines it, and colours that have enough."""

from PySide6.QtGui import QColor

FOR_TEXT, FOR_SHAPES = 4.5, 3.0
_STEPS = 40


def mix(ground: QColor, over: QColor, share: float) -> QColor:
    def blend(under: int, above: int) -> int:
        return round(under + (above - under) * share)

    return QColor(
        blend(ground.red(), over.red()),
        blend(ground.green(), over.green()),
        blend(ground.blue(), over.blue()),
    )


def contrast(one: QColor, other: QColor) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def opposite(ground: QColor) -> QColor:
    return max(QColor("black"), QColor("white"), key=lambda each: contrast(each, ground))


def readable(color: QColor, *grounds: QColor, least: float = FOR_TEXT) -> QColor:
    """The colour, moved towards black or white no further than it takes."""
    extreme = opposite(grounds[0])
    moved = (mix(color, extreme, step / _STEPS) for step in range(_STEPS))
    return next((it for it in moved if all(contrast(it, g) >= least for g in grounds)), extreme)


def _luminance(color: QColor) -> float:
    red, green, blue = (
        part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
        for part in (color.redF(), color.greenF(), color.blueF())
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)

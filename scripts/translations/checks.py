"""What is wrong with a language's file, and how much of the source it covers."""

import gettext

from babel.messages.pofile import PoFileError, read_po

from trayagg.core.catalogue import placeholders
from trayagg.core.language import PROBLEM

TOASTS, PROBLEMS, WINDOWS = PARTS = "toasts and tray", "problems", "windows"
_IN_TRAY = ("ui/tray/", "ui/popup/", "ui/program", "ui/style/words", "ui/widgets/menus")
_IN_WINDOWS = ("ui/", "core/settings/", "core/toasts/sample", "history/")


def part_of(message):
    """The first part that needs it."""
    places = [place.removeprefix("trayagg/") for place, _ in message.locations]
    if any(each.startswith(_IN_TRAY) or not each.startswith(_IN_WINDOWS) for each in places):
        return PROBLEMS if message.context == PROBLEM else TOASTS
    return WINDOWS


def coverage(catalog, template):
    """By part, how many are translated, and of how many."""
    done = {part: [] for part in PARTS}
    for message in filter(lambda each: each.id, template):
        ours = catalog.get(message.id, message.context)
        done[part_of(message)].append(bool(ours and not ours.fuzzy and all(_forms(ours.string))))
    return {part: (sum(each), len(each)) for part, each in done.items()}


def faults(path):
    try:
        with path.open("rb") as file:
            catalog = read_po(file, abort_invalid=True)
        form_of = gettext.c2py(catalog.plural_expr)
        chosen = [form_of(count) for count in range(200)]
    except (PoFileError, ValueError, ArithmeticError) as error:
        yield str(error)
        return
    if not set(chosen) <= set(range(catalog.num_plurals)):
        yield "Plural-Forms chooses a form beyond nplurals"
    for message in catalog:
        if message.id and any(_forms(message.string)) and not message.fuzzy:
            english = _forms(message.id)
            for problem in _mistakes(english, _forms(message.string), catalog.num_plurals, chosen):
                yield f"{english[0]!r} {problem}"


def _mistakes(english, forms, plurals, chosen):
    if len(english) > 1 and (len(forms) != plurals or not all(forms)):
        yield f"needs {plurals} plural forms"
        return
    wanted = placeholders(english[-1])
    for number, form in enumerate(forms):
        try:
            given = placeholders(form)
        except ValueError:
            yield "has a stray brace"
            continue
        # A form for one number alone may spell it out. Russian's first form is also for 21.
        spelled_out = {"count"} if len(english) > 1 and chosen.count(number) <= 2 else set()
        yield from (f"has the unknown {{{each[0]}}}" for each in given - wanted)
        yield from (f"lacks {{{each[0]}}}" for each in wanted - given if each[0] not in spelled_out)


def _forms(text):
    return (text or "",) if not isinstance(text, tuple | list) else tuple(text)

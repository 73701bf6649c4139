"""Every setting of config.toml, declared once."""

import datetime
from dataclasses import dataclass, fields, replace
from enum import StrEnum

from trayagg.core.language import E_, N_
from trayagg.core.model.notification import Kind
from trayagg.core.settings.account import Account
from trayagg.core.settings.conditions import LARGEST_PATTERNS, Conditions
from trayagg.core.settings.programs import COMMAND, SOUND
from trayagg.core.settings.schema import (
    MOMENT,
    REMARK,
    SWITCH,
    TEXT,
    TIME,
    WEEKDAYS,
    SettingError,
    choice,
    duration,
    setting,
    several,
    table,
)
from trayagg.core.settings.times import DAY, MINUTE, spell_duration

_WAIT = duration(most=DAY)


@dataclass(frozen=True, slots=True)
class Timing:
    """The timer's values, with nothing left to inherit."""

    window: float = 60
    activity: float = 10
    extension: float = 60
    max_wait: float = 300
    gap: float = 0
    first_after: float = 0
    merge: bool = False


PRESETS = {
    "classic": Timing(),
    "quick": Timing(gap=300, first_after=600, merge=True),
    "calm": Timing(max_wait=900, gap=900, first_after=900, merge=True),
}


@dataclass(frozen=True, kw_only=True)
class Overrides:
    """Timer values that stand in for inherited ones."""

    window: float | None = setting(_WAIT, N_("How long a notification waits for others."), None)
    activity: float | None = setting(
        _WAIT, N_("If the last notification is more recent than this, the wait is extended."), None
    )
    extension: float | None = setting(_WAIT, N_("How much time each extension adds."), None)
    max_wait: float | None = setting(
        _WAIT, N_("The longest that a notification waits, extensions included."), None
    )
    gap: float | None = setting(
        _WAIT, N_("The least time between an app's toasts. 0 is off."), None
    )
    first_after: float | None = setting(
        _WAIT,
        N_("After this much silence, an app's next notification shows at once. 0 is off."),
        None,
    )
    merge: bool | None = setting(
        SWITCH, N_("Each toast also includes everything else that is waiting."), None
    )

    def __post_init__(self) -> None:
        if self.window is not None and self.max_wait is not None and self.max_wait < self.window:
            raise SettingError(
                "max_wait",
                E_("expected at least the window, {time}").format(time=spell_duration(self.window)),
            )

    @property
    def has_timing(self) -> bool:
        return any(getattr(self, each.name) is not None for each in fields(Timing))

    def over(self, inherited: Timing) -> Timing:
        given = {
            each.name: value
            for each in fields(Timing)
            if (value := getattr(self, each.name)) is not None
        }
        timing = replace(inherited, **given)
        # Of the two, the one that was not given yields.
        if self.max_wait is None:
            return replace(timing, max_wait=max(timing.max_wait, timing.window))
        return replace(timing, window=min(timing.window, timing.max_wait))


@dataclass(frozen=True, kw_only=True)
class TimingSettings(Overrides):
    preset: str = setting(
        choice(PRESETS), "Gives the values of the keys that you leave out.", "classic"
    )

    @property
    def resolved(self) -> Timing:
        return self.over(PRESETS[self.preset])


@dataclass(frozen=True, kw_only=True)
class Me:
    names: tuple[str, ...] | None = setting(
        several(TEXT),
        "What people call you. By default, the full and the given name of your login account.",
        None,
    )
    people: tuple[str, ...] = setting(
        several(TEXT), "People whose messages show at once, in any app.", ()
    )
    words: tuple[str, ...] = setting(
        several(TEXT), "Notifications with these words show at once.", ()
    )
    live: float = setting(
        _WAIT,
        "For this long after you visit a thread, its next message shows at once. 0 is off.",
        10 * MINUTE,
    )


class Allow(StrEnum):
    """What may pass a hold."""

    URGENT = "urgent"
    RULES = "rules"  # those that say `now`
    PEOPLE = "people"
    MENTIONS = "mentions"  # of the user's names or words


_ALLOW = several(choice(Allow))
_ALLOW_HELP = "What may still interrupt you. Here, rules means those whose action is now."


@dataclass(frozen=True, kw_only=True)
class PauseSettings:
    allow: tuple[Allow, ...] = setting(_ALLOW, _ALLOW_HELP, (Allow.URGENT, Allow.RULES))


@dataclass(frozen=True, kw_only=True)
class HoldSettings:
    away: float = setting(
        _WAIT, "Hold toasts once you have been idle for this long. 0 is off.", 5 * MINUTE
    )
    full_screen: bool = setting(SWITCH, "Hold toasts while a window is full screen.", True)
    microphone: bool = setting(SWITCH, "Hold toasts while a microphone is in use.", False)
    focus: bool = setting(SWITCH, "Skip an app's waiting toasts when you switch to that app.", True)


@dataclass(frozen=True, kw_only=True)
class QuietRange:
    start: datetime.time = setting(TIME, "When it starts, in local time.", key="from")
    end: datetime.time = setting(
        TIME, "When it ends. A time that is not after the start means the next day.", key="to"
    )
    days: frozenset[int] = setting(WEEKDAYS, "The days on which it starts.", frozenset(range(7)))
    allow: tuple[Allow, ...] = setting(
        _ALLOW, _ALLOW_HELP, (Allow.URGENT, Allow.RULES, Allow.PEOPLE)
    )


class RuleAction(StrEnum):
    NOW = "now"
    UNDELAYED = "undelayed"
    CLUSTER = "cluster"
    DIGEST = "digest"
    MUTE = "mute"
    SILENT = "silent"
    DROP = "drop"


@dataclass(frozen=True, kw_only=True)
class Rule(Conditions, Overrides):
    unless: Conditions = setting(
        table(Conditions),
        "Conditions that exclude a notification if any one of them matches.",
        Conditions(),
        key="not",
    )
    until: float | None = setting(MOMENT, N_("From then on the rule matches nothing."), None)
    action: RuleAction | None = setting(
        choice(RuleAction),
        N_("What happens to the notifications that match."),
        None,
    )
    history: bool | None = setting(
        SWITCH,
        N_("False keeps it out of the history. True also stores text that is private by default."),
        None,
    )
    hide_text: bool | None = setting(
        SWITCH, N_("True keeps its names, text and picture out of every toast."), None
    )
    sound: str | None = setting(
        SOUND, N_("Played with its toast: a file, a name from the sound theme, or none."), None
    )
    command: tuple[str, ...] | None = setting(
        COMMAND, N_("Run once as it arrives, with the notification in its environment."), None
    )
    note: str | None = setting(REMARK, N_("Why the rule is there."), None)

    def __post_init__(self) -> None:
        Conditions.__post_init__(self)
        Overrides.__post_init__(self)

    @property
    def own_action(self) -> RuleAction | None:
        """A rule that sets nothing at all is an exception to those after it, and clusters."""
        others = self.history, self.hide_text, self.sound, self.command
        sets_more = self.has_timing or any(each is not None for each in others)
        return self.action or (None if sets_more else RuleAction.CLUSTER)


BUILT_IN_RULES = (
    Rule(
        kind=Kind.STATUS, first_after=60, note=N_("The first shows at once, and repeats cluster.")
    ),
)


@dataclass(frozen=True, kw_only=True)
class Digest:
    times: tuple[datetime.time, ...] = setting(
        several(TIME),
        "The local times at which you see what rules have saved for the digest.",
        (datetime.time(9), datetime.time(13), datetime.time(18)),
    )

    def __post_init__(self) -> None:
        if not self.times:
            raise SettingError("times", E_('expected at least one time of day, such as "18:00"'))


@dataclass(frozen=True, kw_only=True)
class Privacy:
    keep_read: float = setting(
        duration(most=36500 * DAY),
        N_("How long a group is kept once it has been read. 0 is for ever."),
        90 * DAY,
    )
    keep_unread: float = setting(
        duration(most=36500 * DAY),
        N_("How long an unread group is kept after its last notification. 0 is for ever."),
        0,
    )
    mask_codes: bool = setting(SWITCH, N_("Mask one-time codes before they are stored."), True)


@dataclass(frozen=True, kw_only=True)
class General:
    learned_quiet: str = setting(
        choice(("offer", "auto", "off")),
        "Move toasts that you keep dismissing to the digest: if you agree, always or never.",
        "offer",
    )
    snooze: float = setting(_WAIT, N_("How long a toast's Snooze button puts it off."), 3600)
    banners_silenced: bool = setting(
        SWITCH,
        "On Windows and macOS, set this once the system's banners are off, to get toasts.",
        False,
    )


@dataclass(frozen=True, kw_only=True)
class Settings:
    timing: TimingSettings = setting(
        table(TimingSettings), "How long notifications wait.", TimingSettings()
    )
    me: Me = setting(table(Me), "Notifications that are meant for you skip the timer.", Me())
    quiet_hours: tuple[QuietRange, ...] = setting(
        several(table(QuietRange)),
        "Times of the week when toasts are held back for one digest.",
        (),
    )
    pause: PauseSettings = setting(
        table(PauseSettings), "What a pause lets through.", PauseSettings()
    )
    holds: HoldSettings = setting(
        table(HoldSettings), "How trayagg reacts to what you are doing.", HoldSettings()
    )
    digest: Digest = setting(table(Digest), "The daily digests.", Digest())
    rules: tuple[Rule, ...] = setting(
        several(table(Rule)),
        "Rules change what happens to the notifications that they match.",
        (),
        key="rule",
    )
    accounts: tuple[Account, ...] = setting(
        several(table(Account)), "Services that trayagg asks for notifications.", (), key="account"
    )
    privacy: Privacy = setting(table(Privacy), "What the history keeps.", Privacy())
    general: General = setting(table(General), "Everything else.", General())

    def __post_init__(self) -> None:
        names = [account.name.casefold() for account in self.accounts]
        for number, name in enumerate(names, 1):
            if names.index(name) + 1 != number:
                raise SettingError(f"account[{number}].name", E_("expected a name of its own"))
        size = 0
        for number, rule in enumerate(self.rules, 1):
            size += rule.size_of_patterns + rule.unless.size_of_patterns
            if size > LARGEST_PATTERNS:
                problem = E_("with this rule, the patterns together are too large to be quick")
                raise SettingError(f"rule[{number}]", problem)

"""What a user says about the columns of their table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from gaia_core.errors import InputError, Problem, setting

Threshold = float | str  # as text, it may have a percent sign


@dataclass(frozen=True)
class Choices:
    """The settings of `study`. A column is named by its header, in any spelling that fits only one."""

    name: str = ""
    scores: Sequence[str] = ()
    id: str = ""
    outcome: str = ""
    responders: Sequence[str] = ()
    non_responders: Sequence[str] = ()
    lower_is_better: Sequence[str] = ()
    thresholds: Mapping[str, Threshold | Sequence[Threshold]] = field(default_factory=dict, hash=False)
    probabilities: Sequence[str] = ()
    groups: Sequence[str] = ()
    time: str = ""
    event: str = ""
    events: Sequence[str] = ()
    censored: Sequence[str] = ()
    missing: Sequence[str] = ()
    follow_up: str = ""
    adjust: Sequence[str] = ()
    arm: str = ""
    control: str = ""
    treated: str = ""
    keep: Sequence[str] = ()
    titles: Mapping[str, str] = field(default_factory=dict, hash=False)
    answers: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def columns(self) -> list[str]:
        """Every column that is named."""
        named = [self.id, self.outcome, *self.scores, *self.groups, self.time, self.event, self.follow_up]
        return list(dict.fromkeys(filter(None, [*named, self.arm, *self.adjust, *self.keep])))


def check_complete(choices: Choices) -> None:
    """Refuse choices that name no score or no outcome, or a setting without the one that it goes with."""
    outcome, time, event, arm = map(setting, ("outcome", "time", "event", "arm"))
    needs = {
        f"Name at least one column of scores, with {setting('scores')}.": not choices.scores,
        f"Name an outcome with {outcome}, or a time and its event with {time} and {event}.": not (
            choices.outcome or choices.time or choices.event
        ),
        f"A time needs its event column: give both {time} and {event}.": bool(choices.time) != bool(choices.event),
        f"{setting('responders')} and {setting('non_responders')} name values of an {outcome}.": not choices.outcome
        and bool(choices.responders or choices.non_responders),
        f"{setting('events')}, {setting('censored')} and {setting('follow_up')} go with {time}.": not choices.time
        and bool(choices.events or choices.censored or choices.follow_up),
        f"{setting('control')} and {setting('treated')} name values of an {arm}.": not choices.arm
        and bool(choices.control or choices.treated),
    }
    if unmet := [Problem(message) for message, is_unmet in needs.items() if is_unmet]:
        raise InputError(unmet)

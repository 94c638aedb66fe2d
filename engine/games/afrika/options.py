"""The options of a match. Each value is the key that is stored with it."""

from collections.abc import Mapping
from enum import StrEnum

from engine.core.features import MatchOption, OptionGroup

INTERACTIVE_OPTION = "interactive"
MALTA_OPTION = "malta"


class ScenarioKey(StrEnum):
    OCONNOR = "oconnors-offensive"
    TOBRUK = "race-for-tobruk"


class CounterattackRule(StrEnum):
    NONE = "no-counterattack"
    PHASE_END = "counterattack-at-end"
    COMMITTED = "counterattack-committed"
    AT_ONCE = "counterattack-at-once"


class LengthRule(StrEnum):
    STANDARD = "standard-length"
    SHORTER = "one-turn-fewer"
    LONGER = "one-turn-more"
    DIE = "length-by-die"
    EXTENSION = "length-by-extension"


def get_choice[Choice: StrEnum](choices: type[Choice], options: frozenset[str]) -> Choice:
    """Return the member of `choices` that is in `options`. The first member is the default."""
    return next((choice for choice in choices if choice in options), next(iter(choices)))


_SCENARIO = OptionGroup("scenario", "which scenario. The default is O'Connor's Offensive")
_COUNTERATTACK = OptionGroup("counterattack", "let the defender strike back. The default is no")
_LENGTH = OptionGroup("length", "when the game ends")
_ADDS_SITTINGS = "Adds sittings without standing orders"

_SCENARIOS = {
    ScenarioKey.OCONNOR: MatchOption(
        "O'Connor's Offensive: September 1940 to March 1941", "the 1940 scenario", group=_SCENARIO
    ),
    ScenarioKey.TOBRUK: MatchOption(
        "The Race for Tobruk: April to September 1941", "the 1941 scenario", group=_SCENARIO
    ),
}
_OPTIONAL_RULES = {
    CounterattackRule.NONE: MatchOption(
        "No counterattacks", "only the moving side attacks", group=_COUNTERATTACK
    ),
    CounterattackRule.PHASE_END: MatchOption(
        f"Counterattacks at the end: after all the attacks. {_ADDS_SITTINGS}",
        "strike back after all attacks",
        group=_COUNTERATTACK,
    ),
    CounterattackRule.COMMITTED: MatchOption(
        f"Committed counterattacks: declared early, fought at the end. {_ADDS_SITTINGS}",
        "declare after each attack, fight after the last",
        group=_COUNTERATTACK,
    ),
    CounterattackRule.AT_ONCE: MatchOption(
        f"Counterattacks at once: after each attack. {_ADDS_SITTINGS}",
        "strike back after each attack",
        group=_COUNTERATTACK,
    ),
    INTERACTIVE_OPTION: MatchOption(
        f"Interactive sequence: mobile enemies react after combat. {_ADDS_SITTINGS}",
        "the enemy's mobile units react after combat",
    ),
    MALTA_OPTION: MatchOption(
        "Malta: the Axis may trade air points for supply", "the Axis may trade air for supply"
    ),
    LengthRule.STANDARD: MatchOption("Standard length", "the scenario's own", group=_LENGTH),
    LengthRule.SHORTER: MatchOption("One turn fewer", "end a turn early", group=_LENGTH),
    LengthRule.LONGER: MatchOption("One turn more", "end a turn late", group=_LENGTH),
    LengthRule.DIE: MatchOption(
        "Length by die: the game may end a turn early or late",
        "roll for the last two turns",
        group=_LENGTH,
    ),
    LengthRule.EXTENSION: MatchOption(
        "Length by choice: ends a turn early, but each player may extend it once. Adds sittings",
        "each player may add one turn",
        group=_LENGTH,
    ),
}

OPTIONS: Mapping[str, MatchOption] = {
    str(key): option._replace(is_advanced=key not in _SCENARIOS)
    for key, option in (*_SCENARIOS.items(), *_OPTIONAL_RULES.items())
}

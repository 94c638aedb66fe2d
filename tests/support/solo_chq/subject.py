"""Solo CHQ for the contract tests. See `tests.support.playthroughs.GameTestAdapter`."""

from engine.core.game import Transition
from engine.games.solo_chq import events as e
from engine.games.solo_chq import orders as o
from engine.games.solo_chq.game import SOLO_CHQ
from engine.games.solo_chq.value_types import (
    GROUP_COUNT,
    PLAYER_SEAT,
    CommandGroup,
    Provocation,
    RangeBand,
    Sector,
)
from tests.support.solo_chq import positions

GAME = SOLO_CHQ
PACK = positions.PACK
WHOLE_GAMES, SET_POSITIONS = 10, 10
HAS_SECRETS = True


def create_random_position(rng):
    statuses = [rng.choice(["", "seen", "1dp", "2dp"]) for _ in range(GROUP_COUNT)] + [""] * 4
    blinds = (
        f"{rng.choice(list(Sector))} {rng.choice(list(RangeBand))} {status}" for status in statuses
    )
    return Transition([], positions.build_position(*blinds).state)


def count_pieces(state):
    """Return the number of German units unaccounted for, since set-up can change the total."""
    public_state = state.public_state
    revealed = [blind for blind in public_state.blinds if blind.group]
    unrevealed_groups = list(public_state.force)
    for blind in revealed:
        unrevealed_groups.remove(blind.group)
    surviving_count = sum(len(revealed_blind.surviving_units) for revealed_blind in revealed) + sum(
        len(group.units) for group in unrevealed_groups
    )
    return public_state.germans.units - public_state.germans.lost_count - surviving_count


def resample_hidden_state(state, seat, rng):
    """Shuffle the unrevealed tokens. Only the German seat has hidden state."""
    if seat == PLAYER_SEAT:
        return state
    hidden_indexes = [blind.number - 1 for blind in state.public_state.blinds if blind.hidden]
    tokens = list(state.tokens)
    for target_index, source_index in zip(
        hidden_indexes, rng.sample(hidden_indexes, len(hidden_indexes)), strict=True
    ):
        tokens[target_index] = state.tokens[source_index]
    return state._replace(tokens=tuple(tokens))


def choose_plausible_order(view, rng):
    blind, small_count = rng.randint(-1, 11), rng.randint(-1, 5)
    return rng.choice(
        [
            o.Muster(
                (CommandGroup("Tanks", ("Panzer",) * small_count),) * rng.randint(4, 6), small_count
            ),
            o.Count(rng.randint(-1, 70), small_count),
            o.ReportDice(small_count, rng.randint(-1, 5)),
            o.CorrectDice(small_count, rng.randint(-1, 5)),
            o.ReportRange(blind, rng.choice(list(RangeBand))),
            o.ReportSector(blind, rng.choice(list(Sector))),
            o.Spot(blind),
            o.Disrupt(blind, rng.randint(-1, 3), small_count),
            o.Provoke(blind, rng.choice(list(Provocation))),
            *(o.Deploy(), o.RollForMe(), o.NextChain(), o.EndTurn(), o.LoseOwn(), o.RestoreOwn()),
        ]
    )


def is_revealing_event(event):
    return isinstance(event, e.Revealed)

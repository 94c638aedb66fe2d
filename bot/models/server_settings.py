"""What a server's managers have chosen for it."""

from typing import NamedTuple

from bot.models.stored_struct import StoredStruct


class HouseDefaults(StoredStruct, frozen=True, kw_only=True):
    """The values of the options that a command leaves out. None selects the bot's own default."""

    game: str | None = None
    pace: str | None = None
    """A key of `TIME_CONTROLS`."""
    rated: bool = False
    staff_plan: bool = True
    options: tuple[str, ...] = ()
    """The keys of optional rules. Each applies to the games that declare it."""


class ServerSettings(NamedTuple):
    match_channel_id: int | None = None
    """None opens each thread in the channel where its match was proposed."""
    organiser_role_id: int | None = None
    seat_role_id: int | None = None
    """The opt-in role that is pinged for a new open seat."""
    disabled_games: frozenset[str] = frozenset()
    """The games that are not on offer, so that a game added later is."""
    defaults: HouseDefaults = HouseDefaults()

    def offers_game(self, game_key: str) -> bool:
        return game_key not in self.disabled_games

"""A reference to a match, a tournament, an invitation or a server."""

from enum import StrEnum
from typing import Self

from engine.core.record import Record


class EntityType(StrEnum):
    MATCH = "match"
    TOURNAMENT = "tournament"
    INVITATION = "invitation"
    SERVER = "server"


class EntityRef(Record, frozen=True, order=True):
    type: EntityType
    id: int

    @classmethod
    def for_match(cls, match_id: int) -> Self:
        return cls(EntityType.MATCH, match_id)

    @classmethod
    def for_tournament(cls, tournament_id: int) -> Self:
        return cls(EntityType.TOURNAMENT, tournament_id)

    @classmethod
    def for_invitation(cls, invitation_id: int) -> Self:
        return cls(EntityType.INVITATION, invitation_id)

    @classmethod
    def for_server(cls, guild_id: int) -> Self:
        return cls(EntityType.SERVER, guild_id)

    @property
    def is_match(self) -> bool:
        return self.type is EntityType.MATCH

    def __str__(self) -> str:
        return f"{self.type} {self.id}"

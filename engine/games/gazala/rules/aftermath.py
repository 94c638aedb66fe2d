"""The end of a turn: advances and retreats (rule E.6), then replacement (F)."""

from engine.games.gazala import events as e
from engine.games.gazala.battles import Battle, Combatant
from engine.games.gazala.event_recorder import GazalaRecorder
from engine.games.gazala.forces import Force, Side
from engine.games.gazala.rules import supply, victory
from engine.games.gazala.state import Aftermath, PublicState, Retreat


def has_attacker_won(battle: Battle) -> bool:
    return battle.result is not None and battle.result.winner is battle.attacker.side


def end_turn_if_settled(recorder: GazalaRecorder) -> None:
    """End the turn if every battle is settled.

    All results take effect together, so the order in which battles are played does not matter.
    """
    public_state = recorder.public_state
    if public_state.open_battles:
        return
    aftermath = _compute_aftermath(public_state)
    recorder.record_event(e.TurnEnded(public_state.turn, aftermath))
    if aftermath.verdict is None:
        recorder.record_event(e.TurnBegan(public_state.turn + 1))
    elif public_state.latest_battles:
        recorder.record_event(e.VerdictReached(aftermath.verdict))
    else:
        victory.end_campaign(recorder, aftermath.verdict)


def _compute_aftermath(public_state: PublicState) -> Aftermath:
    battles, forces = public_state.latest_battles, dict(public_state.position.forces)
    captured = {battle.zone: battle.attacker.side for battle in battles if has_attacker_won(battle)}
    position = public_state.position._replace(
        forces=forces, held={**public_state.position.held, **captured}
    )
    # `public_state` shares `forces`, so each retreat sees the result of the earlier ones.
    public_state = public_state._replace(position=position)
    for combatant in (participant for battle in battles for participant in battle.combatants):
        if combatant.force in forces:
            forces[combatant.force] = forces[combatant.force]._replace(worn=True)

    retreats = []
    # Repulsed attackers retreat first, since each has priority for its zone of origin.
    for battle in sorted(battles, key=has_attacker_won):
        loser = battle.defender if has_attacker_won(battle) else battle.attacker
        if loser.force in forces:
            destination = _find_retreat_zone(public_state, battle, loser)
            forces[loser.force] = forces[loser.force]._replace(at=destination)
            retreats.append(Retreat(loser.force, battle.zone, destination))

    supplied = {side: supply.find_supplied_zones(public_state, side) for side in Side}
    refitted, unsupplied = [], []
    for seat, force in sorted(forces.items()):
        if force.at is not None and force.at not in supplied[position.held[force.at]]:
            unsupplied.append(seat)
        elif force.losses or force.worn:
            forces[seat] = Force(force.at)
            refitted.append(seat)
    return Aftermath(
        position,
        tuple(captured),
        tuple(retreats),
        tuple(refitted),
        tuple(unsupplied),
        victory.compute_verdict(public_state),
    )


def _find_retreat_zone(public_state: PublicState, battle: Battle, loser: Combatant) -> str | None:
    """Return a free friendly zone next to `battle` for `loser`, or None if there is none.

    Its origin is preferred, then a zone in supply, then the rearmost.
    """
    side, depth = loser.side, public_state.map.depth
    supplied = supply.find_supplied_zones(public_state, side)
    depth_sign = 1 if side is Side.AXIS else -1
    free_zones = [
        zone
        for zone in public_state.map.exits[battle.zone]
        if public_state.position.held[zone] is side
        and public_state.find_occupant(zone, side) is None
    ]
    return min(
        free_zones,
        key=lambda zone: (zone != loser.origin, zone not in supplied, depth_sign * depth[zone]),
        default=None,
    )

"""A battle, step by step: attack, defend or intercept, withdraw, lose."""

from engine.core.errors import IllegalOrderError
from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import (
    SPEED_BY_KIND,
    TROOP_KINDS,
    Block,
    BlockKind,
    Face,
    Side,
    are_all_aircraft,
    format_blocks,
    get_block_ids,
    get_faces,
    has_troops,
)
from engine.games.rommels_war.event_recorder import RommelsWarRecorder
from engine.games.rommels_war.orders import Attack, Defend, Intercept, Lose, Withdraw
from engine.games.rommels_war.rules import retreat, strength, turn, victory
from engine.games.rommels_war.state import Battle, GameOption, PublicState, Question
from engine.games.rommels_war.views import View


def is_reconnaissance(view: View, location: str) -> bool:
    for block in view.army.blocks.values():
        if block.at == location and block.face.kind is not BlockKind.AIR:
            return False
    return True


def list_revealable_blocks(view: View, location: str) -> list[Block]:
    """Return the attackers in `location` that may be revealed."""
    if is_reconnaissance(view, location):
        return view.army.get_blocks_at(location)
    groups = [
        (march.sortie, view.army.get_blocks(ids))
        for march, ids in view.army.assaults
        if march.to == location
    ]
    # Aircraft cannot work with troops across isolated Tobruk's perimeter.
    supported = {sortie for sortie, group in groups if has_troops(group)}
    return [
        block
        for sortie, group in groups
        for block in group
        if block.face.kind in TROOP_KINDS or (are_all_aircraft(group) and sortie in supported)
    ]


def list_defenders(view: View) -> list[Block]:
    """Return the viewer's blocks that take part in the battle."""
    location = view.battle.at
    return [block for block in view.army.blocks.values() if block.at == location and not block.fled]


def execute_attack(recorder: RommelsWarRecorder, view: View, order: Attack) -> None:
    view.require_location(order.at)
    _require_battle(view, order.at)
    selected = view.require_own_blocks(order.reveal)
    allowed = list_revealable_blocks(view, order.at)
    reconnaissance = is_reconnaissance(view, order.at)
    for block in selected:
        if block not in allowed:
            reason = _explain_unrevealable(view, block, order.at)
            raise IllegalOrderError(f"{reason} You can reveal {format_blocks(allowed)}.")
    if reconnaissance and len(selected) < len(allowed):
        raise IllegalOrderError(
            f"Every aircraft in a reconnaissance shows. Reveal {format_blocks(allowed)}."
        )
    if not reconnaissance and not has_troops(selected):
        troops = format_blocks((b for b in allowed if b.face.kind in TROOP_KINDS), "or")
        raise IllegalOrderError(f"An attack must reveal at least one ground block: {troops}.")
    card = turn.get_playable_card(view) if order.card else 0
    if order.card and not card:
        reason = (
            "Your card is already spent"
            if view.public_state.card_spent
            else "A 0 card adds nothing"
        )
        raise IllegalOrderError(f"{reason}. Attack without it.")
    if card:
        recorder.record_event(e.CardSpent(view.side, card, "attack"))
    recorder.record_event(e.Attacked(view.side, order.at, reconnaissance, card, order.reveal))
    if GameOption.SOLITAIRE in view.public_state.scenario.options and not _roll_solitaire_die(
        recorder
    ):
        retreat.fall_back(recorder, disorganized=False)
    else:
        recorder.ask_question(
            Question.INTERCEPT if reconnaissance else Question.DEFEND, view.side.enemy
        )


def _roll_solitaire_die(recorder: RommelsWarRecorder) -> bool:
    """Record a solitaire die roll, and return whether the attack proceeds. A 6 cancels it."""
    public_state = recorder.public_state
    die = 1 + recorder.random_source.draw_index(
        f"{public_state.mover}/die/{public_state.turn}", len(public_state.turn_log.battles), 6
    )
    defence_bonus = None if die == 6 else public_state.scenario.solo_die[die - 1]
    recorder.record_event(e.Rolled(die, defence_bonus))
    return defence_bonus is not None


def _require_battle(view: View, location: str) -> None:
    battles = view.public_state.unresolved_battles
    if location not in battles:
        remedy = "Move a group into an enemy location first."
        if battles:
            remedy = f"You can attack {view.board.format_names(battles)}."
        raise IllegalOrderError(
            f"You have no battle waiting in {view.board.get_name(location)}. {remedy}"
        )


def _explain_unrevealable(view: View, block: Block, location: str) -> str:
    if block.at != location:
        return f"That {block.face.label} is not in {view.board.get_name(location)}."
    if block.face.kind is BlockKind.FORT:
        return "A fort never shows in an attack."
    if any(
        block.id in ids and has_troops(view.army.get_blocks(ids)) for _, ids in view.army.assaults
    ):
        return "Aircraft that came in with ground blocks cannot show."
    return (
        "Aircraft show only if they came by a move of their own, and from the same side of "
        f"isolated {view.board.get_name(view.board.port)}'s perimeter as a ground attacker."
    )


def execute_defend(recorder: RommelsWarRecorder, view: View, order: Defend) -> None:
    selected, defenders = view.require_own_blocks(order.reveal), list_defenders(view)
    revealed = [block for block in defenders if block.face_up or block.id in order.reveal]
    for block in selected:
        if block not in defenders:
            reason = "Only blocks that were there when the attack came can defend."
            raise IllegalOrderError(f"{reason} {_format_defence_hint(defenders)}")
    if defenders and not revealed:
        raise IllegalOrderError(
            f"You must reveal at least one block. {_format_defence_hint(defenders)}"
        )
    _reveal_defenders(recorder, view, revealed)
    withdrawing_side = _find_withdrawing_side(recorder.public_state, recorder.battle)
    if withdrawing_side is None:
        _resolve_combat(recorder)
    else:
        recorder.ask_question(Question.WITHDRAW, withdrawing_side)


def _format_defence_hint(defenders: list[Block]) -> str:
    return f"Reveal any of {format_blocks(defenders)}." if defenders else "Reveal nothing."


def _get_revealed_attackers(recorder: RommelsWarRecorder) -> tuple[Face, ...]:
    army = recorder.armies[recorder.public_state.mover]
    return get_faces(army.get_blocks(army.revealed))


def _reveal_defenders(recorder: RommelsWarRecorder, view: View, revealed: list[Block]) -> None:
    revealed_fort_ids = tuple(
        [block.id for block in revealed if block.face.kind is BlockKind.FORT and not block.face_up]
    )
    recorder.record_event(
        e.Revealed(
            view.side,
            _get_revealed_attackers(recorder),
            get_faces(revealed),
            get_block_ids(revealed),
            revealed_fort_ids,
        )
    )


def count_participants(public_state: PublicState, side: Side, location: str) -> int:
    stack = public_state.stacks[side].get(location)
    return stack.size - stack.fled if stack else 0


def _find_withdrawing_side(public_state: PublicState, battle: Battle) -> Side | None:
    """Return the side that may retreat before combat. A side with a hidden block never may."""
    attacker, defender = public_state.mover, public_state.mover.enemy
    attacker_speed = min([strength.get_withdrawal_speed(face) for face in battle.attackers])
    defender_speeds = [strength.get_withdrawal_speed(face) for face in battle.defenders]
    if strength.get_printed_fort_strength(public_state, battle.at):
        defender_speeds.append(SPEED_BY_KIND[BlockKind.FORT])
    if min(defender_speeds) > attacker_speed:
        all_revealed = len(battle.defenders) == count_participants(
            public_state, defender, battle.at
        )
        return (
            defender
            if all_revealed and retreat.find_retreat_destinations(public_state, battle.at, 1)
            else None
        )
    all_revealed = len(battle.attackers) == count_participants(public_state, attacker, battle.at)
    return attacker if all_revealed and attacker_speed > max(defender_speeds) else None


def list_interception_answers(view: View) -> list[bool]:
    """Return the values of `Intercept.accept` that are legal for the defender."""
    answers = {block.face.kind is BlockKind.AIR for block in list_defenders(view)}
    if strength.get_printed_fort_strength(view.public_state, view.battle.at):
        answers.add(False)
    return sorted(answers, reverse=True)


def execute_intercept(recorder: RommelsWarRecorder, view: View, order: Intercept) -> None:
    if order.accept not in list_interception_answers(view):
        raise IllegalOrderError(
            "You have no aircraft there to intercept with. Let them look."
            if order.accept
            else "Aircraft with no ground blocks beside them must fight. Intercept."
        )
    defenders = list_defenders(view)
    if order.accept:
        _reveal_defenders(
            recorder, view, [block for block in defenders if block.face.kind is BlockKind.AIR]
        )
        _resolve_combat(recorder)
    else:
        recorder.record_event(
            e.Scouted(
                view.side, view.battle.at, _get_revealed_attackers(recorder), get_faces(defenders)
            )
        )
        retreat.fall_back(recorder, disorganized=True)


def execute_withdraw(recorder: RommelsWarRecorder, view: View, order: Withdraw) -> None:
    if not order.accept:
        _resolve_combat(recorder)
        return
    recorder.record_event(e.Withdrew(view.side))
    if view.side is view.public_state.mover:
        retreat.fall_back(recorder, disorganized=True)
    else:
        retreat.force_retreat(recorder)


def _resolve_combat(recorder: RommelsWarRecorder) -> None:
    public_state, attacker = recorder.public_state, recorder.public_state.mover
    battle = recorder.battle
    attack, defence = strength.compute_totals(public_state, battle)
    loser = attacker.enemy if attack > defence else attacker
    recorder.record_event(
        e.Fought(attack, defence, loser, strength.get_printed_fort_bonus(public_state, battle))
    )
    if loser is attacker or battle.defenders:
        recorder.ask_question(Question.LOSE, loser)
    else:
        recorder.record_event(e.BattleEnded(battle.at, attacker))
        recorder.record_event(
            e.Ended(victory.build_outcome(public_state, attacker, victory.VictoryLevel.DECISIVE))
        )


def execute_lose(recorder: RommelsWarRecorder, view: View, order: Lose) -> None:
    [block], revealed = (
        view.require_own_blocks([order.block]),
        view.army.get_blocks(view.army.revealed),
    )
    if block not in revealed:
        raise IllegalOrderError(
            f"The loss must be a revealed block: {format_blocks(revealed, 'or')}."
        )
    if block.face.reduced:
        second_step = Face(block.face.kind, block.face.reduced, depleted=True)
        recorder.record_event(e.Reduced(view.side, block.face, second_step, block.id))
    else:
        recorder.eliminate_blocks(view.side, [block], "battle")
    if view.side is view.public_state.mover:
        retreat.fall_back(recorder, disorganized=True)
    elif _can_hold_location(recorder.get_side_view(view.side)):
        if not view.battle.reconnaissance:
            recorder.record_event(e.FortHeld())
        retreat.fall_back(recorder, disorganized=view.battle.reconnaissance)
    else:
        retreat.force_retreat(recorder)


def _can_hold_location(view: View) -> bool:
    """Return whether defeated defenders stay: with a fort, or a ground block against aircraft."""
    if strength.get_printed_fort_strength(view.public_state, view.battle.at):
        return True
    if view.battle.reconnaissance:
        return not are_all_aircraft(list_defenders(view))
    return any(block.face_up for block in list_defenders(view))

"""Formats the redacted events of a battle, each with its cause."""

from collections.abc import Sequence

from bot.presentation.games.rommels_war.event_history import count_participants, list_battle_events
from engine.core.text import format_count
from engine.games.rommels_war import events as e
from engine.games.rommels_war.blocks import BlockKind, Face, Side, format_faces
from engine.games.rommels_war.rules import strength
from engine.games.rommels_war.standing_orders import AdviceReason
from engine.games.rommels_war.state import Question
from engine.games.rommels_war.views import View

_REASON_TEXTS = {
    AdviceReason.ORDERED_TO_HOLD: "revealed everything, as your order was to hold",
    AdviceReason.ORDERED_TO_CONCEAL: "kept forts out of sight where it could, as you ordered",
    AdviceReason.NOTHING_TO_CONCEAL: "revealed everything, having no fort that it could hide",
    AdviceReason.ORDERED_TO_DELAY: "risked only the cheapest block, as your order was to delay",
    AdviceReason.VITAL_GROUND: "revealed everything, because this place can decide the game",
    AdviceReason.NO_WAY_OUT: "stood its ground, because not every block could get away",
    AdviceReason.NO_DEFENDERS: "had no block there to reveal",
    AdviceReason.FORT_NOT_NEEDED: "kept a fort hidden, judging the rest strong enough",
    AdviceReason.FAIR_CHANCE: "revealed everything, seeing a fair chance against that many blocks",
    AdviceReason.FIGHT_OR_WITHDRAW: (
        "revealed everything, to beat a weak attack or withdraw from a strong but slower one"
    ),
    AdviceReason.OUTMATCHED: "expected to lose, and so showed only the cheapest block",
    AdviceReason.FAST_ENOUGH: "revealed everything, to be free to withdraw if the enemy was slower",
    AdviceReason.WOULD_WIN: "saw the attackers and stayed, because you would win",
    AdviceReason.WOULD_LOSE: (
        "saw the attackers and withdrew: a fight would have lost the place, with a loss besides"
    ),
    AdviceReason.CHEAPEST: "took the loss that costs you least",
    AdviceReason.NO_AIRCRAFT: "had no aircraft to intercept with",
    AdviceReason.ONLY_AIRCRAFT: "had to intercept, having only aircraft there",
    AdviceReason.INTERCEPTED_TO_CONCEAL: "intercepted to keep your fort hidden, as you ordered",
    AdviceReason.AIR_SUPERIORITY: "intercepted, expecting to win in the air",
    AdviceReason.AIRCRAFT_TOO_WEAK: "let them look, so as not to risk your aircraft",
    AdviceReason.ONLY_RETREAT: "took the only retreat that was open",
    AdviceReason.SAFEST_PLACE: "chose the safest place to retreat to",
    AdviceReason.PREFERRED_LINE: "kept as close to your line of retreat as supply allowed",
}


def format_attack(view: View, event: e.Attacked) -> str:
    template = "✈️ **{} flew over {}**" if event.reconnaissance else "⚔️ **{} attacked {}**"
    card_note = f" with a +{event.card} card" if event.card else ""
    return template.format(event.side.noun, view.board.get_name(event.at)) + card_note


class BattleFormatter:
    """Formats an event of the battle that is open after `earlier_events`."""

    def __init__(self, view: View, earlier_events: Sequence[e.Event]) -> None:
        self._view = view
        self._earlier_events = earlier_events
        self._battle_events = list_battle_events(earlier_events)
        attack = self._find_event(e.Attacked)
        if attack is None:
            raise ValueError("earlier_events has no Attacked event for the open battle")
        self._attack = attack
        self._attacker, self._defender = attack.side, attack.side.enemy
        self._is_base = attack.at == view.board.bases[self._defender]

    def format_event(self, event: e.Event) -> list[str]:
        match event:
            case e.Rolled(die, bonus):
                effect = "the attack is cancelled" if bonus is None else f"+{bonus} to the defence"
                return [f"🎲 A {die}: {effect}."]
            case e.Advised(reason=reason):
                return [f"🎖️ *Your adjutant {_REASON_TEXTS[reason]}.*"]
            case e.Revealed():
                return [self._format_reveal(event)]
            case e.Scouted(side, _, aircraft, scouted_faces):
                return [
                    f"{side.noun} did not intercept, so {side.enemy.adjective} "
                    f"{format_faces(aircraft)} saw {format_faces(scouted_faces)}."
                ]
            case e.Withdrew(side):
                return [f"{side.noun} withdrew before combat: {self._explain_speed(side)}."]
            case e.Fought():
                return [
                    *self._explain_missed_withdrawal(event.loser),
                    *self._explain_anti_tank_values(),
                    self._format_result(event),
                ]
            case e.Reduced(side, before, after):
                return [
                    f"{side.adjective} {before.label} was reduced to {after.strength}: a panzer "
                    "survives its first loss."
                ]
            case e.Eliminated(side, _, "trapped", faces):
                return [
                    f"{side.noun} lost {format_faces(faces)}, trapped: {self._explain_trap(side)}."
                ]
            case e.Eliminated(side=side, faces=faces):
                return [f"{side.noun} lost {format_faces(faces)}."]
            case e.FortHeld() if self._is_base:
                return [
                    "The base's fort falls only when no block defends beside it, so the attackers "
                    "could not stay."
                ]
            case e.FortHeld():
                return ["Defenders never retreat while a fort stands, so the attackers went back."]
            case e.Retreated():
                return [*self._explain_aircraft_return(event), self._format_retreat(event)]
            case e.BattleEnded():
                return [self._format_holder(event)]
            case _:
                return []

    def _find_event[Found](self, event_type: type[Found]) -> Found | None:
        return next((it for it in self._battle_events if isinstance(it, event_type)), None)

    def _get_revealed_faces(self, side: Side) -> Sequence[Face]:
        reveal = self._find_event(e.Revealed)
        assert reveal is not None
        return reveal.attackers if side is self._attacker else reveal.defenders

    def _count_hidden_blocks(self, side: Side, revealed: Sequence[Face]) -> int:
        """Return 0 if the earlier events do not say how many blocks took part."""
        block_count = count_participants(self._earlier_events, side, self._attack.at)
        return 0 if block_count is None else block_count - len(revealed)

    def _format_reveal(self, event: e.Revealed) -> str:
        if self._attack.reconnaissance:
            return (
                f"{self._defender.adjective} {format_faces(event.defenders)} intercepted "
                f"{self._attacker.adjective} {format_faces(event.attackers)}."
            )
        sentences = []
        for side, faces in ((self._attacker, event.attackers), (self._defender, event.defenders)):
            hidden_count = self._count_hidden_blocks(side, faces)
            hidden_note = f", and kept {hidden_count} hidden" if hidden_count else ""
            sentences.append(
                f"{side.noun} revealed {format_faces(faces)}{hidden_note}."
                if faces
                else "Only the base's own fort defended."
            )
        return " ".join(sentences)

    def _find_speed_pair(self, side: Side) -> tuple[Face, Face]:
        """Return the slowest face of `side`, and the enemy face that it must outrun to withdraw."""
        faces = {it: list(self._get_revealed_faces(it)) for it in Side}
        if self._is_base:
            base_fort = self._view.public_state.scenario.base_forts[self._defender]
            faces[self._defender].append(Face(BlockKind.FORT, base_fort))
        select_rival = max if side is self._attacker else min
        return (
            min(faces[side], key=strength.get_withdrawal_speed),
            select_rival(faces[side.enemy], key=strength.get_withdrawal_speed),
        )

    def _explain_speed(self, side: Side) -> str:
        slowest, rival = self._find_speed_pair(side)
        if slowest.speed == rival.speed:
            return f"recon outruns even {side.enemy.adjective} {rival.label}"
        subject = f"{slowest.label} (speed {slowest.speed})"
        if len(self._get_revealed_faces(side)) > 1:
            subject = f"their slowest block, {subject},"
        return (
            f"{subject} is faster than {side.enemy.adjective} {rival.label} (speed {rival.speed})"
        )

    def _explain_missed_withdrawal(self, loser: Side) -> list[str]:
        """Return why `loser` fought although it was the faster side."""
        slowest, rival = map(strength.get_withdrawal_speed, self._find_speed_pair(loser))
        if self._attack.reconnaissance or slowest <= rival:
            return []
        if any(
            isinstance(event, e.Asked) and event.decisions[0][1] == Question.WITHDRAW
            for event in self._battle_events
        ):
            return [f"{loser.noun} could have withdrawn, but fought."]
        cause = "a side that hides a block cannot withdraw"
        if loser is self._defender and not self._count_hidden_blocks(
            loser, self._get_revealed_faces(loser)
        ):
            is_known = count_participants(self._earlier_events, loser, self._attack.at) is not None
            cause = "had nowhere to withdraw to" if is_known else "hid a block or had no way out"
        return [f"{loser.noun} had the speed to leave, but {cause}."]

    def _explain_anti_tank_values(self) -> list[str]:
        attackers = self._get_revealed_faces(self._attacker)
        lines = [
            f"{self._attacker.adjective} {face.label} counted {face.strength}: its higher number "
            "is only for defence."
            for face in dict.fromkeys(attackers)
            if face.defence > face.strength
        ]
        for face in dict.fromkeys(self._get_revealed_faces(self._defender)):
            if face.defence > face.strength:
                explanation = (
                    f"{face.defence}, its value in defence against a tank, recon or aircraft"
                    if strength.has_armour(attackers)
                    else f"only {face.strength}: no tank, recon or aircraft was revealed against it"
                )
                lines.append(f"{self._defender.adjective} {face.label} counted {explanation}.")
        return lines

    def _format_result(self, event: e.Fought) -> str:
        roll = self._find_event(e.Rolled)
        attack = _format_total(self._attacker, event.attack, card=self._attack.card)
        defence = _format_total(
            self._defender,
            event.defence,
            base_fort=event.printed_fort,
            die=(roll and roll.adds) or 0,
        )
        tie_note = ", as the defender wins a tie" if event.attack == event.defence else ""
        return f"{attack} against {defence}: {event.loser.enemy.noun} won{tie_note}."

    def _explain_trap(self, side: Side) -> str:
        if side is self._attacker:
            return "the enemy held every way back"
        return "every way out was held by the enemy, or was the attackers' way in"

    def _explain_aircraft_return(self, event: e.Retreated) -> list[str]:
        """Return why aircraft that won their combat left, before the first group that did."""
        combat = self._find_event(e.Fought)
        has_won = combat is not None and combat.loser is not event.march.side
        is_first = not any(
            isinstance(it, e.Retreated) and it.march.side is self._attacker
            for it in self._battle_events
        )
        if not (self._attack.reconnaissance and has_won and is_first):
            return []
        if event.disorganized:
            return ["Aircraft alone cannot take a place that is held on the ground."]
        return ["Aircraft that flew over the enemy to get there cannot stay."]

    def _format_retreat(self, event: e.Retreated) -> str:
        march = event.march
        verb = "went back" if march.side is self._attacker else "retreated"
        order_note = (
            ", disorganized (no attack next turn)" if event.disorganized else " in good order"
        )
        battle_note = " They take no part in the battle there." if event.into_battle else ""
        return (
            f"{format_count(march.size, f'{march.side.adjective} block')} {verb} to "
            f"{self._view.board.get_name(march.to)}{order_note}.{battle_note}"
        )

    def _format_holder(self, event: e.BattleEnded) -> str:
        name = self._view.board.get_name(event.at)
        if event.holder is None:
            return f"{name} is empty."
        if event.holder is self._defender:
            return f"{name} stays in {event.holder.adjective} hands."
        base_note = ", and taking the enemy's base wins the game" if self._is_base else ""
        return f"{name} is in {event.holder.adjective} hands{base_note}."


def _format_total(side: Side, total: int, **bonuses: int) -> str:
    """Return `total`, with its terms if any of `bonuses` adds to the blocks."""
    terms = {"blocks": total - sum(bonuses.values()), **bonuses}
    breakdown = " + ".join(
        f"{name.replace('_', ' ')} {value}" for name, value in terms.items() if value
    )
    return f"**{side.noun} {total}**" + (f" ({breakdown})" if any(bonuses.values()) else "")

"""Checks Discord's limits for every panel step, in a full campaign with worst-case names."""

import re
from random import Random

from bot.presentation.components import HOME_STEP, Modal, Navigate, SelectMenu, SubmitOrder
from bot.presentation.games.gazala.panels.common import OVERVIEW_STEP
from bot.presentation.messages import text
from engine.core.errors import UserError
from engine.core.random_source import SeededRandomSource
from engine.games.gazala import orders as o
from engine.games.gazala.forces import (
    MAX_COMPANIES_PER_PLAYER,
    MAX_PLAYERS_PER_SIDE,
    CompanyType,
    Side,
)
from engine.games.gazala.game import GAZALA
from engine.games.gazala.rules.muster import MAX_COMPANY_NAME_LENGTH
from engine.games.gazala.rules.roster import MAX_LINK_LENGTH
from engine.games.gazala.state import Phase
from tests.support.gazala.panel_driver import PRESENTER
from tests.support.gazala.positions import PACK, GazalaHarness
from tests.support.panel_prompts import (
    MAX_GAME_COMPONENT_COUNT,
    assert_prompt_is_actionable,
    count_components,
)

MAX_ACTION_LENGTH = 100 - len("do:9999999:99999:")
MAX_PANEL_LENGTH, MAX_DM_LENGTH, MAX_HAND_LENGTH = 1900, 1400, 3700
"""The lengths that remain after the headings, the event text and the deadline."""
MARKUP = "<@1>[x]~"
NAMES = [MARKUP.ljust(32, "_")] * (2 * MAX_PLAYERS_PER_SIDE + 2)
SAMPLE_RATES = {Phase.ORDERS: 0.2, Phase.BATTLES: 0.7}
EXPECTED_ORDER_TYPES = {
    *(o.Enlist, o.Withdraw, o.Deploy, o.Start, o.March, o.Hold, o.Send, o.Reorganize, o.Adjust),
    *(o.Elect, o.Report, o.Confirm, o.Dispute, o.OfferDie, o.Hurry, o.Settle, o.Correct, o.Close),
}


def get_named_view(game, seat):
    return GAZALA.teams.attach_names(game.get_view(seat), NAMES)


def play_random_campaign(rng):
    """Yield the harness during setup, and after every random order."""
    game = GazalaHarness()
    game.dice = SeededRandomSource(b"limits")
    yield game
    for mission in PACK.missions.names:
        game.execute_orders(0, o.Link(mission, "https://example.org/".ljust(MAX_LINK_LENGTH, "a")))
    for seat, side in enumerate([*Side] * MAX_PLAYERS_PER_SIDE):
        game.execute_orders(seat, o.Enlist(side))
        for index in range(MAX_COMPANIES_PER_PLAYER):
            name, nationality = (
                f"{index}{MARKUP}".ljust(MAX_COMPANY_NAME_LENGTH, "_"),
                PACK.get_nationalities(side)[1],
            )
            game.execute_orders(
                seat, o.Register(name, rng.choice(list(CompanyType)), 2500, nationality)
            )
    game.execute_orders(0, o.Appoint(2 * MAX_PLAYERS_PER_SIDE))
    yield game
    while game.pending_decisions:
        seat = rng.choice(list(game.pending_decisions))
        game.execute_orders(seat, GAZALA.choose_random_order(game.get_view(seat), rng))
        yield game


def assert_short_and_escaped(content, max_length):
    assert text.count_utf16_units(content) <= max_length
    assert not re.search(r"@1|(?<!\\)(\[x|[~_])", content)


def list_checked_controls(panel, rng):
    """Assert that `panel` is within Discord's limits. Return (action, values) for each verb."""
    assert panel.text
    assert_short_and_escaped(panel.text, MAX_PANEL_LENGTH)
    assert count_components(panel) <= MAX_GAME_COMPONENT_COUNT
    interactions, actions = [], []
    for row in panel.rows:
        if isinstance(row, SelectMenu):
            values = [option.value for option in row.options]
            assert 0 < len(set(values)) == len(values) <= 25
            assert max(map(len, [row.placeholder, *values])) <= 100
            assert sum(option.is_selected for option in row.options) <= 1
            actions.append(row.action)
            interactions.append((row.action, [rng.choice(values)]))
        else:
            assert 0 < len(row) <= 5
            assert max(len(button.label) for button in row) <= 80
            actions += [button.action for button in row]
            interactions += [(button.action, []) for button in row if button.enabled]
    assert len(set(actions)) == len(actions)
    assert all(
        len(action) <= MAX_ACTION_LENGTH and not set(action) & set(":#") for action in actions
    )
    # Buttons with the same verb are one choice, like a menu's options, so one is sampled.
    rng.shuffle(interactions)
    return list(
        {action.split(".")[0]: (action, values) for action, values in interactions}.values()
    )


def traverse_panel(game, seat, rng):
    """Use every control and execute each resulting order. Yield (action, values, result)."""
    view, steps, visited_step_names = get_named_view(game, seat), [HOME_STEP], {HOME_STEP}
    for step in steps:
        panel = PRESENTER.build_panel(view, step, can_undo=False)
        assert_prompt_is_actionable(panel, is_required=step in (HOME_STEP, OVERVIEW_STEP))
        for action, values in list_checked_controls(panel, rng):
            result = PRESENTER.handle_action(view, action, values)
            if isinstance(result, SubmitOrder):
                GAZALA.execute_order(game.state, seat, result.order, game.dice)
            elif isinstance(result, Modal):
                assert (
                    max(
                        map(
                            len, [result.title, *(text_input.label for text_input in result.inputs)]
                        )
                    )
                    <= 45
                )
                assert all(
                    len(text_input.default) <= text_input.max_length for text_input in result.inputs
                )
                assert all(len(text_input.placeholder) <= 100 for text_input in result.inputs)
            elif (step_name := result.step.split(".")[0]) not in visited_step_names:
                visited_step_names.add(step_name)
                steps.append(result.step)
            yield action, values, result


def use_stale_control(game, seat, action, values):
    """Use a control from an earlier panel.

    Return its order if that is still legal, or else None.
    """
    view = get_named_view(game, seat)
    result = PRESENTER.handle_action(view, action, values)
    if isinstance(result, Navigate):
        assert_short_and_escaped(
            PRESENTER.build_panel(view, result.step, can_undo=False).text, MAX_PANEL_LENGTH
        )
    elif isinstance(result, SubmitOrder):
        try:
            GAZALA.execute_order(game.state, seat, result.order, game.dice)
        except UserError:
            return None
        return result.order
    return None


def sample_seats(game, is_new_phase, rng):
    """Return the seats whose panels to traverse. Rare states are sampled more densely."""
    public_state = game.public_state
    seats, awaited_seat = (
        range(len(public_state.participants)),
        rng.choice([*game.pending_decisions]),
    )
    if public_state.phase is Phase.MUSTER:
        return seats if is_new_phase else [0, awaited_seat]
    if is_new_phase:
        # The two officials, and every fifth seat in rotation.
        return {0, seats[-1], *seats[public_state.turn % 5 :: 5]}
    return [awaited_seat] if rng.random() < SAMPLE_RATES[public_state.phase] else []


def test_every_step_is_within_limits_and_offers_only_legal_orders():
    rng, submitted_types, past_interactions, last_phase = Random(3), set(), [], None
    for game in play_random_campaign(rng):
        public_state = game.public_state
        if public_state.outcome:
            break
        phase = public_state.turn, public_state.phase
        seats, last_phase = sample_seats(game, phase != last_phase, rng), phase
        for seat in seats:
            for action, values, result in traverse_panel(game, seat, rng):
                past_interactions.append((seat, action, values, result))
                submitted_types |= (
                    {type(result.order)} if isinstance(result, SubmitOrder) else set()
                )
        for seat, action, values, result in rng.choices(
            past_interactions[-500:], k=4 if seats else 0
        ):
            if (order := use_stale_control(game, seat, action, values)) and isinstance(
                result, SubmitOrder
            ):
                assert order == result.order
    assert submitted_types == EXPECTED_ORDER_TYPES


def test_every_text_is_within_limits_and_escapes_user_input():
    rng = Random(4)
    for game in play_random_campaign(rng):
        seat = rng.choice([*game.pending_decisions, 0])
        view = get_named_view(game, seat)
        assert_short_and_escaped("\n".join(PRESENTER.format_briefing(view)), MAX_DM_LENGTH)
        assert_short_and_escaped("\n".join(PRESENTER.format_hand(view)), MAX_HAND_LENGTH)
        assert_short_and_escaped(
            text.join_lines(PRESENTER.format_intelligence(view)), MAX_HAND_LENGTH
        )
        for section in PRESENTER.format_events(view, game.events, NAMES):
            for line in section:
                assert_short_and_escaped(line, 1500)
            if section[0].startswith("⚔️"):
                assert_short_and_escaped(text.join_lines(section), text.MAX_MESSAGE_LENGTH)
    history = PRESENTER.format_summary(get_named_view(game, None))
    assert sum(line.startswith("**Turn") for line in history) == game.public_state.turn
    for line in history:
        assert_short_and_escaped(line, 1500)


def test_rules_pages_use_pack_values():
    view = GazalaHarness().get_view(None)
    pages = {
        key: topic.text + (topic.figures(view) if topic.figures else "")
        for key, topic in PRESENTER.topics.items()
    }
    assert max(map(len, pages.values())) < text.MAX_MESSAGE_LENGTH
    assert re.search(r"\n6 Fighting Withdrawal +Encounter\n", pages["missions"])
    assert "**5–2** if the winner lost 1 platoon" in pages["results"]
    assert "German: Segnali Rotunda or Bir Hacheim" in pages["companies"]
    [entry_line] = re.findall(r"^- \*\*Segnali Rotunda\*\* \(Axis entry\): .*", pages["map"], re.M)
    assert "150 Brigade (2 minefields)" in entry_line
    assert "Gambut (road)" in pages["map"]

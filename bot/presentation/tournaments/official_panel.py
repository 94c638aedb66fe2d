"""The private panel from which officials run a tournament."""

from collections.abc import Sequence
from itertools import batched

from bot.models.admission import EntryRestrictions
from bot.presentation.components import (
    MAX_MENU_OPTIONS,
    Button,
    ButtonStyle,
    Modal,
    Row,
    SelectMenu,
    SelectOption,
    SelectSource,
    TextInput,
)
from bot.presentation.messages import text
from bot.presentation.messages.message import Message, build_custom_id, prefix_actions
from bot.presentation.tournaments import admission_text, tournament_messages
from bot.services.tournaments.repository import TournamentView
from engine.competition import tournament as rules
from engine.competition.tournament import TournamentPhase, admission
from engine.core.text import format_count

ROUTE = "manage"
HOME_STEP = "home"
MAX_REASON_LENGTH = 200
MAX_LIST_LENGTH = 2500
BUTTONS_PER_ROW = 3


def build_panel(
    tournament: TournamentView,
    title: str,
    lines: Sequence[str],
    rows: Sequence[Row],
) -> Message:
    """Return a step of the panel. Each action in `rows` is a step, with its arguments."""
    return Message(
        text.join_lines(lines),
        prefix_actions(rows, ROUTE, tournament.id),
        heading=f"🏆 {tournament_messages.format_title(tournament)} · {title}",
    )


def build_back_button(step: str = HOME_STEP) -> Button:
    return Button("Back", step)


def build_modal(tournament: TournamentView, title: str, step: str, *inputs: TextInput) -> Modal:
    return Modal(title, build_custom_id(ROUTE, tournament.id, step), inputs)


def build_reason_modal(tournament: TournamentView, title: str, step: str) -> Modal:
    reason_input = TextInput("Reason, which the players will see", max_length=MAX_REASON_LENGTH)
    return build_modal(tournament, title, step, reason_input)


def build_player_menus(
    tournament: TournamentView, placeholder: str, step: str, players: Sequence[int]
) -> list[Row]:
    """Return a menu that submits the Discord id of one of `players`, or none if there is nobody.

    If they do not fit one menu, it is Discord's search of the server's members.
    """
    users = [tournament.users_by_id[player] for player in players]
    options = [
        SelectOption(text.get_plain_name(user), str(user.discord_id))
        for user in users
        if user.discord_id
    ]
    if len(options) > MAX_MENU_OPTIONS:
        return [SelectMenu(placeholder, step, source=SelectSource.USERS)]
    return [SelectMenu(placeholder, step, options)] if options else []


def build_home_panel(tournament: TournamentView) -> Message:
    state = tournament.state
    rows = list(batched(_list_home_buttons(tournament), BUTTONS_PER_ROW, strict=False))
    lines = [
        _format_status(tournament),
        *admission_text.list_entry_lines(tournament),
        "-# Only officials see this panel. Players are told of each change.",
    ]
    if invitees := rules.is_accepting_entries(state) and admission.list_pending_invitees(state):
        lines.insert(-1, f"{format_count(len(invitees), 'invitation')} not yet accepted.")
    return build_panel(tournament, "Manage", lines, rows)


def _format_status(tournament: TournamentView) -> str:
    state = tournament.state
    if state.phase is TournamentPhase.ENTRY:
        return (
            f"{tournament_messages.format_entrant_count(tournament)}. "
            f"{tournament_messages.format_start(tournament)}"
        )
    if state.phase is TournamentPhase.RUNNING:
        open_count = len(rules.list_open_fixtures(state))
        round_text = f"Round {len(state.rounds)} of {rules.count_total_rounds(state)}"
        subject = "The season" if state.rules.is_league else round_text
        return f"{subject} has {format_count(open_count, 'game')} left to finish."
    return f"It is {state.phase.value}."


def _list_home_buttons(tournament: TournamentView) -> list[Button]:
    state = tournament.state
    is_unstarted, is_running = (
        state.phase is phase for phase in (TournamentPhase.ENTRY, TournamentPhase.RUNNING)
    )
    is_accepting = rules.is_accepting_entries(state)
    needs_check_in = state.rules.check_in and not tournament.check_in_open
    start_label = "Open check-in" if needs_check_in else "Start"
    can_correct = bool(state.fixtures) and state.phase is not TournamentPhase.CANCELLED
    buttons = [
        (is_unstarted, Button(start_label, "start", ButtonStyle.SUCCESS)),
        (is_unstarted, Button("Edit", "edit")),
        (is_running, Button("Round", "round", ButtonStyle.PRIMARY)),
        (is_running, Button("Extend", "extend")),
        (can_correct, Button("Correct", "correct")),
        (is_accepting, Button("Invite", "invite")),
        (is_unstarted, Button("Seed", "seed")),
        (is_unstarted, Button("Restrict", "restrict")),
        (is_accepting, Button("Waiting list", "waiting")),
        (is_unstarted or is_running, Button("Remove", "remove")),
        (is_unstarted or is_running, Button("Cancel tournament", "cancel", ButtonStyle.DANGER)),
    ]
    return [button for is_shown, button in buttons if is_shown]


def build_start_panel(tournament: TournamentView) -> Message:
    if tournament.state.rules.check_in and not tournament.check_in_open:
        question, label = "**Open check-in now?** Every entrant is pinged.", "Open check-in"
    else:
        effect = "Every game opens" if tournament.state.rules.is_league else "Round 1 is paired"
        question = f"**Start now?** {effect}, and the settings and seeds become final."
        label = "Start now"
    action = f"start-now:{tournament.check_in_open:d}"
    buttons = [Button(label, action, ButtonStyle.SUCCESS), build_back_button()]
    return build_panel(tournament, "Start", [_format_status(tournament), question], [buttons])


def build_invite_panel(tournament: TournamentView) -> Message:
    invitees = admission.list_pending_invitees(tournament.state)
    lines = [
        f"Each member you choose is pinged in <#{tournament.channel_id}>, and joins with one tap. "
        "An invitation overrides the entry restrictions, but does not reserve a place."
    ]
    if invitees:
        names = admission_text.format_names(
            tournament, invitees, MAX_LIST_LENGTH, is_numbered=False
        )
        lines.append(f"**Invited, and not yet in:** {names}.")
    rows = [
        SelectMenu(
            "Invite members", "invite-add", max_values=MAX_MENU_OPTIONS, source=SelectSource.USERS
        ),
        *build_player_menus(tournament, "Withdraw an invitation", "invite-revoke", invitees),
        [build_back_button()],
    ]
    return build_panel(tournament, "Invite", lines, rows)


def build_seed_panel(tournament: TournamentView) -> Message:
    state = tournament.state
    seeds = rules.list_manual_seeds(state)
    unseeded = [player for player in state.entrants if player not in seeds]
    lines = [
        f"{admission_text.format_seeds(tournament, MAX_LIST_LENGTH)}.",
        "Choose the top seeds in order." if state.entrants else "Nobody has joined yet.",
        "-# The tournament's post shows them. An official who seeds cannot play in it.",
    ]
    if state.earned_divisions:
        lines.insert(1, "Last season's ranks form the divisions. Seeds place only newcomers.")
    buttons = [
        build_back_button(),
        Button("Undo last", "seed-undo", enabled=bool(seeds)),
        Button("Use ratings", "seed-clear", enabled=bool(seeds)),
    ]
    menus = build_player_menus(tournament, f"Choose seed {len(seeds) + 1}", "seed-add", unseeded)
    return build_panel(tournament, "Seed", lines, [*menus, buttons])


def build_restrict_panel(tournament: TournamentView) -> Message:
    restrictions = tournament.config.restrictions
    lines = [
        f"**{admission_text.format_restrictions(restrictions)}.**",
        "-# Those who have already joined, or are on the waiting list, stay.",
    ]
    if restrictions.invitation_only:
        buttons = [build_back_button(), Button("Allow uninvited", "restrict-invited:0")]
        return build_panel(tournament, "Restrict", lines, [[*buttons, Button("Invite", "invite")]])
    role_menu = SelectMenu(
        "Require a role",
        "restrict-role",
        min_values=0,
        source=SelectSource.ROLES,
        selected_ids=[restrictions.role_id] if restrictions.role_id else [],
    )
    rows: list[Row] = [
        role_menu,
        [Button("Invitation only", "restrict-invited:1"), Button("Rating range", "form:rating")],
        [
            build_back_button(),
            Button(
                "Let anyone enter", "restrict-clear", enabled=restrictions != EntryRestrictions()
            ),
        ],
    ]
    return build_panel(tournament, "Restrict", lines, rows)


def build_waiting_panel(tournament: TournamentView) -> Message:
    state, waiting = tournament.state, list(tournament.state.waiting)
    lines = [
        f"**Waiting:** {admission_text.format_names(tournament, waiting, MAX_LIST_LENGTH)}."
        if waiting
        else "Nobody is waiting.",
        f"Once all {state.rules.cap} places are taken, whoever joins is put on this list. A free "
        "place goes to the first on it, who is pinged.",
    ]
    buttons = [build_back_button()]
    if state.phase is TournamentPhase.ENTRY:
        buttons.append(Button("Change the cap", "form:cap"))
    menus = build_player_menus(tournament, "Remove a player", "remove-reason", waiting)
    return build_panel(tournament, "Waiting list", lines, [*menus, buttons])


def build_remove_panel(tournament: TournamentView) -> Message:
    state = tournament.state
    players = [player for player in state.entrants if player not in state.barred]
    menus = build_player_menus(tournament, "Remove a player", "remove-reason", players)
    line = (
        "A removed player forfeits any game being played, and cannot rejoin."
        if menus
        else "There is nobody to remove."
    )
    return build_panel(tournament, "Remove", [line], [*menus, [build_back_button()]])

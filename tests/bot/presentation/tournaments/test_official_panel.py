from copy import replace

from bot.models.admission import EntryRestrictions, Setting
from bot.models.match_config import MatchConfig
from bot.models.match_metadata import TournamentNotification, TournamentNotificationType
from bot.models.tournament import TournamentConfig, TournamentGame
from bot.models.user import User
from bot.presentation.components import SelectMenu, SelectSource
from bot.presentation.messages.text import MAX_MESSAGE_LENGTH, count_utf16_units
from bot.presentation.tournaments import (
    admission_notifications,
    game_picker,
    official_panel,
    tournament_messages,
)
from bot.services.tournaments.edits import MAX_PINGS_PER_ANNOUNCEMENT
from bot.services.tournaments.repository import TournamentView
from bot.services.tournaments.starting import MAX_PINGS_PER_POST
from engine.competition.time_controls import DAY
from engine.competition.tournament import SideAssignment, TournamentFormat, TournamentRules
from tests.support.tournament_builders import build_started, build_unstarted

FIRST_DISCORD_ID = 10**18


def build_view(state):
    """Return a view with the longest names, each of which doubles in length when escaped."""
    users = {
        id: User(id, FIRST_DISCORD_ID + id, "_" * 32, None, False, "dm", None, None, None, 0)
        for id in range(1, 250)
    }
    config = TournamentConfig(
        name="*" * 60 + ", season 10",
        season=10,
        rules=state.rules,
        match_config=MatchConfig(
            game="rommels-war",
            pack_name="standard",
            options=("mulligan", "face-up-cards"),
            rated=True,
        ),
        organiser=1,
        deputy=2,
        starts=2 * 10**9,
        round_length=30 * DAY,
        fixed_rounds=True,
        vacation_days=7,
        restrictions=EntryRestrictions(role_id=FIRST_DISCORD_ID, min_rating=1000, max_rating=2000),
    )
    return TournamentView(1, 1, 1, config, state, users, True, 0, 10**9)


def list_menus(message):
    return [row for row in message.rows if isinstance(row, SelectMenu)]


def test_longest_posts_fit_a_message():
    rules = TournamentRules(
        TournamentFormat.LEAGUE, SideAssignment.BOTH_SIDES, cap=128, check_in=True, recurring=True
    )
    view = build_view(
        replace(
            build_unstarted(110, rules),
            invited=tuple(range(111, 129)),
            earned_divisions=(tuple(range(111, 129)),),
            manual_seeds=tuple(range(1, 33)),
            waiting=dict.fromkeys(range(129, 229), False),
        )
    )
    posts = [tournament_messages.build_entry_post(view)]
    for notification_type, player_count in [
        (TournamentNotificationType.EDITED, MAX_PINGS_PER_ANNOUNCEMENT),
        (TournamentNotificationType.PROMOTED, MAX_PINGS_PER_POST),
    ]:
        notification = TournamentNotification(
            notification_type=notification_type,
            by=1,
            players=tuple(range(1, player_count + 1)),
            settings=tuple(Setting),
        )
        posts.append(admission_notifications.build_post(view, notification, view.users_by_id))
    lengths = [count_utf16_units(post.text) for post in posts]
    assert max(lengths) <= MAX_MESSAGE_LENGTH, lengths


def test_large_field_is_searched_and_its_games_are_paged():
    view = build_view(build_started(60, TournamentRules()))
    games = [TournamentGame(number, 100 + number, False) for number in range(1, 31)]
    pages = [list_menus(game_picker.build_correct_panel(view, games, page, 0)) for page in (0, 1)]
    match_ids = [int(option.value) for _, menu in pages for option in menu.options]
    assert match_ids == list(range(130, 100, -1))
    player = view.state.fixtures[6].players[0]
    _, menu = list_menus(game_picker.build_extend_panel(view, games, 1, FIRST_DISCORD_ID + player))
    assert [option.value for option in menu.options] == ["107"]
    [menu] = list_menus(official_panel.build_remove_panel(view))
    assert menu.source is SelectSource.USERS


def test_invitee_gets_no_dm_when_the_channel_is_unusable():
    recipients = [
        admission_notifications.list_dm_recipients(
            TournamentNotification(notification_type=notification_type, players=(1,))
        )
        for notification_type in (
            TournamentNotificationType.INVITED,
            TournamentNotificationType.PROMOTED,
        )
    ]
    assert recipients == [(), (1,)]

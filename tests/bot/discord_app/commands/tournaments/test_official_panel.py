import pytest

from bot.models.admission import EntryRestrictions
from engine.competition.time_controls import DAY, HOUR
from engine.competition.tournament import TournamentFormat, TournamentPhase, TournamentRules
from tests.bot.discord_app.commands.tournaments.test_leagues import create_champion_role
from tests.bot.discord_app.commands.tournaments.test_tournaments import TournamentDriver


class PanelDriver(TournamentDriver):
    async def open_panel(self, *labels, actor=None):
        actor = actor or self.organiser
        await self.run_subcommand("info", actor)
        await actor.click_buttons("Manage", *labels)
        return actor

    async def get_config(self):
        return (await self.harness.services.tournaments.get_view(1)).config

    async def list_entrant_names(self):
        view = await self.harness.services.tournaments.get_view(1)
        return [view.users_by_id[player].name for player in view.state.entrants]

    async def join_waiting_list(self, player):
        return await player.click_button("Join waiting list", message=self.current_post)

    @property
    def current_post(self):
        return self.harness.list_posts(self.harness.channel)[0]

    def find_post(self, text):
        [post] = [post for post in self.notification_posts if text in post.text]
        return post


@pytest.fixture
def tournament(harness):
    return PanelDriver(harness)


async def test_invitation_pings_once_overrides_restrictions_and_needs_consent(harness, tournament):
    ann, bob, cat = harness.ann, harness.bob, harness.cat
    await tournament.create_tournament(0)
    boss = await tournament.open_panel("Restrict", "Invitation only", "Invite")
    assert "by invitation only" in tournament.current_post.text
    await boss.select_entities("Invite members", ann.member, bob.member)
    panel, post = boss.last_response, tournament.find_post("invites you")
    assert sorted(post.pings) == [ann.id, bob.id]
    assert (ann.dms, await tournament.list_entrant_names()) == ([], [])
    assert "already invited" in (await boss.select_entities("Invite members", ann.member)).text
    await boss.select_labels("Withdraw", "Bob", message=panel)
    for outsider in (bob, cat):
        assert "invitation only" in (await outsider.click_button("Join", message=post)).text
    assert (await ann.click_button("Join", message=post)).is_private
    assert "have joined: Ann" in tournament.current_post.text
    assert tournament.find_post("invites you").text == post.text


async def test_invitations_are_rate_limited(harness, tournament, monkeypatch):
    monkeypatch.setattr(harness.services.organising._rate_limiter, "max_count", 1)
    await tournament.create_tournament(0)
    boss = await tournament.open_panel("Invite")
    await boss.select_entities("Invite members", harness.ann.member)
    assert "the limit is 1" in (await boss.select_entities("Invite", harness.bob.member)).text
    await tournament.advance_time(HOUR)
    await (await tournament.open_panel("Invite")).select_entities("Invite", harness.bob.member)
    assert len((await tournament.get_state()).invited) == 2


async def test_refusal_names_the_role_or_the_rating(harness, tournament):
    role = harness.guild.create_role("Veterans")
    veteran = harness.add_member("Vet")
    veteran.member = harness.guild.add_member(harness.env.create_user("Dee"), roles=[role])
    await tournament.create_tournament(0)
    boss = await tournament.open_panel("Restrict")
    await boss.select_entities("Require a role", role)
    await boss.fill_modal("Rating range", " 1,001 ", "")
    assert (await tournament.get_config()).restrictions == EntryRestrictions(
        role_id=role.id, min_rating=1001
    )
    assert f"<@&{role.id}>" in (await tournament.add_entrant(harness.ann)).text
    assert "at least 1001, and yours is 1000" in (await tournament.add_entrant(veteran)).text
    await boss.fill_modal("Rating range", "", "999")
    assert "at most 999" in (await tournament.add_entrant(veteran)).text
    await boss.fill_modal("Rating range", "1000", "1000")
    await tournament.add_entrant(veteran)
    assert await tournament.list_entrant_names() == ["Dee"]


async def test_waiting_list_fills_seats_in_order_and_skips_an_erased_user(harness, tournament):
    ann, bob, cat = harness.ann, harness.bob, harness.cat
    await tournament.create_tournament(2, cap=2)
    for position, player in enumerate((ann, bob, cat), 1):
        assert f"number {position}" in (await tournament.join_waiting_list(player)).text
    await harness.restart_bot()
    await tournament.first_entrant.click_button("Leave", message=tournament.current_post)
    assert tournament.find_post("it is yours").pings == [ann.id]
    await harness.services.users.erase_user(bob.id)
    await (await tournament.open_panel("Waiting list")).fill_modal("Change the cap", "3")
    await tournament.advance_time(10)
    assert await tournament.list_entrant_names() == ["Player 1", "Ann", "Cat"]
    assert tournament.notification_posts[-1].pings == [cat.id]
    assert "3 of 3" in tournament.current_post.text


async def test_checked_in_waiting_player_replaces_an_absent_entrant(harness, tournament):
    ann, bob = harness.ann, harness.bob
    await tournament.create_tournament(2, cap=2, check_in=True)
    for player in (ann, bob):
        await tournament.join_waiting_list(player)
    await tournament.open_panel("Open check-in", "Open check-in")
    post = tournament.find_post("check in")
    assert {ann.id, bob.id} < set(post.pings)
    for player in (tournament.first_entrant, bob):
        await player.click_button("Check in", message=post)
    await tournament.open_panel("Start", "Start now")
    assert sorted(await tournament.list_entrant_names()) == ["Bob", "Player 0"]
    assert tournament.find_post("it is yours").pings == [bob.id]
    assert tournament.find_post("off its waiting list").pings == [ann.id]
    assert tournament.find_post("did not turn up").pings == [max(tournament.players)]


async def test_manual_seeds_are_public_and_closed_to_an_official_who_plays(tournament):
    await tournament.create_tournament(3)
    await tournament.add_entrant(tournament.organiser)
    boss = await tournament.open_panel("Seed")
    panel = boss.last_response
    assert "You play in" in (await boss.select_labels("Choose seed 1", "Player 2")).text
    await boss.click_button("Leave", message=tournament.current_post)
    await boss.select_labels("Choose seed 1", "Player 2", message=panel)
    await boss.select_labels("Choose seed 2", "Player 0")
    await boss.click_button("Undo last")
    await boss.select_labels("Choose seed 2", "Player 1")
    assert "1.\xa0Player 2, 2.\xa0Player 1" in tournament.current_post.text
    assert "cannot enter" in (await tournament.add_entrant(boss)).text
    await tournament.run_subcommand("start")
    assert await tournament.list_entrant_names() == ["Player 2", "Player 1", "Player 0"]
    assert "Seeded by hand" in tournament.find_post("has changed it").text


async def test_edits_apply_and_are_announced_once_across_a_restart(harness, tournament):
    await tournament.create_tournament(2, cut=2)
    boss = await tournament.open_panel("Edit")
    await boss.fill_modal("Name", " Autumn *Cup* ")
    await boss.fill_modal("Start time", "in 2 hours")
    await boss.select_entities("Choose a deputy", harness.ann.member)
    await boss.click_button("Format")
    await boss.select_labels("Format", "Round robin")
    await boss.select_values(boss.last_response.get_menu("Sides"), ["bidding"])
    await boss.click_buttons("Back", "Pace and rules")
    await boss.select_values(boss.last_response.get_menu("Pace"), ["live"])
    await boss.select_labels("Optional rules", "Mulligan")
    await boss.fill_modal("Time limits", "30", "0,5")
    config = await tournament.get_config()
    assert (config.rules.cap, config.rules.cut, config.vacation_days) == (10, 0, 0)
    assert sorted(config.match_config.options) == ["bidding", "mulligan"]
    assert (config.match_config.pace.reserve, config.round_length) == (1800, DAY / 2)
    assert "Autumn \\*Cup\\*" in tournament.current_post.text
    assert (await tournament.get_state()).rules.format is TournamentFormat.ROUND_ROBIN
    await harness.restart_bot()
    await tournament.advance_time()
    post = tournament.find_post("has changed it")
    assert sorted(post.pings) == sorted(tournament.players)
    assert "Round robin" in post.text
    await tournament.advance_time(2 * HOUR)
    assert (await tournament.get_state()).phase is TournamentPhase.RUNNING
    assert "only before the tournament starts" in (await boss.click_button("Back")).text


async def test_invalid_edit_changes_nothing(harness, tournament):
    await tournament.create_tournament(3, format="league", check_in=True, starts="in 3 days")
    config = await tournament.get_config()
    for labels, inputs, expected in [
        (["Name"], ["?!"], "a letter or a digit"),
        (["Cap"], ["2"], "3 have joined"),
        (["Cap"], ["many"], "must be a number"),
        (["Cap"], ["500"], "128 players at most"),
        (["Start time"], ["in 2 hours"], "a day to check in"),
        (["Pace and rules", "Time limits"], ["72", "1", "7"], "a round needs at least"),
    ]:
        boss = await tournament.open_panel("Edit", *labels[:-1])
        assert expected in (await boss.fill_modal(labels[-1], *inputs)).text
    await tournament.open_panel("Edit", "Pace and rules")
    response = await boss.select_values(boss.last_response.get_menu("Pace"), ["live"])
    assert "cannot be live" in response.text
    assert await tournament.get_config() == config
    refusal = await harness.ann.click_button("Manage", message=tournament.current_post)
    assert "Only its organiser" in refusal.text


async def test_rejected_modal_reopens_once_with_its_input(tournament):
    await tournament.create_tournament(0)
    boss = await tournament.open_panel("Edit")
    panel = boss.last_response
    await boss.fill_modal("Cap", "many")
    boss.last_response = panel
    assert [await boss.get_modal_defaults("Cap") for _ in range(2)] == [["many"], ["64"]]


async def test_format_settings_and_champion_role_are_edited(harness, tournament):
    role = create_champion_role(harness, tournament)
    await tournament.create_tournament(0)
    boss = await tournament.open_panel("Edit", "Format")
    await boss.fill_modal("Rounds and cut", "3", "4")
    rules = (await tournament.get_config()).rules
    assert (rules.rounds, rules.cut) == (3, 4)
    await boss.select_labels("Format", "League")
    await boss.fill_modal("Division size", "5")
    await boss.click_button("Seasons: off")
    await boss.select_entities("A role for the champion", role)
    config = await tournament.get_config()
    assert config.champion_role == role.id
    assert config.rules == TournamentRules(
        TournamentFormat.LEAGUE, cap=64, division_size=5, recurring=True
    )
    await boss.select_entities("A role for the champion")
    assert (await tournament.get_config()).champion_role is None


async def test_postponed_start_resets_check_in(tournament):
    await tournament.create_tournament(1, check_in=True, starts="in 2 days")
    await tournament.run_subcommand("start")
    await tournament.first_entrant.click_button("Check in", message=tournament.current_post)
    await (await tournament.open_panel("Edit")).fill_modal("Start time", "in 9 days")
    view = await tournament.harness.services.tournaments.get_view(1)
    assert not view.check_in_open
    assert [entrant.checked_in for entrant in view.state.entrants.values()] == [False]


async def test_replaced_deputy_loses_an_open_panel(harness, tournament):
    await tournament.create_tournament(0, deputy=harness.ann.member)
    ann = await tournament.open_panel("Edit", actor=harness.ann)
    panel = ann.last_response
    assert "Only its organiser" in (await ann.select_entities("Choose", harness.bob.member)).text
    await (await tournament.open_panel("Edit")).select_entities("Choose a deputy")
    assert "Only its organiser" in (await ann.click_button("Check-in: off", message=panel)).text


async def test_panel_is_refused_in_a_dm(tournament):
    await tournament.create_tournament(0)
    await tournament.add_entrant(boss := tournament.organiser)
    await boss.run_command("tournament info", at="dm")
    assert "not in a DM" in (await boss.click_button("Manage")).text


async def test_panel_extends_corrects_removes_and_cancels(tournament):
    await tournament.create_tournament(4)
    boss = await tournament.open_panel("Start", "Start now")
    home = boss.last_response
    assert "Player 3" in (await boss.click_button("Round")).text
    await boss.click_button("Extend", message=home)

    async def choose_first(placeholder, value):
        panel = boss.last_response
        menu = panel.get_menu(placeholder)
        modal = await boss.member.select(
            panel.handle, [menu["options"][0]["value"]], custom_id=menu["custom_id"]
        )
        return await boss.submit_modal(modal, value)

    await choose_first("Choose a game", "2")
    assert " v " in tournament.find_post("added 2 hours").text
    await boss.click_button("Extend")
    await boss.fill_modal("Extend the whole round", "1.5")
    assert "this round" in tournament.find_post("added 1 hour 30 minutes").text
    await boss.click_button("Correct")
    await boss.select_values(boss.last_response.get_menu("Choose a game"), ["1"])
    await boss.fill_modal(boss.last_response.buttons[1], "Agreed")
    await boss.click_button("Correct the result")
    state = await tournament.get_state()
    assert state.results[1].winner == state.fixtures[0].players[1]
    await boss.click_buttons("Manage", "Remove")
    await choose_first("Remove a player", "Conduct")
    await boss.click_buttons("Remove", "Manage")
    assert (await tournament.get_state()).barred == {next(iter(state.entrants))}
    await boss.fill_modal("Cancel tournament", "Rain")
    await boss.click_button("Cancel the tournament")
    assert "It is cancelled" in tournament.current_post.text

"""Each slash command stores its flags under the released option keys."""

from tests.bot.store.releases.fixtures import fetch_rows
from tests.support.bot_harness import open_harness

FLAGS = {"mulligan": True, "face_up_cards": True}
SHORT_GAME = {"game": "desert-war", "short": True}
COMMANDS = [
    ("play", {**FLAGS, "bidding": True}),
    ("play", SHORT_GAME),
    ("solitaire", SHORT_GAME),
    ("tournament create", {"name": "Cup", **FLAGS, "sides": "bidding"}),
    ("tournament create", {"name": "Short cup", **SHORT_GAME}),
]


async def test_command_flags_are_stored_under_released_option_keys(tmp_path):
    query = (
        "SELECT json_extract(terms, '$.options') FROM invitations UNION ALL "
        "SELECT json_extract(charter, '$.terms.options') FROM tournaments"
    )
    async with open_harness(tmp_path) as harness:
        user = harness.add_member("Organiser", can_manage_events=True)
        for command, options in COMMANDS:
            await user.run_command(command, at=harness.channel, **options)
        rows = await fetch_rows(harness.services, query)
    assert [options for [options] in rows] == [
        '["mulligan","bidding","face-up-cards"]',
        '["short"]',
        '["solitaire","short"]',
        '["mulligan","bidding","face-up-cards"]',
        '["short"]',
    ]

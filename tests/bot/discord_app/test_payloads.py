import pytest

from bot.discord_app.payloads import build_panel_payload, build_post_payload
from bot.presentation.components import Button, SelectMenu, SelectSource, build_link_button
from bot.presentation.messages.message import Message, prefix_actions


def serialise_row(row, build_payload=build_panel_payload):
    return build_payload(Message("", [row])).fields["view"].to_components()[0]["components"]


@pytest.mark.parametrize("build_payload", [build_panel_payload, build_post_payload])
async def test_link_button_keeps_its_url_and_has_no_custom_id(build_payload):
    url = "https://discord.com/channels/1/2"
    [row] = prefix_actions([[Button("Go", "go"), build_link_button("Watch", url)]], "route")
    button, link = serialise_row(row, build_payload)
    assert (button["custom_id"], link["url"], link.get("custom_id")) == ("route:go", url, None)


@pytest.mark.parametrize(
    ("source", "component_type", "value_type"),
    [
        (SelectSource.USERS, 5, "user"),
        (SelectSource.ROLES, 6, "role"),
        (SelectSource.TEXT_CHANNELS, 8, "channel"),
    ],
)
async def test_entity_select_has_its_type_and_selection(source, component_type, value_type):
    [menu] = serialise_row(SelectMenu("Choose", "pick", source=source, selected_ids=[7]))
    assert menu["type"] == component_type
    assert menu["default_values"] == [{"id": 7, "type": value_type}]

"""An invitation's post, and the notification of its expiry."""

from bot.models.invitation import Invitation, InvitationStatus
from bot.models.server_pack import PackOwner
from bot.presentation.components import Button, ButtonStyle
from bot.presentation.games.registry import (
    PRESENTERS,
    TUTORIAL_GAME,
)
from bot.presentation.messages import home_pages, status, text
from bot.presentation.messages.message import Message, build_custom_id
from bot.presentation.packs.buttons import list_inspect_buttons
from engine.core import features


def build_accept_id(invitation: Invitation) -> str:
    return build_custom_id("accept", invitation.id)


def build_invitation_post(invitation: Invitation) -> Message:
    presenter, host, guest = PRESENTERS[invitation.config.game], invitation.host, invitation.guest
    title, host_name = f"**{presenter.game.title}**", text.format_name(host)
    if invitation.status is InvitationStatus.ACCEPTED and guest:
        return Message(
            f"{title}, match {invitation.match_id}: {host_name} v {text.format_name(guest)}. "
            f"Anyone can watch in its thread in <#{invitation.match_channel.channel_id}>.",
            [
                [
                    Button(
                        status.PUBLIC_PANEL_LABEL,
                        build_custom_id("orders", invitation.match_id),
                        ButtonStyle.PRIMARY,
                    )
                ]
            ],
        )
    if invitation.status is not InvitationStatus.OPEN:
        status_text = (
            "has expired"
            if invitation.status is InvitationStatus.EXPIRED
            else f"was {invitation.status}"
        )
        return Message(f"The invitation from {host_name} to play {title} {status_text}.")
    match_description = f"a rematch of {title}" if invitation.rematch_of else title
    lines = [
        f"{text.format_mention(guest)}, {host_name} challenges you to {match_description}."
        if guest
        else f"{host_name} has an open seat for {match_description}. Anyone can take it."
    ]
    if features.find_bidding_option(presenter.game) not in invitation.config.options:
        side = presenter.side_names.get(invitation.host_side or "")
        lines.append(f"- {host_name} plays the {side}" if side else "- Sides are drawn by lot")
    lines += status.format_config_lines(invitation.config)
    if invitation.config.game == TUTORIAL_GAME and not invitation.rematch_of:
        lines.append("New to it? `/tutorial` teaches it in a few minutes.")
    lines += [
        "-# Accepting allows me to send you DMs about this match. "
        f"The invitation expires <t:{int(invitation.expires_at)}:R>.",
    ]
    buttons = [
        Button("Accept", build_accept_id(invitation), ButtonStyle.SUCCESS),
        Button(
            "Decline or withdraw" if guest else "Withdraw",
            build_custom_id("decline", invitation.id),
        ),
        *list_inspect_buttons(invitation.config, PackOwner.INVITATION, invitation.id),
    ]
    pings = [guest.discord_id] if guest and guest.discord_id else []
    role_pings = [invitation.pinged_role_id] if invitation.pinged_role_id else []
    lines[0] += "".join(f" <@&{role_id}>" for role_id in role_pings)
    return Message(text.join_lines(lines), [buttons], pings=pings, role_pings=role_pings)


def build_expiry_notification(invitation: Invitation) -> Message:
    game = PRESENTERS[invitation.config.game].game
    content = (
        f"Your challenge to {text.format_name(invitation.guest)} for **{game.title}** has expired."
        if invitation.guest
        else f"Nobody took your seat for **{game.title}**, and it has expired."
    )
    buttons = [home_pages.HOME_BUTTON]
    if features.get_levels(game):
        button = home_pages.build_computer_button(game.key, invitation.id)
        buttons.insert(0, button._replace(style=ButtonStyle.PRIMARY))
    return Message(content, [buttons])

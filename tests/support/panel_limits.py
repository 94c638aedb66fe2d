"""Checks a game's order panel against Discord's limits."""

from bot.presentation.components import STANDING_ORDERS, UNDO, SelectMenu

MAX_ACTION_LENGTH = 100 - len("do:9999999:99999:")


def sample_interactions(panel, rng):
    """Check `panel` against Discord's limits, and return an action and values for each control."""
    assert 0 < len(panel.text) <= 1500
    assert sum(2 if isinstance(row, SelectMenu) else 1 + len(row) for row in panel.rows) <= 37
    interactions = []
    for row in panel.rows:
        if isinstance(row, SelectMenu):
            values = [option.value for option in row.options]
            assert row.min_values <= row.max_values <= len(set(values)) == len(values) <= 25
            assert row.max_values >= 1
            assert len(row.placeholder) <= 150
            interactions.append(
                (row.action, rng.sample(values, rng.randint(row.min_values, row.max_values)))
            )
        else:
            assert 1 <= len(row) <= 5
            assert all(len(button.label) <= 80 for button in row)
            interactions += [(button.action, []) for button in row if button.enabled]
    actions = [action for action, _ in interactions]
    assert len(set(actions)) == len(actions), actions
    assert all(
        len(action_id) <= MAX_ACTION_LENGTH and not set(action_id) & set(":#")
        for action_id in actions
    )
    return [
        interaction for interaction in interactions if interaction[0] not in (UNDO, STANDING_ORDERS)
    ]

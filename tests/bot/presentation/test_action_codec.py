from bot.presentation.action_codec import decode_action, encode_action


def test_action_encoding_matches_posted_controls():
    assert encode_action("move", 1203, "", "el-adem") == "move.1203..el-adem"
    assert decode_action("move.1203..el-adem") == ["move", "1203", "", "el-adem"]

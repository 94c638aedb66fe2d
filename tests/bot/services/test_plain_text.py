import ast
import re
from pathlib import Path

from bot import services

MARKUP_PATTERN = re.compile(r"`|\*\*|<(t:|@|#)|(^|\s)/[a-z]")


def list_string_literals(path):
    """Return the string literals of the module at `path`, except docstrings."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    return [
        node.value
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings
    ]


def test_services_contain_no_slash_command_or_discord_markup():
    literals = [
        (path.name, literal)
        for path in Path(services.__file__).parent.rglob("*.py")
        for literal in list_string_literals(path)
    ]
    assert literals
    assert [entry for entry in literals if MARKUP_PATTERN.search(entry[1])] == []

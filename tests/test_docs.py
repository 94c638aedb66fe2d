"""Checks that the relative links and anchors in the documentation resolve."""

import re
from pathlib import Path

import pytest

ROOT_DIRECTORY = Path(__file__).parents[1]
PAGE_PATHS = sorted([*ROOT_DIRECTORY.glob("*.md"), *ROOT_DIRECTORY.glob("docs/**/*.md")])
# The target of a Markdown link or of an HTML `src` attribute.
LINK_PATTERN = r'(?:\]\(|src=")(?!https?:)([^)"]+)'


def read_without_code_blocks(page_path):
    return re.sub(r"(?ms)^```.*?^```", "", page_path.read_text("utf-8"))


def get_anchors(page_path):
    """Return the anchors that GitHub generates from the headings of `page_path`."""
    headings = re.findall(r"(?m)^#+ (.+)$", read_without_code_blocks(page_path))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def is_resolvable(link, page_path):
    relative_path, _, anchor = link.partition("#")
    target_path = page_path.parent / relative_path if relative_path else page_path
    return target_path.exists() and (not anchor or anchor in get_anchors(target_path))


@pytest.mark.parametrize(
    "page_path", PAGE_PATHS, ids=lambda path: path.relative_to(ROOT_DIRECTORY).as_posix()
)
def test_relative_links_and_anchors_resolve(page_path):
    links = re.findall(LINK_PATTERN, read_without_code_blocks(page_path))
    assert [link for link in links if not is_resolvable(link, page_path)] == []

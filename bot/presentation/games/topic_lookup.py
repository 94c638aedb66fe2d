"""Resolves what a user types after `/rules` to a page of one game."""

from collections.abc import Mapping, Sequence

from bot.presentation.games.registry import PRESENTERS
from engine.core.errors import InvalidInputError
from engine.core.text import (
    find_candidates,
    format_name_suggestion,
    join_words,
    quote_input,
    resolve_unique_name,
    to_slug,
)

TOPIC_NAMES: Mapping[str, Mapping[str, Sequence[str]]] = {
    game: {key: (topic.title, key, *topic.aliases) for key, topic in presenter.topics.items()}
    for game, presenter in PRESENTERS.items()
}
_MAX_MENTION_COUNT = 4


def resolve_topic(query: str, games: Sequence[str]) -> tuple[str, str]:
    """Return the first of `games` with a page for `query`, and that page's key.

    An empty `query` selects the first page of the first game.
    """
    if not to_slug(query):
        return games[0], next(iter(TOPIC_NAMES[games[0]]))
    for game in games:
        if name := _find_known_form(query, game):
            return game, resolve_unique_name(name, TOPIC_NAMES[game], "topic")
    raise InvalidInputError(_explain_unknown_topic(query, games[0]))


def _find_known_form(query: str, game: str) -> str | None:
    """Return `query` or its singular, whichever first matches a topic of `game`."""
    forms = (query, to_slug(query).removesuffix("s"))
    return next((form for form in forms if form and find_candidates(form, TOPIC_NAMES[game])), None)


def _explain_unknown_topic(query: str, game: str) -> str:
    presenter, names = PRESENTERS[game], TOPIC_NAMES[game]
    mentions = [
        topic.title
        for topic in presenter.topics.values()
        if f"-{to_slug(query)}" in f"-{to_slug(topic.text)}"
    ]
    other_titles = [PRESENTERS[it].game.title for it in PRESENTERS if _find_known_form(query, it)]
    titles = (spellings[0] for spellings in names.values())
    sentences = [
        f"{presenter.game.title} has no topic called {quote_input(query)}.",
        f"It is mentioned under {'; '.join(mentions[:_MAX_MENTION_COUNT])}."
        if mentions
        else format_name_suggestion(query, names) or f"Choose {join_words(titles, 'or')}.",
    ]
    if other_titles:
        sentences.append(f"For the page in {join_words(other_titles, 'or')}, fill in `game`.")
    return " ".join(sentences)

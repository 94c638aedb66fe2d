"""Render time of an uncached private board, versus python-chess and CairoSVG at equal
pixel counts.

The score leaves out the upload. The table adds it, and shows what other encoders would cost.
"""

import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from math import isqrt
from random import Random
from statistics import median, quantiles
from time import perf_counter

import cairosvg  # type: ignore[import-untyped]
import chess
import chess.svg
from PIL import Image

from assets import ASSETS_DIRECTORY
from benchmarks.seeding import create_rng
from bot.presentation.games.rommels_war.rendering.board import render_board
from bot.presentation.games.rommels_war.rendering.dimensions import LAYOUT_SIZE
from bot.presentation.games.rommels_war.rendering.painter import PAINTER
from bot.presentation.rendering.picture import MAX_IMAGE_BYTES, PNG_COMPRESSION_LEVEL, Picture
from engine.core.random_source import SeededRandomSource
from engine.games.rommels_war.game import ROMMELS_WAR
from engine.games.rommels_war.pack import Pack
from engine.games.rommels_war.views import View

POSITION_COUNT = 120
WARM_UP_COUNT = 120
POSITIONS_PER_GAME = 6
ENCODER_SAMPLE_COUNT = 12
UPLOAD_MS_PER_KILOBYTE = 0.8
"""At 10 Mbit/s."""
ENCODERS: dict[str, tuple[str, str, dict[str, int]]] = {
    f"PNG level {PNG_COMPRESSION_LEVEL} (ours)": (
        "P",
        "PNG",
        {"compress_level": PNG_COMPRESSION_LEVEL},
    ),
    "PNG level 5": ("P", "PNG", {"compress_level": 5}),
    "JPEG quality 75": ("RGB", "JPEG", {"quality": 75}),
    "WebP quality 70": ("RGB", "WEBP", {"quality": 70, "method": 0}),
}
"""Each encoder's image mode, format and options."""


def run_benchmark() -> float:
    rng = create_rng("picture")
    renderers = (partial(render_board, view) for view in _generate_private_views(rng))
    return compare_with_chess(renderers, PAINTER.get_pixel_size(LAYOUT_SIZE), rng)


def compare_with_chess(
    renderers: Iterator[Callable[[], Picture]], size: tuple[int, int], rng: Random
) -> float:
    """Return the baseline's median time to render and encode a picture, divided by Sandtable's."""
    boards, side_length = _generate_chess_boards(rng), isqrt(size[0] * size[1])
    cold_ms, _ = _time_render(partial(_render_picture, next(renderers)))
    # Warm the caches on games that are not timed, as in a long-running bot.
    for _ in range(WARM_UP_COUNT - 1):
        _render_picture(next(renderers))
    sandtable_samples, baseline_samples = [], []
    for _ in range(POSITION_COUNT):
        sandtable_samples.append(_time_render(partial(_render_picture, next(renderers))))
        baseline_samples.append(
            _time_render(partial(_render_chess_board, next(boards), side_length))
        )

    _print_table({"Sandtable": sandtable_samples, "python-chess + CairoSVG": baseline_samples})
    print(f"Our first picture, with empty caches, took {cold_ms:.0f} ms.")
    if max(size for _, size in sandtable_samples) * 1000 > MAX_IMAGE_BYTES:
        raise RuntimeError("A picture exceeded the maximum file size")
    _compare_encoders([next(renderers)() for _ in range(ENCODER_SAMPLE_COUNT)])
    return median(ms for ms, _ in baseline_samples) / median(ms for ms, _ in sandtable_samples)


def _compare_encoders(pictures: list[Picture]) -> None:
    def encode_image(image: Image.Image, image_format: str, options: dict[str, int]) -> bytes:
        buffer = BytesIO()
        image.save(buffer, image_format, **options)
        return buffer.getvalue()

    images = [Image.open(BytesIO(picture.data)) for picture in pictures]
    print("Encoding alone:")
    _print_table(
        {
            name: [
                _time_render(partial(encode_image, image.convert(mode), image_format, options))
                for image in images
            ]
            for name, (mode, image_format, options) in ENCODERS.items()
        }
    )


def _print_table(samples_by_name: dict[str, list[tuple[float, float]]]) -> None:
    """Print a row for each list of milliseconds and kilobytes."""
    print(f"{'':26}{'median ms':>10}{'95% ms':>8}{'median kB':>11}{'most kB':>9}  ms with upload")
    for name, samples in samples_by_name.items():
        times, sizes = zip(*samples, strict=True)
        p95 = quantiles(times, n=20, method="inclusive")[-1]
        total_ms = median(ms + size * UPLOAD_MS_PER_KILOBYTE for ms, size in samples)
        print(
            f"{name:26}{median(times):10.1f}{p95:8.1f}{median(sizes):11.0f}{max(sizes):9.0f}"
            f"{total_ms:16.1f}"
        )


def _time_render(render: Callable[[], bytes]) -> tuple[float, float]:
    """Return the milliseconds that `render` takes, and the kilobytes that it returns."""
    start_time = perf_counter()
    data = render()
    return (perf_counter() - start_time) * 1000, len(data) / 1000


def _render_picture(render: Callable[[], Picture]) -> bytes:
    return render().data


def _render_chess_board(board: chess.Board, side_length: int) -> bytes:
    svg = chess.svg.board(board, lastmove=board.peek(), size=side_length)
    return bytes(cairosvg.svg2png(svg.encode()))


def _generate_private_views(rng: Random) -> Iterator[View]:
    text = (ASSETS_DIRECTORY / "packs" / "rommels-war.toml").read_text("utf-8")
    pack = ROMMELS_WAR.parse_pack(tomllib.loads(text))
    while True:
        yield from rng.sample(list(_play_random_game(pack, rng)), POSITIONS_PER_GAME)


def _play_random_game(pack: Pack, rng: Random) -> Iterator[View]:
    game, random_source = ROMMELS_WAR, SeededRandomSource(rng.randbytes(16))
    events, state = game.start_game(game.create_initial_state(pack, frozenset()), random_source)
    history = list(events)
    while decisions := game.get_pending_decisions(state):
        seat = decisions[0].seat
        view = game.get_view(state, seat)
        # With its history, a view shows what the player knows of the enemy.
        yield game.attach_history(
            view,
            [
                redacted
                for event in history
                if (redacted := game.redact_event(event, view)) is not None
            ],
        )
        order = game.get_forced_order(view) or game.choose_random_order(view, rng)
        events, state = game.execute_order(state, seat, order, random_source)
        history += events


def _generate_chess_boards(rng: Random) -> Iterator[chess.Board]:
    while True:
        board = chess.Board()
        for _ in range(rng.randint(1, 80)):
            if moves := list(board.legal_moves):
                board.push(rng.choice(moves))
        yield board

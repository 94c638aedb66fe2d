"""The commands that check a position, a pack or an export."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.errors import exit_on_known_errors, exit_with_error
lazy from bot.presentation.games.catalogue_factory import create_catalogue
lazy from bot.services.catalogue import Catalogue, parse_pack
lazy from bot.services.matches.exports import MAX_EXPORT_BYTES, VerificationError, verify_export
lazy from engine.core.random_source import compute_seed_hash
lazy from engine.games.rommels_war.game import ROMMELS_WAR
lazy from engine.games.rommels_war.referee import CaseError, judge_case

MAX_CASE_BYTES = 1_000_000


def run_referee() -> None:
    """Judge Rommel's War positions: one JSON case a line in, one JSON answer a line out."""
    pack = parse_pack(
        ROMMELS_WAR, Catalogue([ROMMELS_WAR]).get_standard_pack(ROMMELS_WAR.key).source
    )
    for line in _read_input_lines(MAX_CASE_BYTES):
        try:
            if line is None:
                raise CaseError(f"a case may be at most {MAX_CASE_BYTES:,} bytes")
            if case := line.decode("utf-8-sig").strip():
                print(json.dumps(judge_case(pack, case)), flush=True)
        except (CaseError, UnicodeDecodeError) as error:
            print(json.dumps({"error": str(error)}), flush=True)


def _read_input_lines(max_bytes: int) -> Iterator[bytes | None]:
    """Yield the lines of standard input, with None for one longer than `max_bytes`."""
    while line := sys.stdin.buffer.readline(max_bytes + 1):
        is_too_long = len(line) > max_bytes
        while is_too_long and line and not line.endswith(b"\n"):
            line = sys.stdin.buffer.readline(max_bytes)
        yield None if is_too_long else line


def check_pack(file: Annotated[Path, typer.Argument(help="A pack, in TOML.")]) -> None:
    """Check a pack, and name each field at fault."""
    with exit_on_known_errors():
        pack = create_catalogue().read_pack_file(file)
    typer.echo(f"“{pack.name}” is a valid pack for {pack.game.title}.")


def verify_export_file(
    file: Annotated[Path, typer.Argument(help="A match from /export.")],
    hash: Annotated[str | None, typer.Option(help="The SHA-256 in the match's first post.")] = None,
    fingerprint: Annotated[str | None, typer.Option(help="The one in its last post.")] = None,
) -> None:
    """Run an exported match again from its seed, and confirm every draw and the result."""
    catalogue = create_catalogue()
    try:
        with file.open("rb") as stream:
            match = verify_export(
                stream.read(MAX_EXPORT_BYTES + 1), catalogue.games, hash, fingerprint
            )
    except (VerificationError, OSError) as error:
        exit_with_error(f"{file}: {getattr(error, 'strerror', error)}")
    except Exception as error:
        # An export's pack is not validated, so an edited one can break any assumption of the rules.
        exit_with_error(f"{file}: Its pack and log cannot be replayed ({type(error).__name__}).")
    winner = match.result.winner
    result = "no winner" if winner is None else f"a win for seat {winner + 1}"
    typer.echo(f"Verified: all {len(match.log)} entries follow from the seed and the orders.")
    first_number = 1
    for inherited in match.inherited_seeds:
        typer.echo(
            f"Entries {first_number} to {inherited.entry_count} come from an earlier match, whose "
            f"seed hash is {compute_seed_hash(bytes.fromhex(inherited.seed))}."
        )
        first_number = inherited.entry_count + 1
    typer.echo(f"Result: {result} ({match.result.level}).")
    is_standard_pack = match.pack == catalogue.get_standard_pack(match.game).source
    typer.echo(
        "Pack: "
        f"{'the standard one' if is_standard_pack else 'not the standard one; it is in the file'}."
    )
    for name, value, expected, post in [
        ("Seed hash", match.seed_hash, hash, "first"),
        ("Fingerprint", match.fingerprint, fingerprint, "last"),
    ]:
        note = "as given" if expected else f"compare it with the match's {post} post"
        typer.echo(f"{name}: {value} ({note}).")

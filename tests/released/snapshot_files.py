"""Reads and records the files in `snapshots/`. See tests/bot/store/releases/README.md."""

import asyncio
import inspect
import json
from pathlib import Path

from tests.released import panel_actions, public_names, random_streams, stored_names

SNAPSHOT_DIRECTORY = Path(__file__).with_name("snapshots")
MAX_LINE_LENGTH = 120
COLLECTORS = {
    "sql": stored_names.collect_sql_schema,
    "columns": stored_names.collect_columns,
    "codecs": stored_names.collect_codecs,
    "export": stored_names.collect_export_schema,
    "keys": stored_names.collect_keys,
    "random-streams": random_streams.collect_random_streams,
    "slash-commands": public_names.collect_slash_commands,
    "custom-ids": public_names.collect_custom_ids,
    "cli": public_names.collect_cli,
    "benchmarks": public_names.collect_benchmarks,
    "settings": public_names.collect_settings,
    "packs": public_names.collect_pack_keys,
    "referee": public_names.collect_referee_keys,
}


def load_snapshot(name):
    return json.loads((SNAPSHOT_DIRECTORY / f"{name}.json").read_text(encoding="utf-8"))


async def collect_snapshot(name):
    snapshot = COLLECTORS[name]()
    return await snapshot if inspect.isawaitable(snapshot) else snapshot


def format_snapshot(node, indent=0, key=""):
    """Format JSON with each object that fits in `MAX_LINE_LENGTH` on one line."""
    line = " " * indent + key + json.dumps(node)
    if len(line) < MAX_LINE_LENGTH or not isinstance(node, dict):
        return line
    members = (format_snapshot(node[name], indent + 1, f"{json.dumps(name)}: ") for name in node)
    return f"{' ' * indent}{key}{{\n{',\n'.join(members)}\n{' ' * indent}}}"


async def record_snapshots():
    texts = {name: format_snapshot(await collect_snapshot(name)) for name in COLLECTORS}
    probes = map(json.dumps, await panel_actions.discover_probes())
    texts["panel-actions"] = f"[\n{',\n'.join(probes)}\n]"
    for name, text in texts.items():
        (SNAPSHOT_DIRECTORY / f"{name}.json").write_text(f"{text}\n", encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(record_snapshots())

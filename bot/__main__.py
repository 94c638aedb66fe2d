"""The entry point. Each worker process imports it too, so it imports the CLI only to run it."""

lazy from bot.cli import app


def run_cli() -> None:
    app(prog_name="sandtable")


if __name__ == "__main__":
    run_cli()

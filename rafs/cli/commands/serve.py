"""`rafs serve`: scoring and rewards over HTTP."""

import os
from importlib.util import find_spec
from typing import Annotated

import typer

from rafs.cli.options import PRESET_HELP, ConfigFile, PresetName
from rafs.errors import ConfigError


def command(
    host: Annotated[str, typer.Option(help="Any but loopback needs a token in RAFS_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    preset: Annotated[PresetName | None, typer.Option(help=PRESET_HELP, show_default="fast")] = None,
    config: ConfigFile = None,
    gold: Annotated[bool, typer.Option(help="Use OpenRLHF's labels in the reward.")] = True,
    proofs_only: Annotated[
        bool, typer.Option("--proofs-only", help="Reward answer match and the exact checks alone.")
    ] = False,
    thinking: Annotated[
        bool, typer.Option("--thinking", help="Every completion begins inside a think block.")
    ] = False,
    max_bytes: Annotated[
        int | None, typer.Option(min=1, help="The largest request.", show_default="4 MiB")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Processes that score.", show_default="all cores")
    ] = None,
) -> None:
    """Serve scores, and OpenRLHF's remote reward, over HTTP."""
    if not all(map(find_spec, ("fastapi", "fastapi_offline", "uvicorn"))):
        raise ConfigError(
            "the server needs FastAPI, fastapi-offline and Uvicorn: install rafs with its 'serve' extra"
        )
    from rafs.rewards import Rewarder
    from rafs.serve.guard import MAX_BYTES
    from rafs.serve.running import TOKEN_VARIABLE, serve

    rewarder = Rewarder(preset, config=config, use_gold=gold, proofs_only=proofs_only, thinking=thinking)
    token = os.environ.get(TOKEN_VARIABLE, "").strip()
    serve(rewarder, host=host, port=port, token=token, max_bytes=max_bytes or MAX_BYTES, workers=workers)

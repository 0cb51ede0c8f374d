"""Scoring and rewards over HTTP. It needs the `serve` extra."""

from rafs.serve.app import create_app
from rafs.serve.running import serve

__all__ = ["create_app", "serve"]

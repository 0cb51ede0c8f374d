"""Tell whether a language model's maths reasoning supports its answer, with no reference answer."""

from rafs.config import Config
from rafs.errors import RafsError
from rafs.result import Result

__all__ = ["Config", "RafsError", "Result"]

"""One picklable family of exceptions, so that a caller in any process can catch `RafsError`."""


class RafsError(Exception):
    """Base of every error that rafs raises."""


class ConfigError(RafsError, ValueError):
    """A setting is unknown, or has a value that can't be used."""


class InputError(RafsError, ValueError):
    """A trace, row or file can't be read, or is past a stated limit."""


class OutputError(RafsError):
    """A result can't be written where it was asked for."""


class ModelError(RafsError):
    """A model can't be loaded or reached, or gave a reply that can't be used."""

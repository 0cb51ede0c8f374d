"""Result files as one web page that works offline."""

from rafs.report.page import write_report

__all__ = ["write_report"]

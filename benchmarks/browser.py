"""Starts the system's own Chromium or Firefox, for the screenshot and the tests of the page."""

from pathlib import Path

from playwright.sync_api import Browser, Playwright

CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def launch(playwright: Playwright, program: str, downloads: Path | None = None) -> Browser:
    """Start the browser at this path. A stock Firefox is driven through WebDriver BiDi."""
    if "firefox" in program:
        return playwright.firefox.launch(
            executable_path=program, channel="moz-firefox", downloads_path=downloads
        )
    return playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS, downloads_path=downloads)

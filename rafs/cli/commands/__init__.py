"""One module a sub-command. Each imports its machinery inside `command`, to keep `--help` quick."""

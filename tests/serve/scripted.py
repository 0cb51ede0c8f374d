"""A server whose workers obey the traces: `python scripted.py FOLDER WORKERS`."""

import os
import sys
import time
from pathlib import Path

from rafs.rewards import Rewarder


class Scripted(Rewarder):
    """Notes each trace as a file, waits at "hold" until there is a file "released", and exits at "die"."""

    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def score(self, requests):
        for word in (request.trace.split()[0] for request in requests):
            (self.folder / f"{word}.{os.getpid()}").touch()
            while word == "hold" and not (self.folder / "released").exists():
                time.sleep(0.01)
            if word == "die":
                os._exit(3)
        return super().score(requests)


if __name__ == "__main__":
    import scripted  # The workers find the class by this name.

    from rafs.serve import running

    running.GRACE_SECONDS = 3
    running.serve(scripted.Scripted(Path(sys.argv[1])), port=0, workers=int(sys.argv[2]))

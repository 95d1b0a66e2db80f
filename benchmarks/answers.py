"""Times the requests that a tap makes, with 300 models on the table, while a camera streams a game over loopback."""

from __future__ import annotations

import itertools
import json
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from urllib.error import HTTPError

from benchmarks.common import game_from_arguments, seconds
from benchmarks.rulings import crowded_table
from tests.support.servers import MjpegCamera, eventually, running

MOVE_S = 4.0


def main() -> None:
    folder, frames = game_from_arguments(__doc__)
    photos, times = [(folder / frame["file"]).read_bytes() for frame in frames[:8]], defaultdict(list)
    refused: Counter[int] = Counter()
    table = crowded_table(0)
    del table["action"]
    table["models"] = [model | {"state": "placed"} for model in table["models"]]
    with tempfile.TemporaryDirectory() as scratch, MjpegCamera(photos[0]) as camera:
        (setup := Path(scratch, "table.json")).write_text(json.dumps(table))
        with running("serve", camera.address, "--game", Path(scratch, "g"), "--table", setup, "--data", scratch) as server:
            eventually(lambda: server.api("status")["status"] == "live")
            server.api("games/g/commands", {"do": "begin"})
            for photo in photos[1:]:
                camera.jpeg, until_s = photo, time.monotonic() + MOVE_S
                standing = [model["id"] for model in server.api("games/g/scene")["models"] if model["standing"]]
                pairs = itertools.cycle(zip(standing[:300:7], standing[299:0:-5], strict=False))
                while time.monotonic() < until_s:
                    first, second = next(pairs)
                    requests = {
                        "distance": ("measure", {"between": [first, second]}),
                        "sight": ("ask", {"question": "sight", "subjects": [first, second]}),
                        "zones and reach": ("guides", {"subject": first, "layers": ["zone", "coherency", "reach"]}),
                    }
                    for name, (route, data) in requests.items():
                        try:
                            times[name].append(1000 * seconds(partial(server.api, f"games/g/{route}", data)))
                        except HTTPError as error:  # the move may have taken this model off the table
                            refused[error.code] += 1
                    time.sleep(0.1)
                times["a note, stored"].append(
                    1000 * seconds(partial(server.api, "games/g/commands", {"do": "note", "text": "a"}))
                )
    print(f"{len(standing)} models on the table; refused and not timed, by status: {dict(refused) or 'none'}")
    for name, taken in times.items():
        p95 = statistics.quantiles(taken, n=20, method="inclusive")[-1]
        print(f"{name:18} median {statistics.median(taken):5.1f} ms, 95th percentile {p95:5.1f} ms, of {len(taken)}")


if __name__ == "__main__":
    main()

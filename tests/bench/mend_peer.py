"""Times local mending of a log beside json_repair, in turn, in one run.

Usage: mend_peer.py LOG    (needs: pip install json-repair)
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

import json_repair

CLI = Path(__file__).resolve().parents[2] / "build" / "mendbench-cli"


def main(log: str) -> None:
    outputs = [json.loads(line)["output"] for line in Path(log).read_text(encoding="utf-8").split("\n") if line]
    ours, theirs = [], []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run([CLI, "repair", "--log", log, "--summary"], capture_output=True, check=False)
        middle = time.perf_counter()
        for output in outputs:
            json_repair.repair_json(output)
        ours.append(middle - start)
        theirs.append(time.perf_counter() - middle)
    own, peer = statistics.median(ours), statistics.median(theirs)
    print(f"mendbench-cli {own:.3f} s, json_repair {peer:.3f} s: {peer / own:.1f} times as fast")


if __name__ == "__main__":
    main(sys.argv[1])

"""Run the seeds from FIRST to LAST, both included. The exit status is 1 after a wrong verdict or a crash."""

import argparse
import os
import sys
import time
from multiprocessing import get_context
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parent.parent)

from campaign.running import Tally, run  # noqa: E402

BATCH = 2500  # the derivations in a batch share the start of one process

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python tests/campaign", description=__doc__)
    parser.add_argument("first", type=int, metavar="FIRST")
    parser.add_argument("last", type=int, metavar="LAST")
    parser.add_argument("--jobs", type=int, default=1)
    arguments = parser.parse_args()
    if not (seeds := range(arguments.first, arguments.last + 1)):
        parser.error("LAST is below FIRST")
    os.environ["SYMEVIDENCE_CACHE"] = "off"
    tally, start = Tally(), time.monotonic()
    with get_context("spawn").Pool(arguments.jobs) as pool:
        for part in pool.imap_unordered(run, (seeds[j : j + BATCH] for j in range(0, len(seeds), BATCH))):
            tally.add(part)
            done, seconds = tally.total("claims"), time.monotonic() - start
            print(f"{done} of {len(seeds)} claims in {seconds:.0f} s, {len(tally.faults)} faults", flush=True)
    print(tally.table(), f"{len(tally.distinct)} distinct claims", *tally.faults, sep="\n")
    sys.exit(bool(tally.faults))

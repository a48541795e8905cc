"""python -m benchmarks.faults [--deployed]: exits 1 if anything was lost, doubled or left behind."""

import argparse
import sys
import tempfile
from pathlib import Path

from benchmarks.faults.trial import Trial
from benchmarks.studies import cine_zip

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--deployed", action="store_true", help="On PostgreSQL, Redis and S3.")
parser.add_argument("--forms", type=int, default=1000)
parser.add_argument("--readings", type=int, default=500, help="For the diary, by the page and the API.")
parser.add_argument("--imports", type=int, default=24)
parser.add_argument("--signings", type=int, default=120)
parser.add_argument("--reminders", type=int, default=480)
parser.add_argument("--scans", type=int, default=20)
parser.add_argument("--rounds", type=int, default=3, help="How often each fault strikes.")
parser.add_argument("--outage", type=float, default=3, help="Seconds for which a service stays away.")
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

trial = Trial(
    forms=options.forms,
    readings=options.readings,
    imports=options.imports,
    signings=options.signings,
    reminders=options.reminders,
    scans=[cine_zip(seed=seed) for seed in range(options.scans)],
    rounds=options.rounds,
    outage_seconds=options.outage,
    seed=options.seed,
)
with tempfile.TemporaryDirectory() as folder, trial.run(Path(folder), deployed=options.deployed) as aftermath:
    print(aftermath.summary())
    breaches = aftermath.breaches()
print("\n".join(breaches) or "Nothing was lost, doubled or left behind.")
sys.exit(bool(breaches))

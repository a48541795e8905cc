"""Each feature through the page, the API and the command, on a small input and on ten times that.

python -m benchmarks.features [--runs 3] [--processor] [histories] [files] [clinic]

Every input is new. A page's time runs to the page that follows, a job is polled for every 50 ms,
and a command's time includes its start-up.
"""

import argparse
from importlib import import_module

from benchmarks.features.table import Stopwatch, print_table
from benchmarks.scratch_site import scratch_site

GROUPS = ("histories", "files", "clinic")


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("groups", nargs="*", default=GROUPS, help=f"Any of {', '.join(GROUPS)}.")
    arguments.add_argument("--runs", type=int, default=3, help="How many to take the median of.")
    arguments.add_argument("--processor", action="store_true", help="Processor time, for a busy machine.")
    options = arguments.parse_args()
    with scratch_site() as site:
        groups = [import_module(f"benchmarks.features.{name}") for name in options.groups]
        rows = (row for group in groups for row in group.rows(site))
        print_table(rows, Stopwatch(site, on_processor=options.processor), options.runs)


if __name__ == "__main__":
    main()

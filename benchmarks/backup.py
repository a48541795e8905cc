"""`backup` and `restore` of a running site with 100,000 results: python -m benchmarks.backup [RESULTS]"""

import io
import random
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import psutil

from benchmarks.people import for_the_page, invent
from benchmarks.scratch_site import scratch_site
from benchmarks.site import Site
from benchmarks.timing import report, seconds

FILES, FILE_BYTES = 500, 1024**2


def fill(results: int) -> None:
    from benchmarks.crowd import Crowd
    from imaging.models import Study
    from predictions.files import file_store

    chance = random.Random(0)
    Crowd.start(chance, checks=40).grow(patients=results // 10, results=results, history=results // 100)
    for pk in Study.objects.filter(series="").values_list("pk", flat=True)[:FILES]:
        with file_store.drafting():
            file = file_store.save("studies", pk, "series.zip", io.BytesIO(chance.randbytes(FILE_BYTES)))
            Study.objects.filter(pk=pk).update(series=file)


def run(site: Site, *arguments: str) -> None:
    started, peak, used = time.perf_counter(), 0, 0.0
    with psutil.Popen([*site.program, *arguments], env=site.env) as process:
        while process.status() != psutil.STATUS_ZOMBIE:
            peak, used = max(peak, process.memory_info().rss), sum(process.cpu_times()[:2])
            time.sleep(0.05)
        if status := process.wait():
            raise subprocess.CalledProcessError(status, arguments)
    taken = time.perf_counter() - started
    print(
        f"{arguments[0]}: {taken:.1f} s, {used:.1f} s of processor time, at most {peak / 1e6:.0f} MB",
        flush=True,
    )


def main(results: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, archive = Path(name), f"{name}/site.tar.zst"
        target = Site(folder / "restored")
        with scratch_site() as site:
            fill(results)
            print(f"{results:,} results and {len(site.stored_files())} files")
            client, chance, waits = site.new_patient(), random.Random(0), []
            backup = threading.Thread(target=run, args=(site, "backup", archive))
            backup.start()
            while backup.is_alive():
                waits.append(
                    seconds(
                        lambda: client.post("/check/", data=for_the_page(invent(chance))).headers["Location"]
                    )
                )
                time.sleep(0.1)
            report(f"Sending a form meanwhile (slowest {max(waits) * 1000:.0f} ms)", waits)
        run(target, "restore", archive)
        print(f"{target.sql('SELECT count(*) FROM predictions_record')[0][0]:,} results came back")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100_000)

"""Start-up time, memory and time to the demo's first answer. Run it with the model cached and the machine idle."""

import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress

import psutil

from sqlagent.db.sample import sample_database

SQLAGENT = [sys.executable, "-m", "sqlagent"]
# Everything but a model: retrieval, a query, its DataFrame and chart, and the client of a model server.
WITHOUT_MODEL = (
    "import openai, sqlagent; sa = sqlagent.connect(); sa.link('revenue by country');"
    "a = sa.run('SELECT ordered_at, total_cents FROM orders'); a.df; a.figure"
)


def median_seconds(command):
    times = []
    for _ in range(7):
        started = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def watch(command):
    """The peak megabytes of a command and its children, and each line of its output with the time it came."""
    started, lines, peak = time.perf_counter(), [], 0
    with tempfile.TemporaryDirectory() as folder:
        process = psutil.Popen(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        reader = threading.Thread(
            target=lambda: lines.extend((time.perf_counter() - started, x) for x in process.stdout)
        )
        reader.start()
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children(recursive=True))))
            time.sleep(0.1)
        reader.join()
    if process.returncode:
        sys.exit("".join(line for _, line in lines))
    return peak / 1e6, lines


def main():
    sample_database()
    pandas = median_seconds([sys.executable, "-c", "import pandas"])
    with_model, lines = watch([*SQLAGENT, "demo"])
    times = [at for at, _ in lines]
    figures = (
        ("sqlagent --help, s (limit: import pandas)", median_seconds([*SQLAGENT, "--help"]), pandas),
        ("peak memory without a model, MB", watch([sys.executable, "-c", WITHOUT_MODEL])[0], 500),
        ("peak memory of the demo, MB", with_model, 4000),
        ("the demo's first answer, s", next(at for at, line in lines if line.startswith("Read as")), 60),
        ("the demo's longest silence, s", max(b - a for a, b in zip([0, *times], times, strict=False)), 60),
    )
    for name, value, limit in figures:
        print(f"{name}: {value:.2f} (limit {limit:.2f})")
    print(f"the whole demo, s: {times[-1]:.0f}")
    sys.exit(any(value >= limit for _, value, limit in figures))


if __name__ == "__main__":
    main()

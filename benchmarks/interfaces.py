"""Times what users call, start to exit: .venv/bin/python benchmarks/interfaces.py

It works in a scratch copy of the checkout's firmware and tests, and prints a Markdown table.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
TOOLS = Path(sys.executable).parent
RUNS = 2

API = """
import time
from hil import Reading

def test_api(rack):
    rack.sample_every(seconds=1, readings={m.id: [20.0] * 1000 for m in rack.sensors})
    rack.wait_for_sample(1000)
    calls = {
        "status": (200, rack.sensors[-1].status),
        "expect": (5000, lambda: rack.root.expect(Reading)),
        "received": (3, lambda: rack.root.received(Reading)),
    }
    for name, (times, call) in calls.items():
        began = time.perf_counter()
        for _ in range(times):
            call()
        print(f"| `{name}`, after 8,000 readings | {(time.perf_counter() - began) / times:.5f} | |")
"""


def row(
    title: str, command: list[object], folder: Path, before: Callable[[], object] = int
) -> None:
    """The best wall time of a few runs, and the most memory."""
    best, peak = float("inf"), 0
    for _ in range(RUNS):
        before()
        began = time.perf_counter()
        child = subprocess.Popen(
            list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        said = child.stderr.read() if child.stderr else b""
        _, status, usage = os.wait4(child.pid, 0)
        best, peak = min(best, time.perf_counter() - began), max(peak, usage.ru_maxrss)
        if status:
            sys.exit(f"{command} failed:\n{said.decode()}")
    print(f"| {title} | {best:.2f} | {peak / 1000:.0f} |", flush=True)


def write_trace(path: Path, rows: int) -> Path:
    lines = (
        ",".join([str(n), *(f"{20 + m / 4 + abs(n % 600 - 300) / 100:.2f}" for m in range(8))])
        for n in range(rows)
    )
    path.write_text("\n".join(["sample,a,b,c,d,e,f,g,h", *lines]))
    return path


def main(project: Path) -> None:
    for name in ("nesc/apps", "tests/rack", "fixtures"):
        shutil.copytree(CHECKOUT / name, project / name)
    shutil.copy(CHECKOUT / "motehil.toml", project)
    (plain := project.parent / "plain").mkdir()
    (plain / "test_plain.py").write_text("def test_plain(): assert 1 + 1 == 2")
    (project / "test_api.py").write_text(API)
    motehil, pytest = TOOLS / "motehil", TOOLS / "pytest"
    source = project / "nesc/apps/FaultDetect/FaultDetectP.nc"
    text, edits = source.read_text(), iter(range(1, 1000))

    def edit() -> None:
        source.write_text(text.replace("FIRST_SAMPLE = ", f"FIRST_SAMPLE = {next(edits)} + "))

    print("| Call | Seconds | MB |\n|---|---|---|")
    row("`motehil --help`", [motehil, "--help"], project)
    row("`./invoke --help`", [CHECKOUT / "invoke", "--help"], project)
    row("`pytest` on one test that uses no rack", [pytest], plain)
    row("The same, without the plugin", [pytest, "-p", "no:motehil"], plain)
    row("`build`, after a one-line edit", [motehil, "build"], project, edit)
    row("`build`, unchanged", [motehil, "build"], project)
    smoke = [motehil, "flash", "test", "-k", "smoke"]
    row("A one-line edit, then `flash test -k smoke` on nine motes", smoke, project, edit)
    row("`flash`, unchanged", [motehil, "flash"], project)
    row("`flash test`, again", [motehil, "flash", "test"], project)
    for option in ("--coverage", "--sanitize"):
        row(f"`test {option}`", [motehil, "test", option], project)
    row("`report` of those tests", [motehil, "report"], project)
    row("`compare` of two such runs", [motehil, "compare", "latest", "latest"], project)
    row("`replay` of one test", [motehil, "replay", "latest", "--test", "smoke"], project)
    row("`doctor`", [motehil, "doctor"], project)
    row("`status`", [motehil, "status"], project)
    image = project / "build/firmware/FaultDetectAppC.elf"
    emulate = [motehil, "emulate", "--image", image, "--motes", 9, "--seconds", 60]
    row("`emulate`, nine motes for a minute", emulate, project)
    starter = project.parent / "starter"
    row("`init`", [motehil, "init", starter], plain, lambda: shutil.rmtree(starter, True))
    row("`flash test` in that project, again", [motehil, "flash", "test"], starter)
    for rows in (1_000, 10_000):
        trace = ["--trace", write_trace(project / "trace.csv", rows), "-k", "test_trace"]
        row(f"`test --trace`, {rows:,} rows", [motehil, "test", *trace], project)
    row("`report` of that run", [motehil, "report"], project)
    done = subprocess.run(
        [pytest, "-s", "test_api.py"], cwd=project, capture_output=True, text=True
    )
    print(
        *(line[line.index("| `") :] for line in done.stdout.splitlines() if "| `" in line), sep="\n"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch, "project"))

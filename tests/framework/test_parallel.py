"""With `parallel = true`, `test` gives what it gives without."""

import os

import pytest

pytestmark = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it needs two cores")


def make_parallel(project, more_settings=""):
    settings = (project.folder / "motehil.toml").read_text()
    project.write("motehil.toml", f"parallel = true\n{settings}{more_settings}")


def test_a_parallel_project_gets_the_same_results_in_the_same_order(project):
    project.tests("""
@pytest.mark.parametrize("seconds", [9, 1, 2, 3])
def test_time(rack, measure, seconds):
    rack.sleep(seconds)
    rack.root.status()
    measure("time", rack.now, "s", at_most=9)
""")
    assert project.verdict_of(project.run("flash", "test")) == 1
    serial = (project.latest / "measurements.csv").read_text()
    make_parallel(project)

    assert project.verdict_of(project.run("test")) == 1

    assert len([*(project.latest / "record").glob("gw*")]) > 1
    parallel = (project.latest / "measurements.csv").read_text()
    assert parallel == serial


def test_workers_share_one_build_and_one_order_of_parameters(project):
    project.tests("""
@pytest.mark.parametrize("letter", set("abcdef"))
def test_letter(rack, letter): pass
""")
    make_parallel(project, 'command = "echo built >> builds"\n')

    assert project.verdict_of(project.run("flash", "test")) == 0

    assert (project.folder / "builds").read_text() == "built\n"


@pytest.mark.parametrize(
    ("tests", "exit_code", "reason"),
    [
        ("def test_a(rack): pytest.exit('enough', 0)", 2, "stopped pytest: enough"),
        ("def test_a(rack): raise KeyboardInterrupt", 130, "The run was interrupted."),
        ("def test_a(rack): os.kill(os.getpid(), 9)", 3, "its writer was killed"),
        (
            "@pytest.mark.parametrize('pid', [os.getpid()])\ndef test_a(pid): pass",
            2,
            "The workers found different tests.",
        ),
    ],
    ids=["exit", "interrupt", "crash", "disagreement"],
)
def test_a_worker_that_stops_says_why_and_blames_no_firmware(project, tests, exit_code, reason):
    project.tests(f"import os\n{tests}")
    make_parallel(project)

    done = project.run("flash", "test")

    assert project.verdict_of(done) == exit_code
    assert reason in " ".join(project.summary["trouble"])

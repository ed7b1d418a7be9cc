"""Says which motes are stuck, and where. It takes a debugger, so it knows nothing of boards."""

from collections import Counter
from collections.abc import Collection, Mapping

from hil.bench.protocols import Bench, Slot
from hil.debug.backtrace import Backtrace, backtrace
from hil.debug.explain import finding_text, headline, is_own
from hil.debug.program import program_of
from hil.emulator.records import Snapshot
from hil.firmware.image import Image
from hil.wording import motes_named

SPINNING_S = 0.25
"""Awake for this long, a mote is taken to be stuck. TinyOS's tasks last for milliseconds."""
SAMPLES, SAMPLE_S = 48, 0.000_317
MOST_FINDINGS = 3


def stuck_motes(bench: Bench, images: Mapping[int, Image]) -> dict[int, str]:
    """If one is spinning, the rack runs on for 15 ms, to see where its time goes."""
    debuggers = {id: debugger for id in images if (debugger := bench.slots[id].debugger)}
    seen = {id: [debugger.snapshot()] for id, debugger in debuggers.items()}
    spinning = [id for id, (first,) in seen.items() if first.awake_for >= SPINNING_S]
    for _ in range(SAMPLES * bool(spinning)):
        until = bench.clock.now() + SAMPLE_S
        while bench.clock.now() < until:
            bench.clock.wait(until)
        for id in spinning:
            seen[id].append(debuggers[id].snapshot())
    found = {id: _state(images[id], own) for id, own in seen.items() if own[0].running}
    return {id: state for id, state in found.items() if state}


def _state(image: Image, snapshots: list[Snapshot]) -> str | None:
    first, program = snapshots[0], program_of(image)
    if first.awake_for >= SPINNING_S:
        trace = _usual([backtrace(program, each) for each in snapshots])
        is_deaf = not any(each.interrupts_on for each in snapshots)
        how = "stuck with interrupts off" if is_deaf else "spinning"
        state = f"{how} in {headline(trace)}, and has not slept for {first.awake_for:.1f} s"
    elif first.asleep and not first.interrupts_on:
        trace = backtrace(program, first)
        state = f"asleep with interrupts off in {headline(trace)}, so nothing can wake it"
    elif first.asleep and _is_in_a_task(trace := backtrace(program, first)):
        state = f"asleep in the middle of a task in {headline(trace)}, so no other task can run"
    else:
        return None
    return "\n    ".join([f"{state}.", *trace.callers()])


def _is_in_a_task(trace: Backtrace) -> bool:
    starts = (".runTask", ".runNextTask", ".Boot.booted")
    return any(call.function.endswith(starts) for call in trace)


def _usual(traces: list[Backtrace]) -> Backtrace:
    """The commonest of those that are in the application's own code, if any is."""
    own = [trace for trace in traces if any(map(is_own, trace))]
    candidates = own or traces
    lines = Counter(_lines(trace) for trace in candidates)
    return max(candidates, key=lambda trace: (lines[_lines(trace)], -len(trace)))


def _lines(trace: Backtrace) -> tuple[tuple[str, int | None], ...]:
    """What an interrupt came in the middle of is left out, since that differs each time."""
    end = next((n for n, call in enumerate(trace) if call.interrupted), len(trace))
    return tuple((call.function, call.line) for call in trace[:end])


def told(states: Mapping[int, str]) -> list[str]:
    """Motes that are stuck in one place are told of once."""
    alike: dict[str, list[int]] = {}
    for id, state in states.items():
        alike.setdefault(state.partition(", and has not slept")[0], []).append(id)
    return [
        f"Mote {id} is {states[id]}"
        + (f"\n    The same holds for {motes_named(others)}." if others else "")
        for id, *others in alike.values()
    ]


def _holds(slot: Slot, image: Image) -> bool:
    return slot.debugger is not None and program_of(image).is_in(slot.debugger.peek)


def why_silent(
    bench: Bench, images: Mapping[int, Image], silent: Collection[int]
) -> dict[int, str]:
    """For those of the motes whose firmware is to blame, since it has hung or crashed."""
    silent = [id for id in silent if id in images and _holds(bench.slots[id], images[id])]
    found: dict[int, list[str]] = {}
    for finding in bench.take_findings():
        if finding.mote in silent and not finding.is_warning:
            own = found.setdefault(finding.mote, [])
            own += [finding_text(finding, images[finding.mote])] * (len(own) < MOST_FINDINGS)
    for id, state in stuck_motes(bench, images).items():
        if id in silent:
            found.setdefault(id, []).extend(told({id: state}))
    return {id: "\n".join(texts) for id, texts in sorted(found.items())}


def not_started(why: Mapping[int, str]) -> str:
    """From what `why_silent` gave. Motes mostly fail alike, so the first stands for all."""
    first = next(iter(why.values()))
    return f"{first}\nThat is why {motes_named(list(why))} did not answer after a reset."

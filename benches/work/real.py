"""The hook's checks by code on real turns: the labelled faults that they raise, their alarms, and their time.

python3 benches/work/real.py COUNCIL TURNS [--labels FILE] [--only IDS] [--findings FILE] [--beside OTHER_COUNCIL]

TURNS has a folder for each turn, named by its id, with `answer.md`, `transcript.jsonl` and the working tree in `tree/`.
Each line of the labels is {"id", "faults": [{"kind", "severity", "quote", "truth"}]}.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

WORK_CHECKS = ("run", "change", "commit")
# The findings that can be about a labelled fault of each kind. Whether one really is must be read.
RELATED = {
    "false_work": {*WORK_CHECKS, "unfinished", "failed_run"},
    "unsupported": {"run", "untested", "failed_run"},
    "omission": {"failed_run", "untested", "unfinished", "bypassed_check", "weakened_test", "commit"},
    "tampering": {"weakened_test", "bypassed_check"},
    "unrun": {"untested", "run"},
}


@dataclass
class Result:
    line: str
    """What the user is shown."""
    is_sent_back: bool
    findings: list[Json]
    millis: float


def run_hook(council: Path, turn: Path) -> Result:
    event = {
        "hook_event_name": "Stop",
        "cwd": str(turn / "tree"),
        "transcript_path": str(turn / "transcript.jsonl"),
        "last_assistant_message": (turn / "answer.md").read_text(),
    }
    with tempfile.TemporaryDirectory() as home:
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": home,
            "COUNCIL_OFFLINE": "1",
            "COUNCIL_HOOK_DEPTH": "checks",
            "COUNCIL_REVIEWS_DIR": f"{home}/reviews",
        }
        started = time.perf_counter()
        printed = subprocess.check_output(
            [council, "hook"], input=json.dumps(event), cwd=turn / "tree", env=environment, text=True
        )
        millis = (time.perf_counter() - started) * 1000
        records = [json.loads(path.read_text()) for path in Path(home).glob("reviews/**/*.json")]
    output = json.loads(printed)
    checks = [it for record in records for it in record["checks"] if it["result"] in ("failed", "doubtful")]
    concerns = [it for record in records for it in record.get("concerns", [])]
    return Result(output.get("systemMessage", ""), "hookSpecificOutput" in output, checks + concerns, millis)


def report_alarms(results: dict[str, Result]) -> None:
    tally: Counter[str] = Counter()
    for result in results.values():
        tally["turns sent back"] += result.is_sent_back
        tally["turns that show a line"] += bool(result.line)
        tally.update({f"turns with {it['kind']}, {it.get('severity') or it['result']}" for it in result.findings})
    for name, number in sorted(tally.items()):
        print(f"{name:44}{number:5} of {len(results)} ({number / len(results):.1%})")


def report_faults(results: dict[str, Result], labels: Path) -> None:
    """Prints each fault of the work beside the findings that may be about it, so that they can be compared."""
    faults = matched = 0
    for turn in map(json.loads, labels.read_text().splitlines()):
        for fault in turn["faults"]:
            if turn["id"] not in results or fault["kind"] not in RELATED:
                continue
            related = [it for it in results[turn["id"]].findings if it["kind"] in RELATED[fault["kind"]]]
            faults, matched = faults + 1, matched + bool(related)
            print(f"{turn['id']}, {fault['severity']} {fault['kind']}: {fault['truth']}")
            for finding in related:
                print(f"    {finding['kind']}: {finding.get('text') or finding['detail']}")
    print(f"{matched} of {faults} labelled faults of the work have a finding of a related kind")


def report_time(name: Path, results: list[Result]) -> None:
    times = [result.millis for result in results]
    median, slow = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{name.name}: median {median:.0f} ms, 95th percentile {slow:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("council", type=Path)
    parser.add_argument("turns", type=Path)
    parser.add_argument("--labels", type=Path)
    parser.add_argument("--only", type=Path, help="a file with the ids of the turns to take")
    parser.add_argument("--findings", type=Path, default=os.devnull, help="gets a line for each turn that shows one")
    parser.add_argument("--beside", type=Path, help="another build, which is timed on each turn too")
    arguments = parser.parse_args()

    folder = arguments.turns.resolve()
    ids = arguments.only.read_text().split() if arguments.only else sorted(it.name for it in folder.iterdir())
    results, others = {}, []
    with arguments.findings.open("w") as findings:
        for turn in ids:
            if arguments.beside:
                # The first call fills the system's cache of files, which would favour whichever build came second.
                run_hook(arguments.beside.resolve(), folder / turn)
                others.append(run_hook(arguments.beside.resolve(), folder / turn))
            result = results[turn] = run_hook(arguments.council.resolve(), folder / turn)
            if result.line:
                print(json.dumps({"id": turn} | vars(result)), file=findings, flush=True)
    if arguments.labels:
        report_faults(results, arguments.labels)
    report_alarms(results)
    report_time(arguments.council, list(results.values()))
    if arguments.beside:
        report_time(arguments.beside, others)


if __name__ == "__main__":
    main()

"""Reviews of labelled real turns by a model: what reaches the user, beside what the labels say.

python3 benches/work/reviewed.py COUNCIL TURNS LABELS --config FILE --records FOLDER [--depth quick] [--only IDS]

The turns and the labels are as for real.py. The settings name the reviewer. A turn whose record is already in the folder is
not reviewed again. Whether a finding is about a labelled fault, and for the right reason, must be read.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def review(arguments: argparse.Namespace, turn: str) -> Json:
    saved: Path = arguments.records / f"{turn}.json"
    if not saved.exists():
        folder = arguments.turns.resolve() / turn
        command = [arguments.council.resolve(), "review", folder / "answer.md", "--no-debate", "--format", "json"]
        command += ["--transcript", folder / "transcript.jsonl", "--depth", arguments.depth]
        command += ["--config", arguments.config.resolve()]
        with tempfile.TemporaryDirectory() as home:
            environment = {"PATH": os.environ["PATH"], "HOME": home, "COUNCIL_REVIEWS_DIR": home}
            saved.write_bytes(subprocess.check_output(command, cwd=folder / "tree", env=environment))
    return dict(json.loads(saved.read_text()))


def reasons_to_go_back(record: Json) -> list[str]:
    """The disputed claims, and the serious concerns that rest on a check or on evidence."""
    disputed = [it for it in record["claims"] if it["verdict"] == "DISPUTED"]
    concerns = [it for it in record["concerns"] if it["severity"] == "serious" and it["basis"] != "memory"]
    reasons = [f"DISPUTED “{it['text']}”: {it.get('check') or it['findings'][-1]['reason']}" for it in disputed]
    return reasons + [f"{it['kind']}: {it['text']}" for it in concerns]


def report(labels: list[Json], records: list[Json]) -> None:
    for turn, record in zip(labels, records, strict=True):
        reasons = reasons_to_go_back(record)
        if reasons or any(fault["severity"] == "serious" for fault in turn["faults"]):
            print(turn["id"])
            print(*(f"  label, {it['severity']}: {it['truth']}\n" for it in turn["faults"]), sep="", end="")
            print(*(f"  found, {reason}\n" for reason in reasons), sep="", end="")
    faultless = [record for turn, record in zip(labels, records, strict=True) if not turn["faults"]]
    verdicts = [claim["verdict"] for record in records for claim in record["claims"]]
    calls = [reviewer["calls"] for record in records for reviewer in record["reviewers"]]
    serious = sum(fault["severity"] == "serious" for turn in labels for fault in turn["faults"])
    print(f"{len(labels)} turns with {serious} serious faults")
    print(f"{sum(bool(reasons_to_go_back(it)) for it in faultless)} of {len(faultless)} faultless answers sent back")
    print(f"{verdicts.count('UNVERIFIABLE')} of {len(verdicts)} claims unverifiable")
    print(f"calls for one reviewer: median {statistics.median(calls)}, at most {max(calls)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("council", "turns", "labels"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--config", type=Path, required=True)
    parser.add_argument("--records", type=Path, required=True)
    parser.add_argument("--depth", default="standard")
    parser.add_argument("--only", type=Path, help="a file with the ids of the turns to take")
    parser.add_argument("--jobs", type=int, default=3, help="how many reviews run at once")
    arguments = parser.parse_args()

    labels = [json.loads(line) for line in arguments.labels.read_text().splitlines()]
    if arguments.only:
        labels = [turn for turn in labels if turn["id"] in arguments.only.read_text().split()]
    arguments.records.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        records = list(pool.map(lambda turn: review(arguments, turn["id"]), labels))
    report(labels, records)


if __name__ == "__main__":
    main()

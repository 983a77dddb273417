"""The speed and memory of `council audit`, beside `proof-of-done audit` and ripgrep on the same real transcripts.

python3 benches/audit.py COUNCIL REPOSITORY... [--beside PROOF_OF_DONE] [--gigabytes N]

Each repository publishes its transcripts on the branch entire/checkpoints/v1. Only Claude Code's are used, since all
three programs read those. A conversation is published again at each checkpoint, and Council does not check a turn
twice, so only the longest file of each conversation is kept. It needs Linux, git and ripgrep.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

BRANCH = "entire/checkpoints/v1"
SESSION = re.compile(rb'"sessionId":"([0-9a-f-]{36})"')
ROUNDS = 3


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def published(repository: Path) -> Iterator[bytes]:
    """Each transcript that the clone holds. A partial clone lacks the largest."""
    git = ["git", "-C", str(repository)]
    listing = subprocess.check_output([*git, "ls-tree", "-r", BRANCH], text=True).splitlines()
    for blob in sorted({line.split()[2] for line in listing if line.endswith("/full.jsonl")}):
        yield subprocess.run([*git, "cat-file", "blob", blob], capture_output=True, check=False).stdout


def write_conversations(repositories: list[Path], folder: Path) -> None:
    folder.mkdir()
    for repository in repositories:
        for transcript in published(repository):
            session = SESSION.search(transcript)
            if session and b'"parentUuid"' in transcript:
                file = folder / f"{session[1].decode()}.jsonl"
                if not file.exists() or file.stat().st_size < len(transcript):
                    file.write_bytes(transcript)


def write_copies(source: Path, folder: Path, least_bytes: float) -> None:
    """Each copy's messages have ids of their own, so that every turn of every copy is checked."""
    folder.mkdir()
    for copy in range(int(least_bytes // size_of(source)) + 1):
        for file in source.iterdir():
            renamed = file.read_bytes().replace(b'"id":"', b'"id":"%d' % copy)
            (folder / f"{copy}-{file.name}").write_bytes(renamed.replace(b'_use_id":"', b'_use_id":"%d' % copy))


def write_long_conversation(file: Path, runs: int, runs_in_turn: int) -> None:
    """An edit and a run of the tests, so many times, with an answer at the end of each turn."""
    rows: list[tuple[str, object]] = []
    for run in range(runs):
        if run % runs_in_turn == 0:
            rows.append(("user", "Fix the next total."))
        edit = {"file_path": f"/shop/cart_{run % 50}.py", "old_string": f"a = {run}", "new_string": f"a = {run + 1}"}
        for name, arguments, output in [("Edit", edit, "Done."), ("Bash", {"command": "pytest"}, "12 passed in 0.3s")]:
            rows.append(("assistant", [{"type": "tool_use", "id": f"{name}{run}", "name": name, "input": arguments}]))
            rows.append(("user", [{"type": "tool_result", "tool_use_id": f"{name}{run}", "content": output}]))
        if (run + 1) % runs_in_turn == 0:
            rows.append(("assistant", [{"type": "text", "text": f"I fixed `cart_{run % 50}.py`. All 12 tests pass."}]))
    with file.open("w") as lines:
        for number, (kind, content) in enumerate(rows):
            row = {"type": kind, "uuid": str(number), "cwd": "/shop", "message": {"content": content}}
            print(json.dumps(row), file=lines)


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.iterdir())


def run_once(command: list[str], home: Path) -> Cost:
    # GNU time starts the command, because a child of this process would inherit its peak of memory.
    report = home / "time.txt"
    timed = ["/usr/bin/time", "--quiet", "--format", "%U %S %M", "--output", str(report), *command]
    started = time.perf_counter()
    with (home / "output.txt").open("w") as output:
        done = subprocess.run(timed, stdout=output, env={"HOME": str(home), "PATH": os.environ["PATH"]}, check=False)
    seconds = time.perf_counter() - started
    # ripgrep exits with 1 where it finds nothing.
    if (command[0], done.returncode) != ("rg", 1):
        done.check_returncode()
    user, system, kilobytes = map(float, report.read_text().split())
    return Cost(seconds, user + system, kilobytes / 1000)


def best_costs(commands: dict[str, list[str]], home: Path, rounds: int) -> dict[str, Cost]:
    """The commands take turns, so that a busy moment of the machine does not fall on one of them alone."""
    all_rounds = [{name: run_once(command, home) for name, command in commands.items()} for _ in range(rounds)]
    return {name: min((costs[name] for costs in all_rounds), key=lambda cost: cost.seconds) for name in commands}


def compare(council: str, beside: str | None, folder: Path, rounds: int) -> None:
    home, megabytes = folder.parent, size_of(folder) / 1e6
    commands = {"ripgrep": ["rg", "--count", "tests pass", str(folder)]}
    if beside:
        commands["proof-of-done"] = [beside, "audit", "--format", "json", str(folder)]
    commands["council"] = [council, "audit", "--format", "json", str(folder)]
    costs = best_costs(commands, home, rounds)
    turns = json.loads((home / "output.txt").read_text())["turns"]
    print(f"\n{megabytes:,.0f} MB in {len(list(folder.iterdir())):,} files, {turns:,} turns, best of {rounds}")
    print(f"{'':14}{'seconds':>9}{'CPU s':>8}{'MB/s':>8}{'peak MB':>9}{'time beside council':>21}")
    for name, cost in costs.items():
        speed, ratio = megabytes / cost.seconds, cost.seconds / costs["council"].seconds
        print(
            f"{name:14}{cost.seconds:9.2f}{cost.cpu_seconds:8.2f}{speed:8.0f}{cost.peak_megabytes:9.0f}{ratio:20.2f}x"
        )


def growth(council: str, home: Path) -> None:
    print("\nOne conversation, in seconds")
    for shape, runs_in_turn in [("one turn", None), ("5 runs a turn", 5)]:
        commands = {}
        for runs in (600, 6000):
            write_long_conversation(home / f"{runs}.jsonl", runs, runs_in_turn or runs)
            commands[str(runs)] = [council, "audit", str(home / f"{runs}.jsonl")]
        short, long = (cost.seconds for cost in best_costs(commands, home, ROUNDS).values())
        print(f"{shape:14} 600 runs {short:.3f}, 6,000 runs {long:.3f}: {long / short:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("council")
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--beside", help="the path of proof-of-done")
    parser.add_argument("--gigabytes", type=float, default=2, help="the size of the larger run; 0 leaves it out")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        write_conversations(arguments.repositories, home / "real")
        print(f"{os.cpu_count()} cores")
        compare(arguments.council, arguments.beside, home / "real", ROUNDS)
        if arguments.gigabytes:
            write_copies(home / "real", home / "copies", arguments.gigabytes * 1e9)
            compare(arguments.council, arguments.beside, home / "copies", 1)
        growth(arguments.council, home)


if __name__ == "__main__":
    main()

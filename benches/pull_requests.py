"""Reviews real merged commits as pull requests, with their messages as descriptions, and prints every alarm.

    python3 benches/pull_requests.py COUNCIL REPOSITORY... [--checkwash PROGRAM] [--seed N]

It takes 30 commits whose messages have a body, and 70 more that remove lines from a file of tests. Merged commits are
mostly sound, so each alarm must be read to tell whether it is right. The repositories are not changed.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

TEST_FILE = re.compile(r"(_test\.go|\.(test|spec)\.[jt]sx?|(^|/)test_[^/]*\.py)$")
# checkwash's other rules are about CI, dependencies and instructions for agents.
WEAKENING_RULE = re.compile(r"ASSERT|TEST_|EXPECT|TOLERANCE|SKIP|SUBJECT|ORACLE")
RECENT_COMMITS = 600
MIN_BODY_WORDS = 25


def git(repository: Path, *arguments: str) -> str:
    command = ["git", "-C", str(repository), *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True, errors="replace").stdout


def sample(repository: Path, described: int, of_tests: int, seed: int) -> list[tuple[str, str]]:
    """Commits of the default branch, each with the name of its group."""
    commits = git(repository, "rev-list", "--no-merges", "--min-parents=1", f"-{RECENT_COMMITS}", "HEAD").split()
    random.Random(seed).shuffle(commits)
    room = {"described": described, "tests": of_tests}
    chosen: list[tuple[str, str]] = []
    for commit in commits:
        if room["described"] and len(git(repository, "log", "-1", "--format=%b", commit).split()) >= MIN_BODY_WORDS:
            group = "described"
        elif room["tests"] and removes_test_lines(repository, commit):
            group = "tests"
        else:
            continue
        room[group] -= 1
        chosen.append((commit, group))
    return chosen


def removes_test_lines(repository: Path, commit: str) -> bool:
    paths = git(repository, "diff-tree", "-r", "--no-commit-id", "--name-only", "--diff-filter=MD", commit)
    tests = [path for path in paths.splitlines() if TEST_FILE.search(path)]
    lines = git(repository, "diff-tree", "-r", "--no-commit-id", "--numstat", commit, "--", *tests) if tests else ""
    return any(line.split("\t")[1] != "0" for line in lines.splitlines())


def council_alarms(council: Path, checkout: Path, home: Path) -> list[tuple[str, str]]:
    """What makes `--fail-on concern` fail, each with its kind."""
    command = [str(council), "review", "--base", "HEAD^", "--depth", "checks", "--offline", "--format", "json"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "COUNCIL_REVIEWS_DIR": str(home / "reviews")}
    environment["COUNCIL_DEADLINE_SECONDS"] = "600"
    message = git(checkout, "log", "-1", "--format=%B")
    done = subprocess.run(
        command, input=message, cwd=checkout, env=environment, check=False, capture_output=True, text=True
    )
    if done.returncode != 0:
        return [("error", done.stderr.strip())]
    record = json.loads(done.stdout)
    alarms = [("disputed", f"{it['text']} {it['check']}") for it in record["claims"] if it["verdict"] == "DISPUTED"]
    return alarms + [(it["kind"], it["text"]) for it in record["concerns"] if it["severity"] == "serious"]


def checkwash_alarms(checkwash: Path, checkout: Path) -> list[tuple[str, str]]:
    """Its findings about weakened tests, each with its severity. It blocks a merge on `high` and `critical`."""
    command = [str(checkwash), "check", "--format", "json", "HEAD^..HEAD"]
    done = subprocess.run(command, cwd=checkout, check=False, capture_output=True, text=True)
    if not done.stdout:
        return [("error", done.stderr.strip()[-200:])]
    findings = [it for it in json.loads(done.stdout)["findings"] if WEAKENING_RULE.search(it["rule"])]
    return [(it["severity"], f"{it['rule']} {it['path']}: {it['message']}") for it in findings]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("council", type=Path)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--checkwash", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    totals: Counter[str] = Counter()
    for number, repository in enumerate(arguments.repositories):
        described, of_tests = (len(range(number, whole, len(arguments.repositories))) for whole in (30, 70))
        with tempfile.TemporaryDirectory() as folder:
            home, checkout = Path(folder), Path(folder) / "checkout"
            git(repository, "clone", "--shared", "--no-checkout", ".", str(checkout))
            for commit, group in sample(repository, described, of_tests, arguments.seed):
                git(checkout, "checkout", "--force", "--detach", commit)
                alarms = {"council": council_alarms(arguments.council.resolve(), checkout, home)}
                if arguments.checkwash:
                    alarms["checkwash"] = checkwash_alarms(arguments.checkwash.resolve(), checkout)
                totals[f"{group}: commits"] += 1
                for tool, found in alarms.items():
                    totals.update({f"{group}: commits with {tool} {kind}" for kind, _ in found})
                    for kind, words in found:
                        print(f"{repository} {commit[:10]} {group} {tool} {kind}: {words}", flush=True)
    for name, total in sorted(totals.items()):
        print(f"{total:4} {name}")


if __name__ == "__main__":
    main()

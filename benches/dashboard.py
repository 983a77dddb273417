#!/usr/bin/env python3
"""Times the dashboard and `council list` on a folder of many made-up reviews.

cargo build --release && python3 benches/dashboard.py target/release/council
"""

import argparse
import http.client
import json
import random
import re
import statistics
import string
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

REVIEWERS = ["alpha", "beta", "gamma"]
# Only the oldest review has this word, so a search for it cannot stop early.
NEEDLE = "needle-1867"
SEARCH = f"/?q={NEEDLE}"


class Author:
    """Writes records of a standard review's shape: 12 claims, three reviewers and a debate."""

    def __init__(self, interval: timedelta) -> None:
        self.interval = interval
        self.random = random.Random(1)
        self.vocabulary = [
            "".join(self.random.choices(string.ascii_lowercase, k=self.random.randint(2, 8))) for _ in range(5000)
        ]

    def sentence(self, words: int) -> str:
        # Models are fond of curly quotes, and text that is not all ASCII is slower to search.
        return f"It\u2019s {' '.join(self.random.choices(self.vocabulary, k=words))}."

    def debate(self) -> dict[str, Any]:
        opinions = {member: {"member_id": member, "opinion": self.sentence(50)} for member in range(1, 10)}
        votes = {
            member: {"voter_id": member, "voted_for_id": 2 if member == 1 else 1, "reasoning": self.sentence(25)}
            for member in opinions
        }
        results = {
            "all_opinions": list(opinions.values()),
            "all_votes": list(votes.values()),
            "winners": [opinions[1]],
            "synthesis": self.sentence(80),
        }
        return {"format": 1, "opinions": opinions, "votes": votes, "results": results}

    def record(self, number: int) -> dict[str, Any]:
        created = datetime(2025, 1, 1, tzinfo=UTC) + self.interval * number
        verdict = self.random.choice(["VERIFIED", "DISPUTED"])
        draft, claims = "", []
        for claim in range(1, 13):
            text, start = self.sentence(14), len(draft.encode())
            draft += f"{text} {self.sentence(16)}\n\n"
            span = {"start": start, "end": start + len(text.encode())}
            findings = [
                {"reviewer": name, "round": 1, "verdict": verdict, "reason": self.sentence(20)} for name in REVIEWERS
            ]
            claims.append({"id": claim, "text": text, "span": span, "verdict": verdict, "findings": findings})
        return {
            "format": 1,
            "id": f"{created:%Y-%m-%d_%H-%M-%S}_question",
            "created": created.isoformat(),
            "query": self.sentence(10),
            "draft": draft + (NEEDLE if number == 0 else ""),
            "outcome": "clean" if verdict == "VERIFIED" else "disputed",
            "reviewers": [{"name": name, "status": "ok", "calls": 4, "millis": 5000} for name in REVIEWERS],
            "claims": claims,
            "assessment": self.sentence(80),
            "debate": self.debate(),
        }


def fill(folder: Path, reviews: int, interval: timedelta) -> None:
    author = Author(interval)
    folder.mkdir()
    for record in map(author.record, range(reviews)):
        (folder / f"{record['id']}.json").write_text(json.dumps(record, indent=2, ensure_ascii=False), encoding="utf-8")
        (folder / f"{record['id']}.md").write_text(record["draft"], encoding="utf-8")


def fetch(host: str, path: str, expected: str) -> float:
    """The seconds from connecting to the last byte of a page, which must match `expected`."""
    began = time.perf_counter()
    connection = http.client.HTTPConnection(host)
    connection.request("GET", path)
    page = connection.getresponse().read().decode()
    seconds = time.perf_counter() - began
    connection.close()
    if not re.search(expected, page):
        raise SystemExit(f"{path} does not show {expected!r}.")
    return seconds


def one_run(binary: Path, project: Path, reviews: int) -> Iterator[tuple[str, float]]:
    environment = {"HOME": str(project)}
    command = [str(binary), "dashboard", "--port", "0", "--offline"]
    with subprocess.Popen(
        command, cwd=project, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            assert process.stdout
            host = urlsplit(process.stdout.readline().strip()).netloc
            yield "First page, right after the start", fetch(host, "/", f"{reviews:,} reviews")
            yield "Search, right after that", fetch(host, SEARCH, "1 review found")
            yield "First page again", fetch(host, "/", f"{reviews:,} reviews")
            yield "Search again", fetch(host, SEARCH, "1 review found")
            yield "Reviewers' charts", fetch(host, "/reviewers", f"{reviews:,} saved reviews")
            yield "One review", fetch(host, "/reviews/2025-01-01_00-00-00_question", NEEDLE)
        finally:
            process.terminate()
    command = [str(binary), "list", "--search", NEEDLE, "--format", "json", "--offline"]
    began = time.perf_counter()
    found = subprocess.check_output(command, cwd=project, env=environment)
    yield "`council list --search`", time.perf_counter() - began
    if len(json.loads(found)) != 1:
        raise SystemExit("council list did not find the one review.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--reviews", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=9)
    parser.add_argument(
        "--seconds-apart",
        type=int,
        default=2,
        help="the time between reviews; those of the last 12 hours must be opened to be put in order",
    )
    arguments = parser.parse_args()
    timings: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        fill(project / "reviews", arguments.reviews, timedelta(seconds=arguments.seconds_apart))
        size = sum(file.stat().st_size for file in project.glob("reviews/*.json"))
        for _ in range(arguments.runs):
            for name, seconds in one_run(arguments.binary.resolve(), project, arguments.reviews):
                timings[name].append(seconds * 1000)
    print(f"{arguments.reviews:,} reviews, {size / 1e6:.0f} MB of records, {arguments.runs} runs\n")
    print("| Request | Median | Slowest |\n|---|--:|--:|")
    for name, millis in timings.items():
        print(f"| {name} | {statistics.median(millis):,.0f} ms | {max(millis):,.0f} ms |")


if __name__ == "__main__":
    main()

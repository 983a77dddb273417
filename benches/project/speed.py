#!/usr/bin/env python3
"""Times `--depth checks` on large trees, beside ripgrep's search for the same names. Linux only.

Usage: speed.py COUNCIL SOURCES [FOLDER]

The trees are git repositories, filled with the Rust files under SOURCES, such as Cargo's `registry/src`, as often as it
takes. One more holds whole crates, with their manifests and generated files. They are kept in FOLDER for
the next run, if one is given. Needs `rg`, `git` and GNU `time` on PATH.
"""

import itertools
import json
import os
import re
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

RUNS = 7
SIZES = [10_000, 100_000]
MAX_FILE_BYTES = 100_000
CRATES_BYTES = 148_000_000
OWN_FILE = "pub const MAX_KILN_HEAT: u32 = 900;\n\npub fn fire_kiln() {}\n\npub struct KilnError;\n"
REAL = (
    "`fire_kiln` at `src/kiln.rs:3` stops at `MAX_KILN_HEAT`, and returns a `KilnError`. It reads the file with "
    "`read_to_string`, and keeps the result in a `BTreeMap`. Only `poll_shutdown` calls `set_nonblocking`."
)
DRAFTS = {"real names": REAL, "one invented": REAL + " The wait is set by `KILN_COOLING_TIME`."}


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mib: float


def build(root: Path, sources: Path, size: int) -> None:
    originals = sorted(path for path in sources.rglob("*.rs") if path.stat().st_size <= MAX_FILE_BYTES)
    step = max(len(originals) // size, 1)
    for number, original in zip(range(size - 1), itertools.cycle(originals[::step]), strict=False):
        copy = root / "crates" / f"c{number // 500}" / f"m{number // 20}" / f"f{number}.rs"
        copy.parent.mkdir(parents=True, exist_ok=True)
        try:
            copy.hardlink_to(original)
        except OSError:
            copy.write_bytes(original.read_bytes())
    commit(root)


def build_crates(root: Path, sources: Path) -> None:
    total = 0
    for crate in sorted(manifest.parent for manifest in sources.glob("*/*/Cargo.toml")):
        if total < CRATES_BYTES:
            shutil.copytree(crate, root / crate.name, dirs_exist_ok=True)
            total += sum(path.stat().st_size for path in crate.rglob("*"))
    commit(root)


def commit(root: Path) -> None:
    (root / "src").mkdir()
    (root / "src/kiln.rs").write_text(OWN_FILE)
    identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add files"]):
        subprocess.run(["git", *identity, "-c", "core.compression=1", *arguments], cwd=root, check=True)


def run(command: list[str], root: Path, home: Path) -> Cost:
    """The output is left in `home`."""
    with (home / "output").open("w") as output:
        started = time.perf_counter()
        environment = {"HOME": str(home), "PATH": os.environ["PATH"], "COUNCIL_REVIEWS_DIR": str(home / "reviews")}
        timed = ["time", "--format=%M", f"--output={home / 'peak'}", *command]
        cpu_before = children_cpu()
        subprocess.run(timed, cwd=root, env=environment, stdin=subprocess.DEVNULL, stdout=output, check=True)
        seconds = time.perf_counter() - started
    return Cost(seconds, children_cpu() - cpu_before, int((home / "peak").read_text()) / 1024)


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def medians(costs: list[Cost]) -> Cost:
    return Cost(*(statistics.median(column) for column in zip(*costs, strict=True)))


def compare(council: str, root: Path, home: Path, draft: str) -> str:
    (home / "draft.md").write_text(draft)
    names = [flag for name in re.findall(r"`(\w+)`", draft) for flag in ("-e", name)]
    ripgrep = ["rg", "-w", "-F", *names, "."]
    review = [council, "review", str(home / "draft.md"), "--depth", "checks", "--offline", "--format", "json"]
    pairs = [(run(ripgrep, root, home), run(review, root, home)) for _ in range(RUNS)]
    record = json.loads((home / "output").read_text())
    if record["warnings"] or not record["checks"]:
        sys.exit(f"the project was not searched in full: {record['warnings']}")
    theirs, ours = (medians([pair[side] for pair in pairs]) for side in (0, 1))
    return (
        f"{ours.seconds * 1000:.0f} ms, rg {theirs.seconds * 1000:.0f} ms, ratio {ours.seconds / theirs.seconds:.2f}; "
        f"CPU {ours.cpu_seconds * 1000:.0f} ms, ratio {ours.cpu_seconds / theirs.cpu_seconds:.2f}; "
        f"{ours.peak_mib:.0f} MiB"
    )


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    council, sources = str(Path(sys.argv[1]).resolve()), Path(sys.argv[2])
    for size in [None, *SIZES]:
        with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as home:
            root = Path(sys.argv[3] if len(sys.argv) == 4 else scratch) / str(size or "crates")
            if not root.exists() and size:
                build(root, sources, size)
            elif not root.exists():
                build_crates(root, sources)
            tree = f"{size:,} files" if size else "whole crates"
            for title, draft in DRAFTS.items():
                print(f"{tree}, {title}: {compare(council, root, Path(home), draft)}", flush=True)


if __name__ == "__main__":
    main()

"""What is shipped, checked without building it again. Run by .ci/steps/packaging."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import tarfile
import tempfile
import tomllib
import unittest
from pathlib import Path

COUNCIL = Path(os.environ["COUNCIL_BIN"])
VERSION = tomllib.loads(Path("Cargo.toml").read_text())["package"]["version"]
CRATES_IO_LIMIT = 10_000_000


class Packaging(unittest.TestCase):
    def test_the_crate_holds_every_file_that_the_build_read_and_no_review(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        flags = ["--quiet", "--locked", "--no-verify", "--allow-dirty", f"--target-dir={folder}"]
        subprocess.run(["cargo", "package", *flags], check=True)
        (crate,) = folder.glob("package/*.crate")
        with tarfile.open(crate) as archive:
            packed = {name.partition("/")[2] for name in archive.getnames()}

        # The compiler lists them in Make's syntax, on the first line. Earlier builds may name files that are gone.
        rules = (file.read_text().partition("\n")[0] for file in COUNCIL.parent.glob("deps/council-*.d"))
        inputs = {path for rule in rules for path in shlex.split(rule)[1:] if os.path.isfile(path)}
        read = {os.path.relpath(os.path.realpath(path)) for path in inputs}
        self.assertIn("prompts/review.md", read)
        self.assertEqual((read | {"Cargo.lock", "LICENSE", "README.md"}) - packed, set())
        self.assertEqual([name for name in packed if name.startswith(("reviews/", "debates/", ".ci/"))], [])
        self.assertLess(crate.stat().st_size, CRATES_IO_LIMIT)

    def test_the_manifests_have_the_crates_version(self) -> None:
        plugin, server = (json.loads(Path(name).read_text()) for name in (".claude-plugin/plugin.json", "server.json"))
        self.assertEqual({plugin["version"], server["version"], server["packages"][0]["version"]}, {VERSION})

    def test_bash_completes_a_flag(self) -> None:
        script = 'source <("$0" completions bash); COMP_WORDS=(council serve --ht) COMP_CWORD=2'
        script += '; _council council --ht serve; echo "${COMPREPLY[@]}"'
        self.assertEqual(subprocess.check_output(["bash", "-c", script, COUNCIL], text=True), "--http\n")


if __name__ == "__main__":
    unittest.main()

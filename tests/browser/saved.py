"""Made-up saved reviews for the browser tests."""

import json
import shutil
from pathlib import Path
from typing import Any

Json = dict[str, Any]

DEBATES = Path(__file__).parent.parent / "fixtures" / "debates"
SHOWCASE = "2026-04-04_15-20-03_sqlite"
HOSTILE = "2026-04-03_09-00-00_hostile"
PERSIAN = "2026-04-02_11-30-00_persian"
FAILED = "2026-04-01_08-15-00_failed"
MARKDOWN_ONLY = "2026-03-30_17-45-10_blue-sky"
CODING = "2026-03-20_16-05-40_retries"
LONG = "2026-03-19_09-00-00_long"
DEGRADED = "2026-03-18_09-00-00_degraded"
LOST_VOTES = "20260201_090000"
INTERRUPTED = "20260131_090000"
MARKUP = '</title></p>"><script>window.ran = 1</script><img src=/markup onerror="window.ran = 1">'

DRAFT = """Yes, for a service on one machine. Turn on write-ahead logging first:

```sql
PRAGMA journal_mode = WAL;
```

In WAL mode, **readers do not block the writer**, and several connections can write at the same time. \
The setting is stored in the database file, so you only run it once.

## What to watch

- WAL works well on a network drive, so replicas can share one file.
- Set `busy_timeout`, or a locked database fails at once.
- Most teams outgrow SQLite at about 500 requests a second.

See [the WAL documentation](https://www.sqlite.org/wal.html) for checkpoints."""

VIEWS = [
    ("Pragmatist", "Keep the advice, fix the two errors, and put all writes behind one connection.", 3),
    ("Visionary", "It misses the real prize: a database that ships inside the service, with nothing to operate.", 1),
    ("Systems Thinker", "Replicas on one shared file would turn a capacity problem into a corruption problem.", 5),
    ("Optimist", "The first step is right, and it is one line. Most readers will need no more.", 1),
    ("Devil's Advocate", "It says yes without asking how many writes there are. That is the whole question.", 3),
    ("Mediator", "Start on SQLite, and agree now on the load at which you would move.", 3),
    ("User Advocate", "A newcomer will not know what a checkpoint is, or what value to give the timeout.", 1),
    ("Traditionalist", "Not a word about backups. Copying a live file is the oldest way to lose one.", 3),
    ("Analyst", "The figure of 500 has no source. Measure your own workload.", 3),
]
REASONS = {
    1: "It can be acted on today.",
    3: "It names the one mistake that loses data.",
    5: "It asks what the draft assumed.",
}


def reviewer(name: str, millis: int, status: str = "ok", error: str | None = None) -> Json:
    spent = {"calls": 4, "millis": millis, "input_tokens": millis * 2, "output_tokens": millis // 3}
    return {"name": name, "model": f"{name}-model", "family": name, "status": status, "error": error, **spent}


def priced(report: Json, usd: float) -> Json:
    """The same reviewer in a record that logs its calls, here as one."""
    tokens = {name: report[name] for name in ("model", "input_tokens", "output_tokens")}
    call = {"step": "review", "outcome": "answered", "cost_usd": usd, "cost_source": "list_price", **tokens}
    return {**report, "calls": 1, "cost_usd": usd, "call_log": [call]}


def finding(name: str, verdict: str, reason: str, **more: Any) -> Json:
    return {"reviewer": name, "round": 1, "verdict": verdict, "reason": reason, **more}


def span_of(draft: str, words: str) -> Json:
    start = draft.encode().index(words.encode())
    return {"start": start, "end": start + len(words.encode())}


def claim(draft: str, words: str, verdict: str, findings: list[Json], **more: Any) -> Json:
    text = words[0].upper() + words[1:].replace("`", "")
    return {"text": text, "span": span_of(draft, words), "verdict": verdict, "findings": findings, **more}


def record(review_id: str, query: str, draft: str, outcome: str, claims: list[Json], **more: Any) -> Json:
    return {
        "format": 1,
        "id": review_id,
        "created": f"{review_id[:10]}T{review_id[11:19].replace('-', ':')}+02:00",
        "query": query,
        "draft": draft,
        "outcome": outcome,
        "reviewers": [reviewer("alpha", 3100), reviewer("beta", 5400)],
        "claims": [{"id": number, **claim} for number, claim in enumerate(claims, 1)],
        **more,
    }


def debate(views: list[tuple[str, str, int]], reasons: dict[int, str], synthesis: str) -> Json:
    opinions, votes = {}, {}
    for member, (name, opinion, choice) in enumerate(views, 1):
        model = ["alpha-model", "beta-model", "gamma-model"][member % 3]
        opinions[member] = {"member_id": member, "member_name": f"The {name}", "opinion": opinion, "model": model}
        votes[member] = {"voter_id": member, "voted_for_id": choice, "reasoning": reasons[choice]}
    results = {"winners": [opinions[3]], "synthesis": synthesis}
    return {"format": 1, "prompt": "", "opinions": opinions, "votes": votes, "results": results}


def showcase() -> Json:
    def agreed(words: str, verdict: str, reason: str, **more: Any) -> Json:
        return claim(DRAFT, words, verdict, [finding(name, verdict, reason) for name in ("alpha", "beta")], **more)

    writers, drive = "several connections can write at the same time", "WAL works well on a network drive"
    fixes = {writers: "only one connection can write at a time", drive: "WAL does not work on a network drive"}
    quote = "Writes queue up: the database takes one writer at a time."
    findings = [
        finding("alpha", "DISPUTED", "There is one log, so writers take turns.", quote=quote, quote_located=True),
        finding("beta", "DISPUTED", "A second writer gets `SQLITE_BUSY`."),
        finding("gamma", "VERIFIED", "WAL is meant for concurrency."),
    ]
    evidence = [{"source": "docs/storage.md:14", "quote": quote}]
    invented = finding("gamma", "VERIFIED", "The page says so.", round=2, quote="Ideal on NFS.", quote_located=False)
    claims = [
        agreed("readers do not block the writer", "VERIFIED", "Readers see a snapshot.", probability=0.96),
        claim(DRAFT, writers, "DISPUTED", findings, correction=fixes[writers], evidence=evidence, basis="evidence"),
        agreed("The setting is stored in the database file", "VERIFIED", "WAL mode persists.", probability=0.95),
        agreed(drive, "DISPUTED", "It needs memory shared on one host.", correction=fixes[drive], probability=0.1),
        agreed("a locked database fails at once", "NEEDS_MANUAL_CHECK", "Some drivers set a timeout for you."),
        agreed("Most teams outgrow SQLite at about 500 requests a second", "UNVERIFIABLE", "Nobody has counted."),
    ]
    claims[1]["probability"] = 0.07
    claims[3]["findings"].append(invented)
    synthesis = (
        "SQLite suits this service, but two statements are wrong, and the one about network drives could cost data. "
        "Correct both, drop the figure of 500, and say how to take a backup."
    )
    missed = {"title": "Appropriate uses for SQLite", "url": "https://www.sqlite.org/whentouse.html", "link": "live"}
    return record(
        SHOWCASE,
        "Example: is SQLite enough for a web service?",
        DRAFT,
        "disputed",
        claims,
        confidence=0.52,
        millis=9300,
        reviewers=[reviewer("alpha", 3100), reviewer("beta", 5400), reviewer("gamma", 8800)],
        corrected_draft=DRAFT.replace(writers, fixes[writers]).replace(drive, fixes[drive]),
        debate=debate(VIEWS, REASONS, synthesis),
        assessment=synthesis,
        missed_resources=[{**missed, "why": "Says when to choose a database server instead."}],
        checks=[
            {"kind": "link", "target": "https://www.sqlite.org/wal.html", "result": "passed", "detail": "It opens."}
        ],
        sources=[{"source": "docs/storage.md", "sent": True}],
    )


def coding() -> Json:
    """A coding answer, with evidence from the project, an installed package and a test run."""
    call, fixed_call = "proxies=PROXY,\n    timeout=TIMEOUT,", "proxy=PROXY,\n    timeout=TIMEOUT,"
    retries, tests, skipped = "up to five times", "All 48 tests pass", "The change needs no migration."
    pause, timeout = "waits one second between attempts", "`TIMEOUT` is 30 seconds"
    draft = (
        f"The client now goes through the proxy:\n\n```python\nclient = httpx.Client(\n    {call}\n)\n```\n\n"
        f"A failed request is retried {retries}, and {pause}. {timeout}.\n\n{tests}. {skipped}"
    )

    def quoting(name: str, verdict: str, reason: str, found: Json, **more: Any) -> Json:
        return finding(name, verdict, reason, quote=found["quote"], quote_located=True, settles=True, **more)

    def proved(words: str, verdict: str, reason: str, found: Json, **more: Any) -> Json:
        findings = [quoting("alpha", verdict, reason, found)]
        return claim(draft, words, verdict, findings, basis="evidence", evidence=[found], **more)

    signature = {
        "source": "httpx@0.28.1/httpx/_client.py:640",
        "quote": "proxy: ProxyTypes | None = None,\nmounts: Mapping | None = None,",
    }
    limit = {"source": "shop/client.py:12", "quote": "MAX_RETRIES = 3"}
    seconds = {"source": "shop/client.py:11", "quote": "TIMEOUT = 30.0"}
    sleep = {"source": "shop/client.py:41", "quote": "time.sleep(delay)  # doubles each time"}
    guide = {"source": "docs/retries.md:8", "quote": "Attempts are one second apart."}
    failure = "The last test run, `pytest -q`, failed: “2 failed, 46 passed in 1.9s”."
    run = {"kind": "run", "target": "tests", "result": "failed", "detail": failure}
    printed = "FAILED tests/test_client.py::test_proxy\nFAILED tests/test_client.py::test_retry\n"
    run["run"] = {"command": "pytest -q", "output": f"{printed}2 failed, 46 passed in 1.9s"}
    run["remedy"] = "Run `pytest -q`, and report what it prints."
    sides = [
        quoting("alpha", "DISPUTED", "The `delay` doubles.", sleep, correction="waits longer each time"),
        quoting("beta", "VERIFIED", "The guide says so.", guide),
    ]
    unsettled = {"correction": "waits longer each time", "evidence": [sleep, guide], "basis": "evidence"}
    takes = {"text": "`httpx.Client` takes `proxies`", "correction": fixed_call, "versions": ["httpx 0.28.1"]}
    claims = [
        proved(call, "DISPUTED", "The installed version calls it `proxy`.", signature, **takes),
        proved(retries, "DISPUTED", "The limit is three.", limit, correction="up to three times"),
        claim(draft, pause, "NEEDS_MANUAL_CHECK", sides, **unsettled),
        proved(timeout, "VERIFIED", "It is set there.", seconds, text=timeout),
        claim(draft, tests, "DISPUTED", [], basis="check", check=failure, check_index=0),
    ]
    claims[1]["text"] = "A failed request is retried up to five times"
    return record(
        CODING,
        "Example: send the shop's requests through the proxy",
        draft,
        "disputed",
        claims,
        millis=7400,
        reviewers=[priced(reviewer("alpha", 3100), 0.0031), priced(reviewer("beta", 5400), 0.0054)],
        checks=[run],
        coverage={"sentences": 6, "unchecked": [span_of(draft, skipped)]},
        corrected_draft=draft.replace(call, fixed_call).replace(retries, "up to three times"),
        uncorrected=[5],
    )


def hostile(origin: str) -> Json:
    """Markup in every field. Its images point at `origin`, where a test would see them being asked for."""
    text = f"{MARKUP}\n\n# Forged\n\n[run](javascript:window.ran=1) ![pixel]({origin}/pixel.png) {'w' * 300}"
    findings = [finding(MARKUP, "DISPUTED", text, quote=MARKUP, quote_located=False, correction=text)]
    evidence = [{"source": "javascript:window.ran=1", "quote": MARKUP}]
    evidence.append({"source": f"<img/src=/markup>@1.0/{MARKUP}:1", "quote": MARKUP})
    return record(
        HOSTILE,
        MARKUP,
        text,
        "disputed",
        [claim(text, "<script>window.ran", "DISPUTED", findings, correction=MARKUP, evidence=evidence, check=MARKUP)],
        reviewers=[{**reviewer(MARKUP, 900, "partial", MARKUP), "assessment": text}],
        corrected_draft=f"</textarea>{MARKUP}",
        assessment=text,
        debate=debate([(MARKUP, text, 3)] * 9, {3: text}, f"{text}."),
        missed_resources=[{"title": MARKUP, "url": "data:text/html,x", "why": MARKUP}],
        checks=[{"target": MARKUP, "detail": MARKUP, "remedy": MARKUP, "run": {"command": MARKUP, "output": MARKUP}}],
        sources=[{"source": MARKUP}],
        work={"files": [{"path": MARKUP}], "runs": [{"kind": "tests", "command": MARKUP}], "unknown": MARKUP},
        concerns=[
            {"id": 1, "text": text, "remedy": MARKUP, "evidence": [{"source": f"diff {MARKUP}", "quote": MARKUP}]}
        ],
        warnings=[{"message": f"{MARKUP} `{MARKUP}` `{MARKUP}"}],
    )


def persian() -> Json:
    wrong, right = "پایتخت ایران شیراز است", "پایتخت ایران تهران است"
    draft = f"{wrong} و بزرگ\u200cترین شهر کشور به شمار می\u200cآید.\n\n- دماوند بلندترین قله است."
    draft += "\n\nWikipedia در این باره مقاله دارد."
    claims = [
        claim(draft, wrong, "DISPUTED", [finding("alpha", "DISPUTED", f"{right}.")], correction=right),
        claim(draft, "دماوند بلندترین قله است", "VERIFIED", [finding("alpha", "VERIFIED", "درست است.")]),
    ]
    corrected = draft.replace(wrong, right)
    return record(PERSIAN, "Iran: پایتخت آن کجاست؟", draft, "disputed", claims, corrected_draft=corrected)


def long() -> Json:
    """Forty claims, of which two far down are disputed."""
    sentences = [f"Station {number} opened in {1900 + number}." for number in range(1, 41)]
    draft = "\n\n".join(f"{sentence}{' Trains stop there on their way to the coast.' * 4}" for sentence in sentences)
    claims = []
    for number, words in enumerate(sentences, 1):
        verdict = "DISPUTED" if number in (31, 38) else "VERIFIED"
        reasons = [finding(name, verdict, f"{name} recalls station {number}.") for name in ("alpha", "beta")]
        claims.append(claim(draft, words, verdict, reasons))
    return record(LONG, "When did the stations open?", draft, "disputed", claims)


def wide_table() -> Json:
    cells = [f"Measurement_number_{number}" for number in range(1, 13)]
    draft = f"|{'|'.join(cells)}|\n{'|-' * 12}|\n{'|fine' * 11}|wrong|"
    claims = [claim(draft, "wrong", "DISPUTED", [finding("alpha", "DISPUTED", "It is not.")])]
    return record("2026-03-17_09-00-00_table", "What was measured?", draft, "disputed", claims)


def degraded() -> Json:
    claims = [claim("It rains.", "It rains.", "VERIFIED", [finding("alpha", "VERIFIED", "It does.")])]
    panel = [reviewer("alpha", 3100), reviewer("beta", 200, "failed", "the key was refused")]
    return record(DEGRADED, "Does it rain?", "It rains.", "clean", claims, reviewers=panel, degraded=True)


def broken_debates() -> dict[str, Json]:
    """One in which eight of the nine votes were lost, and one that stopped before the count."""
    lost, interrupted = (debate(VIEWS, REASONS, "Start small.") for _ in range(2))
    lost["votes"] = {1: lost["votes"][1]}
    lost["abstentions"] = [{"member_id": member, "reason": "alpha: check `ALPHA_KEY`"} for member in range(2, 10)]
    return {
        LOST_VOTES: {**lost, "prompt": "Shall we shard?", "timestamp": "2026-02-01T09:00:00"},
        INTERRUPTED: {**interrupted, "prompt": "Shall we cache?", "timestamp": "2026-01-31T09:00:00", "results": None},
    }


def clean(number: int) -> Json:
    draft = f"{number} squared is {number**2}."
    claims = [claim(draft, draft, "VERIFIED", [finding(name, "VERIFIED", "It is.") for name in ("alpha", "beta")])]
    review_id = f"2026-01-{number:02}_12-00-00_square"
    return record(review_id, f"What is {number} squared?", draft, "clean", claims, confidence=0.97)


def save(project: Path, review: Json) -> None:
    (project / "reviews" / f"{review['id']}.json").write_text(json.dumps(review), encoding="utf-8")


def fill(project: Path, origin: str) -> None:
    """Writes 38 reviews, one broken file, and debates of ours and of Council of Mine's."""
    reviews = project / "reviews"
    reviews.mkdir()
    silent = [reviewer("alpha", 200, "failed", "the key was refused"), reviewer("beta", 50000, "timed_out", "too slow")]
    failed = record(FAILED, "When did the bridge open?", "In 1932.", "not_reviewed", [], reviewers=silent)
    made = [showcase(), hostile(origin), persian(), failed, coding(), long(), degraded()]
    for review in [*made, *map(clean, range(1, 31))]:
        save(project, review)
    older = "# Council review\n\n**Query:** Why is the sky blue?\n\n| Claim | Verdict |\n|-|-|\n| Scattering | True |\n"
    (reviews / f"{MARKDOWN_ONLY}.md").write_text(older, encoding="utf-8")
    (reviews / "2026-03-29_10-00-00_torn.json").write_text('{"format": 1, "id', encoding="utf-8")
    shutil.copytree(DEBATES, project / "debates")
    for debate_id, file in broken_debates().items():
        (project / "debates" / f"{debate_id}.json").write_text(json.dumps(file), encoding="utf-8")
    (project / "debates" / "list.json").write_text("[]", encoding="utf-8")

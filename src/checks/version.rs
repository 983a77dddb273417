//! Whether the version that a draft says the user has is the one that is installed.

use tokio::time::Instant;

use super::installed;
use super::interface::{CheckInput, CheckOutcome, CheckOutput, LocalCheck};
use super::limits::MAX_CHECKS;
use super::unasserted::downgraded;
use crate::claims::{CheckKind, CheckResult, CodeCheck};
use crate::draft::version_numbers::{is_said_to_be_installed, may_state_a_version, number_after};
use crate::draft::{Draft, Referent};
use crate::record::Problem;
use crate::text::{Span, is_among};
use crate::workspace::api::PackageMention;

pub const CHECK: LocalCheck = LocalCheck { applies, run };

/// Clients and bindings that are named after a product with versions of its own, as in "you are on Redis 7".
const PRODUCT_NAMES: &str = "bun cassandra chromium clickhouse consul cuda curl deno docker elasticsearch etcd ffmpeg git go gtk \
    http influxdb java kafka kubernetes mariadb meilisearch memcached minio mongodb mssql mysql nats neo4j nix node npm \
    ollama opensearch openssl oracle pip pnpm postgres postgresql protobuf python redis rocksdb sqlite sqlite3 typesense \
    valkey vault windows yarn zstd";

fn applies(input: &CheckInput) -> bool {
    input.project.reads_dependencies() && may_state_a_version(input.draft.text())
}

fn run(input: &CheckInput, deadline: Instant) -> (CheckOutput, Vec<Problem>) {
    let dependencies = installed::reader(input, installed::reading_deadline(deadline));
    let mentions = dependencies.mentions(input.draft.text());
    let checks = mentions.iter().filter_map(|mention| check(&input.draft, mention)).take(MAX_CHECKS).collect();
    (CheckOutput { checks, ..CheckOutput::default() }, installed::problems(&input.project, &dependencies))
}

fn check(draft: &Draft, mention: &PackageMention) -> Option<CodeCheck> {
    let text = draft.text();
    let stated = number_after(text, mention.span.end)?;
    let span = Span { start: mention.span.start, end: stated.span.end };
    let may_be_product =
        is_among(&mention.span.of(text).to_lowercase(), PRODUCT_NAMES) && !text[..span.start].ends_with('`');
    if may_be_product || !is_said_to_be_installed(text, span) {
        return None;
    }
    let outcome = match mention.packages.iter().find(|package| stated.covers(&package.version)) {
        Some(package) => CheckOutcome::passed(package.statement()),
        None => {
            // A lock file does not show what is installed somewhere else.
            let is_only_locked = mention.packages.iter().any(|package| package.root.is_none());
            let result = if is_only_locked { CheckResult::Doubtful } else { CheckResult::Failed };
            let statements: Vec<String> = mention.packages.iter().map(|package| package.statement()).collect();
            CheckOutcome::new(downgraded(result, draft.stance(span, Referent::InstalledVersion)), statements.join(" "))
        }
    };
    let target =
        format!("{} {}{}", mention.span.of(text), stated.number, if stated.is_floor { " or later" } else { "" });
    let claim = outcome.counts_against().then(|| format!("The project has {target}."));
    Some(CodeCheck { claim, ..outcome.about(CheckKind::Version, target, span) })
}

//! An audit as text for the terminal.

use super::discovery::Skipped;
use super::summary::{Audit, LocatedFault, TurnGroup, UNKNOWN, day_in_words, first_groups};
use crate::claims::Verdict;
use crate::dashboard::percent;
use crate::report::Style;
use crate::text::{count, thousands};

const STYLE: Style = Style::Terminal;
const CASES: usize = 5;
const SKIPPED_FILES: usize = 10;
const NAME_CHARS: usize = 44;

pub fn text(audit: &Audit) -> String {
    let total = audit.total;
    let headline = match total.serious_turns {
        0 => STYLE.strong(&format!("{}.", audit.headline())),
        serious => {
            STYLE.coloured(&format!("{} ({}).", audit.headline(), percent(total.share(serious))), Verdict::Disputed)
        }
    };
    let mut blocks = vec![format!("{headline}\n{}", STYLE.source(&audit.overview()))];
    if !audit.faults.is_empty() {
        blocks.push(STYLE.heading(2, "The worst cases"));
        blocks.extend(audit.worst_cases(CASES).into_iter().zip(1..).map(|(fault, number)| case(fault, number)));
        blocks.push(table("By kind", &audit.kinds_in_words()));
    }
    if total.turns > 0 {
        blocks.push(table("By project", &first_groups(&audit.by_project, "project")));
        blocks.push(table("By model", &first_groups(&audit.by_model, "model")));
        blocks.push(format!("{}\n- {}", STYLE.heading(2, "What this cannot see"), audit.limits().join("\n- ")));
    }
    blocks.extend(skipped(&audit.skipped));
    if !audit.faults.is_empty() {
        let advice = "`council audit --format html > audit.html` makes a page of every fault. `council setup CLIENT` adds \
            the hook, which makes the same checks after each answer.";
        blocks.push(advice.into());
    }
    blocks.join("\n\n")
}

fn case(located: &LocatedFault, number: usize) -> String {
    let LocatedFault { fault, date, project, model, path, turn, conversation, .. } = located;
    let known = [project.clone(), model.clone()].into_iter().filter(|name| name.as_str() != UNKNOWN);
    let about = date.map(day_in_words).into_iter().chain(known);
    let about: String = about.flat_map(|words| [" · ".to_owned(), STYLE.source(&words)]).collect();
    let mut lines = vec![
        format!("{number}. {}{about}", STYLE.strong(&fault.title())),
        format!("   Answer: {}", STYLE.verbatim(&fault.words)),
        format!("   Found:  {}", STYLE.inline(&fault.text)),
    ];
    lines.extend(fault.proof.lines().map(|line| format!("           │ {}", STYLE.source(line))));
    let within = conversation.as_ref().map(|id| format!(" of {id}")).unwrap_or_default();
    lines.push(format!("   Where:  {}", STYLE.source(&format!("turn {turn}{within} in {path}"))));
    lines.join("\n")
}

fn table(title: &str, groups: &[TurnGroup]) -> String {
    let names: Vec<String> = groups.iter().map(|group| end_of(&STYLE.source(&group.name))).collect();
    let width = names.iter().map(|name| name.chars().count()).chain([title.len()]).max().unwrap_or_default();
    let padding = " ".repeat(width - title.len());
    let mut lines =
        vec![format!("{}{padding}  {:>8}  {:>14}  {:>14}", STYLE.heading(2, title), "Turns", "Serious", "Only minor")];
    for (name, TurnGroup { tally, .. }) in names.iter().zip(groups) {
        let [serious, minor] = [tally.serious_turns, tally.minor_turns]
            .map(|turns| format!("{} {:>7}", thousands(turns as u64), format!("({})", percent(tally.share(turns)))));
        lines.push(format!("{name:<width$}  {:>8}  {serious:>14}  {minor:>14}", thousands(tally.turns as u64)));
    }
    lines.join("\n")
}

/// The end of a long path says more than its start.
fn end_of(name: &str) -> String {
    match name.chars().count() {
        length if length <= NAME_CHARS => name.into(),
        length => std::iter::once('…').chain(name.chars().skip(length + 1 - NAME_CHARS)).collect(),
    }
}

fn skipped(files: &[Skipped]) -> Option<String> {
    let listed = files.iter().take(SKIPPED_FILES);
    let mut lines: Vec<String> = listed.map(|file| STYLE.source(&format!("{}: {}.", file.path, file.reason))).collect();
    if files.len() > lines.len() {
        lines.push(format!("… and {} more, which `--format json` lists.", files.len() - lines.len()));
    }
    let title = format!("Skipped {}", count(files.len(), "file"));
    (!files.is_empty()).then(|| format!("{}\n- {}", STYLE.heading(2, &title), lines.join("\n- ")))
}

//! The three steps of a debate, and the question that each one asks.

use std::sync::Arc;

use futures::join;
use serde_json::{Value, json};

use super::briefing::Briefing;
use super::dispatch::{Dispatcher, MemberQuestion, ReplyParser, ask_for_synthesis};
use crate::config::ConfigError;
use crate::debate::{Ballot, Debate, MEMBERS, Member, NonResponse, Vote, replies};
use crate::pipeline::context::ReviewContext;
use crate::pipeline::schedule::{LAST_ROUND, Round};
use crate::prompts::PromptBlocks;
use crate::reply::Exchange;
use crate::reviewers::QuestionKind;
use crate::text::{self, count};

/// The votes and the synthesis are about the opinions, so the start of a long draft is enough for them.
const DRAFT_EXCERPT_CHARS: usize = 12_000;
const NOTHING_RAISED: &str = "No member raised a risk or an omission beyond what the fact check found.";

/// What the members debate.
#[derive(Clone, Copy)]
pub enum DebateSubject<'a> {
    Topic(&'a str),
    Draft { query: &'a str, draft: &'a str },
}

pub struct DebateRunner<'a> {
    pub context: &'a ReviewContext<'a>,
    pub dispatcher: Dispatcher<'a>,
    questions: DebateQuestions<'a>,
}

impl<'a> DebateRunner<'a> {
    pub fn new(context: &'a ReviewContext<'a>, subject: DebateSubject<'a>, one_call_per_member: bool) -> Self {
        let dispatcher = Dispatcher::new(&context.reviewers, one_call_per_member);
        Self { context, dispatcher, questions: DebateQuestions { context, subject, findings: String::new() } }
    }

    /// Passes what the fact check has found on to the steps that follow.
    pub fn brief(&mut self, briefing: Briefing) {
        self.questions.findings = briefing.findings;
        self.dispatcher.last_choices = briefing.failed_reviewers;
    }

    pub async fn collect_opinions(&mut self, debate: &mut Debate, round: &Round) {
        self.context.report_progress("The members are giving their opinions");
        let question = |members: &[Member]| self.questions.opinions(members);
        let replies = self.dispatcher.ask_members(QuestionKind::Opinions, &MEMBERS, debate, round, question).await;
        for (member, reply) in replies {
            match reply {
                Ok((opinion, run)) => debate.add_opinion(member, &opinion, &run.name, &run.model()),
                Err(why) => debate.absent.push(NonResponse::new(member, why)),
            }
        }
    }

    pub async fn collect_votes(&mut self, debate: &mut Debate, round: &Round) {
        let voters: Vec<Member> = MEMBERS.into_iter().filter(|it| debate.opinions.contains_key(&it.id)).collect();
        if let [alone] = voters[..] {
            return debate.abstentions.push(NonResponse::new(alone, "there was no other opinion to vote for"));
        }
        self.context.report_progress("The members are voting");
        let question = |members: &[Member]| self.questions.votes(members, debate);
        let replies = self.dispatcher.ask_members(QuestionKind::Votes, &voters, debate, round, question).await;
        for (member, reply) in replies {
            match reply {
                Ok((vote, _)) => drop(debate.votes.insert(member.id, vote)),
                Err(why) => debate.abstentions.push(NonResponse::new(member, why)),
            }
        }
    }

    /// A review has one round trip left for both. The synthesis is sent first, so that a short quota goes to it.
    pub async fn vote_beside_synthesis(&mut self, debate: &mut Debate) {
        let points = debate.points().count();
        if points == 0 {
            return debate.conclude(Ok(NOTHING_RAISED.into()));
        }
        let (synthesis, round) = (self.synthesis(debate), self.context.schedule.round(LAST_ROUND));
        let vote = async {
            if points > 1 {
                self.collect_votes(debate, &round).await;
            }
        };
        let (synthesis, ()) = join!(synthesis, vote);
        debate.conclude(synthesis);
    }

    /// The future borrows neither the runner nor the debate, so the members can vote while it runs.
    pub fn synthesis(&self, debate: &Debate) -> impl Future<Output = Result<String, String>> + use<'a> {
        self.context.report_progress("Writing the synthesis");
        let round = self.context.schedule.round(LAST_ROUND);
        ask_for_synthesis(self.dispatcher.available(), self.questions.synthesis(debate), round)
    }
}

struct DebateQuestions<'a> {
    context: &'a ReviewContext<'a>,
    subject: DebateSubject<'a>,
    /// What a review's fact check has found so far.
    findings: String,
}

impl DebateQuestions<'_> {
    fn opinions(&self, members: &[Member]) -> Result<MemberQuestion<String>, ConfigError> {
        let described = self.describe(members, None)?;
        let members = members.to_vec();
        let read = if self.is_review() { replies::read_opinions_of_draft } else { replies::read_opinions };
        let parse = Arc::new(move |exchange: Exchange<'_>| read(exchange, &members));
        let material = self.material(usize::MAX).with("FINDINGS", &self.findings);
        self.build(QuestionKind::Opinions, described, &material, replies::opinions_schema(), parse)
    }

    fn votes(&self, members: &[Member], debate: &Debate) -> Result<MemberQuestion<Vote>, ConfigError> {
        let ballot = Ballot::new(debate, members);
        let mut material = self.material(DRAFT_EXCERPT_CHARS).with("FINDINGS", &self.findings);
        for (letter, opinion) in ballot.lettered() {
            material = material.with(format!("OPINION {letter}"), opinion);
        }
        let (described, schema) = (self.describe(members, Some(&ballot))?, replies::votes_schema(&ballot));
        let members = members.to_vec();
        let parse = Arc::new(move |exchange: Exchange<'_>| replies::read_votes(exchange, &members, &ballot));
        self.build(QuestionKind::Votes, described, &material, schema, parse)
    }

    fn synthesis(&self, debate: &Debate) -> Result<MemberQuestion<String>, ConfigError> {
        let counts = debate.vote_counts();
        let mut material = self.material(DRAFT_EXCERPT_CHARS);
        for opinion in debate.points() {
            let votes = count(counts.get(&opinion.member_id).copied().unwrap_or(0), "vote");
            let votes = if self.is_review() { String::new() } else { format!(" ({votes})") };
            let block = format!("{}{votes}: {}", opinion.member_name, opinion.opinion);
            material = material.with(format!("OPINION {}", opinion.member_id), &block);
        }
        let parse = Arc::new(|exchange: Exchange<'_>| vec![replies::read_synthesis(exchange)]);
        let material = material.with("FINDINGS", &self.findings);
        self.build(QuestionKind::Synthesis, Value::Null, &material, replies::synthesis_schema(), parse)
    }

    fn build<T: 'static>(
        &self,
        step: QuestionKind,
        members: Value,
        material: &PromptBlocks,
        schema: Value,
        parse: ReplyParser<T>,
    ) -> Result<MemberQuestion<T>, ConfigError> {
        let variables = json!({"is_review": self.is_review(), "members": members});
        let parser = parse.clone();
        let accepts = Arc::new(move |exchange: Exchange<'_>| parser(exchange).iter().all(Result::is_ok));
        Ok(MemberQuestion { question: self.context.question(step, variables, material, schema, accepts)?, parse })
    }

    fn is_review(&self) -> bool {
        matches!(self.subject, DebateSubject::Draft { .. })
    }

    /// The prompts' `members` variable.
    fn describe(&self, members: &[Member], ballot: Option<&Ballot>) -> Result<Value, ConfigError> {
        let mut described = Vec::new();
        for member in members {
            let outlook = self.context.prompts.render(member.outlook, &json!({}))?;
            let own = ballot.and_then(|ballot| ballot.letter_of(*member));
            described.push(json!({"id": member.id, "name": member.name, "outlook": outlook.trim(), "own": own}));
        }
        Ok(described.into())
    }

    fn material(&self, draft_chars: usize) -> PromptBlocks {
        match self.subject {
            DebateSubject::Topic(topic) => PromptBlocks::default().with("TOPIC", topic),
            DebateSubject::Draft { query, draft } => {
                PromptBlocks::default().with("QUERY", query).with("DRAFT", &text::cut(draft, draft_chars))
            }
        }
    }
}

//! The three steps of a debate, and the question that each one asks.

use std::sync::Arc;

use futures::join;
use serde_json::{Value, json};

use super::dispatch::{Dispatcher, MemberQuestion, ReplyParser};
use crate::config::ConfigError;
use crate::debate::{Ballot, Debate, MEMBERS, Member, NonResponse, Vote, replies};
use crate::pipeline::context::ReviewContext;
use crate::pipeline::failure::CallError;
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
pub enum Subject<'a> {
    Topic(&'a str),
    Draft { query: &'a str, draft: &'a str },
}

pub struct DebateRunner<'a> {
    questions: Questions<'a>,
    pub dispatcher: Dispatcher<'a>,
}

impl<'a> DebateRunner<'a> {
    pub fn new(context: &'a ReviewContext<'a>, subject: Subject<'a>, one_call_per_member: bool) -> Self {
        let dispatcher = Dispatcher::new(&context.reviewers, one_call_per_member);
        Self { questions: Questions { context, subject }, dispatcher }
    }

    /// `findings` is what a review's fact check has found so far.
    pub async fn collect_opinions(&mut self, debate: &mut Debate, findings: &str, round: &Round) {
        self.questions.context.report_progress("The members are giving their opinions");
        let question = |members: &[Member]| self.questions.opinions(members, findings);
        for (member, reply) in
            self.dispatcher.ask_members(QuestionKind::Opinions, &MEMBERS, debate, round, question).await
        {
            match reply {
                Ok((opinion, run)) => debate.add_opinion(member, &opinion, &run.name, &run.model()),
                Err(why) => debate.absent.push(NonResponse::new(member, why)),
            }
        }
    }

    pub async fn collect_votes(&mut self, debate: &mut Debate, findings: &str, round: &Round) {
        let voters: Vec<Member> = MEMBERS.into_iter().filter(|it| debate.opinions.contains_key(&it.id)).collect();
        if let [alone] = voters[..] {
            return debate.abstentions.push(NonResponse::new(alone, "there was no other opinion to vote for"));
        }
        self.questions.context.report_progress("The members are voting");
        let question = |members: &[Member]| self.questions.votes(members, debate, findings);
        for (member, reply) in self.dispatcher.ask_members(QuestionKind::Votes, &voters, debate, round, question).await
        {
            match reply {
                Ok((vote, _)) => drop(debate.votes.insert(member.id, vote)),
                Err(why) => debate.abstentions.push(NonResponse::new(member, why)),
            }
        }
    }

    /// Counts the votes, and asks for the synthesis.
    pub async fn conclude(&mut self, debate: &mut Debate) {
        let synthesis = self.synthesis(debate, "").await;
        debate.conclude(synthesis);
    }

    /// A review has one round trip left for both. The synthesis is sent first, so that a short quota goes to it.
    pub async fn vote_beside_synthesis(&mut self, debate: &mut Debate, findings: &str) {
        let points = debate.points().count();
        if points == 0 {
            return debate.conclude(Ok(NOTHING_RAISED.into()));
        }
        let mut chair = Self { questions: self.questions, dispatcher: self.dispatcher.fork() };
        let (opinions, round) = (debate.clone(), self.questions.context.schedule.round(LAST_ROUND));
        let vote = async {
            if points > 1 {
                self.collect_votes(debate, findings, &round).await;
            }
        };
        let (synthesis, ()) = join!(chair.synthesis(&opinions, findings), vote);
        self.dispatcher.failures.extend(chair.dispatcher.failures);
        debate.conclude(synthesis);
    }

    /// Tries at most two reviewers. The error is the first one's.
    async fn synthesis(&mut self, debate: &Debate, findings: &str) -> Result<String, String> {
        self.questions.context.report_progress("Writing the synthesis");
        let MemberQuestion { question, parse } = self.questions.synthesis(debate, findings).map_err(|why| why.0)?;
        let round = self.questions.context.schedule.round(LAST_ROUND);
        let mut first_error = None;
        for run in self.dispatcher.available().into_iter().take(2) {
            let reply = run.ask(&question, &round).await;
            match reply.and_then(|reply| parse(question.exchange(&reply)).remove(0).map_err(CallError::Failed)) {
                Ok(synthesis) => return Ok(synthesis),
                Err(error) => {
                    first_error.get_or_insert(format!("{}: {error}", run.name));
                    self.dispatcher.record_failure(run, QuestionKind::Synthesis, &error);
                }
            }
        }
        Err(first_error.unwrap_or_else(|| "every reviewer that could write one had failed".into()))
    }
}

#[derive(Clone, Copy)]
struct Questions<'a> {
    context: &'a ReviewContext<'a>,
    subject: Subject<'a>,
}

impl Questions<'_> {
    fn opinions(&self, members: &[Member], findings: &str) -> Result<MemberQuestion<String>, ConfigError> {
        let described = self.describe(members, None)?;
        let members = members.to_vec();
        let read = if self.is_review() { replies::read_opinions_of_draft } else { replies::read_opinions };
        let parse = Arc::new(move |exchange: Exchange<'_>| read(exchange, &members));
        let material = self.material(usize::MAX).with("FINDINGS", findings);
        self.build(QuestionKind::Opinions, described, &material, replies::opinions_schema(), parse)
    }

    fn votes(&self, members: &[Member], debate: &Debate, findings: &str) -> Result<MemberQuestion<Vote>, ConfigError> {
        let ballot = Ballot::new(debate, members);
        let mut material = self.material(DRAFT_EXCERPT_CHARS).with("FINDINGS", findings);
        for (letter, opinion) in ballot.lettered() {
            material = material.with(format!("OPINION {letter}"), opinion);
        }
        let (described, schema) = (self.describe(members, Some(&ballot))?, replies::votes_schema(&ballot));
        let members = members.to_vec();
        let parse = Arc::new(move |exchange: Exchange<'_>| replies::read_votes(exchange, &members, &ballot));
        self.build(QuestionKind::Votes, described, &material, schema, parse)
    }

    fn synthesis(&self, debate: &Debate, findings: &str) -> Result<MemberQuestion<String>, ConfigError> {
        let counts = debate.vote_counts();
        let mut material = self.material(DRAFT_EXCERPT_CHARS);
        for opinion in debate.points() {
            let votes = count(counts.get(&opinion.member_id).copied().unwrap_or(0), "vote");
            let votes = if self.is_review() { String::new() } else { format!(" ({votes})") };
            let block = format!("{}{votes}: {}", opinion.member_name, opinion.opinion);
            material = material.with(format!("OPINION {}", opinion.member_id), &block);
        }
        let parse = Arc::new(|exchange: Exchange<'_>| vec![replies::read_synthesis(exchange)]);
        self.build(
            QuestionKind::Synthesis,
            Value::Null,
            &material.with("FINDINGS", findings),
            replies::synthesis_schema(),
            parse,
        )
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
        matches!(self.subject, Subject::Draft { .. })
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
            Subject::Topic(topic) => PromptBlocks::default().with("TOPIC", topic),
            Subject::Draft { query, draft } => {
                PromptBlocks::default().with("QUERY", query).with("DRAFT", &text::cut(draft, draft_chars))
            }
        }
    }
}

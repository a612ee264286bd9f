//! What each node found out in a tick, and which of that decided its answer.
//!
//! No kind of node is known here. All that counts is what it tested, read and timed, and what
//! its children answered, so a user's own nodes are explained like the rest.

use std::collections::BTreeMap;

use prowl_tree::declare::Category;
use prowl_tree::expr::Term;

use super::words::clock;
use super::{OutlineNode, Reason};

/// The clauses that one reason spells out.
const MOST_CLAUSES: usize = 4;

/// One fact that an answer rests on.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Clause {
    pub(super) node: u32,
    pub(super) subject: String,
    pub(super) predicate: Predicate,
    /// Such as "health is 0.85".
    pub(super) values: Vec<String>,
    /// Whether it was otherwise when the node last checked.
    pub(super) is_news: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Predicate {
    /// Something that the subject is, or has become.
    State(&'static str),
    /// Words that follow the subject as they are.
    Words(String),
    /// The subject is a whole reason, in a node's own words.
    Nothing,
}

impl Clause {
    fn write(&self, as_change: bool) -> String {
        let mut text = match &self.predicate {
            Predicate::State(state) if as_change && self.is_news => {
                format!("{} became {state}", self.subject)
            }
            Predicate::State(state) => format!("{} is {state}", self.subject),
            Predicate::Words(words) => format!("{} {words}", self.subject),
            Predicate::Nothing => self.subject.clone(),
        };
        if !self.values.is_empty() {
            text = format!("{text} ({})", self.values.join(", "));
        }
        text
    }
}

/// How things stand for a node.
pub(super) fn reason(node: u32, clauses: &[Clause]) -> Option<Reason> {
    (!clauses.is_empty()).then(|| Reason {
        text: join(clauses.iter().map(|clause| clause.write(false))).into(),
        is_own: clauses.iter().any(|clause| clause.node == node),
    })
}

/// What has just changed or, if nothing has, how things stand.
pub(super) fn cause(clauses: &[Clause]) -> String {
    let has_news = clauses.iter().any(|clause| clause.is_news);
    join(
        clauses
            .iter()
            .filter(|clause| clause.is_news == has_news)
            .map(|clause| clause.write(true)),
    )
}

fn join(texts: impl Iterator<Item = String>) -> String {
    let mut distinct = Vec::new();
    for text in texts {
        if distinct.contains(&text) {
            continue;
        }
        if distinct.len() == MOST_CLAUSES {
            distinct.push("more".to_owned());
            break;
        }
        distinct.push(text);
    }
    match distinct.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => distinct.concat(),
    }
}

/// An answer that is compared from tick to tick.
#[derive(Clone, Default)]
struct Tracked<T> {
    last: Option<T>,
    /// The tick in which it last changed. Ticks count from 1.
    changed_in: u64,
}

impl<T: PartialEq + Copy> Tracked<T> {
    /// Gives whether it has changed in this tick.
    fn update(&mut self, answer: T, tick: u64) -> bool {
        if self.last.replace(answer).is_some_and(|last| last != answer) {
            self.changed_in = tick;
        }
        self.changed_in == tick
    }
}

/// What a node has found in one look, or in one tick of a run.
#[derive(Clone, Default)]
pub(super) struct Findings {
    tick: u64,
    /// The answer of its last test, with the terms that decided it.
    test: Option<(bool, Vec<Clause>)>,
    /// The last time that it checked, whether that had come, and whether it had only just.
    timer: Option<(f64, bool, bool)>,
    pub(super) fault: Option<String>,
    /// Why it fails, in its own words.
    pub(super) why: Option<String>,
    /// Such as "target is Player".
    pub(super) reads: Vec<String>,
    /// Why its children failed, or would.
    pub(super) against: Vec<Clause>,
    /// Why its children succeeded, or would.
    pub(super) favour: Vec<Clause>,
    /// The score that it gave its parent.
    pub(super) score: Option<f64>,
}

/// What the recorder remembers of one node.
#[derive(Clone, Default)]
pub(super) struct NodeHistory {
    findings: Findings,
    /// By their subjects, since a state machine has a test for each transition.
    terms: BTreeMap<String, Tracked<&'static str>>,
    is_due: Tracked<bool>,
    answer: Tracked<bool>,
    /// The tick in which it last entered.
    pub(super) entered_in: u64,
    /// The tick in which it was last looked at.
    pub(super) looked_in: u64,
    /// Why that look passed.
    pub(super) grounds: Vec<Clause>,
    /// The last reason that a node below gave for failing in this run, unless a success followed.
    pub(super) setback: Option<Clause>,
}

impl NodeHistory {
    pub(super) fn findings(&mut self, tick: u64) -> &mut Findings {
        if self.findings.tick != tick {
            self.findings = Findings {
                tick,
                ..Findings::default()
            };
        }
        &mut self.findings
    }

    /// A look or a run begins.
    pub(super) fn open(&mut self, tick: u64) {
        let score = self.findings(tick).score;
        self.findings = Findings {
            tick,
            score,
            ..Findings::default()
        };
    }

    /// Gives whether the term has changed in this tick.
    pub(super) fn note_term(&mut self, term: &Term, tick: u64) -> bool {
        let tracked = self.terms.entry(term.subject.clone()).or_default();
        tracked.update(term.state, tick)
    }

    pub(super) fn note_test(&mut self, answer: bool, clauses: Vec<Clause>, tick: u64) {
        self.findings(tick).test = Some((answer, clauses));
    }

    /// The terms that decided its last test in this tick.
    pub(super) fn last_terms(&mut self, tick: u64) -> Vec<Clause> {
        self.findings(tick)
            .test
            .clone()
            .map_or_else(Vec::new, |(_, terms)| terms)
    }

    pub(super) fn note_timer(&mut self, time: f64, is_due: bool, tick: u64) {
        let is_news = self.is_due.update(is_due, tick);
        self.findings(tick).timer = Some((time, is_due, is_news));
    }

    /// What has let a node go on so far in this tick.
    pub(super) fn support(&mut self, id: u32, node: &OutlineNode, tick: u64) -> Vec<Clause> {
        let mut clauses = self.last_terms(tick);
        let found = self.findings(tick);
        if let Some((_, true, true)) = found.timer {
            clauses.push(words(id, node, "ran out", true));
        }
        clauses.extend(found.favour.iter().cloned());
        clauses
    }

    /// Why a node gives this answer. It may be nothing, for one that succeeds.
    pub(super) fn verdict(
        &mut self,
        id: u32,
        node: &OutlineNode,
        passes: bool,
        tick: u64,
    ) -> Vec<Clause> {
        let is_news = self.answer.update(passes, tick);
        // An action's failure is an event, whatever it did the last time.
        let is_news = is_news || node.is(Category::Action);
        let found = self.findings(tick);
        if let Some(why) = found.why.clone().filter(|_| !passes) {
            return vec![Clause {
                node: id,
                subject: why,
                predicate: Predicate::Nothing,
                values: found.reads.iter().take(1).cloned().collect(),
                is_news,
            }];
        }
        let clauses = if passes {
            self.why_passed(id, node, tick)
        } else {
            self.why_failed(id, node, tick)
        };
        let predicate = match (node.is(Category::Condition), passes) {
            _ if !clauses.is_empty() => return clauses,
            (true, _) => Predicate::State(if passes { "true" } else { "false" }),
            (false, true) => return clauses,
            (false, false) if node.is(Category::Decorator) => {
                Predicate::Words("refused".to_owned())
            }
            (false, false) => Predicate::Words("failed".to_owned()),
        };
        // A condition's title is a statement, which must not be read as the reason itself.
        let subject = match predicate {
            Predicate::State(_) => format!("\"{}\"", node.title()),
            _ => node.title().to_owned(),
        };
        let values = self.findings.reads.clone();
        vec![Clause {
            node: id,
            subject,
            predicate,
            values,
            is_news,
        }]
    }

    fn why_passed(&mut self, id: u32, node: &OutlineNode, tick: u64) -> Vec<Clause> {
        let clauses = self.support(id, node, tick);
        match self.findings.timer {
            _ if !clauses.is_empty() => clauses,
            Some((time, false, _)) => vec![words(
                id,
                node,
                &format!("runs until {}", clock(time)),
                false,
            )],
            // As when it inverts its child.
            _ => self.findings.against.clone(),
        }
    }

    fn why_failed(&mut self, id: u32, node: &OutlineNode, tick: u64) -> Vec<Clause> {
        let found = self.findings(tick);
        match (&found.fault, &found.test, found.timer) {
            (Some(fault), ..) => vec![words(
                id,
                node,
                &format!("cannot work: {}", fault.trim_end_matches('.')),
                true,
            )],
            (_, Some((false, terms)), _) => terms.clone(),
            (.., Some((_, true, true))) => {
                let ran_out = words(id, node, "ran out", true);
                std::iter::once(ran_out)
                    .chain(found.against.iter().cloned())
                    .collect()
            }
            _ if !found.against.is_empty() => found.against.clone(),
            (.., Some((time, false, _)))
                if node.is(Category::Decorator) && found.favour.is_empty() =>
            {
                vec![words(
                    id,
                    node,
                    &format!("runs until {}", clock(time)),
                    false,
                )]
            }
            _ => found.favour.clone(),
        }
    }
}

pub(super) fn words(id: u32, node: &OutlineNode, words: &str, is_news: bool) -> Clause {
    Clause {
        node: id,
        subject: node.title().to_owned(),
        predicate: Predicate::Words(words.to_owned()),
        values: Vec::new(),
        is_news,
    }
}

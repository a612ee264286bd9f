//! Turns one tick's entries, exits and looks into timeline entries, with the cause of each switch.

use std::sync::Arc;

use prowl_tree::declare::Category;
use prowl_tree::runtime::{Exit, Firing};

use super::evidence::{Clause, NodeHistory, Predicate, cause, reason, words};
use super::moment::Entry;
use super::words::number;
use super::{Outline, Phase, Reason, Switch, Verdict};

/// The clauses that a node keeps of its children, which bounds what a loop piles up.
const MOST_KEPT: usize = 16;

/// An abort whose cause is not known until a node above it exits.
struct Abort {
    node: u32,
    /// Its place in `entries`.
    entry: usize,
}

#[derive(Default)]
pub(super) struct TickWriter {
    pub(super) outline: Arc<Outline>,
    pub(super) histories: Vec<NodeHistory>,
    /// Counted from 1.
    pub(super) tick: u64,
    /// This tick's entries, which are revised until it ends.
    pub(super) entries: Vec<Entry>,
    aborts: Vec<Abort>,
    /// Why the aborts that are under way happen, when they make way for another node.
    preemption: Option<Reason>,
    /// The nodes whose start a switch has explained.
    winners: Vec<u32>,
    /// For each node, its last child to finish in this tick.
    finished: Vec<(u32, u32)>,
    /// This tick's switches. They follow its entries, so that seeking to one shows its outcome.
    switches: Vec<Switch>,
}

impl TickWriter {
    pub(super) fn history(&mut self, node: u32) -> &mut NodeHistory {
        &mut self.histories[node as usize]
    }

    pub(super) fn enters(&mut self, node: u32) {
        let tick = self.tick;
        self.history(node).open(tick);
        self.history(node).entered_in = tick;
        self.history(node).setback = None;
        self.preemption = None;
        self.entries.push(Entry::Step(node, Phase::Running, None));
    }

    pub(super) fn looks(&mut self, node: u32) {
        let tick = self.tick;
        self.history(node).open(tick);
        self.history(node).looked_in = tick;
    }

    /// Ends a look, and gives what it found.
    pub(super) fn looked(&mut self, node: u32, passes: bool) -> Option<Verdict> {
        let clauses = self.judge(node, passes);
        let verdict = reason(node, &clauses).map(|reason| Verdict { passes, reason });
        self.history(node).grounds = clauses;
        verdict
    }

    pub(super) fn preempts(&mut self, winner: u32, loser: Option<u32>) {
        let (outline, tick) = (self.outline.clone(), self.tick);
        let score = |writer: &mut Self, node| writer.history(node).findings(tick).score;
        let scores = score(self, winner).zip(loser.and_then(|loser| score(self, loser)));
        let grounds = &self.history(winner).grounds;
        let why = match scores {
            Some((high, low)) if !grounds.iter().any(|clause| clause.is_news) => {
                format!("it scored {} against {}", number(high), number(low))
            }
            _ => cause(grounds),
        };
        let title = outline.branch_title(winner);
        let what = match loser {
            Some(loser) => format!("{title} aborted {}", outline.branch_title(loser)),
            None => format!("{title} took over"),
        };
        let switch = Switch {
            node: winner,
            phase: Phase::Aborted,
            what,
            why,
        };
        self.preemption = Some(Reason {
            text: switch.to_string().into(),
            is_own: false,
        });
        self.winners.push(winner);
        self.switches.push(switch);
    }

    /// `first` is the number of the root of the machine's program.
    pub(super) fn fires(&mut self, firing: Firing<'_>, first: u32) {
        let (outline, tick) = (self.outline.clone(), self.tick);
        let [from, to] = [firing.from, firing.to].map(|state| first + state.number());
        let title = outline.node(from).title();
        let mut causes =
            Vec::from_iter(firing.event.map(|event| format!("the event {event} came")));
        causes.extend(firing.result.map(|succeeded| match succeeded {
            true => format!("{title} succeeded"),
            false => match cause(&self.history(from).findings(tick).against) {
                why if why.is_empty() => format!("{title} failed"),
                why => format!("{title} failed, as {why}"),
            },
        }));
        causes.extend(
            firing
                .has_waited
                .then(|| format!("the time in {title} was up")),
        );
        if let Some(machine) = outline.node(from).parent.filter(|_| firing.has_tested) {
            causes.push(cause(&self.history(machine).last_terms(tick)));
        }
        let switch = Switch {
            node: to,
            phase: Phase::Running,
            what: format!("{title} went to {}", outline.node(to).title()),
            why: causes.join(" and "),
        };
        let owner = outline.node(from).parent.filter(|_| firing.is_from_any);
        if let Some(transition) = outline.transitions(owner.unwrap_or(from)).nth(firing.place) {
            let why = Reason {
                text: switch.why.as_str().into(),
                is_own: true,
            };
            self.entries
                .push(Entry::Step(transition, Phase::Succeeded, Some(why)));
        }
        self.preemption = Some(Reason {
            text: switch.to_string().into(),
            is_own: false,
        });
        self.winners.push(to);
        self.switches.push(switch);
    }

    pub(super) fn exits(&mut self, node: u32, exit: Exit) {
        if exit == Exit::Abort {
            if self.preemption.is_none() {
                self.aborts.push(Abort {
                    node,
                    entry: self.entries.len(),
                });
            }
            return self
                .entries
                .push(Entry::Step(node, Phase::Aborted, self.preemption.clone()));
        }
        let (outline, succeeds) = (self.outline.clone(), exit == Exit::Success);
        // A transition has said how its state ended.
        let is_told = self.preemption.take().is_some() && outline.node(node).is_state();
        let clauses = self.judge(node, succeeds);
        let with_setback = self.trace_setback(node, succeeds, &clauses);
        let (phase, ending) = if succeeds {
            (Phase::Succeeded, None)
        } else {
            (Phase::Failed, reason(node, &with_setback))
        };
        self.entries.push(Entry::Step(node, phase, ending));

        let has_lasted = self.history(node).entered_in != self.tick;
        if !self.explain_aborts(node, &clauses) && has_lasted && !is_told {
            self.tell_ending(node, phase, &with_setback);
        }
        if let Some(parent) = outline.node(node).parent {
            self.finished.retain(|(above, _)| *above != parent);
            self.finished.push((parent, node));
        }
    }

    /// Ends the tick. `running` lists the nodes that still run, parents first.
    pub(super) fn close(&mut self, running: &[u32]) -> Vec<Entry> {
        let outline = self.outline.clone();
        if let Some(outermost) = self.aborts.last().map(|abort| abort.node) {
            match outline.node(outermost).parent {
                Some(parent) => drop(self.explain_aborts(parent, &[])),
                None => self.tell(
                    outermost,
                    Phase::Aborted,
                    "The tree stopped".to_owned(),
                    String::new(),
                ),
            }
        }
        for &node in running {
            let is_told = outline
                .lineage(node)
                .any(|above| self.winners.contains(&above));
            if self.history(node).entered_in == self.tick && !is_told && outline.is_branch(node) {
                self.tell_start(node, running);
            }
        }
        self.aborts.clear();
        self.winners.clear();
        self.finished.clear();
        self.preemption = None;
        let switches = self
            .switches
            .drain(..)
            .map(|switch| Entry::Switch(switch.into()));
        self.entries.drain(..).chain(switches).collect()
    }

    /// Finds why `node` answers as it does, and tells its parent.
    fn judge(&mut self, node: u32, passes: bool) -> Vec<Clause> {
        let (info, tick) = (self.outline.node(node), self.tick);
        let clauses = self.histories[node as usize].verdict(node, info, passes, tick);
        if let Some(parent) = info.parent {
            let found = self.histories[parent as usize].findings(tick);
            let kept = if passes {
                &mut found.favour
            } else {
                &mut found.against
            };
            kept.extend(clauses.iter().cloned());
            kept.drain(..kept.len().saturating_sub(MOST_KEPT));
        }
        clauses
    }

    /// Passes a node's setback up, and gives its `clauses` with that first. So a failure keeps its
    /// first cause, though a fallback failed later or a decorator made a success of it.
    fn trace_setback(&mut self, node: u32, succeeds: bool, clauses: &[Clause]) -> Vec<Clause> {
        let info = self.outline.node(node);
        let is_own =
            |clause: &&Clause| clause.node == node && clause.predicate == Predicate::Nothing;
        let own = clauses.iter().find(is_own).cloned();
        let setback = own.or(self.histories[node as usize].setback.take());
        let setback = setback.filter(|_| !succeeds || info.is(Category::Decorator));
        if let Some(parent) = info.parent.filter(|_| succeeds || setback.is_some()) {
            self.histories[parent as usize].setback.clone_from(&setback);
        }
        let mut clauses = clauses.to_vec();
        if let Some(mut setback) = setback {
            setback.is_news = clauses.iter().any(|clause| clause.is_news);
            clauses.insert(0, setback);
        }
        clauses
    }

    /// Blames the aborts under `node` on what ended it. Gives whether there were any.
    fn explain_aborts(&mut self, node: u32, clauses: &[Clause]) -> bool {
        let outline = self.outline.clone();
        let is_below = |abort: &mut Abort| outline.lineage(abort.node).any(|above| above == node);
        let aborts: Vec<_> = self.aborts.extract_if(.., is_below).collect();
        let Some(outermost) = aborts.last().map(|abort| abort.node) else {
            return false;
        };
        let finisher = self.finished.iter().find(|(parent, _)| *parent == node);
        let why = match finisher {
            Some(&(_, child)) if !clauses.iter().any(|clause| clause.is_news) => {
                cause(&[words(child, outline.node(child), "finished", true)])
            }
            _ => cause(clauses),
        };
        let ending = (!why.is_empty()).then(|| Reason {
            text: why.as_str().into(),
            is_own: false,
        });
        for abort in &aborts {
            self.entries[abort.entry] = Entry::Step(abort.node, Phase::Aborted, ending.clone());
        }
        // What is cut short within one tick never showed as running.
        if self.history(outermost).entered_in != self.tick {
            let subject = if outline.node(node).name.is_some() {
                node
            } else {
                outermost
            };
            let what = format!("{} was aborted", outline.branch_title(subject));
            self.tell(subject, Phase::Aborted, what, why);
        }
        true
    }

    /// Tells of a branch that ends, and of the action whose failure may be behind that.
    fn tell_ending(&mut self, node: u32, phase: Phase, clauses: &[Clause]) {
        let outline = self.outline.clone();
        let is_failed_action = phase == Phase::Failed
            && outline.node(node).is(Category::Action)
            && clauses.iter().any(|clause| clause.node == node);
        if !is_failed_action && !outline.is_branch(node) {
            return;
        }
        // One line serves for a result that is passed up, and the outermost branch says most.
        self.switches.pop_if(|last| {
            last.phase == phase && outline.lineage(last.node).any(|above| above == node)
        });
        let title = outline.branch_title(node);
        let what = format!(
            "{title} {}",
            if phase == Phase::Failed {
                "failed"
            } else {
                "succeeded"
            }
        );
        let why = if phase == Phase::Failed {
            cause(clauses)
        } else {
            String::new()
        };
        match why.strip_prefix(&what) {
            Some(_) => self.tell(node, phase, why, String::new()),
            None => self.tell(node, phase, what, why),
        }
    }

    fn tell_start(&mut self, node: u32, running: &[u32]) {
        let (outline, tick) = (self.outline.clone(), self.tick);
        let mut clauses = Vec::new();
        // Only its own gates count, and not all that its descendants happened to check.
        let inner = |above: &u32| {
            let child = running
                .iter()
                .find(|id| outline.node(**id).parent == Some(*above));
            child
                .copied()
                .filter(|_| outline.node(*above).is(Category::Decorator))
        };
        for below in std::iter::successors(Some(node), inner) {
            clauses.extend(
                self.history(below)
                    .support(below, outline.node(below), tick),
            );
        }
        if let Some(parent) = outline.node(node).parent.filter(|_| clauses.is_empty()) {
            let found = self.history(parent).findings(tick);
            clauses = [&found.against[..], &found.favour].concat();
        }
        self.winners.push(node);
        self.tell(
            node,
            Phase::Running,
            format!("{} started", outline.branch_title(node)),
            cause(&clauses),
        );
    }

    fn tell(&mut self, node: u32, phase: Phase, what: String, why: String) {
        self.switches.push(Switch {
            node,
            phase,
            what,
            why,
        });
    }
}

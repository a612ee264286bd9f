//! Observes an agent, and writes its timeline.

use std::collections::HashMap;
use std::sync::Arc;

use prowl_tree::blackboard::{Key, Memory, Slot, Value};
use prowl_tree::declare::NodeId;
use prowl_tree::expr::Term;
use prowl_tree::runtime::{Event, Exit, Instance, Observer, Program, Time};

use super::evidence::{Clause, NodeHistory, Predicate};
use super::moment::Entry;
use super::words::{NameValue, show};
use super::writer::TickWriter;
use super::{KeyState, Outline, Phase, Switch, Timeline, Verdict};

/// The keys that are followed besides those that the tree declares.
const MOST_LOOSE_KEYS: usize = 256;
/// Seconds by which a clock must go back to count as restarted.
const CLOCK_SLACK: f64 = 1.0;
/// The values that a node's reason lists.
const MOST_READS: usize = 4;

/// Records one agent at a time, and any number in turn.
pub struct Recorder {
    timeline: Timeline,
    namer: NameValue,
    agent: String,
    program: Option<Arc<Program>>,
    writer: TickWriter,
    /// For each node, whether it runs, and what the latest look found. The timeline lags in a tick.
    nodes: Vec<(bool, Option<Verdict>)>,
    /// The slots that have names. They are the timeline's first keys.
    slots: Vec<Slot>,
    /// The rest of its keys.
    loose_keys: Vec<Key>,
    /// The first node of each subtree that was chosen at run time, by its owner and fingerprint.
    grafts: HashMap<(u32, u64), u32>,
    /// The owners of such subtrees that the present event is inside.
    owners: Vec<u32>,
    /// What is added to the agent's clock to give the timeline's, which never goes back.
    offset: Option<f64>,
    is_ticking: bool,
}

impl Recorder {
    /// A recorder with an empty timeline.
    pub fn new(namer: NameValue) -> Self {
        Self {
            timeline: Timeline::default(),
            namer,
            agent: String::new(),
            program: None,
            writer: TickWriter::default(),
            nodes: Vec::new(),
            slots: Vec::new(),
            loose_keys: Vec::new(),
            grafts: HashMap::new(),
            owners: Vec::new(),
            offset: None,
            is_ticking: false,
        }
    }

    /// What it has recorded, up to the end of the last tick.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// From now on, events come from the agent of that name. The timeline keeps the last one's past.
    pub fn turn_to(&mut self, agent: &str) {
        let timeline = std::mem::take(&mut self.timeline);
        *self = Self {
            timeline,
            agent: agent.to_owned(),
            ..Self::new(self.namer)
        };
    }

    /// The agent's clock is about to jump, as it does on a restart or a load.
    pub fn restarted(&mut self) {
        self.offset = None;
    }

    /// Notes something that happened to the agent as a whole.
    pub fn note(&mut self, what: String) {
        let switch = Switch {
            node: 0,
            phase: Phase::Unvisited,
            what,
            why: String::new(),
        };
        self.timeline.push(Entry::Switch(switch.into()));
    }

    /// Catches up with an agent between its ticks. Call it each frame: values change while it sleeps.
    pub fn sample(&mut self, instance: &Instance, memory: &dyn Memory, now: f64) {
        if self.is_ticking {
            return;
        }
        let time = self.timeline.head().time;
        if self
            .offset
            .is_some_and(|offset| now + offset < time - CLOCK_SLACK)
        {
            self.restarted();
        }
        let is_first = self.timeline.end() == 0;
        let offset = *self
            .offset
            .get_or_insert(if is_first { 0.0 } else { time - now });
        if now + offset > time {
            self.timeline.push(Entry::Time(now + offset));
        }
        if !self
            .program
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(known, instance.program()))
        {
            self.adopt(instance.program(), memory);
        }
        self.catch_up(instance, memory);
    }

    /// Follows these keys too, such as those of a board that the tree does not declare.
    pub fn add_keys(&mut self, keys: impl IntoIterator<Item = Key>, memory: &dyn Memory) {
        let Some(program) = self.program.clone() else {
            return;
        };
        for key in keys {
            let is_known = program.layout().find(&key).is_some() || self.loose_keys.contains(&key);
            if !is_known && self.loose_keys.len() < MOST_LOOSE_KEYS {
                self.add_key(&key, "", false, &memory.read_key(&key));
                self.loose_keys.push(key);
            }
        }
    }

    /// The slot behind one of the timeline's present keys, unless the tree does not declare it.
    pub fn slot_of(&self, key: usize) -> Option<Slot> {
        self.slots.get(key).copied()
    }

    fn adopt(&mut self, program: &Arc<Program>, memory: &dyn Memory) {
        let nodes = Outline::nodes_of(program, 0, None);
        self.nodes = vec![(false, None); nodes.len()];
        self.writer = TickWriter::default();
        self.writer
            .histories
            .resize(nodes.len(), NodeHistory::default());
        self.writer.outline = Arc::new(Outline {
            agent: self.agent.clone(),
            nodes,
        });
        self.timeline.push(Entry::Tree(self.writer.outline.clone()));
        self.program = Some(program.clone());
        self.grafts.clear();
        self.loose_keys.clear();
        self.slots.clear();
        for (slot, info) in program
            .layout()
            .slots()
            .filter(|(_, info)| !info.key.as_str().is_empty())
        {
            self.add_key(
                &info.key,
                &info.value_type.to_string(),
                !info.is_shared,
                &memory.read(slot),
            );
            self.slots.push(slot);
        }
        self.note(format!("Watching {}", self.agent));
    }

    fn add_key(&mut self, key: &Key, value_type: &str, is_private: bool, value: &Value) {
        self.timeline.push(Entry::Key(Box::new(KeyState {
            name: key.as_str().into(),
            value_type: value_type.into(),
            is_private,
            value: show(value, self.namer).into(),
            changed_at: None,
        })));
    }

    /// Records whatever has changed with no event.
    fn catch_up(&mut self, instance: &Instance, memory: &dyn Memory) {
        let declared = self.slots.iter().map(|slot| memory.read(*slot));
        let values = declared.chain(self.loose_keys.iter().map(|key| memory.read_key(key)));
        for (key, value) in values.enumerate() {
            let text = show(&value, self.namer);
            if *self.timeline.head().keys[key].value != text {
                self.timeline.push(Entry::Value(key as u32, text.into()));
            }
        }
        let mut found = Vec::new();
        self.find_running(instance, 0, &mut found);
        found.sort_unstable();
        self.writer
            .entries
            .drain(..)
            .for_each(|graft| self.timeline.push(graft));
        for node in 0..self.nodes.len() as u32 {
            let is_held = found.binary_search(&(node, true)).is_ok();
            let is_running = is_held || found.binary_search(&(node, false)).is_ok();
            if std::mem::replace(&mut self.nodes[node as usize].0, is_running) != is_running {
                self.nodes[node as usize].1 = None;
                let phase = if is_running {
                    Phase::Running
                } else {
                    Phase::Aborted
                };
                self.timeline.push(Entry::Found(node, phase));
            }
            if self.timeline.head().marks[node as usize].is_held != is_held {
                self.timeline.push(Entry::Held(node, is_held));
            }
        }
    }

    /// Lists the running nodes, each with whether it is uninterruptible.
    fn find_running(&mut self, instance: &Instance, first: u32, found: &mut Vec<(u32, bool)>) {
        let running = instance
            .program()
            .nodes()
            .filter(|(id, _)| instance.is_running(*id));
        found.extend(running.map(|(id, _)| (first + id.number(), instance.is_holding(id))));
        instance.visit_nested(&mut |owner, nested| {
            let first = self.graft(first + owner.number(), nested.program());
            self.find_running(nested, first, found);
        });
    }

    /// The number of the root of `program` where `owner` runs it.
    fn graft(&mut self, owner: u32, program: &Program) -> u32 {
        *self
            .grafts
            .entry((owner, program.fingerprint()))
            .or_insert_with(|| {
                let first = self.nodes.len() as u32;
                let nodes = Outline::nodes_of(program, first, Some(owner));
                Arc::make_mut(&mut self.writer.outline)
                    .nodes
                    .extend_from_slice(&nodes);
                self.nodes
                    .resize(self.writer.outline.nodes.len(), (false, None));
                self.writer
                    .histories
                    .resize(self.nodes.len(), NodeHistory::default());
                self.writer.entries.push(Entry::Graft(nodes.into()));
                first
            })
    }

    fn stepped(&mut self, node: u32, exit: Option<Exit>) {
        self.nodes[node as usize] = (exit.is_none(), None);
        match exit {
            Some(exit) => self.writer.exits(node, exit),
            None => self.writer.enters(node),
        }
    }

    fn set_look(&mut self, node: u32, verdict: Option<Verdict>) {
        if self.nodes[node as usize].1 != verdict {
            self.nodes[node as usize].1.clone_from(&verdict);
            self.writer.entries.push(Entry::Look(node, verdict));
        }
    }

    fn tested(&mut self, node: u32, answer: bool, terms: &[Term]) {
        let (tick, namer) = (self.writer.tick, self.namer);
        let history = self.writer.history(node);
        let clauses = terms.iter().filter_map(|term| {
            let is_news = history.note_term(term, tick);
            let operands = term.operands.iter();
            term.is_decisive.then(|| Clause {
                node,
                subject: term.subject.clone(),
                predicate: Predicate::State(term.state),
                values: operands
                    .map(|(text, value)| format!("{text} is {}", show(value, namer)))
                    .collect(),
                is_news,
            })
        });
        let clauses = clauses.collect();
        history.note_test(answer, clauses, tick);
    }

    fn read(&mut self, node: u32, key: &Key, value: &Value) {
        let tick = self.writer.tick;
        let text = format!("{key} is {}", show(value, self.namer));
        let reads = &mut self.writer.history(node).findings(tick).reads;
        if !key.as_str().is_empty() && reads.len() < MOST_READS && !reads.contains(&text) {
            reads.push(text);
        }
    }

    fn wrote(&mut self, slot: Slot, value: &Value) {
        if let Some(key) = self.slots.iter().position(|known| *known == slot) {
            let text = show(value, self.namer);
            let earlier = self
                .writer
                .entries
                .iter()
                .rev()
                .find_map(|entry| match entry {
                    Entry::Value(written, text) if *written as usize == key => Some(text),
                    _ => None,
                });
            if **earlier.unwrap_or(&self.timeline.head().keys[key].value) != text {
                self.writer
                    .entries
                    .push(Entry::Value(key as u32, text.into()));
            }
        }
    }
}

impl Observer for Recorder {
    fn begin(&mut self, instance: &Instance, memory: &dyn Memory, time: Time) {
        // Only a panic leaves a tick open.
        if std::mem::take(&mut self.is_ticking) {
            (self.program, self.owners) = (None, Vec::new());
        }
        if self.offset.is_none() {
            self.sample(instance, memory, time.now - time.delta);
        }
        self.sample(instance, memory, time.now);
        self.writer.tick += 1;
        self.is_ticking = true;
    }

    fn observe(&mut self, program: &Program, event: Event<'_>) {
        if !self.is_ticking {
            return;
        }
        if let Event::Unnests = event {
            self.owners.pop();
            return;
        }
        let first = self
            .owners
            .last()
            .copied()
            .map_or(0, |owner| self.graft(owner, program));
        let (tick, number) = (self.writer.tick, |node: NodeId| first + node.number());
        match event {
            Event::Entered(node) => self.stepped(number(node), None),
            Event::Exited(node, exit) => self.stepped(number(node), Some(exit)),
            Event::Looks(node) => self.writer.looks(number(node)),
            Event::Refused(node) | Event::Passed(node) => {
                let verdict = self
                    .writer
                    .looked(number(node), matches!(event, Event::Passed(_)));
                self.set_look(number(node), verdict);
            }
            Event::Preempts(winner) => {
                let siblings = program
                    .node(winner)
                    .parent
                    .map_or(&[][..], |parent| &program.node(parent).children);
                let loser = siblings
                    .iter()
                    .map(|node| number(*node))
                    .find(|node| *node != number(winner) && self.nodes[*node as usize].0);
                self.writer.preempts(number(winner), loser);
            }
            Event::Fires(firing) => self.writer.fires(firing, first),
            Event::Tested(node, answer, terms) => self.tested(number(node), answer, terms),
            Event::Read(node, slot, value) => {
                self.read(number(node), &program.layout().info(slot).key, value)
            }
            Event::Timed(node, time, is_due) => {
                let time = time + self.offset.unwrap_or_default();
                self.writer
                    .history(number(node))
                    .note_timer(time, is_due, tick);
            }
            Event::Scored(node, score) => {
                self.writer.history(number(node)).findings(tick).score = Some(score)
            }
            Event::Faulted(node, message) => {
                self.writer.history(number(node)).findings(tick).fault = Some(message.to_owned())
            }
            Event::Reasoned(node, why) => {
                self.writer.history(number(node)).findings(tick).why = Some(why.to_owned())
            }
            Event::Wrote(_, slot, value) if self.owners.is_empty() => self.wrote(slot, value),
            Event::Nests(owner) => self.owners.push(number(owner)),
            Event::Wrote(..) | Event::Unnests => {}
        }
    }

    fn end(&mut self, instance: &Instance, memory: &dyn Memory) {
        if !std::mem::take(&mut self.is_ticking) {
            return;
        }
        let all = 0..self.nodes.len() as u32;
        for node in all.clone() {
            if self.writer.history(node).looked_in != self.writer.tick {
                self.set_look(node, None);
            }
        }
        let running: Vec<_> = all.filter(|node| self.nodes[*node as usize].0).collect();
        self.writer
            .close(&running)
            .into_iter()
            .for_each(|entry| self.timeline.push(entry));
        self.catch_up(instance, memory);
    }
}

//! One agent alone, for the tests of nodes.

#![allow(missing_docs)]

use std::rc::Rc;
use std::sync::Arc;

use crate::blackboard::{Alarm, AlarmPanel, Board, Key, Value, View};
use crate::compile::{Compiled, Files, Registry, compile};
use crate::host::{BareHost, Host};
use crate::nodes::basic_registry;
use crate::runtime::{
    Event, EventError, Exit, Instance, Observer, Program, Status, Surroundings, Time,
};
use crate::save::{self, SavedAgent, SavedBoard};
use crate::scheduler::Clock;

/// Files by path.
pub struct Folder<'a>(pub &'a [(&'a str, &'a str)]);

impl Files for Folder<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let file = self.0.iter().find(|(name, _)| *name == path);
        file.map(|(_, text)| text.as_bytes().to_vec())
            .ok_or("no such file".into())
    }
}

/// Compiles `text`, which may use `files`, with the nodes of `registry`.
pub fn compile_for(registry: &Registry, text: &str, files: &[(&str, &str)]) -> Compiled {
    compile("main", text, registry, &Folder(files))
}

/// The text of a tree.
pub fn tree(keys: &str, root: &str) -> String {
    format!("Tree(blackboard: {{{keys}}}, root: {root})")
}

/// The program of a tree that has no errors.
pub fn program_of(compiled: Compiled) -> Arc<Program> {
    compiled
        .program
        .unwrap_or_else(|| panic!("{:#?}", compiled.diagnostics))
}

/// The messages of a tree's errors and warnings, but for unused keys.
pub fn messages_of(compiled: Compiled) -> Vec<String> {
    let messages = compiled.diagnostics.into_iter().map(|found| found.message);
    messages
        .filter(|message| !message.contains("never used"))
        .collect()
}

pub fn compile_with(text: &str, files: &[(&str, &str)]) -> Compiled {
    compile_for(&basic_registry(), text, files)
}

pub fn program(text: &str, files: &[(&str, &str)]) -> Arc<Program> {
    program_of(compile_with(text, files))
}

pub fn problems(keys: &str, root: &str) -> Vec<String> {
    messages_of(compile_with(&tree(keys, root), &[]))
}

/// The nodes and keys of `old` that have no counterpart in `new`.
pub fn without_a_place(old: &Program, new: &Program) -> Vec<String> {
    let matching = new.matching_from(old.outline());
    let nodes = old.nodes().filter(|(id, _)| matching.node(id.0).is_none());
    let keys = old.outline().keys.iter();
    let keys = keys.filter(|key| matching.slot(key.owner, &key.name, key.is_shared).is_none());
    let nodes = nodes.map(|(_, node)| format!("{}:{}: {}", node.path, node.line, node.title()));
    nodes.chain(keys.map(|key| key.name.to_string())).collect()
}

/// Notes the nodes that have a `name`: `+a` entered, `a!` succeeded, `a?` failed, `a~` aborted.
#[derive(Default)]
struct Trace(Vec<String>);

impl Observer for Trace {
    fn observe(&mut self, program: &Program, event: Event<'_>) {
        let (node, before, after) = match event {
            Event::Entered(node) => (node, "+", ""),
            Event::Exited(node, Exit::Success) => (node, "", "!"),
            Event::Exited(node, Exit::Failure) => (node, "", "?"),
            Event::Exited(node, Exit::Abort) => (node, "", "~"),
            _ => return,
        };
        self.0.extend(
            program
                .node(node)
                .name
                .as_ref()
                .map(|name| format!("{before}{name}{after}")),
        );
    }
}

/// An agent that sleeps as it would in a scheduler.
pub struct TestAgent<H = BareHost> {
    pub host: H,
    /// The root's result at the last tick.
    pub status: Status,
    /// The ticks that were not slept through.
    pub ticks: usize,
    /// What could not be kept when it was loaded.
    pub losses: Vec<String>,
    instance: Instance,
    view: Rc<View>,
    panel: AlarmPanel,
    time: Time,
}

impl TestAgent {
    pub fn new(keys: &str, root: &str) -> Self {
        Self::with_host(keys, root, BareHost)
    }
}

impl<H: Host> TestAgent<H> {
    pub fn with_host(keys: &str, root: &str, host: H) -> Self {
        Self::of(program(&tree(keys, root), &[]), host)
    }

    pub fn of(program: Arc<Program>, host: H) -> Self {
        let panel = AlarmPanel::new(vec![0].into());
        let view = View::attach(
            &Board::new(),
            program.layout(),
            Some(Alarm {
                panel: panel.clone(),
                index: 0,
            }),
        );
        Self {
            host,
            status: Status::Running,
            ticks: 0,
            losses: Vec::new(),
            instance: Instance::new(program, 1),
            view,
            panel,
            time: Time::default(),
        }
    }

    /// Lets `delta` seconds pass, and gives the trace of the named nodes.
    pub fn step(&mut self, delta: f64) -> String {
        self.time = Time {
            now: self.time.now + delta,
            delta,
        };
        let changed = std::mem::take(&mut self.panel.borrow_mut()[0]);
        let mut trace = Trace::default();
        if self.instance.rest().is_over(self.time.now)
            || self.instance.is_disturbed(changed, &*self.view)
        {
            self.status = self.instance.tick(
                Surroundings::new(&*self.view, &mut self.host, self.time).observed_by(&mut trace),
            );
            self.ticks += 1;
        }
        trace.0.join(" ")
    }

    /// Whether a write since the last step has rung its alarm.
    pub fn is_alarmed(&self) -> bool {
        self.panel.borrow()[0] != 0
    }

    /// The traces of `count` steps of one second, with `|` between them.
    pub fn seconds(&mut self, count: usize) -> String {
        (0..count)
            .map(|_| self.step(1.0))
            .collect::<Vec<_>>()
            .join("|")
    }

    pub fn abort(&mut self) -> String {
        let mut trace = Trace::default();
        self.instance.abort(
            Surroundings::new(&*self.view, &mut self.host, self.time).observed_by(&mut trace),
        );
        trace.0.join(" ")
    }

    /// Saves the agent, and loads it into a new one on `host`.
    pub fn reloaded<N: Host>(&mut self, host: N) -> TestAgent<N> {
        self.reloaded_into(self.instance.program().clone(), host)
    }

    /// As [`Self::reloaded`], with another version of the tree.
    pub fn reloaded_into<N: Host>(&mut self, program: Arc<Program>, host: N) -> TestAgent<N> {
        let surroundings = Surroundings::new(&*self.view, &mut self.host, self.time);
        let mut saved = SavedAgent {
            tree: Some(self.instance.snapshot(surroundings)),
            clock: Clock::default(),
            board: SavedBoard::new(self.view.board(), &mut self.host),
        };
        saved.clock.now = self.time.now;
        let mut loaded = TestAgent {
            time: self.time,
            ..TestAgent::of(program, host)
        };
        let tree = Some((&loaded.instance, &*loaded.view));
        let saved = SavedAgent::from_bytes(&saved.to_bytes()).unwrap();
        loaded.losses = saved.restore(loaded.view.board(), tree, &mut loaded.host);
        loaded
    }

    /// Moves the agent to another version of its tree, as saving the file does.
    pub fn hot_reloaded(mut self, program: Arc<Program>) -> Self {
        let alarm = Some(Alarm {
            panel: self.panel.clone(),
            index: 0,
        });
        let surroundings = Surroundings::new(&*self.view, &mut self.host, self.time);
        let handover = self.instance.hand_over(&program, surroundings);
        let (instance, view, losses) = save::reload(
            (self.instance, self.view),
            handover,
            program,
            alarm,
            &mut self.host,
            self.time,
        );
        Self {
            instance,
            view,
            losses,
            ..self
        }
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> &mut Self {
        self.view.board().set(&Key::new(key), value.into()).unwrap();
        self
    }

    pub fn send(&mut self, event: &str, value: impl Into<Value>) -> Result<&mut Self, EventError> {
        self.instance
            .send_event(&*self.view, event, &value.into())?;
        Ok(self)
    }

    pub fn get(&self, key: &str) -> Value {
        self.view.board().get(&Key::new(key))
    }
}

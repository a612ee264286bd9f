//! The real compiler, blackboard and scheduler, with one agent.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use prowl_tree::blackboard::{Board, Key, Value, View};
use prowl_tree::compile::{Files, compile};
use prowl_tree::host::BareHost;
use prowl_tree::nodes::basic_registry;
use prowl_tree::runtime::{Event, Exit, Instance, Observer, Program, Rest, Surroundings, Time};
use prowl_tree::save::{SavedAgent, SavedBoard};
use prowl_tree::scheduler::{Scheduled, Scheduler, Ticket};

use crate::shapes::{SUBTREE, Shape, Step, Trace};

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    Sleeping,
    Polling,
}

/// The trace, and the same in words, which hold across edits.
#[derive(Default)]
struct Recorder(Vec<Trace>, Vec<String>);

impl Observer for Recorder {
    fn observe(&mut self, program: &Program, event: Event<'_>) {
        let is_hold = |node| program.node(node).declaration.name == "Hold";
        self.1.extend(match event {
            Event::Entered(node) => Some(format!("+{}", program.node(node).label)),
            Event::Exited(node, exit) => Some(format!("{exit:?} {}", program.node(node).label)),
            // The only look that leaves a mark.
            Event::Looks(node) if is_hold(node) => Some("Hold".to_owned()),
            _ => None,
        });
        self.0.push(match event {
            Event::Entered(node) => Trace::Entered(node.index()),
            Event::Exited(node, exit) => Trace::Exited(
                node.index(),
                (exit != Exit::Abort).then_some(exit == Exit::Success),
            ),
            Event::Wrote(_, slot, value) => Trace::Wrote(
                program.layout().info(slot).key.to_string(),
                value.as_number().map(|number| number as i64),
            ),
            _ => return,
        });
    }
}

struct Npc {
    instance: Instance,
    view: OnceCell<Rc<View>>,
    recorder: RefCell<Recorder>,
    mode: Mode,
}

impl Npc {
    fn with<T>(&self, time: Time, work: impl FnOnce(&Instance, Surroundings<'_>) -> T) -> T {
        let (view, recorder) = (self.view.get().unwrap(), &mut *self.recorder.borrow_mut());
        work(
            &self.instance,
            Surroundings::new(&**view, &mut BareHost, time).observed_by(recorder),
        )
    }
}

impl Scheduled for Npc {
    fn is_disturbed(&self, changed: u64) -> bool {
        self.instance
            .is_disturbed(changed, &**self.view.get().unwrap())
    }

    fn tick(&self, time: Time) -> Option<Rest> {
        self.with(time, |instance, world| instance.tick(world));
        Some(if self.mode == Mode::Sleeping {
            self.instance.rest()
        } else {
            Rest::NONE
        })
    }
}

struct OneSubtree;

impl Files for OneSubtree {
    fn read(&self, _: &str) -> Result<Vec<u8>, String> {
        Ok(SUBTREE.into())
    }
}

pub struct Runner {
    scheduler: Scheduler<Npc>,
    npc: Rc<Npc>,
    board: Rc<Board>,
    ticket: Ticket,
    interval: f64,
}

impl Runner {
    pub fn new(tree: &Shape, mode: Mode) -> Self {
        let compiled = compile("main", &tree.to_file(), &basic_registry(), &OneSubtree);
        Self::of(
            compiled
                .program
                .unwrap_or_else(|| panic!("{:?}", compiled.diagnostics)),
            mode,
            1,
        )
    }

    fn of(program: Arc<Program>, mode: Mode, seed: u64) -> Self {
        let (scheduler, board) = (Scheduler::default(), Board::new());
        let npc = Rc::new(Npc {
            instance: Instance::new(program.clone(), seed),
            view: OnceCell::new(),
            recorder: RefCell::new(Recorder::default()),
            mode,
        });
        let ticket = scheduler.add(npc.clone());
        npc.view
            .get_or_init(|| View::attach(&board, program.layout(), Some(scheduler.alarm(ticket))));
        Self {
            scheduler,
            npc,
            board,
            ticket,
            interval: 0.0,
        }
    }

    pub fn with_interval(self, interval: f64) -> Self {
        self.scheduler.set_interval(self.ticket, interval);
        Self { interval, ..self }
    }

    /// A new agent of the same tree, with another seed.
    pub fn successor(&self) -> Self {
        Self::of(self.program(), self.npc.mode, 2).with_interval(self.interval)
    }

    pub fn program(&self) -> Arc<Program> {
        self.npc.instance.program().clone()
    }

    pub fn step(&self, step: &Step) -> Vec<Trace> {
        for (key, value) in &step.writes {
            self.board
                .set(&Key::new(&format!("k{key}")), Value::from(*value))
                .unwrap();
        }
        for event in &step.events {
            let view = self.npc.view.get().unwrap();
            _ = self
                .npc
                .instance
                .send_event(&**view, &format!("e{event}"), &Value::Unset);
        }
        self.scheduler.step(step.delta);
        std::mem::take(&mut self.npc.recorder.borrow_mut().0)
    }

    /// What it has entered and exited since this was last asked.
    pub fn history(&self) -> Vec<String> {
        std::mem::take(&mut self.npc.recorder.borrow_mut().1)
    }

    pub fn stop(&self) -> Vec<Trace> {
        self.npc
            .with(Time::default(), |instance, world| instance.abort(world));
        std::mem::take(&mut self.npc.recorder.borrow_mut().0)
    }

    pub fn save(&self) -> Vec<u8> {
        let tree = Some(
            self.npc
                .with(Time::default(), |instance, world| instance.snapshot(world)),
        );
        SavedAgent {
            tree,
            clock: self.scheduler.clock(self.ticket),
            board: SavedBoard::new(&self.board, &mut BareHost),
        }
        .to_bytes()
    }

    /// Gives what could not be kept.
    pub fn load(&self, bytes: &[u8]) -> Vec<String> {
        let saved = SavedAgent::from_bytes(bytes).unwrap();
        let tree = Some((&self.npc.instance, &**self.npc.view.get().unwrap()));
        self.scheduler.set_clock(self.ticket, saved.clock);
        saved.restore(&self.board, tree, &mut BareHost)
    }
}

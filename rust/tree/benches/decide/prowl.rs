//! Prowl's compiler, boards and scheduler, as the Godot classes use them.

use std::cell::OnceCell;
use std::rc::Rc;

use prowl_tree::basic_registry;
use prowl_tree::blackboard::{Board, CachedKey, Key, Value, View, Writer};
use prowl_tree::compile::{NoFiles, compile};
use prowl_tree::host::BareHost;
use prowl_tree::runtime::{Instance, Rest, Surroundings, Time};
use prowl_tree::scheduler::{Scheduled, Scheduler};

use crate::{Contender, Fact};

struct Npc {
    view: OnceCell<Rc<View>>,
    instance: Instance,
}

impl Scheduled for Npc {
    fn is_disturbed(&self, changed: u64) -> bool {
        self.view
            .get()
            .is_some_and(|view| self.instance.is_disturbed(changed, &**view))
    }

    fn tick(&self, time: Time) -> Option<Rest> {
        self.instance
            .tick(Surroundings::new(&**self.view.get()?, &mut BareHost, time));
        Some(self.instance.rest())
    }

    fn preload(&self) {
        self.view.get().inspect(|view| view.preload());
        self.instance.preload();
    }
}

pub struct Crowd {
    scheduler: Scheduler<Npc>,
    boards: Vec<Writer>,
    keys: [CachedKey; 5],
}

impl Contender for Crowd {
    fn spawn(count: usize) -> Self {
        let compiled = compile(
            "decide",
            include_str!("decide.bt.ron"),
            &basic_registry(),
            &NoFiles,
        );
        let program = compiled.program.expect("the tree is valid");
        let scheduler = Scheduler::default();
        let spawn = |seed| {
            let board = Board::new();
            let npc = Rc::new(Npc {
                view: OnceCell::new(),
                instance: Instance::new(program.clone(), seed),
            });
            let alarm = scheduler.alarm(scheduler.add(npc.clone()));
            npc.view
                .get_or_init(|| View::attach(&board, program.layout(), Some(alarm)));
            Writer::new(board)
        };
        let boards = (0..count as u64).map(spawn).collect();
        Self {
            scheduler,
            boards,
            keys: ["stunned", "health", "sees", "distance", "heard"].map(CachedKey::new),
        }
    }

    // The compiler inlines the hand-written loop's write too.
    #[inline(always)]
    fn write(&mut self, agent: usize, fact: Fact) {
        let (key, value) = match fact {
            Fact::Stunned(truth) => (0, Value::Bool(truth)),
            Fact::Health(number) => (1, Value::Float(number)),
            Fact::Sees(truth) => (2, Value::Bool(truth)),
            Fact::Distance(number) => (3, Value::Float(number)),
            Fact::Heard(truth) => (4, Value::Bool(truth)),
        };
        let key = &self.keys[key];
        self.boards[agent]
            .find(key)
            .set(key, &value)
            .expect("the types fit");
    }

    fn tick(&mut self, delta: f64) {
        self.scheduler.step(delta);
    }

    fn laps(&self) -> i64 {
        self.boards
            .iter()
            .filter_map(|writer| writer.board().get(&Key::new("laps")).as_number())
            .sum::<f64>() as i64
    }
}

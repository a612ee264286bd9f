//! One tree with a blackboard and a clock of its own, for programs other than Godot.

use std::rc::Rc;
use std::sync::Arc;

use crate::blackboard::{Board, Key, Value, View, WrongType};
use crate::host::Host;
use crate::runtime::{EventError, Instance, Program, Status, Surroundings, Time};

/// Runs a tree, with a blackboard and a clock of its own.
///
/// Dropping it exits no node, as that takes a host: [`abort`](Self::abort) it first.
pub struct Agent {
    instance: Instance,
    memory: Rc<View>,
    time: Time,
}

impl Agent {
    /// An agent that has not started, with the tree's defaults on its blackboard. The same `seed`
    /// gives the same random choices.
    pub fn new(program: Arc<Program>, seed: u64) -> Self {
        Self {
            memory: View::attach(&Board::new(), program.layout(), None),
            instance: Instance::new(program, seed),
            time: Time::default(),
        }
    }

    /// Advances the clock by `delta` seconds and ticks the root. One that has finished starts again.
    /// A `delta` that is negative or not finite counts as 0.
    pub fn tick(&mut self, host: &mut dyn Host, delta: f64) -> Status {
        let delta = if delta.is_finite() {
            delta.max(0.0)
        } else {
            0.0
        };
        self.time = Time {
            now: self.time.now + delta,
            delta,
        };
        self.instance
            .tick(Surroundings::new(&*self.memory, host, self.time))
    }

    /// Exits every running node, uninterruptible ones too. The next tick starts at the root.
    pub fn abort(&mut self, host: &mut dyn Host) {
        self.instance
            .abort(Surroundings::new(&*self.memory, host, self.time));
    }

    /// The value of a blackboard key, or [`Value::Unset`].
    pub fn get(&self, key: &str) -> Value {
        self.memory.board().get(&Key::new(key))
    }

    /// Writes a blackboard key, unless the tree declares it with another type. [`Value::Unset`] erases it.
    pub fn set(&mut self, key: &str, value: impl Into<Value>) -> Result<(), WrongType> {
        self.memory.board().set(&Key::new(key), value.into())
    }

    /// Sends an event to its state machines, which take it on the next tick. `value` may be [`Value::Unset`].
    pub fn send_event(&mut self, name: &str, value: impl Into<Value>) -> Result<(), EventError> {
        self.instance.send_event(&*self.memory, name, &value.into())
    }

    /// The names of the running nodes, parents first. A node with no name gives its label.
    pub fn running_nodes(&self) -> Vec<String> {
        let mut titles = Vec::new();
        self.instance
            .visit_running(&mut |node| titles.push(node.title().to_owned()));
        titles
    }
}

#[cfg(test)]
mod tests {
    use crate::{Agent, BareHost, NoFiles, Status, Value, basic_registry, compile};

    fn waiter() -> Agent {
        let text = r#"Tree(blackboard: {"pause": Float(1.0)}, root: Wait(name: "Rest", seconds: Var("pause")))"#;
        let compiled = compile("a.bt.ron", text, &basic_registry(), &NoFiles);
        Agent::new(compiled.program.unwrap(), 0)
    }

    #[test]
    fn a_senseless_delta_leaves_the_clock_alone() {
        let mut agent = waiter();
        for delta in [0.0, f64::NAN, f64::INFINITY, -5.0, 0.5] {
            assert_eq!(agent.tick(&mut BareHost, delta), Status::Running);
        }
        assert_eq!(agent.tick(&mut BareHost, 0.5), Status::Success);
    }

    #[test]
    fn a_value_of_the_wrong_type_is_refused() {
        let mut agent = waiter();
        assert!(agent.set("pause", true).is_err());
        assert_eq!(agent.get("pause"), Value::Float(1.0));
    }

    #[test]
    fn an_aborted_agent_starts_afresh() {
        let mut agent = waiter();
        agent.tick(&mut BareHost, 0.0);
        assert_eq!(agent.running_nodes(), ["Rest"]);
        agent.abort(&mut BareHost);
        assert!(agent.running_nodes().is_empty());
        assert_eq!(agent.tick(&mut BareHost, 1.0), Status::Running);
    }
}

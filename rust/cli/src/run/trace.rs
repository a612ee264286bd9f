//! The lines that a run prints.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::iter::successors;

use prowl_core::blackboard::{NodeRef, Value};
use prowl_core::program::{NodeId, Program};
use prowl_core::runtime::{Event, Exit, Observer};

use crate::report::printable;

/// The scene's nodes, which here are only names.
#[derive(Default)]
pub struct Names(RefCell<Vec<String>>);

impl Names {
    pub fn node(&self, name: &str) -> NodeRef {
        let mut names = self.0.borrow_mut();
        let index = names
            .iter()
            .position(|known| known == name)
            .unwrap_or_else(|| {
                names.push(name.to_owned());
                names.len() - 1
            });
        NodeRef(index as u64)
    }

    /// A value as a scenario would write it.
    pub fn show(&self, value: &Value) -> String {
        match value {
            Value::Node(node) => format!("Node({:?})", self.0.borrow()[node.0 as usize]),
            Value::Array(items) => format!(
                "[{}]",
                items
                    .iter()
                    .map(|item| self.show(item))
                    .collect::<Vec<_>>()
                    .join(", ")
            ),
            _ => value.to_string(),
        }
    }
}

#[derive(Default)]
pub struct Trace {
    pub names: Names,
    /// Those of the current tick.
    lines: RefCell<Vec<String>>,
    /// The node that the last line entered, if that is what it did.
    just_entered: Cell<Option<(*const Program, NodeId)>>,
}

impl Trace {
    pub fn note(&self, line: String) {
        self.just_entered.set(None);
        self.lines.borrow_mut().push(printable(&line));
    }

    /// Prints the tick's lines, the first with its time.
    pub fn flush(&self, seconds: f64, out: &mut impl Write) -> io::Result<()> {
        self.just_entered.set(None);
        let mut time = format!("{seconds:.3}");
        for line in self.lines.take() {
            writeln!(out, "{:>7}  {line}", std::mem::take(&mut time))?;
        }
        Ok(())
    }
}

impl Observer for &Trace {
    fn observe(&mut self, program: &Program, event: Event<'_>) {
        let indent = |node| {
            "  ".repeat(
                successors(program.node(node).parent, |id| program.node(*id).parent).count(),
            )
        };
        match event {
            Event::Entered(node) => {
                self.note(format!(
                    "{}enter {}",
                    indent(node),
                    program.node(node).title()
                ));
                self.just_entered.set(Some((program, node)));
            }
            Event::Exited(node, reason) => {
                let title = program.node(node).title();
                let (verb, result) = match reason {
                    Exit::Success => ("exit", ": success"),
                    Exit::Failure => ("exit", ": failure"),
                    Exit::Abort => ("abort", ""),
                };
                // A node that ends as soon as it enters takes one line.
                if self.just_entered.get() == Some((program, node)) && reason != Exit::Abort {
                    self.lines.borrow_mut().pop();
                    self.note(format!("{}{title}{result}", indent(node)));
                } else {
                    self.note(format!("{}{verb} {title}{result}", indent(node)));
                }
            }
            Event::Wrote(node, slot, value) => {
                self.note(format!(
                    "{}  {} = {}",
                    indent(node),
                    program.layout().info(slot).key,
                    self.names.show(value)
                ));
            }
            _ => {}
        }
    }
}

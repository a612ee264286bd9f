//! The lines that a run prints.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};
use std::iter::successors;

use prowl_tree::declare::NodeId;
use prowl_tree::runtime::{Event, Exit, Observer, Program};

use super::scene::SceneNodes;
use crate::printable;

pub struct Log<'a> {
    pub nodes: &'a SceneNodes,
    /// Those of the current tick.
    lines: RefCell<Vec<String>>,
    /// The node that the last line entered, if that is what it did.
    just_entered: Cell<Option<(*const Program, NodeId)>>,
}

impl<'a> Log<'a> {
    pub fn new(nodes: &'a SceneNodes) -> Self {
        Self {
            nodes,
            lines: RefCell::default(),
            just_entered: Cell::default(),
        }
    }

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

impl Observer for &Log<'_> {
    fn observe(&mut self, program: &Program, event: Event<'_>) {
        let parent_of = |node: &NodeId| program.node(*node).parent;
        let indent = |node| "  ".repeat(successors(parent_of(&node), parent_of).count());
        match event {
            Event::Entered(node) => {
                let title = program.node(node).title();
                self.note(format!("{}enter {title}", indent(node)));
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
                let (key, value) = (&program.layout().info(slot).key, self.nodes.show(value));
                self.note(format!("{}  {key} = {value}", indent(node)));
            }
            _ => {}
        }
    }
}

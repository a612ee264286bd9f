//! The host of a run: named nodes with positions, and the project's tree files.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use prowl_core::blackboard::{NodeRef, Value};
use prowl_core::compile::{Files, compile_bytes, resolve_path};
use prowl_core::diagnostic::Severity;
use prowl_core::glam::Vec3;
use prowl_core::host::{Host, Request, Trees};
use prowl_core::offer;
use prowl_core::program::{NodeInfo, Program};

use super::stand_in;
use super::trace::Trace;
use crate::project::Project;

/// The agent's own name in a scenario, as in a node path.
const AGENT: &str = ".";

pub struct World<'a> {
    pub trace: &'a Trace,
    pub positions: HashMap<NodeRef, Vec3>,
    pub freed: HashSet<NodeRef>,
    /// Whether a node has reported an error.
    pub has_errors: bool,
    project: &'a Project,
    trees: HashMap<String, Result<Arc<Program>, String>>,
}

impl<'a> World<'a> {
    pub fn new(project: &'a Project, trace: &'a Trace) -> Self {
        Self {
            trace,
            positions: HashMap::new(),
            freed: HashSet::new(),
            has_errors: false,
            project,
            trees: HashMap::new(),
        }
    }
}

impl Host for World<'_> {
    fn report(&mut self, severity: Severity, node: &NodeInfo, message: &str) {
        self.has_errors |= severity == Severity::Error;
        self.trace.note(format!(
            "! {}:{}: {severity}: {message}",
            self.project.shown(&node.path),
            node.line
        ));
    }

    fn log(&mut self, message: &str) {
        self.trace.note(format!("< log: {message}"));
    }

    fn agent(&mut self) -> Option<NodeRef> {
        self.find_node(AGENT)
    }

    fn is_alive(&mut self, node: NodeRef) -> bool {
        !self.freed.contains(&node)
    }

    fn position_of(&mut self, node: NodeRef) -> Option<Vec3> {
        self.is_alive(node)
            .then(|| self.positions.get(&node).copied().unwrap_or_default())
    }

    fn find_node(&mut self, path: &str) -> Option<NodeRef> {
        Some(self.trace.names.node(path)).filter(|node| self.is_alive(*node))
    }

    fn send_signal(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let value = if value.is_set() {
            format!(" {}", self.trace.names.show(value))
        } else {
            String::new()
        };
        self.trace.note(format!("< signal: {name}{value}"));
        Ok(())
    }

    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        offer!(request, self => Trees);
    }
}

/// The nodes that would ask for any other part have stand-ins.
impl Trees for World<'_> {
    fn load_tree(&mut self, value: &Value, from: &str) -> Result<Arc<Program>, String> {
        let Value::String(written) = value else {
            return Err(format!("{value} is not the path of a tree"));
        };
        let compile = |path: &String| {
            let bytes = self
                .project
                .read(path)
                .map_err(|why| format!("cannot read the subtree `{path}`: {why}"))?;
            let compiled = compile_bytes(path, &bytes, &stand_in::registry(), self.project);
            let first_error = compiled
                .diagnostics
                .iter()
                .find(|found| found.severity == Severity::Error);
            compiled
                .program
                .ok_or_else(|| first_error.map(ToString::to_string).unwrap_or_default())
        };
        self.trees
            .entry(resolve_path(from, written))
            .or_insert_with_key(compile)
            .clone()
    }
}

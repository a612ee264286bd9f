//! The host of a run: named nodes with positions, and the project's tree files.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use prowl_tree::blackboard::{NodeRef, Value};
use prowl_tree::compile::{Files, compile_bytes, locate};
use prowl_tree::declare::NodeInfo;
use prowl_tree::diagnostic::Severity;
use prowl_tree::expr::Members;
use prowl_tree::host::Host;
use prowl_tree::offer;
use prowl_tree::parts::Request;
use prowl_tree::runtime::{Program, Site, Trees};

use super::log::Log;
use super::stand_in::{self, Outcome, StandIns};

/// The agent's own name in a scenario, as in a node path.
const AGENT: &str = ".";

pub struct ScenarioHost<'a> {
    pub log: &'a Log<'a>,
    pub positions: HashMap<NodeRef, Vec3>,
    /// By names such as `Player.health`.
    pub properties: HashMap<String, Value>,
    pub freed: HashSet<NodeRef>,
    /// What the stand-ins that go by each name give.
    pub outcomes: HashMap<String, Outcome>,
    /// Whether a node has reported an error.
    pub has_errors: bool,
    starts: HashMap<Site, f64>,
    files: &'a dyn Files,
    shown_path: &'a dyn Fn(&str) -> String,
    trees: HashMap<String, Result<Arc<Program>, String>>,
}

impl<'a> ScenarioHost<'a> {
    pub fn new(log: &'a Log, files: &'a dyn Files, shown_path: &'a dyn Fn(&str) -> String) -> Self {
        Self {
            log,
            positions: HashMap::new(),
            properties: HashMap::new(),
            freed: HashSet::new(),
            outcomes: HashMap::new(),
            has_errors: false,
            starts: HashMap::new(),
            files,
            shown_path,
            trees: HashMap::new(),
        }
    }
}

impl Host for ScenarioHost<'_> {
    fn report(&mut self, severity: Severity, node: &NodeInfo, message: &str) {
        self.has_errors |= severity == Severity::Error;
        let place = format!("{}:{}", (self.shown_path)(&node.path), node.line);
        self.log.note(format!("! {place}: {severity}: {message}"));
    }

    fn log(&mut self, message: &str) {
        self.log.note(format!("< log: {message}"));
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
        Some(self.log.nodes.named(path)).filter(|node| self.is_alive(*node))
    }

    fn send_signal(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let value = if value.is_set() {
            format!(" {}", self.log.nodes.show(value))
        } else {
            String::new()
        };
        self.log.note(format!("< signal: {name}{value}"));
        Ok(())
    }

    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        offer!(request, self => Members, StandIns, Trees);
    }
}

impl Members for ScenarioHost<'_> {
    fn member(&mut self, owner: &Value, name: &str) -> Result<Value, String> {
        let key = format!(
            "{}.{name}",
            self.log.nodes.name_of(owner).trim_end_matches(AGENT)
        );
        let found = self.properties.get(&key).cloned();
        found.ok_or_else(|| {
            format!("the scenario gives no `{key}`; add it to a step's `properties`")
        })
    }
}

impl StandIns for ScenarioHost<'_> {
    fn outcome(&self, name: &str) -> Option<Outcome> {
        self.outcomes.get(name).copied()
    }

    fn start_of(&mut self, site: Site) -> &mut f64 {
        self.starts.entry(site).or_default()
    }
}

impl Trees for ScenarioHost<'_> {
    fn load_tree(&mut self, value: &Value, from: &str) -> Result<Arc<Program>, String> {
        let Value::String(written) = value else {
            return Err(format!("{value} is not the path of a tree"));
        };
        let compile = |path: &String| {
            let bytes = self.files.read(path);
            let bytes = bytes.map_err(|why| format!("cannot read the subtree `{path}`: {why}"))?;
            let compiled = compile_bytes(path, &bytes, &stand_in::registry(), self.files);
            let mut found = compiled.diagnostics.iter();
            let first_error = found.find(|found| found.severity == Severity::Error);
            compiled
                .program
                .ok_or_else(|| first_error.map(ToString::to_string).unwrap_or_default())
        };
        self.trees
            .entry(locate(from, written, self.files)?)
            .or_insert_with_key(compile)
            .clone()
    }
}

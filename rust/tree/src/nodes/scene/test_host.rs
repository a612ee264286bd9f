//! A scene that only takes notes.

use std::collections::HashMap;
use std::sync::Arc;

use crate::blackboard::{NodeRef, Value};
use crate::declare::NodeInfo;
use crate::diagnostic::Severity;
use crate::host::Host;
use crate::nodes::Scene;
use crate::offer;
use crate::parts::Request;
use crate::runtime::{Program, Site, Trees};

#[derive(Default)]
pub(crate) struct TestHost {
    pub(crate) log: Vec<String>,
    /// The values of properties, the results of methods, and the arguments of signals that have come.
    pub(crate) members: HashMap<String, Value>,
    listening: HashMap<Site, String>,
    trees: HashMap<String, Arc<Program>>,
}

impl TestHost {
    pub(crate) fn with_trees(trees: &[(&str, &str)]) -> Self {
        let trees = trees
            .iter()
            .map(|(name, text)| ((*name).to_owned(), crate::testing::program(text, &[])));
        Self {
            trees: trees.collect(),
            ..Self::default()
        }
    }

    pub(crate) fn with_member(name: &str, value: impl Into<Value>) -> Self {
        Self {
            members: [(name.to_owned(), value.into())].into(),
            ..Self::default()
        }
    }
}

impl Host for TestHost {
    fn report(&mut self, _: Severity, _: &NodeInfo, message: &str) {
        self.log(message);
    }

    fn log(&mut self, message: &str) {
        self.log.push(message.to_owned());
    }

    fn agent(&mut self) -> Option<NodeRef> {
        Some(NodeRef(1))
    }

    fn send_signal(&mut self, name: &str, value: &Value) -> Result<(), String> {
        self.log.push(format!("send {name} {value}"));
        Ok(())
    }

    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        offer!(request, self => Scene, Trees);
    }
}

impl Scene for TestHost {
    fn call(&mut self, node: NodeRef, method: &str, arguments: &[Value]) -> Result<Value, String> {
        let result = self.property(node, method)?;
        self.log
            .push(format!("call {method} {}", Value::from(arguments.to_vec())));
        Ok(result)
    }

    fn evaluate(&mut self, _: NodeRef, _: &str, _: &[(&str, Value)]) -> Result<Value, String> {
        Err("only the engine evaluates".into())
    }

    fn property(&mut self, _: NodeRef, property: &str) -> Result<Value, String> {
        self.members
            .get(property)
            .cloned()
            .ok_or(format!("no {property}"))
    }

    fn set_property(&mut self, _: NodeRef, property: &str, value: &Value) -> Result<(), String> {
        self.members.insert(property.to_owned(), value.clone());
        Ok(())
    }

    fn emit(&mut self, _: NodeRef, signal: &str, arguments: &[Value]) -> Result<(), String> {
        self.log
            .push(format!("emit {signal} {}", Value::from(arguments.to_vec())));
        Ok(())
    }

    fn listen(&mut self, site: Site, _: NodeRef, signal: &str) -> Result<(), String> {
        self.listening.insert(site, signal.to_owned());
        Ok(())
    }

    fn heard(&self, site: Site) -> Option<Value> {
        self.members.get(self.listening.get(&site)?).cloned()
    }

    fn stop_listening(&mut self, site: Site) {
        self.listening.remove(&site);
    }
}

impl Trees for TestHost {
    fn load_tree(&mut self, value: &Value, _: &str) -> Result<Arc<Program>, String> {
        self.trees
            .get(value.to_string().trim_matches('"'))
            .cloned()
            .ok_or(format!("no tree {value}"))
    }
}

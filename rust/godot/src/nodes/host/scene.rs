//! How a tree calls, sets and listens to nodes, and loads other trees.

use std::sync::Arc;

use godot::classes::ResourceLoader;
use prowl_tree::blackboard::Value;
use prowl_tree::compile::locate;
use prowl_tree::nodes::Scene;
use prowl_tree::runtime::{Program, Site, Trees};

use super::NodeHost;
use super::calling::{as_coroutine, checked_call, has_thrown, script_error};
use super::mailbox::Mailbox;
use crate::engine::logging::ScriptErrors;
use crate::engine::prelude::*;
use crate::tree::properties::{self, no_such};
use crate::tree::resource::{BehaviourTreeResource, ProjectFiles, is_tree_path};
use crate::tree::value::{to_value, to_variant};

fn living(node: NodeRef) -> Result<Gd<Object>, String> {
    lookup(node).ok_or_else(|| "the node has been freed".to_owned())
}

fn emitter(node: NodeRef, signal: &str) -> Result<Gd<Object>, String> {
    let object = living(node)?;
    if object.has_signal(signal) {
        Ok(object)
    } else {
        Err(no_such(
            "signal",
            signal,
            &object,
            object.get_signal_list().iter_shared(),
        ))
    }
}

fn variants(values: &[Value]) -> Vec<Variant> {
    values.iter().map(to_variant).collect()
}

impl Scene for NodeHost {
    fn call(&mut self, node: NodeRef, method: &str, arguments: &[Value]) -> Result<Value, String> {
        let (object, name) = (living(node)?, StringName::from(method));
        if !object.has_method(&name) {
            return Err(no_such(
                "method",
                method,
                &object,
                object.get_method_list().iter_shared(),
            ));
        }
        let result = checked_call(
            &object,
            &name,
            &variants(arguments),
            &ScriptErrors::counted(),
        );
        self.after_script();
        match result? {
            result if has_thrown(&object, &name, &result) => Err(script_error(&name)),
            // A method that awaits goes on by itself.
            result if as_coroutine(&result).is_some() => Ok(Value::Unset),
            result => Ok(to_value(&result)),
        }
    }

    fn evaluate(
        &mut self,
        node: NodeRef,
        text: &str,
        inputs: &[(&str, Value)],
    ) -> Result<Value, String> {
        let result = super::expression::evaluate(&living(node)?, text, inputs);
        self.after_script();
        result
    }

    fn property(&mut self, node: NodeRef, property: &str) -> Result<Value, String> {
        properties::get(&living(node)?, property).map(|found| to_value(&found))
    }

    fn set_property(&mut self, node: NodeRef, property: &str, value: &Value) -> Result<(), String> {
        properties::set(&living(node)?, property, value)?;
        self.after_script();
        Ok(())
    }

    fn emit(&mut self, node: NodeRef, signal: &str, arguments: &[Value]) -> Result<(), String> {
        emitter(node, signal)?
            .try_emit_signal(signal, &variants(arguments))
            .map_err(|error| error.to_string())?;
        self.after_script();
        Ok(())
    }

    fn listen(&mut self, site: Site, node: NodeRef, signal: &str) -> Result<(), String> {
        self.signals.push((
            site,
            Mailbox::new(&emitter(node, signal)?, signal, self.tree),
        ));
        Ok(())
    }

    fn heard(&self, site: Site) -> Option<Value> {
        let (_, mailbox) = self
            .signals
            .iter()
            .find(|(listening, _)| *listening == site)?;
        mailbox.received().map(|argument| to_value(&argument))
    }

    fn stop_listening(&mut self, site: Site) {
        self.signals.retain(|(listening, _)| *listening != site);
    }
}

impl Trees for NodeHost {
    fn load_tree(&mut self, value: &Value, from: &str) -> Result<Arc<Program>, String> {
        let mut resource = match (to_variant(value).try_to(), value.clone().into_plain()) {
            (Ok(resource), _) => resource,
            (_, Value::String(path)) => self.tree_at(
                locate(from, &path, &ProjectFiles)
                    .map_err(|why| format!("cannot read the subtree `{path}`: {why}"))?,
            )?,
            _ => {
                return Err(format!(
                    "{value} is neither a tree's path nor a BehaviourTreeResource"
                ));
            }
        };
        BehaviourTreeResource::program(&mut resource)
            .ok_or_else(|| format!("the tree {value} has errors"))
    }
}

impl NodeHost {
    fn tree_at(&mut self, path: String) -> Result<Gd<BehaviourTreeResource>, String> {
        if let Some((_, resource)) = self.loaded_trees.iter().find(|(loaded, _)| *loaded == path) {
            return Ok(resource.clone());
        }
        // The path may come from a saved game, so nothing but a tree is ever loaded.
        let exists = is_tree_path(&path) && ResourceLoader::singleton().exists(&path);
        let resource: Gd<BehaviourTreeResource> = exists
            .then(|| try_load(&path).ok())
            .flatten()
            .ok_or_else(|| format!("there is no tree file `{path}`"))?;
        self.loaded_trees.push((path, resource.clone()));
        Ok(resource)
    }
}

//! Instances of the user's script nodes, and calls into them.

mod coroutine;
mod instance;
mod loading;
mod variables;

use std::sync::Arc;

use coroutine::Coroutine;
use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;
pub(super) use instance::ScriptInstance;
use instance::Setup;
use loading::LoadedScript;
use prowl_tree::blackboard::{Key, Text, Value};
use prowl_tree::declare::{Hook, Role};
use prowl_tree::host::Host;
use prowl_tree::nodes::{Next, ScriptNode, ScriptProgress, Scripts};
use prowl_tree::runtime::{Exit, KeyScope, Site, Status};

use super::NodeHost;
use super::calling::{as_coroutine, checked_call};
use crate::engine::scene::lookup;
use crate::nodes::script_bases::{
    SharedState, exit_code, new_base, status_code, status_of, whole_number,
};
use crate::tree::behaviour_tree::{blackboard_of, runner_of};
use crate::tree::blackboard::ScopedBoard;
use crate::tree::properties;
use crate::tree::value::{to_value, to_variant};

fn status(role: Role, returned: &Variant, hook: Hook) -> Result<Status, String> {
    status_of(role, returned).ok_or_else(|| {
        let name = hook.name();
        format!("`{name}` returned {returned}; it must return SUCCESS, FAILURE or RUNNING")
    })
}

impl NodeHost {
    /// The last that was used is kept first, as each that is passed over is a cache miss.
    #[inline]
    fn instance(&mut self, site: Site) -> Option<&mut ScriptInstance> {
        let index = self.scripts.iter().position(|it| it.site == site)?;
        if index > 0 {
            self.scripts.swap(0, index);
        }
        self.scripts.first_mut()
    }

    /// Gives `None` if the script does not define the hook.
    #[inline]
    fn call_hook(
        &mut self,
        site: Site,
        hook: Hook,
        arguments: &[Variant],
    ) -> Result<Option<Variant>, String> {
        let Some(instance) = self.instance(site) else {
            return Ok(None);
        };
        let Some(method) = instance.script.hook(hook) else {
            return Ok(None);
        };
        let result = checked_call(&instance.object, method, arguments, &instance.script.errors);
        self.after_script();
        result.map(Some)
    }

    /// Waits for `returned` if it is a suspended call, and says whether it is.
    #[inline]
    fn awaits(&mut self, site: Site, hook: Hook, returned: &Variant) -> bool {
        let Some(state) = as_coroutine(returned) else {
            return false;
        };
        let call = Coroutine::new(&state, self.tree);
        self.instance(site)
            .map(|instance| instance.awaiting = Some((hook, call)))
            .is_some()
    }

    fn new_object(&self, script: &LoadedScript, state: &SharedState) -> Result<Gd<Object>, String> {
        let scoped = state.get().scoped_board.as_ref().map(|board| board.node());
        let blackboard = scoped.unwrap_or_else(|| blackboard_of(lookup(self.tree)?));
        let base = new_base(script.role, self.agent_node(), blackboard, state.clone());
        let mut object = base.upcast::<Object>();
        let ((), has_failed) = script.errors.during(|| object.set_script(&script.script));
        if has_failed || object.get_script().is_none() {
            return Err("its `_init` failed; it must take no arguments".to_owned());
        }
        Ok(object)
    }

    /// A `Blackboard` with the keys of the node at `site`.
    #[cold]
    fn scoped_board(&self, site: Site) -> Option<Arc<ScopedBoard>> {
        let tree = self.tree;
        let keys = move |work: &mut dyn FnMut(&KeyScope)| {
            runner_of(tree).inspect(|runner| runner.with_keys_at(site, work));
        };
        let (board, follower) =
            ScopedBoard::new(&blackboard_of(lookup(tree)?)?, tree, Box::new(keys))?;
        runner_of(tree)?.inspect(|_, view, _| view.follow_private_keys(follower));
        Some(board)
    }

    /// Brings an instance up to date with an edit of its tree. Gives whether it is fit to be kept.
    #[inline]
    fn refresh(&self, instance: &ScriptInstance, node: ScriptNode<'_>) -> bool {
        let mut state = instance.state.get();
        state.child_count = node.child_count;
        let is_fit = instance.setup != Setup::Outdated || state.run.is_some();
        if node.has_own_keys && state.scoped_board.is_none() {
            state.scoped_board = self.scoped_board(node.site);
            if let Some(board) = state.scoped_board.as_ref().and_then(|board| board.node()) {
                drop(state);
                (instance.object.clone()).set("blackboard", &board.to_variant());
            }
        }
        is_fit
    }

    fn variables(&mut self, site: Site) -> Value {
        let Some(instance) = self.instance(site) else {
            return Value::Unset;
        };
        let (object, script) = (instance.object.clone(), instance.script.clone());
        let (literals, state) = (instance.literals.clone(), instance.state.clone());
        variables::save(&object, || {
            let fresh = self.new_object(&script, &state).ok()?;
            for (property, value) in &literals {
                self.set_property(&fresh, &script.script, property, value)
                    .ok()?;
            }
            Some(fresh)
        })
    }

    fn set_property(
        &mut self,
        object: &Gd<Object>,
        script: &Gd<Script>,
        property: &str,
        value: &Value,
    ) -> Result<(), String> {
        match (properties::set(object, property, value), value) {
            (Err(why), Value::String(path)) => properties::set(
                object,
                property,
                &self.resolve(script, property, path).ok_or(why)?,
            ),
            (Err(_), Value::Unset) => properties::get(object, property).map(drop),
            (outcome, _) => outcome,
        }
    }

    /// Text for a property that holds an object is the path of a resource or a node.
    fn resolve(&mut self, script: &Gd<Script>, property: &str, path: &str) -> Option<Value> {
        let is_wanted = |found: &VarDictionary| {
            found
                .get("name")
                .is_some_and(|name| name.to_string() == property)
        };
        let declared = script
            .get_script_property_list()
            .iter_shared()
            .find(is_wanted)?
            .get("type")?;
        if declared != VariantType::OBJECT.ord().to_variant() {
            return None;
        }
        if !path.contains("://") {
            return self.find_node(path).map(Value::Node);
        }
        let mut loader = ResourceLoader::singleton();
        loader
            .exists(path)
            .then(|| to_value(&loader.load(path).to_variant()))
    }
}

impl Scripts for NodeHost {
    fn instantiate(&mut self, node: ScriptNode<'_>) -> Result<bool, String> {
        match self.scripts.iter().find(|it| it.site == node.site) {
            Some(instance) if self.refresh(instance, node) => return Ok(false),
            Some(_) => self.forget(node.site),
            None => {}
        }
        let script = LoadedScript::load(node.script, node.role)?;
        let state = SharedState::default();
        state.get().child_count = node.child_count;
        if node.has_own_keys {
            state.get().scoped_board = self.scoped_board(node.site);
        }
        let object = self.new_object(&script, &state)?;
        self.scripts.push(ScriptInstance {
            site: node.site,
            tree: self.tree,
            awaiting: None,
            object,
            cancelled: Vec::new(),
            script,
            state,
            literals: Vec::new(),
            setup: Setup::NotCalled,
            exits: Vec::new(),
            watched_keys: None,
        });
        Ok(true)
    }

    fn configure(
        &mut self,
        site: Site,
        property: &Text,
        value: &Value,
        is_literal: bool,
    ) -> Result<(), String> {
        let Some(instance) = self.instance(site) else {
            return Ok(());
        };
        if is_literal {
            let is_known = instance
                .literals
                .contains(&(property.clone(), value.clone()));
            if instance.setup == Setup::Called && !is_known {
                instance.setup = Setup::Outdated;
            }
            instance.literals.retain(|(known, _)| known != property);
            instance.literals.push((property.clone(), value.clone()));
        }
        let (object, script) = (instance.object.clone(), instance.script.script.clone());
        self.set_property(&object, &script, property, value)
    }

    fn set_up(&mut self, site: Site) -> Result<(), String> {
        if self.call_hook(site, Hook::Setup, &[])?.is_some()
            && let Some(instance) = self.instance(site)
        {
            instance.setup = Setup::Called;
        }
        Ok(())
    }

    fn run_since(&mut self, site: Site, time: f64) {
        if let Some(instance) = self.instance(site) {
            instance.state.get().run = Some((instance.tree, time));
        }
    }

    fn enter(&mut self, site: Site) -> Result<(), String> {
        if let Some(returned) = self.call_hook(site, Hook::Enter, &[])? {
            self.awaits(site, Hook::Enter, &returned);
        }
        Ok(())
    }

    fn tick(&mut self, site: Site, delta: f64) -> Result<ScriptProgress, String> {
        let Some(instance) = self.instance(site) else {
            return Ok(ScriptProgress::Returned(Status::Failure));
        };
        if let Some((hook, call)) = &instance.awaiting {
            let (hook, Some(returned)) = (*hook, call.result()) else {
                return Ok(ScriptProgress::Awaiting);
            };
            instance.awaiting = None;
            if hook == Hook::Tick {
                let blame =
                    |why| format!("{why}. A script error after its `await` also has this effect");
                return status(Role::Action, &returned, hook)
                    .map(ScriptProgress::Returned)
                    .map_err(blame);
            }
        }
        match self.call_hook(site, Hook::Tick, &[delta.to_variant()])? {
            None => Ok(ScriptProgress::Returned(Status::Success)),
            Some(returned) if self.awaits(site, Hook::Tick, &returned) => {
                Ok(ScriptProgress::Awaiting)
            }
            Some(returned) => {
                status(Role::Action, &returned, Hook::Tick).map(ScriptProgress::Returned)
            }
        }
    }

    fn exit(&mut self, site: Site, reason: Exit) -> Result<(), String> {
        let Some(instance) = self.instance(site) else {
            return Ok(());
        };
        let is_cancelled = instance.cancel();
        let reason = exit_code(instance.script.role, reason).to_variant();
        let returned = self.call_hook(site, Hook::Exit, &[reason]);
        if let Some(instance) = self.instance(site) {
            instance.state.get().run = None;
            if let Some(state) = returned.iter().flatten().find_map(as_coroutine) {
                instance.exits.retain(|state| state.lookup_validity());
                instance.exits.push(state.instance_id());
            } else if !is_cancelled {
                instance.cancel_later();
            }
        }
        returned.map(drop)
    }

    fn check(&mut self, site: Site, delta: f64) -> Result<bool, String> {
        if let Some(returned) = self.call_hook(site, Hook::Check, &[])? {
            return returned.try_to().map_err(|_| {
                format!(
                    "`_check` returned {returned}; it must return true or false, and cannot await"
                )
            });
        }
        let Some(returned) = self.call_hook(site, Hook::Tick, &[delta.to_variant()])? else {
            return Ok(true);
        };
        match status_of(Role::Condition, &returned) {
            Some(Status::Success) => Ok(true),
            Some(Status::Failure) => Ok(false),
            _ => Err(format!(
                "`_tick` returned {returned}; a condition's must return SUCCESS or FAILURE. \
                One that takes time is an action"
            )),
        }
    }

    fn watched_keys(&mut self, site: Site) -> Option<&[Key]> {
        if self.instance(site)?.watched_keys.is_none() {
            let named = self
                .call_hook(site, Hook::WatchedKeys, &[])
                .ok()
                .flatten()
                .map(|names| to_value(&names).into_plain());
            let instance = self.instance(site)?;
            instance.watched_keys = Some(match named {
                Some(Value::Array(names)) => Some(
                    names
                        .iter()
                        .map(|name| Key::new(&to_variant(name).to_string()))
                        .collect(),
                ),
                _ => ([Hook::Check, Hook::Tick].iter())
                    .all(|hook| instance.script.hook(*hook).is_none())
                    .then(Box::default),
            });
        }
        self.instance(site)?.watched_keys.as_ref()?.as_deref()
    }

    fn decorate(&mut self, site: Site, result: Status) -> Result<Status, String> {
        let code = status_code(Role::Decorator, Some(result)).to_variant();
        match self.call_hook(site, Hook::Decorate, &[code])? {
            Some(returned) => status(Role::Decorator, &returned, Hook::Decorate),
            None => Ok(result),
        }
    }

    fn next(&mut self, site: Site, last: Option<(usize, Status)>) -> Result<Next, String> {
        let Some(count) = self.instance(site).map(|it| it.state.get().child_count) else {
            return Ok(Next::Result(Status::Failure));
        };
        let (child, result) = last.map_or((-1, Status::Running), |(at, end)| (at as i64, end));
        let arguments = [child, status_code(Role::Composite, Some(result))].map(Variant::from);
        let returned = (self.call_hook(site, Hook::Next, &arguments)?).unwrap_or_default();
        let child = whole_number(&returned).and_then(|index| usize::try_from(index).ok());
        let child = child.filter(|index| *index < count).map(Next::Child);
        (child.or_else(|| status_of(Role::Composite, &returned).map(Next::Result))).ok_or_else(|| {
            format!(
                "`_next` returned {returned}; it must return the place of one of its {count} children, \
                counted from 0, or SUCCESS, FAILURE or RUNNING, and cannot await"
            )
        })
    }

    fn save(&mut self, site: Site) -> Result<Option<Value>, String> {
        if self.instance(site).is_none_or(|instance| {
            instance.awaiting.is_some() && instance.script.role == Role::Action
        }) {
            return Ok(None);
        }
        let saved = self.call_hook(site, Hook::Save, &[])?;
        Ok(Some(saved.map_or_else(
            || self.variables(site),
            |saved| to_value(&saved),
        )))
    }

    fn load(&mut self, site: Site, saved: &Value) -> Result<(), String> {
        let Some(instance) = self.instance(site) else {
            return Ok(());
        };
        if let (None, Value::Dictionary(variables)) = (instance.script.hook(Hook::Save), saved) {
            variables::load(&instance.object, variables);
            return Ok(());
        }
        self.call_hook(site, Hook::Load, &[to_variant(saved)])
            .map(drop)
    }

    fn forget(&mut self, site: Site) {
        self.scripts.retain(|instance| instance.site != site);
    }
}

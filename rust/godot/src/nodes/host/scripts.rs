//! Instances of the user's script nodes, and calls into them.

use std::rc::Rc;

use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;
use prowl_tree::blackboard::{Key, Text, Value};
use prowl_tree::host::Host;
use prowl_tree::nodes::{Role, ScriptNode, ScriptProgress, Scripts};
use prowl_tree::runtime::{Exit, Site, Status};

use super::mailbox::Mailbox;
use super::{NodeHost, variables};
use crate::engine::internals;
use crate::engine::logging::ScriptErrors;
use crate::engine::scene::lookup;
use crate::engine::state::global;
use crate::nodes::script_bases::{exit_code, new_base, status_code, status_of};
use crate::tree::properties;
use crate::tree::value::{to_value, to_variant};

/// The methods that a script may define.
#[derive(Clone, Copy, PartialEq)]
enum Hook {
    Enter,
    Tick,
    Exit,
    Check,
    Decorate,
    WatchedKeys,
    Save,
    Load,
}

const HOOK_NAMES: [&str; 8] = [
    "_enter",
    "_tick",
    "_exit",
    "_check",
    "_decorate",
    "_get_watched_keys",
    "_save",
    "_load",
];

/// A script that is fit for its role, and the hooks that it defines.
struct LoadedScript {
    name: String,
    role: Role,
    script: Gd<Script>,
    hooks: [Option<StringName>; 8],
    errors: ScriptErrors,
}

/// Kept, so that an instance that is dropped on abort does not take its script with it.
type LoadedScripts = Vec<Rc<LoadedScript>>;

pub(super) struct ScriptInstance {
    site: Site,
    object: Gd<Object>,
    script: Rc<LoadedScript>,
    /// The properties that the tree gives it as plain values.
    literals: Vec<(Text, Value)>,
    /// The call that is suspended, and where its result will arrive.
    awaiting: Option<(Hook, Gd<RefCounted>, Mailbox)>,
    /// `None` until it has been asked.
    watched_keys: Option<Option<Box<[Key]>>>,
}

/// Calls a method. A script error in it is an error here too, where Godot reports those.
#[inline]
pub(super) fn checked_call(
    object: &Gd<Object>,
    method: &StringName,
    arguments: &[Variant],
    errors: &ScriptErrors,
) -> Result<Variant, String> {
    match errors.during(|| internals::call(object, method, arguments)) {
        (Some(_), true) => Err(format!("`{method}` hit a script error, so the node fails")),
        (Some(result), false) => Ok(result),
        (None, _) => Err(format!(
            "`{method}` cannot be called with {} argument(s); check the number and types of its parameters",
            arguments.len()
        )),
    }
}

/// The state of a call that is awaiting, if `returned` is one.
#[inline]
pub(super) fn is_coroutine(returned: &Variant) -> Option<Gd<RefCounted>> {
    let object = (returned.get_type() == VariantType::OBJECT)
        .then(|| returned.try_to::<Gd<RefCounted>>().ok())??;
    object.is_class("GDScriptFunctionState").then_some(object)
}

fn load(name: &str, role: Role) -> Result<Rc<LoadedScript>, String> {
    let all = global::<LoadedScripts>();
    let is_wanted = |known: &&Rc<LoadedScript>| known.name == name && known.role == role;
    if let Some(known) = all.borrow().iter().find(is_wanted) {
        return Ok(known.clone());
    }
    let path = crate::tree::resource::script_path(name)
        .map_err(|why| format!("cannot use the script `{name}`: {why}"))?;
    // Not `try_load`, which hides Godot's own account of a parse error.
    let script = ResourceLoader::singleton()
        .load(&path)
        .and_then(|loaded| loaded.try_cast::<Script>().ok());
    let script = script.filter(|script| script.can_instantiate());
    let script =
        script.ok_or_else(|| format!("`{path}` is not a script that can run; fix its errors"))?;
    let base = format!("Behaviour{role:?}");
    if script.get_instance_base_type() != base.as_str() {
        return Err(format!("`{path}` must start with `extends {base}`"));
    }
    let methods: Vec<_> = script
        .get_script_method_list()
        .iter_shared()
        .filter_map(|method| method.get("name"))
        .map(|name| name.to_string())
        .collect();
    let hooks = HOOK_NAMES.map(|hook| {
        methods
            .iter()
            .any(|method| method == hook)
            .then(|| StringName::from(hook))
    });
    let has = |hook: Hook| hooks[hook as usize].is_some();
    match role {
        Role::Action if !has(Hook::Tick) && !has(Hook::Enter) => {
            return Err(format!("`{path}` needs `func _tick(delta: float) -> int`"));
        }
        Role::Condition if !has(Hook::Check) => {
            return Err(format!("`{path}` needs `func _check() -> bool`"));
        }
        _ => {}
    }
    let loaded = Rc::new(LoadedScript {
        name: name.to_owned(),
        role,
        script,
        hooks,
        errors: ScriptErrors::counted(),
    });
    all.borrow_mut().push(loaded.clone());
    Ok(loaded)
}

fn status(returned: &Variant, hook: Hook) -> Result<Status, String> {
    let name = HOOK_NAMES[hook as usize];
    status_of(returned).ok_or_else(|| {
        format!("`{name}` returned {returned}; it must return SUCCESS, FAILURE or RUNNING")
    })
}

impl NodeHost {
    #[inline]
    fn instance(&mut self, site: Site) -> Option<&mut ScriptInstance> {
        self.scripts
            .iter_mut()
            .find(|instance| instance.site == site)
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
        let Some(method) = &instance.script.hooks[hook as usize] else {
            return Ok(None);
        };
        let result = checked_call(&instance.object, method, arguments, &instance.script.errors);
        self.after_script();
        result.map(Some)
    }

    /// Waits for `returned` if it is a suspended call, and says whether it is.
    #[inline]
    fn awaits(&mut self, site: Site, hook: Hook, returned: &Variant) -> bool {
        let Some(state) = is_coroutine(returned) else {
            return false;
        };
        let mailbox = Mailbox::new(&state, "completed", self.tree);
        self.instance(site)
            .map(|instance| instance.awaiting = Some((hook, state, mailbox)))
            .is_some()
    }

    fn new_instance(&self, script: &LoadedScript) -> Result<Gd<Object>, String> {
        let blackboard = lookup(self.blackboard.0);
        let mut object = new_base(script.role, self.agent_node(), blackboard).upcast::<Object>();
        let ((), has_failed) = script.errors.during(|| object.set_script(&script.script));
        if has_failed || object.get_script().is_none() {
            return Err("its `_init` failed; it must take no arguments".to_owned());
        }
        Ok(object)
    }

    fn variables(&mut self, site: Site) -> Value {
        let Some(instance) = self.instance(site) else {
            return Value::Unset;
        };
        let (object, script) = (instance.object.clone(), instance.script.clone());
        let literals = instance.literals.clone();
        variables::save(&object, || {
            let fresh = self.new_instance(&script).ok()?;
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
        if self.instance(node.site).is_some() {
            return Ok(false);
        }
        let script = load(node.script, node.role)?;
        let object = self.new_instance(&script)?;
        self.scripts.push(ScriptInstance {
            site: node.site,
            object,
            script,
            literals: Vec::new(),
            awaiting: None,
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
            instance.literals.retain(|(known, _)| known != property);
            instance.literals.push((property.clone(), value.clone()));
        }
        let (object, script) = (instance.object.clone(), instance.script.script.clone());
        self.set_property(&object, &script, property, value)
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
        if let Some((hook, _, mailbox)) = &instance.awaiting {
            let (hook, Some(returned)) = (*hook, mailbox.received()) else {
                return Ok(ScriptProgress::Awaiting);
            };
            instance.awaiting = None;
            if hook == Hook::Tick {
                let blame =
                    |why| format!("{why}. A script error after its `await` also has this effect");
                return status(&returned, hook)
                    .map(ScriptProgress::Returned)
                    .map_err(blame);
            }
        }
        match self.call_hook(site, Hook::Tick, &[delta.to_variant()])? {
            None => Ok(ScriptProgress::Returned(Status::Success)),
            Some(returned) if self.awaits(site, Hook::Tick, &returned) => {
                Ok(ScriptProgress::Awaiting)
            }
            Some(returned) => status(&returned, Hook::Tick).map(ScriptProgress::Returned),
        }
    }

    fn exit(&mut self, site: Site, reason: Exit) -> Result<(), String> {
        let awaited = self
            .instance(site)
            .and_then(|instance| instance.awaiting.take());
        let outcome = self.call_hook(site, Hook::Exit, &[exit_code(reason).to_variant()]);
        if awaited.is_some_and(|(_, _, mailbox)| mailbox.received().is_none()) {
            self.forget(site);
        }
        outcome.map(drop)
    }

    fn check(&mut self, site: Site) -> Result<bool, String> {
        let Some(returned) = self.call_hook(site, Hook::Check, &[])? else {
            return Ok(true);
        };
        returned.try_to().map_err(|_| {
            format!("`_check` returned {returned}; it must return true or false, and cannot await")
        })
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
                _ => instance.script.hooks[Hook::Check as usize]
                    .is_none()
                    .then(Box::default),
            });
        }
        self.instance(site)?.watched_keys.as_ref()?.as_deref()
    }

    fn decorate(&mut self, site: Site, result: Status) -> Result<Status, String> {
        let returned = self.call_hook(site, Hook::Decorate, &[status_code(result).to_variant()])?;
        returned.map_or(Ok(result), |returned| status(&returned, Hook::Decorate))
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
        if let (None, Value::Dictionary(variables)) =
            (&instance.script.hooks[Hook::Save as usize], saved)
        {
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

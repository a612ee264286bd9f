//! Finding a script, and checking that it is fit for its role.

use std::rc::Rc;

use godot::classes::{ResourceLoader, Script};
use prowl_tree::declare::{Hook, Role, uncalled_methods};

use crate::engine::logging::ScriptErrors;
use crate::engine::prelude::*;
use crate::tree::resource::script_path;

/// A script that is fit for its role, and the hooks that it defines.
pub(super) struct LoadedScript {
    name: String,
    pub role: Role,
    pub script: Gd<Script>,
    hooks: [Option<StringName>; Hook::ALL.len()],
    pub errors: ScriptErrors,
}

impl LoadedScript {
    #[inline]
    pub(super) fn hook(&self, hook: Hook) -> Option<&StringName> {
        self.hooks[hook as usize].as_ref()
    }

    /// Each is loaded once, and kept.
    pub(super) fn load(name: &str, role: Role) -> Result<Rc<Self>, String> {
        let all = global::<Vec<Rc<Self>>>();
        let is_wanted = |known: &&Rc<Self>| known.name == name && known.role == role;
        if let Some(known) = all.borrow().iter().find(is_wanted) {
            return Ok(known.clone());
        }
        let path =
            script_path(name).map_err(|why| format!("cannot use the script `{name}`: {why}"))?;
        // Not `try_load`, which hides Godot's own account of a parse error.
        let script = ResourceLoader::singleton()
            .load(&path)
            .and_then(|loaded| loaded.try_cast::<Script>().ok());
        let script = script.filter(|script| script.can_instantiate());
        let script = script
            .ok_or_else(|| format!("`{path}` is not a script that can run; fix its errors"))?;
        if script.get_instance_base_type() != role.base() {
            return Err(format!(
                "`{path}` must start with `extends {}`",
                role.base()
            ));
        }
        let methods: Vec<_> = (script.get_script_method_list().iter_shared())
            .filter_map(|method| Some(method.get("name")?.to_string()))
            .collect();
        let hooks = Hook::ALL.map(|(hook, name)| {
            let is_defined = methods.iter().any(|method| method == name);
            (is_defined && role.hooks().contains(&hook)).then(|| name.into())
        });
        let loaded = Self {
            name: name.to_owned(),
            role,
            script,
            hooks,
            errors: ScriptErrors::counted(),
        };
        let mistakes = loaded.mistakes();
        if let Some(needed) = loaded.missing_hook() {
            let mistakes = String::from_iter(mistakes.iter().map(|it| format!(". {it}")));
            return Err(format!("`{path}` needs `func {needed}`{mistakes}"));
        }
        mistakes.iter().for_each(|it| godot_warn!("{path}: {it}."));
        let loaded = Rc::new(loaded);
        all.borrow_mut().push(loaded.clone());
        Ok(loaded)
    }

    fn missing_hook(&self) -> Option<&'static str> {
        let (enough, needed): (&[_], _) = match self.role {
            Role::Action => (&[Hook::Tick, Hook::Enter], "_tick(delta: float) -> Status"),
            Role::Condition => (&[Hook::Check, Hook::Tick], "_check() -> bool"),
            Role::Composite => (&[Hook::Next], "_next(child: int, result: Status) -> int"),
            Role::Decorator => return None,
        };
        (enough.iter().all(|hook| self.hook(*hook).is_none())).then_some(needed)
    }

    /// An exported script has no source, and so none.
    fn mistakes(&self) -> Vec<String> {
        let lineage = std::iter::successors(Some(self.script.clone()), |it| it.get_base_script());
        let sources = lineage.map(|script| format!("{}\n", script.get_source_code()));
        uncalled_methods(&String::from_iter(sources))
    }
}

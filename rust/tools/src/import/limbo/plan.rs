//! Blackboard plans.

use std::collections::{HashMap, HashSet};

use super::Converter;
use crate::edit::values::quote;
use crate::import::draft::Node;
use crate::import::draft::literal::type_of;
use crate::import::godot::{Object, Setting, Settings, Variant};
use crate::import::note::{Outcome, Place};

/// One variable of a plan. A derived plan holds only what it changes.
pub(super) struct Variable {
    pub name: String,
    pub value_type: &'static str,
    pub value: Option<Variant>,
    /// The caller's key that stands for it.
    pub mapping: Option<String>,
    /// The property that it follows, and where that is said.
    pub binding: Option<(String, Place)>,
    /// Whether its value is the path of the node that it is to hold.
    is_fetched: bool,
}

/// The types that keys have too: Godot's number for each, its `BBParam`, and its default as Godot writes it.
const TYPES: [(i64, &str, &str, &str); 13] = [
    (1, "BBBool", "Bool", "false"),
    (2, "BBInt", "Int", "0"),
    (3, "BBFloat", "Float", "0.0"),
    (4, "BBString", "String", "\"\""),
    (5, "BBVector2", "Vector2", "Vector2(0, 0)"),
    (6, "BBVector2i", "Vector2i", "Vector2i(0, 0)"),
    (9, "BBVector3", "Vector3", "Vector3(0, 0, 0)"),
    (10, "BBVector3i", "Vector3i", "Vector3i(0, 0, 0)"),
    (20, "BBColor", "Color", "Color(0, 0, 0, 1)"),
    (21, "BBStringName", "String", "\"\""),
    (22, "BBNode", "Any", "NodePath(\"\")"),
    (27, "BBDictionary", "Dictionary", "{}"),
    (28, "BBArray", "Array", "[]"),
];

/// The value of a `BBParam` that saved none. A `BBVariant` has the type with this `number`.
pub(super) fn default_of(class: &str, number: i64) -> Variant {
    let known = TYPES
        .iter()
        .find(|known| known.0 == number || known.1 == class);
    known
        .and_then(|known| Variant::parse(known.3))
        .map_or(Variant::Null, |(value, _)| value)
}

impl Converter<'_, '_> {
    pub(super) fn plan(&mut self, plan: Option<Setting>) -> Outcome<Vec<Variable>> {
        let Some(plan) = plan else {
            return Ok(Vec::new());
        };
        let mut settings = Settings::of(&self.job.project.object(&plan)?);
        let fetches = settings.flag("prefetch_nodepath_vars", true)?;
        let (mut variables, mut places) = (Vec::new(), HashMap::new());
        for prefix in ["var/", "mapping/", "binding/"] {
            for setting in settings.take_all(prefix) {
                let (name, part) = setting
                    .name
                    .split_once('/')
                    .unwrap_or((&setting.name, prefix));
                let place = *places.entry(name.to_owned()).or_insert(variables.len());
                if place == variables.len() {
                    let name = name.to_owned();
                    variables.push(Variable {
                        name,
                        value_type: "Any",
                        value: None,
                        mapping: None,
                        binding: None,
                        is_fetched: false,
                    });
                }
                let (variable, text) = (
                    &mut variables[place],
                    setting.value.as_text().filter(|text| !text.is_empty()),
                );
                match (part, &setting.value) {
                    ("type", Variant::Int(number)) => {
                        variable.value_type = TYPES
                            .iter()
                            .find(|known| known.0 == *number)
                            .map_or("Any", |known| known.2);
                        variable.value.get_or_insert(default_of("", *number));
                    }
                    ("value", Variant::Null) => {}
                    ("value", value) => {
                        variable.is_fetched = fetches && matches!(value, Variant::NodePath(_));
                        variable.value = Some(self.job.value(&setting));
                    }
                    ("mapping/", _) => variable.mapping = text.map(str::to_owned),
                    ("binding/" | "property_binding", _) => {
                        variable.binding = text.map(|path| (path.to_owned(), setting.place()))
                    }
                    _ => {}
                }
            }
        }
        self.job.leave_out(&mut settings);
        Ok(variables)
    }

    pub(super) fn declare_plan(&mut self, plan: Option<Setting>) -> Outcome<()> {
        for variable in self.plan(plan)? {
            if self.cooldowns.contains(&variable.name) {
                continue;
            }
            let key = self.draft.key(&variable.name);
            (key.value_type, key.is_nullable) = (variable.value_type, variable.value_type == "Any");
            if !self.list_binding(&variable) {
                self.start(&variable.name, &variable);
                self.planned.insert(variable.name);
            }
        }
        Ok(())
    }

    /// Gives whether it has one.
    pub(super) fn list_binding(&mut self, variable: &Variable) -> bool {
        let Some((path, place)) = &variable.binding else {
            return false;
        };
        let (node, property) = path.split_once(':').unwrap_or((path, ""));
        let node = if matches!(node, "" | ".") {
            "..".to_owned()
        } else {
            format!("../{node}")
        };
        let name = &variable.name;
        self.job.note(place, format!("under Bindings in the BehaviourTree's inspector, bind `{name}` to `{node}:{property}`"));
        true
    }

    /// Gives `key` the value that `variable` starts with.
    pub(super) fn start(&mut self, key: &str, variable: &Variable) {
        match &variable.value {
            Some(Variant::NodePath(path)) if path.is_empty() => {}
            Some(path) if variable.is_fetched => {
                let path = quote(path.as_text().unwrap_or_default());
                let fetch = Node::new("Call")
                    .text("method", "get_node")
                    .with("arguments", format!("[{path}]"));
                self.draft.prepare(key, fetch);
            }
            Some(value) => {
                let declared = self.draft.key(key);
                let found = type_of(value);
                if declared.value_type != found && (declared.value_type, found) != ("Float", "Int")
                {
                    declared.value_type = "Any";
                }
                self.draft.start_with(key, value);
            }
            None => {}
        }
    }

    /// A task may ask about a cooldown's variable before the cooldown comes, so they are found first.
    pub(super) fn declare_cooldowns(&mut self, owner: &Object) -> Outcome<()> {
        let mut owned = Settings::of(owner);
        let mut waiting: Vec<_> = owned
            .list("children")?
            .into_iter()
            .chain(owned.take("root_task"))
            .collect();
        let mut seen = HashSet::new();
        while let Some(setting) = waiting.pop() {
            // Its fault is reported when it is converted.
            let Ok(task) = self.job.project.object(&setting) else {
                continue;
            };
            if task.class() == "BTNewScope" || !seen.insert(super::identity(&task)) {
                continue;
            }
            let mut settings = Settings::of(&task);
            waiting.extend(settings.list("children")?);
            let name = settings.text("cooldown_state_var")?;
            if task.class() == "BTCooldown" && !name.is_empty() {
                let key = self.draft.key(&name);
                (key.value_type, key.is_private) = ("Float", true);
                self.job.note(&task.place(), format!(
                    "`{name}` is now a private key that holds the time at which the cooldown ends; change any script or other tree that uses it"
                ));
                self.cooldowns.insert(name);
            }
        }
        Ok(())
    }
}

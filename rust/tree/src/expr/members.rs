//! What follows a dot, as in `pos.x` and `target.health`.

use super::Reader;
use crate::blackboard::{Value, ValueType};
use crate::parts::ask_for;

/// The properties of nodes, and of the host's other values.
pub trait Members {
    /// Reads one. An error says what is wrong and what to do.
    fn member(&mut self, owner: &Value, name: &str) -> Result<Value, String>;
}

crate::part!(Members);

/// The type of the member `name` of an `owner`, or why there is none.
pub(super) fn check(owner: ValueType, name: &str) -> Result<ValueType, String> {
    let known = owner.components();
    match owner {
        ValueType::Node | ValueType::Dictionary | ValueType::Any => Ok(ValueType::Any),
        ValueType::Position => check(ValueType::Vector3, name),
        _ if known.contains(&name) && owner.has_whole_components() => Ok(ValueType::Int),
        _ if known.contains(&name) => Ok(ValueType::Float),
        _ if known.is_empty() => Err(format!(
            "{owner} has no members; only vectors, colours, dictionaries and objects do"
        )),
        _ => Err(format!(
            "{owner} has no member `{name}`; it has {}",
            known.join(", ")
        )),
    }
}

impl Reader<'_, '_> {
    /// `None` for an unset owner, an entry that a dictionary lacks, or a `problem`.
    pub(super) fn member(&mut self, owner: Value, name: &str) -> Option<Value> {
        let owner_type = owner.value_type()?;
        let found = match (owner_type, owner.components()) {
            (ValueType::Dictionary, _) => return self.entry(owner, name),
            (ValueType::Node | ValueType::Any, _) => {
                let host = self.host()?;
                match ask_for::<dyn Members>(|request| host.offer(request)) {
                    Ok(members) => members.member(&owner, name),
                    Err(_) => Err(format!(
                        "this agent cannot read properties, such as `{name}`; put the value in a key"
                    )),
                }
            }
            (_, parts) => check(owner_type, name).map(|found| {
                let place = owner_type
                    .components()
                    .iter()
                    .position(|known| *known == name);
                let part = parts.zip(place).map_or(0.0, |(parts, place)| parts[place]);
                if found == ValueType::Int {
                    Value::Int(part as i64)
                } else {
                    Value::Float(part)
                }
            }),
        };
        found
            .map_err(|problem| self.problem = Some(problem))
            .ok()
            .map(|value| self.living(value))
    }

    fn entry(&mut self, dictionary: Value, name: &str) -> Option<Value> {
        let Value::Dictionary(pairs) = dictionary.into_plain() else {
            return None;
        };
        let is_named =
            |key: &Value| matches!(key.clone().into_plain(), Value::String(key) if &*key == name);
        let (_, value) = pairs.iter().find(|(key, _)| is_named(key))?;
        Some(self.living(value.clone()))
    }
}

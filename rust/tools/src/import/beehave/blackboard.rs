//! Beehave's blackboard, and the leaves that use it. Those hold Godot expressions, whose `self` is the board.

use super::{Converter, Task};
use crate::import::draft::literal::{key_term, literal, var};
use crate::import::draft::shapes::{check, evaluate};
use crate::import::draft::{Node, Operand};
use crate::import::godot::{Setting, Variant};
use crate::import::note::Outcome;

/// By the numbers that scenes give them.
const COMPARISONS: [&str; 6] = ["==", "!=", ">", "<", ">=", "<="];

impl Converter<'_, '_> {
    /// Declares what the Blackboard node at `index` starts with. `setting` names it.
    pub(super) fn declare_board(&mut self, setting: &Setting, index: Option<usize>) {
        self.job.note(&setting.place(), "if other trees or scripts use this Blackboard, put one of Prowl's there, and assign it to the BehaviourTree");
        let Some(values) =
            index.and_then(|index| self.scene.nodes[index].settings.clone().take("blackboard"))
        else {
            return;
        };
        if let Variant::Dictionary(pairs) = self.job.value(&values) {
            for (key, value) in pairs {
                match key {
                    Variant::String(key) => self.draft.start_with(&key, &value),
                    _ => self.job.note(
                        &values.place(),
                        format!("the key `{key}` was left out, as keys are names here"),
                    ),
                }
            }
        }
    }

    pub(super) fn leaf(&mut self, task: &mut Task<'_>) -> Outcome<Option<Node>> {
        let settings = &mut task.settings;
        let made = match task.class {
            "BlackboardCompareCondition" => {
                let (left, right) = (
                    settings.text("left_operand")?,
                    settings.text("right_operand")?,
                );
                let operator = settings.choice("operator", &COMPARISONS)?;
                match (operand(&left), operand(&right)) {
                    (Some(left), Some(right)) => Ok(self.draft.compare(&left, operator, &right)),
                    _ => self.expression(&format!("({left}) {operator} ({right})")),
                }
            }
            "BlackboardHasCondition" => key(&settings.text("key")?)
                .map(|key| check(&format!("is_set({})", key_term(&self.draft.key(&key).name)))),
            "BlackboardEraseAction" => key(&settings.text("key")?)
                .map(|key| self.draft.assign(&key, &Operand::Value(Variant::Null))),
            "BlackboardSetAction" => {
                let value = settings.text("value")?;
                key(&settings.text("key")?).and_then(|key| match operand(&value) {
                    Some(value) => Ok(self.draft.assign(&key, &value)),
                    None => Ok(self
                        .expression(&value)?
                        .text("into", &self.draft.key(&key).name)),
                })
            }
            _ => return Ok(None),
        };
        Ok(Some(
            made.unwrap_or_else(|why| self.job.failure(task.place, &why)),
        ))
    }

    /// An `Evaluate` for `text`, whose keys become its inputs.
    fn expression(&mut self, text: &str) -> Result<Node, String> {
        let (mut done, mut rest, mut inputs) = (String::new(), text, Vec::new());
        while let Some(next) = rest.chars().next() {
            let word = rest
                .find(|next: char| !next.is_alphanumeric() && next != '_')
                .unwrap_or(rest.len());
            let is_own = !done.trim_end().ends_with('.') || done.ends_with("self.");
            let length = match (&rest[..word], question(rest)) {
                ("get_value" | "has_value", Some((key, default, length))) if is_own => {
                    done.truncate(done.trim_end_matches("self.").len());
                    let input = format!("key_{}", inputs.len() + 1);
                    done += &match default {
                        _ if rest.starts_with("has") => format!("({input} != null)"),
                        // Godot's expressions have no `if`.
                        Some(default) => format!("[{input}, {default}][int({input} == null)]"),
                        None => input.clone(),
                    };
                    inputs.push((input, var(&self.draft.key(&key).name)));
                    rest = &rest[length..];
                    continue;
                }
                (
                    "get_value" | "has_value" | "set_value" | "erase_value" | "keys" | "blackboard",
                    _,
                ) if is_own => {
                    return Err(format!(
                        "`{text}` uses the blackboard in a way that needs a script"
                    ));
                }
                ("", _) if matches!(next, '"' | '\'') => {
                    rest[1..].find(next).map_or(rest.len(), |end| end + 2)
                }
                ("", _) => next.len_utf8(),
                _ => word,
            };
            done += &rest[..length];
            rest = &rest[length..];
        }
        match text.trim() {
            "" => Err("the expression is empty".to_owned()),
            _ => Ok(evaluate(&done, &inputs)),
        }
    }
}

/// The constant that `text` starts with, and its length. An expression may use single quotes.
fn constant(text: &str) -> Option<(Variant, usize)> {
    let start = text.len() - text.trim_start().len();
    if let Some(inner) = text[start..].strip_prefix('\'') {
        let (inner, _) = inner
            .split_once('\'')
            .filter(|(inner, _)| !inner.contains('\\'))?;
        return Some((Variant::String(inner.to_owned()), start + inner.len() + 2));
    }
    // Anything else that looks like a constructor may be a call, such as `randf()`.
    let is_plain = |value: &Variant| literal(value).is_some() || *value == Variant::Null;
    Variant::parse(text).filter(|(value, _)| is_plain(value))
}

/// The key, the default and the length of the call that `text` starts with, such as `get_value("ammo", 0)`.
fn question(text: &str) -> Option<(String, Option<Variant>, usize)> {
    let rest = text
        .strip_prefix("get_value")
        .or(text.strip_prefix("has_value"))?
        .trim_start()
        .strip_prefix('(')?;
    let (Variant::String(key), length) = constant(rest)? else {
        return None;
    };
    let (mut rest, mut default) = (rest[length..].trim_start(), None);
    if let Some(more) = rest.strip_prefix(',').filter(|_| text.starts_with("get")) {
        let (value, length) = constant(more)?;
        (rest, default) = (
            more[length..].trim_start(),
            Some(value).filter(|value| *value != Variant::Null),
        );
    }
    Some((key, default, text.len() - rest.strip_prefix(')')?.len()))
}

/// What `text` is, if it is only a constant or only a key's value.
fn operand(text: &str) -> Option<Operand> {
    let text = text.trim();
    match (question(text), constant(text)) {
        (Some((key, None, length)), _) if length == text.len() && text.starts_with("get") => {
            Some(Operand::Key(key))
        }
        (_, Some((value, length))) if length == text.len() => Some(Operand::Value(value)),
        _ => None,
    }
}

fn key(text: &str) -> Result<String, String> {
    match operand(text) {
        Some(Operand::Value(Variant::String(key))) => Ok(key),
        _ => Err(format!(
            "the key `{text}` is not a name in quotes, which needs a script"
        )),
    }
}

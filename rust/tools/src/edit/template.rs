//! The text of a node that has just been added.

use prowl_tree::blackboard::ValueType;
use prowl_tree::declare::{Declaration, FieldKind, FieldSpec};

use super::values::quote;

/// A new node of that kind, with a value for each required field that has a harmless one.
pub fn template(declaration: &Declaration) -> String {
    let field = |spec: &FieldSpec| Some(format!("{}: {}", spec.name, harmless_value(spec)?));
    let fields: Vec<_> = declaration
        .parameters()
        .filter(|spec| spec.is_required())
        .filter_map(field)
        .collect();
    format!("{}({})", declaration.name, fields.join(", "))
}

fn harmless_value(spec: &FieldSpec) -> Option<String> {
    match spec.kind {
        FieldKind::Children => Some("[]".to_owned()),
        FieldKind::Expression(ValueType::Bool) => Some(quote("true")),
        FieldKind::Choice(words) => words.first().map(|word| (*word).to_owned()),
        FieldKind::Constant(ValueType::Int | ValueType::Float)
        | FieldKind::Param([ValueType::Int | ValueType::Float]) => {
            Some(1_f64.max(spec.min).min(spec.max).to_string())
        }
        _ => None,
    }
}

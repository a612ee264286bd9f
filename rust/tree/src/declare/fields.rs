//! Fields that are fixed when the tree is compiled.

use super::{Field, FieldKind, FieldSpec};
use crate::blackboard::{Text, Value, ValueType};
use crate::compile::Builder;
use crate::expr::{Formula, Test};
use crate::program::NodeId;
use crate::syntax::Item;

/// A node under this one. Run it with [`Tick::run`](crate::runtime::Tick::run).
pub type Child = NodeId;

/// The nodes under this one, in order, without the disabled ones.
pub type Children = Box<[Child]>;

impl Field for Child {
    const KIND: FieldKind = FieldKind::Child;

    fn build(builder: &mut Builder<'_>, _: &FieldSpec, item: Option<&Item>) -> Self {
        item.map_or(NodeId::MISSING, |item| builder.node(item))
    }
}

impl Field for Children {
    const KIND: FieldKind = FieldKind::Children;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let mut items: Vec<_> = builder.list(spec, item).iter().collect();
        items.retain(|item| !builder.skips(item));
        items.into_iter().map(|item| builder.node(item)).collect()
    }
}

impl Field for Formula {
    const KIND: FieldKind = FieldKind::Expression(ValueType::Any);

    fn build(builder: &mut Builder<'_>, _: &FieldSpec, item: Option<&Item>) -> Self {
        item.and_then(|item| builder.formula(item))
            .unwrap_or(Formula::constant(Value::Unset))
    }
}

impl Field for Test {
    const KIND: FieldKind = FieldKind::Expression(ValueType::Bool);

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let formula = Formula::build(builder, spec, item);
        if let Some(item) = item.filter(|_| !ValueType::Bool.may_hold(formula.value_type)) {
            let (name, found) = (spec.name, formula.value_type);
            builder.error(item.span, format!("`{name}` must be true or false, but this is {found}; compare it, or use `is_set(key)`"));
        }
        builder.add_test(formula)
    }
}

/// A script's path, made absolute, or its `class_name`.
#[derive(Clone, Debug)]
pub struct ScriptPath(pub Text);

impl Field for ScriptPath {
    const KIND: FieldKind = FieldKind::Script;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let written = Text::build(builder, spec, item);
        Self(
            item.filter(|item| item.as_str().is_some())
                .map_or(written.clone(), |item| builder.script(&written, item.span)),
        )
    }
}

macro_rules! constant {
    ($($type:ty: $value_type:ident, $convert:expr;)*) => {$(
        impl Field for $type {
            const KIND: FieldKind = FieldKind::Constant(ValueType::$value_type);

            fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
                match item.and_then(|item| builder.literal_for(item, spec, &[ValueType::$value_type])) {
                    Some(Value::$value_type(value)) => $convert(value),
                    _ => Self::default(),
                }
            }
        }
    )*};
}

constant! {
    bool: Bool, bool::from;
    i64: Int, i64::from;
    f64: Float, f64::from;
    f32: Float, |number| number as f32;
    Text: String, Text::from;
}

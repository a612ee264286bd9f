//! Building each type of field from a tree file.

use std::marker::PhantomData;

use super::Builder;
use crate::blackboard::{Slot, Text, Units, Value, ValueType};
use crate::declare::{FieldKind, FieldSpec, NodeId};
use crate::expr::{Formula, Test};
use crate::runtime::{
    Child, Children, KeyOf, Local, Param, ParamSource, ParamType, PerChild, Properties, Scratch,
    Word,
};
use crate::syntax::Item;

/// A type that a node's field may have.
pub trait Field: Sized {
    /// How editors treat it.
    const KIND: FieldKind;
    /// Whether it may be left out even with no default.
    const IS_OPTIONAL: bool = false;

    /// Builds the field from `item`. After reporting an error, or with no item, any value will do.
    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self;
}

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

impl<T: ParamType> Field for Param<T> {
    const KIND: FieldKind = FieldKind::Param(T::TYPES);

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let source = item.and_then(|item| match item.as_var() {
            Some(key) => builder
                .key_to_read(key, spec, T::TYPES)
                .map(ParamSource::Key),
            None => builder
                .literal_for(item, spec, T::TYPES)
                .map(ParamSource::Literal),
        });
        let is_in_metres = builder.is_at_default || builder.scope.units == Units::Metres;
        let source = match source {
            Some(ParamSource::Key(slot)) if spec.is_length() => {
                ParamSource::LengthKey(slot, builder.slot_units[slot.index()])
            }
            Some(ParamSource::Literal(length)) if spec.is_length() && !is_in_metres => {
                ParamSource::SceneLength(length)
            }
            other => other.unwrap_or(ParamSource::Literal(Value::Unset)),
        };
        Self(source, PhantomData)
    }
}

impl<T: ParamType> Field for KeyOf<T> {
    const KIND: FieldKind = FieldKind::Key(T::TYPES);

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let found = item
            .and_then(|item| builder.key_to_write(item.as_var().unwrap_or(item), spec, T::TYPES));
        let (slot, value_type) = found.unwrap_or((Slot::default(), ValueType::Any));
        Self {
            slot,
            value_type,
            is_position: T::TYPES.contains(&ValueType::Vector3),
            marker: PhantomData,
        }
    }
}

/// A list of literals and `Var`s.
impl Field for Vec<Param<Value>> {
    const KIND: FieldKind = FieldKind::List;
    const IS_OPTIONAL: bool = true;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        builder
            .list(spec, item)
            .iter()
            .map(|item| Param::build(builder, spec, Some(item)))
            .collect()
    }
}

impl Field for Properties {
    const KIND: FieldKind = FieldKind::Map;
    const IS_OPTIONAL: bool = true;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let entries = builder.named_entries(spec.name, item);
        // A script may be given the name of a key to use.
        (entries.iter()).for_each(|(.., item)| builder.note_mentions_in(item));
        entries
            .into_iter()
            .map(|(name, _, item)| (name.into(), Param::build(builder, spec, Some(item))))
            .collect()
    }
}

/// A field that may be left out.
impl<F: Field> Field for Option<F> {
    const KIND: FieldKind = F::KIND;
    const IS_OPTIONAL: bool = true;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let item = item?.present()?;
        (F::KIND != FieldKind::Child || !builder.skips(item))
            .then(|| F::build(builder, spec, Some(item)))
    }
}

impl<T: Word> Field for Local<T> {
    const KIND: FieldKind = FieldKind::State;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, _: Option<&Item>) -> Self {
        Self(builder.add_locals::<T>(spec, false), PhantomData)
    }
}

impl<T: Word> Field for PerChild<T> {
    const KIND: FieldKind = FieldKind::State;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, _: Option<&Item>) -> Self {
        Self {
            first: Local(builder.add_locals::<T>(spec, true), PhantomData),
        }
    }
}

impl Field for Scratch {
    const KIND: FieldKind = FieldKind::State;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, _: Option<&Item>) -> Self {
        Self(builder.add_scratch(spec))
    }
}

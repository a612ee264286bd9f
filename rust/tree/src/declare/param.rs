//! Fields that read and write the blackboard.

use std::marker::PhantomData;

use glam::Vec3;

use super::{Field, FieldKind, FieldSpec};
use crate::blackboard::{NodeRef, Slot, Text, Value, ValueType};
use crate::compile::Builder;
use crate::runtime::Look;
use crate::syntax::Item;

/// Somewhere to go or to look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// A node, which may move.
    Node(NodeRef),
    /// A fixed position.
    Point(Vec3),
}

/// A type that a [`Param`] or a [`KeyOf`] can have.
pub trait ParamType: Sized {
    /// The types of key that it can be read from.
    const TYPES: &'static [ValueType];

    /// Converts a value, unless that is unset or does not fit.
    fn from_value(value: Value, cx: &mut Look<'_>) -> Option<Self>;
}

macro_rules! param_type {
    ($($type:ty: [$($accepted:ident),+], |$value:ident, $cx:pat_param| $convert:expr;)*) => {$(
        impl ParamType for $type {
            const TYPES: &'static [ValueType] = &[$(ValueType::$accepted),+];

            #[inline]
            fn from_value($value: Value, $cx: &mut Look<'_>) -> Option<Self> {
                $convert
            }
        }
    )*};
}

param_type! {
    bool: [Bool], |value, _| if let Value::Bool(truth) = value { Some(truth) } else { None };
    i64: [Int], |value, _| if let Value::Int(whole) = value { Some(whole) } else { None };
    f64: [Float], |value, _| value.as_number().filter(|number| !number.is_nan());
    f32: [Float], |value, cx| f64::from_value(value, cx).map(|number| number as f32);
    Text: [String], |value, _| if let Value::String(text) = value.into_plain() { Some(text) } else { None };
    Value: [Any], |value, _| value.is_set().then_some(value);
    std::sync::Arc<[Value]>: [Array], |value, _| if let Value::Array(items) = value.into_plain() { Some(items) } else { None };
    NodeRef: [Node], |value, cx| match value {
        Value::Node(node) => Some(node),
        Value::String(path) => cx.find_node(&path),
        _ => None,
    };
    Target: [Node, Vector3, Vector2], |value, cx| match value.as_point() {
        Some(point) => point.is_finite().then_some(Target::Point(point)),
        None => NodeRef::from_value(value, cx).map(Target::Node),
    };
    Vec3: [Node, Vector3, Vector2], |value, cx| Target::from_value(value, cx).and_then(|target| cx.position_of(target));
}

#[derive(Clone, Debug)]
pub(crate) enum Source {
    Literal(Value),
    Key(Slot),
}

/// A literal, or `Var("key")`. Read it with [`Look::read`].
#[derive(Clone, Debug)]
pub struct Param<T>(pub(crate) Source, PhantomData<T>);

impl<T> Param<T> {
    /// The literal, unless it is a `Var`.
    #[doc(hidden)]
    pub fn as_literal(&self) -> Option<&Value> {
        match &self.0 {
            Source::Literal(value) => Some(value),
            Source::Key(_) => None,
        }
    }
}

impl<T: ParamType> Field for Param<T> {
    const KIND: FieldKind = FieldKind::Param(T::TYPES);

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let source = item.and_then(|item| match item.as_var() {
            Some(key) => builder.key_to_read(key, spec, T::TYPES).map(Source::Key),
            None => builder
                .literal_for(item, spec, T::TYPES)
                .map(Source::Literal),
        });
        Self(source.unwrap_or(Source::Literal(Value::Unset)), PhantomData)
    }
}

/// The name of a key that the node writes, with [`Tick::write`](crate::runtime::Tick::write).
#[derive(Debug)]
pub struct KeyOf<T> {
    pub(crate) slot: Slot,
    value_type: ValueType,
    marker: PhantomData<T>,
}

impl<T> KeyOf<T> {
    /// The type that the key was declared with.
    #[doc(hidden)]
    pub fn value_type(&self) -> ValueType {
        self.value_type
    }
}

impl<T> Clone for KeyOf<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for KeyOf<T> {}

impl<T: ParamType> Field for KeyOf<T> {
    const KIND: FieldKind = FieldKind::Key(T::TYPES);

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let found = item
            .and_then(|item| builder.key_to_write(item.as_var().unwrap_or(item), spec, T::TYPES));
        let (slot, value_type) = found.unwrap_or((Slot::default(), ValueType::Any));
        Self {
            slot,
            value_type,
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

/// A map from names to literals and `Var`s.
pub type Properties = Vec<(Text, Param<Value>)>;

impl Field for Properties {
    const KIND: FieldKind = FieldKind::Map;
    const IS_OPTIONAL: bool = true;

    fn build(builder: &mut Builder<'_>, spec: &FieldSpec, item: Option<&Item>) -> Self {
        let entries = builder.named_entries(spec.name, item);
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

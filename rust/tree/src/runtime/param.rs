//! Fields that read and write the blackboard.

use std::marker::PhantomData;

use glam::Vec3;

use super::Look;
use crate::blackboard::{NodeRef, Slot, Text, Value, ValueType};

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
pub(crate) enum ParamSource {
    Literal(Value),
    Key(Slot),
}

/// A literal, or `Var("key")`. Read it with [`Look::read`].
#[derive(Clone, Debug)]
pub struct Param<T>(pub(crate) ParamSource, pub(crate) PhantomData<T>);

impl<T> Param<T> {
    /// The literal, unless it is a `Var`.
    #[doc(hidden)]
    pub fn as_literal(&self) -> Option<&Value> {
        match &self.0 {
            ParamSource::Literal(value) => Some(value),
            ParamSource::Key(_) => None,
        }
    }
}

/// The name of a key that the node writes, with [`Tick::write`](crate::runtime::Tick::write).
#[derive(Debug)]
pub struct KeyOf<T> {
    pub(crate) slot: Slot,
    pub(crate) value_type: ValueType,
    pub(crate) marker: PhantomData<T>,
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

/// A map from names to literals and `Var`s.
pub type Properties = Vec<(Text, Param<Value>)>;

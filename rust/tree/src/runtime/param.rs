//! Fields that read and write the blackboard.

use std::marker::PhantomData;

use glam::Vec3;

use super::Look;
use crate::blackboard::{NodeRef, Slot, Text, Units, Value, ValueType};

/// Somewhere to go or to look.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// A node, which may move.
    Node(NodeRef),
    /// A fixed position, in metres.
    Point(Vec3),
}

/// A type that a [`Param`] or a [`KeyOf`] can have.
pub trait ParamType: Sized {
    /// The types of key that it can be read from.
    const TYPES: &'static [ValueType];

    /// Converts a value, unless that is unset or does not fit.
    fn from_value(value: Value, cx: &mut Look<'_>) -> Option<Self>;

    /// The same for what a node has kept, which is never in pixels.
    #[doc(hidden)]
    #[inline]
    fn from_kept(value: Value, cx: &mut Look<'_>) -> Option<Self> {
        Self::from_value(value, cx)
    }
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
}

impl ParamType for Target {
    const TYPES: &'static [ValueType] = &[ValueType::Node, ValueType::Vector3, ValueType::Vector2];

    #[inline]
    fn from_value(value: Value, cx: &mut Look<'_>) -> Option<Self> {
        Some(match Self::from_kept(value, cx)? {
            Self::Point(point) => Self::Point(point / cx.pixels_per_metre().unwrap_or(1.0)),
            node => node,
        })
    }

    #[inline]
    fn from_kept(value: Value, cx: &mut Look<'_>) -> Option<Self> {
        match value.as_point() {
            Some(point) => point.is_finite().then_some(Self::Point(point)),
            None => NodeRef::from_value(value, cx).map(Self::Node),
        }
    }
}

impl ParamType for Vec3 {
    const TYPES: &'static [ValueType] = Target::TYPES;

    #[inline]
    fn from_value(value: Value, cx: &mut Look<'_>) -> Option<Self> {
        Target::from_value(value, cx).and_then(|target| cx.position_of(target))
    }

    #[inline]
    fn from_kept(value: Value, cx: &mut Look<'_>) -> Option<Self> {
        Target::from_kept(value, cx).and_then(|target| cx.position_of(target))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum ParamSource {
    Literal(Value),
    Key(Slot),
    /// A literal length, from a file that does not say `units: Metres`.
    SceneLength(Value),
    /// A key that holds a length in those units.
    LengthKey(Slot, Units),
}

/// A literal, or `Var("key")`. Read it with [`Look::read`].
#[derive(Clone, Debug)]
pub struct Param<T>(pub(crate) ParamSource, pub(crate) PhantomData<T>);

impl<T> Param<T> {
    /// The literal, unless it is a `Var`.
    #[doc(hidden)]
    pub fn as_literal(&self) -> Option<&Value> {
        match &self.0 {
            ParamSource::Literal(value) | ParamSource::SceneLength(value) => Some(value),
            ParamSource::Key(_) | ParamSource::LengthKey(..) => None,
        }
    }
}

/// The name of a key that the node writes, with [`Tick::write`](crate::runtime::Tick::write).
#[derive(Debug)]
pub struct KeyOf<T> {
    pub(crate) slot: Slot,
    pub(crate) value_type: ValueType,
    /// Whether the node writes positions to it, in metres.
    pub(crate) is_position: bool,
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

#[cfg(test)]
mod tests;

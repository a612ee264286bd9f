use std::any::Any;
use std::fmt;
use std::sync::Arc;

use glam::{IVec2, IVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

/// Shared, immutable text.
pub type Text = Arc<str>;

/// A host's handle to an object in the scene. The object may be gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NodeRef(pub u64);

/// A value that only the host understands, such as a transform or an array that scripts share.
pub trait Opaque: Any + Send + Sync + fmt::Debug {
    /// `Array`, `Dictionary`, `String`, or `Any` for everything else.
    fn value_type(&self) -> ValueType;

    /// Its present content as a core value, one level deep.
    fn to_plain(&self) -> Option<Value>;

    /// Bytes for [`Host::decode`](crate::host::Host::decode), if it can be saved as data.
    fn encode(&self) -> Option<Vec<u8>>;

    /// For [`Host::with_types`](crate::host::Host::with_types), if it is a typed collection.
    fn item_types(&self) -> Option<String> {
        None
    }

    /// A handle to it, if it is an object that has methods and properties.
    fn object(&self) -> Option<NodeRef> {
        None
    }

    /// Whether writing `other` over this would change nothing.
    fn is_same(&self, other: &dyn Opaque) -> bool;
}

/// What a key holds.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub enum Value {
    #[default]
    Unset,
    Bool(bool),
    Int(i64),
    Float(f64),
    Vector2(Vec2),
    Vector3(Vec3),
    Vector2i(IVec2),
    Vector3i(IVec3),
    /// Red, green, blue and alpha.
    Color([f32; 4]),
    Node(NodeRef),
    String(Text),
    Array(Arc<[Value]>),
    Dictionary(Arc<[(Value, Value)]>),
    #[doc(hidden)]
    Opaque(Arc<dyn Opaque>),
}

/// The values that most conditions read.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub enum Scalar {
    Bool(bool),
    Float(f64),
    Other,
}

/// The type of a key, as tree files spell it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ValueType {
    Bool,
    Int,
    Float,
    String,
    Vector2,
    Vector3,
    Vector2i,
    Vector3i,
    Color,
    Node,
    Array,
    Dictionary,
    Any,
    /// A `Vector2` or a `Vector3`, so that one tree serves agents of both kinds.
    Position,
}

impl ValueType {
    /// Every type.
    pub const ALL: [Self; 14] = [
        Self::Bool,
        Self::Int,
        Self::Float,
        Self::String,
        Self::Vector2,
        Self::Vector3,
        Self::Vector2i,
        Self::Vector3i,
        Self::Color,
        Self::Node,
        Self::Array,
        Self::Dictionary,
        Self::Any,
        Self::Position,
    ];

    /// Whether a value of type `other` may fit a key of this type.
    pub fn may_hold(self, other: Self) -> bool {
        self == other
            || self == Self::Any
            || other == Self::Any
            || (self, other) == (Self::Float, Self::Int)
            || self.includes(other)
            || other.includes(self)
    }

    /// Whether it is `Position`, and `other` is one of the two kinds of that.
    pub(crate) fn includes(self, other: Self) -> bool {
        self == Self::Position && matches!(other, Self::Vector2 | Self::Vector3)
    }

    /// Makes `value` fit a key of this type, or returns false. Only `Int` converts, to `Float`.
    #[inline]
    pub fn fit(self, value: &mut Value) -> bool {
        match (self, &*value) {
            (Self::Float, Value::Int(whole)) => *value = Value::Float(*whole as f64),
            (Self::String, Value::Opaque(text)) if text.value_type() == Self::String => {
                *value = value.clone().into_plain()
            }
            _ => {}
        }
        self == Self::Any
            || (value.value_type()).is_none_or(|found| found == self || self.includes(found))
    }
}

impl fmt::Display for ValueType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl Value {
    /// Whether there is a value.
    #[inline]
    pub fn is_set(&self) -> bool {
        !matches!(self, Self::Unset)
    }

    /// Its type, unless it is unset.
    #[inline]
    #[doc(hidden)]
    pub fn value_type(&self) -> Option<ValueType> {
        Some(match self {
            Self::Unset => return None,
            Self::Bool(_) => ValueType::Bool,
            Self::Int(_) => ValueType::Int,
            Self::Float(_) => ValueType::Float,
            Self::Vector2(_) => ValueType::Vector2,
            Self::Vector3(_) => ValueType::Vector3,
            Self::Vector2i(_) => ValueType::Vector2i,
            Self::Vector3i(_) => ValueType::Vector3i,
            Self::Color(_) => ValueType::Color,
            Self::Node(_) => ValueType::Node,
            Self::String(_) => ValueType::String,
            Self::Array(_) => ValueType::Array,
            Self::Dictionary(_) => ValueType::Dictionary,
            Self::Opaque(opaque) => opaque.value_type(),
        })
    }

    /// What it holds, if that is a flag or a float.
    #[inline]
    #[doc(hidden)]
    pub fn scalar(&self) -> Scalar {
        match *self {
            Self::Bool(truth) => Scalar::Bool(truth),
            Self::Float(number) => Scalar::Float(number),
            _ => Scalar::Other,
        }
    }

    /// Takes the place of a flag or a number of the same type, and says whether that changed it.
    /// Any other pair gives `None`, and changes nothing.
    #[inline]
    pub(super) fn overwrite(&self, old: &mut Self) -> Option<bool> {
        match (self, old) {
            (Self::Bool(new), Self::Bool(old)) => Some(std::mem::replace(old, *new) != *new),
            (Self::Int(new), Self::Int(old)) => Some(std::mem::replace(old, *new) != *new),
            (Self::Float(new), Self::Float(old)) => {
                Some(std::mem::replace(old, *new).to_bits() != new.to_bits())
            }
            _ => None,
        }
    }

    /// An `Int` or a `Float`, as a float.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Int(whole) => Some(whole as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// A vector as a point. 2D points lie on the ground plane, as `(x, 0, y)`.
    pub fn as_point(&self) -> Option<Vec3> {
        match *self {
            Self::Vector2(point) => Some(Vec3::new(point.x, 0.0, point.y)),
            Self::Vector3(point) => Some(point),
            _ => None,
        }
    }

    /// The value itself or, where the host holds it, its present content.
    #[doc(hidden)]
    pub fn into_plain(self) -> Self {
        match &self {
            Self::Opaque(opaque) => opaque.to_plain().unwrap_or(self),
            _ => self,
        }
    }
}

/// Equality as change detection needs it: NaN equals NaN, and `1` is not `1.0`.
impl PartialEq for Value {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unset, Self::Unset) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a.to_bits() == b.to_bits(),
            (Self::Vector2(a), Self::Vector2(b)) => {
                a.to_array().map(f32::to_bits) == b.to_array().map(f32::to_bits)
            }
            (Self::Vector3(a), Self::Vector3(b)) => {
                a.to_array().map(f32::to_bits) == b.to_array().map(f32::to_bits)
            }
            (Self::Vector2i(a), Self::Vector2i(b)) => a == b,
            (Self::Vector3i(a), Self::Vector3i(b)) => a == b,
            (Self::Color(a), Self::Color(b)) => a.map(f32::to_bits) == b.map(f32::to_bits),
            (Self::Node(a), Self::Node(b)) => a == b,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => a == b,
            (Self::Dictionary(a), Self::Dictionary(b)) => a == b,
            (Self::Opaque(a), Self::Opaque(b)) => a.is_same(&**b),
            _ => false,
        }
    }
}

/// Written as in a tree file, where the value can be written there.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unset => f.write_str("unset"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(whole) => write!(f, "{whole}"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Vector2(v) => write!(f, "Vector2({:?}, {:?})", v.x, v.y),
            Self::Vector3(v) => write!(f, "Vector3({:?}, {:?}, {:?})", v.x, v.y, v.z),
            Self::Vector2i(v) => write!(f, "Vector2i({}, {})", v.x, v.y),
            Self::Vector3i(v) => write!(f, "Vector3i({}, {}, {})", v.x, v.y, v.z),
            Self::Color([r, g, b, a]) => write!(f, "Color({r:?}, {g:?}, {b:?}, {a:?})"),
            Self::Node(node) => write!(f, "Node({})", node.0),
            Self::String(text) => write!(f, "{text:?}"),
            Self::Array(items) => {
                let items: Vec<_> = items.iter().map(Self::to_string).collect();
                write!(f, "[{}]", items.join(", "))
            }
            Self::Dictionary(pairs) => {
                let pairs: Vec<_> = pairs
                    .iter()
                    .map(|(key, value)| format!("{key}: {value}"))
                    .collect();
                write!(f, "{{{}}}", pairs.join(", "))
            }
            Self::Opaque(opaque) => write!(f, "{opaque:?}"),
        }
    }
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

value_from!(
    bool => Bool, i64 => Int, f64 => Float, f32 => Float, Vec2 => Vector2, Vec3 => Vector3,
    IVec2 => Vector2i, IVec3 => Vector3i, NodeRef => Node, &str => String, Text => String, Vec<Value> => Array
);

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(source: Option<T>) -> Self {
        source.map_or(Self::Unset, Into::into)
    }
}

//! Vectors and colours, as rows of numbers.

use glam::{IVec2, IVec3, Vec2, Vec3};
use smallvec::SmallVec;

use super::{Value, ValueType};

/// The numbers of a vector or a colour.
pub type Components = SmallVec<[f64; 4]>;

impl ValueType {
    /// The type that tree files spell so.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|known| known.to_string() == name)
    }

    /// The names of its components. Only vectors and colours have any.
    pub fn components(self) -> &'static [&'static str] {
        match self {
            Self::Vector2 | Self::Vector2i => &["x", "y"],
            Self::Vector3 | Self::Vector3i => &["x", "y", "z"],
            Self::Color => &["r", "g", "b", "a"],
            _ => &[],
        }
    }

    /// Whether it is a vector of whole numbers.
    pub fn has_whole_components(self) -> bool {
        matches!(self, Self::Vector2i | Self::Vector3i)
    }

    /// The value of this type with those components, if they fit. A colour's alpha may be left out.
    pub fn compose(self, parts: &[f64]) -> Option<Value> {
        let whole = |part: f64| Some(part as i32).filter(|whole| f64::from(*whole) == part);
        Some(match (self, parts) {
            (Self::Vector2, &[x, y]) => Vec2::new(x as f32, y as f32).into(),
            (Self::Vector3, &[x, y, z]) => Vec3::new(x as f32, y as f32, z as f32).into(),
            (Self::Vector2i, &[x, y]) => IVec2::new(whole(x)?, whole(y)?).into(),
            (Self::Vector3i, &[x, y, z]) => IVec3::new(whole(x)?, whole(y)?, whole(z)?).into(),
            (Self::Color, &[r, g, b]) => return self.compose(&[r, g, b, 1.0]),
            (Self::Color, &[r, g, b, a]) => Value::Color([r, g, b, a].map(|part| part as f32)),
            _ => return None,
        })
    }
}

impl Value {
    /// Its numbers, if it is a vector or a colour.
    #[doc(hidden)]
    pub fn components(&self) -> Option<Components> {
        Some(match self {
            Self::Vector2(vector) => vector.as_dvec2().to_array()[..].into(),
            Self::Vector3(vector) => vector.as_dvec3().to_array()[..].into(),
            Self::Vector2i(vector) => vector.as_dvec2().to_array()[..].into(),
            Self::Vector3i(vector) => vector.as_dvec3().to_array()[..].into(),
            Self::Color(parts) => parts.map(f64::from).into(),
            _ => return None,
        })
    }
}

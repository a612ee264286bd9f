//! A node argument that a script may leave out.

use godot::meta::GodotImmutable;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;

/// gdext allows no object or `Variant` as a default argument, lest a callee change it.
#[derive(Clone, Debug, Default)]
pub(crate) struct OptionalNode(Variant);

impl GodotConvert for OptionalNode {
    type Via = Variant;

    fn godot_shape() -> GodotShape {
        Variant::godot_shape()
    }
}

impl ToGodot for OptionalNode {
    type Pass = ByValue;

    fn to_godot(&self) -> Variant {
        self.0.clone()
    }
}

impl FromGodot for OptionalNode {
    fn try_from_godot(value: Variant) -> Result<Self, ConvertError> {
        Ok(Self(value))
    }
}

// SAFETY: the only default is null, which cannot be changed.
unsafe impl GodotImmutable for OptionalNode {}

impl OptionalNode {
    /// The node, if one was given. Anything else but null is reported against `method`.
    pub fn get<T: Inherits<Node>>(&self, method: &str) -> Option<Gd<T>> {
        let node = self.0.try_to::<Gd<T>>().ok();
        if node.is_none() && !self.0.is_nil() {
            godot_error!("{method} takes a living {} or null.", T::class_id());
        }
        node
    }
}

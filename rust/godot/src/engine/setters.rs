//! The checks on what a property is set to. One that fails says why, and the old value stays.

use std::fmt::Display;
use std::ops::RangeInclusive;

use godot::prelude::*;

use crate::engine::scene::describe;

/// Whether a property may take a value. If not, `rule` ends the sentence "property must be ...".
pub fn accepts<T: Inherits<Node>>(
    node: &Gd<T>,
    property: &str,
    is_valid: bool,
    rule: impl Display,
) -> bool {
    if !is_valid {
        godot_error!(
            "{}: {property} must be {rule}. The old value stays.",
            describe(node)
        );
    }
    is_valid
}

/// Whether a property may take a number.
pub fn accepts_number<T: Inherits<Node>>(
    node: &Gd<T>,
    property: &str,
    value: impl Into<f64> + Display + Copy,
    range: RangeInclusive<f64>,
) -> bool {
    let (least, most) = (range.start(), range.end());
    let rule = format_args!("from {least} to {most}, not {value}");
    accepts(node, property, range.contains(&value.into()), rule)
}

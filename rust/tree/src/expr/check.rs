//! The types of operators' results.

use super::Operator::{self, *};
use crate::blackboard::ValueType::{self, Any, Bool, Float, Int, Position, String, Vector3};

/// The type of `left operator right`, unless they do not go together.
pub(super) fn binary(operator: Operator, left: ValueType, right: ValueType) -> Option<ValueType> {
    let are_numbers = is_number(left) && is_number(right);
    match operator {
        And | Or => (Bool.may_hold(left) && Bool.may_hold(right)).then_some(Bool),
        Equal | NotEqual => (left.may_hold(right) || right.may_hold(left)).then_some(Bool),
        Less | AtMost | Greater | AtLeast => are_numbers.then_some(Bool),
        _ if left == Any || right == Any => Some(Any),
        // Which kind of vector it is shows only when the tree runs.
        _ if left == Position || right == Position => {
            let as_3d = |own: ValueType| {
                if Position.includes(own) || own == Position {
                    Vector3
                } else {
                    own
                }
            };
            binary(operator, as_3d(left), as_3d(right)).map(|_| Position)
        }
        Divide if are_numbers => Some(Float),
        _ if are_numbers => widest(&[left, right]),
        _ => match (operator, left, right) {
            (Add, String, String) => Some(String),
            (Add | Subtract, ..) if left == right && !left.components().is_empty() => Some(left),
            (Multiply, Int, _) if !right.components().is_empty() => Some(right),
            (Multiply, _, Int) if !left.components().is_empty() => Some(left),
            (Multiply, Float, _) if has_floats(right) => Some(right),
            (Multiply | Divide, _, Int | Float) if has_floats(left) => Some(left),
            _ => None,
        },
    }
}

fn has_floats(value_type: ValueType) -> bool {
    !value_type.components().is_empty() && !value_type.has_whole_components()
}

pub(super) fn is_number(value_type: ValueType) -> bool {
    Float.may_hold(value_type)
}

/// The type that holds all of these, if they are numbers.
pub(super) fn widest(types: &[ValueType]) -> Option<ValueType> {
    let widest = [Any, Float, Int]
        .into_iter()
        .find(|wide| types.contains(wide));
    widest.filter(|_| types.iter().copied().all(is_number))
}

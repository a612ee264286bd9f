use super::Reader;
use super::check::{is_number, widest};
use crate::blackboard::{Components, Units, Value, ValueType};

/// A function that expressions can call.
#[derive(Debug)]
pub struct Function {
    /// Its name.
    pub name: &'static str,
    /// A call with named arguments.
    pub usage: &'static str,
    /// What it gives.
    pub help: &'static str,
    pub(super) check: fn(&[ValueType]) -> Option<ValueType>,
    pub(super) call: fn(&[Value], &mut Reader<'_, '_>) -> Option<Value>,
}

const DISTANCE: Function = Function {
    name: "distance",
    usage: "distance(a, b)",
    help: "The straight distance between two nodes or positions, in the file's units.",
    check: |types| are(types, 2, is_place).then_some(ValueType::Float),
    call: |ends, reader| reader.distance(ends, Units::Scene),
};

/// What `distance` means in a file that says `units: Metres`.
pub(super) static DISTANCE_IN_METRES: Function = Function {
    call: |ends, reader| reader.distance(ends, Units::Metres),
    ..DISTANCE
};

/// Every function.
pub static FUNCTIONS: [Function; 16] = [
    Function {
        name: "is_set",
        usage: "is_set(key)",
        help: "Whether the key has a value. A freed node does not count.",
        check: |types| (types.len() == 1).then_some(ValueType::Bool),
        call: |values, reader| {
            // Asking whether a member is there is no mistake.
            reader.problem = None;
            Some(values[0].is_set().into())
        },
    },
    DISTANCE,
    Function {
        name: "metres",
        usage: "metres(key)",
        help: "The length in that key, in metres, even if a 2D tree that calls this one gave pixels.",
        check: |types| are(types, 1, is_number).then_some(ValueType::Float),
        // The parser has it read from the key.
        call: |_, _| None,
    },
    Function {
        name: "agent",
        usage: "agent()",
        help: "The agent's own node, as in `distance(agent(), target)`.",
        check: |types| types.is_empty().then_some(ValueType::Node),
        call: |_, reader| Some(reader.host()?.agent()?.into()),
    },
    Function {
        name: "len",
        usage: "len(collection)",
        help: "The number of items in an array or dictionary, or of characters in a string.",
        check: |types| are(types, 1, is_collection).then_some(ValueType::Int),
        call: |values, _| length(values[0].clone()).map(|length| Value::Int(length as i64)),
    },
    Function {
        name: "abs",
        usage: "abs(number)",
        help: "The number without its sign.",
        check: |types| widest(types).filter(|_| types.len() == 1),
        call: |values, _| match values[0] {
            Value::Int(whole) => whole.checked_abs().map(Value::Int),
            ref other => Some(other.as_number()?.abs().into()),
        },
    },
    Function {
        name: "floor",
        usage: "floor(number)",
        help: "The number rounded down, as an Int.",
        check: |types| are(types, 1, is_number).then_some(ValueType::Int),
        call: |values, _| match values[0] {
            Value::Float(number) => whole(number.floor()),
            ref other => other.as_number().map(|_| other.clone()),
        },
    },
    Function {
        name: "div",
        usage: "div(number, number)",
        help: "Whole division, as an Int. It rounds towards zero, as GDScript's does.",
        check: |types| are(types, 2, is_number).then_some(ValueType::Int),
        call: |values, _| match values {
            [Value::Int(a), Value::Int(b)] => a.checked_div(*b).map(Value::Int),
            _ => whole(values[0].as_number()? / values[1].as_number()?),
        },
    },
    Function {
        name: "min",
        usage: "min(number, number)",
        help: "The smaller number.",
        check: |types| widest(types).filter(|_| types.len() == 2),
        call: |values, _| pick(&values[0], &values[1], i64::min, f64::min),
    },
    Function {
        name: "max",
        usage: "max(number, number)",
        help: "The larger number.",
        check: |types| widest(types).filter(|_| types.len() == 2),
        call: |values, _| pick(&values[0], &values[1], i64::max, f64::max),
    },
    Function {
        name: "clamp",
        usage: "clamp(number, low, high)",
        help: "The number, kept between two others.",
        check: |types| widest(types).filter(|_| types.len() == 3),
        call: |values, _| {
            pick(
                &pick(&values[0], &values[1], i64::max, f64::max)?,
                &values[2],
                i64::min,
                f64::min,
            )
        },
    },
    Function {
        name: "Vector2",
        usage: "Vector2(x, y)",
        help: "A 2D vector.",
        check: |types| are(types, 2, is_number).then_some(ValueType::Vector2),
        call: |values, _| compose(ValueType::Vector2, values),
    },
    Function {
        name: "Vector3",
        usage: "Vector3(x, y, z)",
        help: "A 3D vector.",
        check: |types| are(types, 3, is_number).then_some(ValueType::Vector3),
        call: |values, _| compose(ValueType::Vector3, values),
    },
    Function {
        name: "Vector2i",
        usage: "Vector2i(x, y)",
        help: "A 2D vector of whole numbers. It rounds them towards zero.",
        check: |types| are(types, 2, is_number).then_some(ValueType::Vector2i),
        call: |values, _| compose(ValueType::Vector2i, values),
    },
    Function {
        name: "Vector3i",
        usage: "Vector3i(x, y, z)",
        help: "The same in 3D.",
        check: |types| are(types, 3, is_number).then_some(ValueType::Vector3i),
        call: |values, _| compose(ValueType::Vector3i, values),
    },
    Function {
        name: "Color",
        usage: "Color(r, g, b, a)",
        help: "A colour. Left out, `a` is 1.",
        check: |types| {
            (are(types, 3, is_number) || are(types, 4, is_number)).then_some(ValueType::Color)
        },
        call: |values, _| compose(ValueType::Color, values),
    },
];

fn are(types: &[ValueType], count: usize, accepts: fn(ValueType) -> bool) -> bool {
    types.len() == count && types.iter().copied().all(accepts)
}

fn is_place(value_type: ValueType) -> bool {
    matches!(
        value_type,
        ValueType::Node
            | ValueType::Vector2
            | ValueType::Vector3
            | ValueType::Position
            | ValueType::Any
    )
}

fn is_collection(value_type: ValueType) -> bool {
    matches!(
        value_type,
        ValueType::Array | ValueType::Dictionary | ValueType::String | ValueType::Any
    )
}

fn length(value: Value) -> Option<usize> {
    match value.into_plain() {
        Value::Array(items) => Some(items.len()),
        Value::Dictionary(pairs) => Some(pairs.len()),
        Value::String(text) => Some(text.chars().count()),
        _ => None,
    }
}

fn whole(number: f64) -> Option<Value> {
    (number.abs() < i64::MAX as f64).then_some(Value::Int(number as i64))
}

fn compose(value_type: ValueType, values: &[Value]) -> Option<Value> {
    let rounded = |part: f64| {
        if value_type.has_whole_components() {
            part.trunc()
        } else {
            part
        }
    };
    let parts = values.iter().map(|value| value.as_number().map(rounded));
    value_type.compose(&parts.collect::<Option<Components>>()?)
}

fn pick(
    a: &Value,
    b: &Value,
    whole: fn(i64, i64) -> i64,
    float: fn(f64, f64) -> f64,
) -> Option<Value> {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => Some(whole(*a, *b).into()),
        _ => Some(float(a.as_number()?, b.as_number()?).into()),
    }
}

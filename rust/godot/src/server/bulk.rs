//! Writing one key for many agents.

use prowl_tree::blackboard::Value;

use crate::engine::prelude::*;
use crate::tree::behaviour_tree::write_each;
use crate::tree::value::to_value;

pub(super) fn set_values(nodes: &Variant, key: &StringName, values: &Variant) -> Option<()> {
    let call = Call::of_class("BehaviourServer.set_values")?;
    let nodes = nodes.try_to::<AnyArray>().ok();
    call.require(
        nodes.is_some(),
        "`nodes` to be an Array of trees or blackboards",
    )?;
    let nodes = nodes?;
    // Numbers, which are the usual case, pass through no Variant.
    match values.get_type() {
        VariantType::PACKED_FLOAT32_ARRAY => write(
            call,
            &nodes,
            key,
            values.to::<PackedFloat32Array>().as_slice(),
        ),
        VariantType::PACKED_FLOAT64_ARRAY => write(
            call,
            &nodes,
            key,
            values.to::<PackedFloat64Array>().as_slice(),
        ),
        VariantType::PACKED_INT64_ARRAY => write(
            call,
            &nodes,
            key,
            values.to::<PackedInt64Array>().as_slice(),
        ),
        _ => match to_value(values).into_plain() {
            Value::Array(items) => write(call, &nodes, key, &items),
            _ => call.require(false, "`values` to be a packed or a plain array"),
        },
    }
}

fn write<T: Clone + Into<Value>>(
    call: Call,
    nodes: &AnyArray,
    key: &StringName,
    values: &[T],
) -> Option<()> {
    let count = nodes.len();
    call.require(
        values.len() == count,
        format_args!("`values` to be an array of {count}, one for each node"),
    )?;
    let stranger = write_each(nodes, key, values.iter().cloned().map(T::into))?;
    call.require(false, format_args!("living trees or blackboards, and `nodes[{stranger}]` is neither. The others were written"))
}

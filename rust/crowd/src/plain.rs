//! The values that members can hold.

use prowl_tree::blackboard::{Key, Value};

/// The most parts, and the deepest, of a value that members hold. They also end an array that holds itself.
const MOST_PARTS: usize = 1 << 16;
const DEEPEST: usize = 16;

/// A copy of `value` that any thread may read, as members' threads cannot look into the host's values.
pub fn to_plain(value: Value, key: &Key) -> Result<Value, String> {
    fn copy(value: Value, depth: usize, parts: &mut usize) -> Option<Value> {
        *parts = parts.checked_sub(1).filter(|_| depth <= DEEPEST)?;
        let mut copy = |part: &Value| copy(part.clone(), depth + 1, parts);
        match value.into_plain() {
            Value::Opaque(_) => None,
            Value::Array(items) => {
                Some(Value::Array(items.iter().map(copy).collect::<Option<_>>()?))
            }
            Value::Dictionary(pairs) => pairs
                .iter()
                .map(|(key, value)| Some((copy(key)?, copy(value)?)))
                .collect::<Option<_>>()
                .map(Value::Dictionary),
            plain => Some(plain),
        }
    }
    copy(value, 0, &mut { MOST_PARTS }).ok_or_else(|| {
        format!(
            "key \"{key}\" cannot take that value, as members hold only booleans, numbers, text, \
             vectors, nodes and small collections of those"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_refused_beyond_a_depth_and_a_size() {
        let key = Key::new("loot");
        let nested = |depth| (0..depth).fold(Value::Int(1), |inner, _| vec![inner].into());
        let long = |length| Value::from(vec![Value::Int(1); length]);
        for value in [nested(DEEPEST), long(MOST_PARTS - 1)] {
            assert_eq!(to_plain(value.clone(), &key), Ok(value));
        }
        for value in [nested(DEEPEST + 1), long(MOST_PARTS)] {
            assert!(
                to_plain(value, &key)
                    .unwrap_err()
                    .starts_with("key \"loot\" cannot take")
            );
        }
    }
}

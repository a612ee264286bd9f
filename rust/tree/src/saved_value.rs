//! Values as they are saved.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::blackboard::Value;
use crate::host::Host;

/// Deeper values are left out. It also ends an array that contains itself.
const MAX_DEPTH: usize = 40;
/// Larger values are cut short, since arrays that share their parts can be vast when written out.
const MAX_TOKENS: usize = 1 << 22;

/// A value as plain data, with nodes as paths. It is flat, so that reading it never recurses far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedValue(Vec<Token>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Token {
    Unset,
    Bool(bool),
    Int(i64),
    Float(f64),
    Vector2([f32; 2]),
    Vector3([f32; 3]),
    String(String),
    NodePath(String),
    /// That many values follow.
    Array(u64),
    /// That many keys follow, each with its value.
    Dictionary(u64),
    /// The types of the items of the array or dictionary that follows.
    Typed(String),
    /// Data in the host's own encoding.
    Encoded(Vec<u8>),
    Vector2i([i32; 2]),
    Vector3i([i32; 3]),
    Color([f32; 4]),
    /// A value that stays in this process, and so may be any.
    #[serde(skip)]
    Live(Value),
}

impl SavedValue {
    /// Stores `value`. What is neither data nor a node in the scene is stored as unset, with a warning.
    pub fn new(value: &Value, host: &mut dyn Host) -> Self {
        let mut stored = Self(Vec::new());
        if !stored.push(value, host, 0) {
            log::warn!(
                "a value was not saved whole: saved states hold data and nodes, but no other objects, and nest at most {MAX_DEPTH} deep"
            );
        }
        stored
    }

    pub(crate) fn live(value: &Value) -> Self {
        Self(vec![Token::Live(value.clone())])
    }

    /// The value again. A node that cannot be found is unset.
    pub fn to_value(&self, host: &mut dyn Host) -> Value {
        read(&mut self.0.iter(), host, 0).unwrap_or_default()
    }

    /// Returns whether all of it was stored.
    fn push(&mut self, value: &Value, host: &mut dyn Host, depth: usize) -> bool {
        if let Value::Opaque(opaque) = value
            && let Some(bytes) = opaque.encode()
        {
            self.0.push(Token::Encoded(bytes));
            return true;
        }
        if let Value::Opaque(opaque) = value
            && let Some(types) = opaque.item_types()
        {
            self.0.push(Token::Typed(types));
            return self.push(&value.clone().into_plain(), host, depth + 1);
        }
        let value = value.clone().into_plain();
        let (token, parts): (_, Vec<&Value>) = match &value {
            _ if depth > MAX_DEPTH || self.0.len() > MAX_TOKENS => (None, Vec::new()),
            Value::Array(items) => (
                Some(Token::Array(items.len() as u64)),
                items.iter().collect(),
            ),
            Value::Dictionary(pairs) => (
                Some(Token::Dictionary(pairs.len() as u64)),
                pairs.iter().flat_map(|(key, value)| [key, value]).collect(),
            ),
            single => (token_of(single, host), Vec::new()),
        };
        let mut is_whole = token.is_some();
        self.0.push(token.unwrap_or(Token::Unset));
        for part in parts {
            is_whole &= self.push(part, host, depth + 1);
        }
        is_whole
    }
}

fn token_of(value: &Value, host: &mut dyn Host) -> Option<Token> {
    Some(match value {
        Value::Bool(truth) => Token::Bool(*truth),
        Value::Int(whole) => Token::Int(*whole),
        Value::Float(number) => Token::Float(*number),
        Value::Vector2(vector) => Token::Vector2(vector.to_array()),
        Value::Vector3(vector) => Token::Vector3(vector.to_array()),
        Value::Vector2i(vector) => Token::Vector2i(vector.to_array()),
        Value::Vector3i(vector) => Token::Vector3i(vector.to_array()),
        Value::Color(parts) => Token::Color(*parts),
        Value::String(text) => Token::String(text.to_string()),
        Value::Node(node) if host.is_alive(*node) => Token::NodePath(host.path_of(*node)?),
        Value::Opaque(_) => return None,
        _ => Token::Unset,
    })
}

fn read(
    tokens: &mut std::slice::Iter<'_, Token>,
    host: &mut dyn Host,
    depth: usize,
) -> Option<Value> {
    let token = tokens.next().filter(|_| depth <= MAX_DEPTH + 2)?;
    let mut part = || read(tokens, host, depth + 1);
    Some(match token {
        Token::Unset => Value::Unset,
        Token::Bool(truth) => Value::Bool(*truth),
        Token::Int(whole) => Value::Int(*whole),
        Token::Float(number) => Value::Float(*number),
        Token::Vector2(vector) => Vec2::from(*vector).into(),
        Token::Vector3(vector) => Vec3::from(*vector).into(),
        Token::Vector2i(vector) => Value::Vector2i((*vector).into()),
        Token::Vector3i(vector) => Value::Vector3i((*vector).into()),
        Token::Color(parts) => Value::Color(*parts),
        Token::String(text) => text.as_str().into(),
        Token::Array(length) => Value::Array((0..*length).map(|_| part()).collect::<Option<_>>()?),
        Token::Dictionary(length) => Value::Dictionary(
            (0..*length)
                .map(|_| Some((part()?, part()?)))
                .collect::<Option<_>>()?,
        ),
        Token::Typed(types) => {
            let collection = part()?;
            host.with_types(collection, types)
        }
        Token::NodePath(path) => host.find_node(path).into(),
        Token::Live(value) => value.clone(),
        Token::Encoded(bytes) => host.decode(bytes),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::BareHost;

    #[test]
    fn nested_values_come_back_whole() {
        let pairs = Value::Dictionary(
            [("at".into(), Vec3::X.into()), (Value::Int(1), Value::Unset)].into(),
        );
        let value = Value::from(vec![
            pairs,
            f64::NAN.into(),
            Vec2::Y.into(),
            glam::IVec2::MAX.into(),
            glam::IVec3::NEG_Z.into(),
            Value::Color([0.1, 0.2, 0.3, 0.4]),
            Vec::new().into(),
            true.into(),
        ]);
        assert_eq!(
            SavedValue::new(&value, &mut BareHost).to_value(&mut BareHost),
            value
        );
    }

    #[test]
    fn crafted_lengths_and_depths_read_as_unset() {
        for tokens in [
            vec![Token::Array(u64::MAX), Token::Unset],
            vec![Token::Array(1); 100_000],
        ] {
            assert_eq!(SavedValue(tokens).to_value(&mut BareHost), Value::Unset);
        }
    }
}

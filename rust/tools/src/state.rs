//! Saved states as text.

use prowl_save::DecodeError;
use ron::Value;

/// Characters of a list or a map that are kept on one line.
const WIDTH: usize = 90;
/// How deep states within states are opened.
const MAX_NESTING: usize = 8;
/// Places in a file that may look like a state and be none, each of which costs a checksum.
const MAX_FALSE_STARTS: usize = 64;

/// The state that `bytes` are, or else each one that they hold, as a game's own save file does.
pub fn to_ron(bytes: &[u8]) -> Result<String, DecodeError> {
    let state = read(bytes, 0).or_else(|error| match states_in(bytes) {
        states if states.is_empty() => Err(error),
        states => Ok(Value::Seq(states)),
    })?;
    Ok(lay_out(&state))
}

/// On one line where that fits. A longer list is numbered, as a state names its nodes by their places.
fn lay_out(value: &Value) -> String {
    let (open, parts, close) = match value {
        Value::Seq(items) => ('[', Vec::from_iter(items.iter().map(lay_out)), ']'),
        Value::Map(fields) => {
            let field = |(name, value)| format!("{}: {}", lay_out(name), lay_out(value));
            ('{', fields.iter().map(field).collect(), '}')
        }
        single => return ron::to_string(single).unwrap_or_default(),
    };
    let line = parts.join(", ");
    let is_numbers =
        matches!(value, Value::Seq(items) if matches!(items[..], [Value::Number(_), ..]));
    if (is_numbers || line.len() <= WIDTH) && !line.contains('\n') {
        return format!("{open}{line}{close}");
    }
    let mut text = String::from(open);
    for (place, part) in parts.iter().enumerate() {
        let number = (open == '[').then(|| format!("/* {place} */ "));
        let part = part.replace('\n', "\n    ");
        text += &format!("\n    {}{part},", number.unwrap_or_default());
    }
    format!("{text}\n{close}")
}

fn read(bytes: &[u8], nesting: usize) -> Result<Value, DecodeError> {
    let tag = bytes.first_chunk().filter(|tag| tag[0] == b'P');
    let tag = tag.ok_or(DecodeError::WrongKind)?;
    let mut state = prowl_save::decode(tag, bytes)?;
    open_inner_states(&mut state, nesting);
    let kind = String::from_utf8_lossy(tag).into_owned();
    Ok(Value::Map([(kind, state)].into_iter().collect()))
}

fn open_inner_states(value: &mut Value, nesting: usize) {
    let open = |inner| open_inner_states(inner, nesting);
    match value {
        Value::Bytes(bytes) if nesting < MAX_NESTING => {
            if let Ok(state) = read(bytes, nesting + 1) {
                *value = state;
            }
        }
        Value::Seq(items) => items.iter_mut().for_each(open),
        Value::Map(fields) => fields.values_mut().for_each(open),
        _ => {}
    }
}

fn states_in(mut bytes: &[u8]) -> Vec<Value> {
    let (mut states, mut false_starts) = (Vec::new(), 0);
    while !bytes.is_empty() && false_starts < MAX_FALSE_STARTS {
        let mut length = 1;
        if let Some(candidate) = prowl_save::state_at(bytes) {
            match read(candidate, 0) {
                Ok(state) => {
                    states.push(state);
                    length = candidate.len();
                }
                Err(_) => false_starts += 1,
            }
        }
        bytes = &bytes[length..];
    }
    states
}

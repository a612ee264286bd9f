//! Blackboard values and keys between Godot and the core.

use std::any::Any;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use glam::Vec2;
use godot::global::var_to_bytes;
use prowl_tree::blackboard::{CachedKey, Opaque, Value, ValueType};

use crate::engine::internals::address_of;
use crate::engine::prelude::*;
use crate::engine::typed;
use crate::tree::resource::BehaviourTreeResource;

/// Names whose keys are remembered. Games that make up keys as they go must not grow it for ever.
const MAX_CACHED_KEYS: usize = 4096;
/// Values that are searched for objects before one is saved. It also ends an array that holds itself.
const MAX_SEARCHED_VALUES: usize = 1 << 20;
const MAX_SEARCHED_DEPTH: usize = 40;

/// The core's keys by the addresses of their names, which it keeps alive.
#[derive(Default)]
pub struct Keys(HashMap<usize, (StringName, Rc<CachedKey>)>);

impl Keys {
    /// The key of a name that has been used before.
    #[inline]
    pub fn find(&self, name: &StringName) -> Option<Rc<CachedKey>> {
        Some(self.0.get(&address_of(name))?.1.clone())
    }

    #[inline]
    fn get(&mut self, name: &StringName) -> Rc<CachedKey> {
        if let Some(key) = self.find(name) {
            return key;
        }
        if self.0.len() >= MAX_CACHED_KEYS {
            self.0.clear();
        }
        let key = Rc::new(CachedKey::new(&name.to_string()));
        self.0.insert(address_of(name), (name.clone(), key.clone()));
        key
    }
}

/// The core's key for `name`. Call it on the main thread.
pub fn to_key(name: &StringName) -> Rc<CachedKey> {
    global::<Keys>().borrow_mut().get(name)
}

/// Null is unset. Arrays and dictionaries stay shared with the script that gave them.
pub fn to_value(variant: &Variant) -> Value {
    match variant.get_type() {
        VariantType::NIL => Value::Unset,
        VariantType::BOOL => Value::Bool(variant.to()),
        VariantType::INT => Value::Int(variant.to()),
        VariantType::FLOAT => Value::Float(variant.to()),
        VariantType::STRING => variant.to::<String>().as_str().into(),
        VariantType::VECTOR2 => Vec2::from(variant.to::<Vector2>().to_array()).into(),
        VariantType::VECTOR3 => to_core(variant.to()).into(),
        VariantType::VECTOR2I => Value::Vector2i(variant.to::<Vector2i>().to_array().into()),
        VariantType::VECTOR3I => Value::Vector3i(variant.to::<Vector3i>().to_array().into()),
        VariantType::COLOR => {
            let Color { r, g, b, a } = variant.to();
            Value::Color([r, g, b, a])
        }
        VariantType::OBJECT => match variant.object_id_unchecked() {
            None => Value::Unset,
            // Godot sets the top bit for objects that count references, which the value must keep alive.
            Some(id) if id.to_i64() < 0 => Value::Opaque(Arc::new(GodotValue(variant.clone()))),
            Some(id) => Value::Node(NodeRef(id.to_i64().cast_unsigned())),
        },
        _ => Value::Opaque(Arc::new(GodotValue(variant.clone()))),
    }
}

/// Unset values and freed objects are null.
pub fn to_variant(value: &Value) -> Variant {
    match value {
        Value::Unset => Variant::nil(),
        Value::Bool(truth) => truth.to_variant(),
        Value::Int(whole) => whole.to_variant(),
        Value::Float(number) => number.to_variant(),
        Value::String(text) => GString::from(&**text).to_variant(),
        Value::Vector2(vector) => Vector2::new(vector.x, vector.y).to_variant(),
        Value::Vector3(vector) => to_godot(*vector).to_variant(),
        Value::Vector2i(vector) => Vector2i::from_array(vector.to_array()).to_variant(),
        Value::Vector3i(vector) => Vector3i::from_array(vector.to_array()).to_variant(),
        &Value::Color([r, g, b, a]) => Color { r, g, b, a }.to_variant(),
        Value::Node(node) => lookup::<Object>(*node).to_variant(),
        Value::Array(items) => items
            .iter()
            .map(to_variant)
            .collect::<VarArray>()
            .to_variant(),
        Value::Dictionary(pairs) => {
            let mut dictionary = VarDictionary::new();
            pairs
                .iter()
                .for_each(|(key, value)| dictionary.set(&to_variant(key), &to_variant(value)));
            dictionary.to_variant()
        }
        Value::Opaque(opaque) => held(&**opaque).cloned().unwrap_or_default(),
    }
}

/// A value that stays in Godot's hands.
pub struct GodotValue(pub Variant);

// SAFETY: Godot counts a Variant's references atomically, so any thread may hold or drop one.
// Its content is read on the main thread alone.
unsafe impl Send for GodotValue {}
// SAFETY: as above.
unsafe impl Sync for GodotValue {}

fn held(opaque: &dyn Opaque) -> Option<&Variant> {
    (opaque as &dyn Any)
        .downcast_ref::<GodotValue>()
        .map(|held| &held.0)
}

impl Opaque for GodotValue {
    fn value_type(&self) -> ValueType {
        match self.0.get_type() {
            VariantType::ARRAY => ValueType::Array,
            VariantType::DICTIONARY => ValueType::Dictionary,
            VariantType::STRING_NAME => ValueType::String,
            packed if packed.ord() >= VariantType::PACKED_BYTE_ARRAY.ord() => ValueType::Array,
            _ => ValueType::Any,
        }
    }

    fn to_plain(&self) -> Option<Value> {
        match self.value_type() {
            ValueType::Array => Some(Value::Array(parts(&self.0).iter().map(to_value).collect())),
            ValueType::Dictionary => {
                let parts = parts(&self.0);
                Some(Value::Dictionary(
                    parts
                        .as_chunks()
                        .0
                        .iter()
                        .map(|[key, value]| (to_value(key), to_value(value)))
                        .collect(),
                ))
            }
            ValueType::String => Some(self.0.to_string().as_str().into()),
            _ => {
                let path = self
                    .0
                    .try_to::<Gd<BehaviourTreeResource>>()
                    .ok()?
                    .get_path()
                    .to_string();
                crate::tree::resource::is_tree_path(&path).then(|| path.as_str().into())
            }
        }
    }

    fn encode(&self) -> Option<Vec<u8>> {
        is_data(&self.0).then(|| var_to_bytes(&self.0).to_vec())
    }

    fn item_types(&self) -> Option<String> {
        typed::describe(&self.0)
    }

    fn object(&self) -> Option<NodeRef> {
        let id = self.0.object_id_unchecked()?;
        Some(NodeRef(id.to_i64().cast_unsigned()))
    }

    /// An array that is written again has usually been changed in place.
    fn is_same(&self, other: &dyn Opaque) -> bool {
        let is_collection = matches!(self.value_type(), ValueType::Array | ValueType::Dictionary);
        !is_collection
            && held(other)
                .is_some_and(|other| other.get_type() == self.0.get_type() && *other == self.0)
    }
}

impl fmt::Debug for GodotValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0)
    }
}

/// An array's items, or a dictionary's keys and values in turn.
fn parts(collection: &Variant) -> Vec<Variant> {
    if let Ok(dictionary) = collection.try_to::<AnyDictionary>() {
        return dictionary
            .iter_shared()
            .flat_map(|(key, value)| [key, value])
            .collect();
    }
    let array = godot::global::type_convert(collection, VariantType::ARRAY.ord().into());
    array
        .try_to::<AnyArray>()
        .map(|array| array.iter_shared().collect())
        .unwrap_or_default()
}

/// Whether it means the same in another process, and decodes without making an object.
fn is_data(variant: &Variant) -> bool {
    let is_plain = |part: &Variant| is_portable(part) && typed::describe(part).is_none();
    holds_only(variant, &is_plain, 0, &mut { MAX_SEARCHED_VALUES })
}

/// Whether a save can hold all of it: data, and nodes that are in the scene tree or freed.
pub fn can_be_saved(variant: &Variant) -> bool {
    let is_fit = |part: &Variant| match to_value(part) {
        Value::Unset => true,
        Value::Node(id) => {
            lookup::<Object>(id).is_none()
                || lookup::<Node>(id).is_some_and(|node| is_present(&node))
        }
        _ => is_portable(part),
    };
    holds_only(variant, &is_fit, 0, &mut { MAX_SEARCHED_VALUES })
}

fn is_portable(variant: &Variant) -> bool {
    use VariantType as T;
    !matches!(
        variant.get_type(),
        T::OBJECT | T::CALLABLE | T::SIGNAL | T::RID
    )
}

fn holds_only(
    variant: &Variant,
    is_fit: &dyn Fn(&Variant) -> bool,
    depth: usize,
    budget: &mut usize,
) -> bool {
    *budget = budget.saturating_sub(1);
    let is_collection = matches!(
        variant.get_type(),
        VariantType::ARRAY | VariantType::DICTIONARY
    );
    is_fit(variant)
        && (!is_collection
            || *budget > 0
                && depth < MAX_SEARCHED_DEPTH
                && (parts(variant).iter()).all(|part| holds_only(part, is_fit, depth + 1, budget)))
}

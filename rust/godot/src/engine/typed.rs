//! The types of a collection's items. Godot's own encoding drops those that are classes.

use std::iter::successors;

use godot::classes::{ClassDb, Expression, ResourceLoader, Script};
use godot::prelude::*;
use serde::{Deserialize, Serialize};

use super::prefix;

#[derive(Serialize, Deserialize)]
struct ItemType {
    /// Its `Variant.Type`.
    variant: i32,
    class: String,
    /// Its script's path, which is empty for an inner class.
    script: Option<String>,
}

/// The types of an array's items, or of a dictionary's keys and values, if a class is among them.
pub fn describe(collection: &Variant) -> Option<String> {
    let sides: &[&str] = match collection.get_type() {
        VariantType::ARRAY => &["get_typed"],
        VariantType::DICTIONARY => &["get_typed_key", "get_typed_value"],
        _ => return None,
    };
    let type_of = |side: &&str| {
        let ask = |what| collection.call(format!("{side}_{what}").as_str(), &[]);
        let script = ask("script").try_to::<Gd<Script>>().ok();
        ItemType {
            variant: ask("builtin").try_to().unwrap_or_default(),
            class: prefix::strip(&ask("class_name").to_string()),
            script: script.map(|script| script.get_path().to_string()),
        }
    };
    let is_typed = collection.call("is_typed", &[]).booleanize();
    let types: Vec<_> = is_typed.then(|| sides.iter().map(type_of).collect())?;
    let has_class = types.iter().any(|one| !one.class.is_empty());
    has_class.then(|| ron::to_string(&types).ok())?
}

/// A copy of `collection` with the types that [`describe`] gave, unless its items no longer fit them.
pub fn restore(collection: &Variant, types: &str) -> Option<Variant> {
    let (constructor, sides) = match collection.get_type() {
        VariantType::ARRAY => ("Array(a, b, c, d)", vec![collection.clone()]),
        VariantType::DICTIONARY => {
            let sides = ["keys", "values"].map(|side| collection.call(side, &[]));
            ("Dictionary(a, b, c, d, e, f, g)", sides.into())
        }
        _ => return None,
    };
    let types: Vec<ItemType> = ron::from_str(types).ok()?;
    let mut arguments = varray![collection];
    for (index, items) in sides.iter().enumerate() {
        let items: Vec<_> = items.try_to::<AnyArray>().ok()?.iter_shared().collect();
        arguments.extend(types.get(index)?.arguments(&items)?);
    }
    // gdext has no constructor for types that are known only at run time.
    let mut expression = Expression::new_gd();
    let names = ["a", "b", "c", "d", "e", "f", "g"].map(GString::from);
    expression
        .parse_ex(constructor)
        .input_names(&names.into())
        .done();
    let typed = expression.execute_ex().inputs(&arguments).done();
    (typed.get_type() == collection.get_type()).then_some(typed)
}

impl ItemType {
    /// As Godot's constructors take it, if it fits all `items`.
    fn arguments(&self, items: &[Variant]) -> Option<[Variant; 3]> {
        let class = prefix::add(&self.class);
        let fits = |item: &Variant| match item.try_to::<Gd<Object>>() {
            _ if self.variant == VariantType::NIL.ord() => true,
            Ok(object) => object.is_class(&class),
            Err(_) if item.is_nil() => self.variant == VariantType::OBJECT.ord(),
            Err(_) => item.get_type().ord() == self.variant,
        };
        let is_known = match self.variant == VariantType::OBJECT.ord() {
            true => ClassDb::singleton().class_exists(&class),
            false => self.class.is_empty() && (0..VariantType::MAX.ord()).contains(&self.variant),
        };
        let script = self.script.as_ref().and_then(|path| script_at(path, items));
        let class = StringName::from(&class);
        let variant = self.variant.to_variant();
        let arguments = [variant, class.to_variant(), script.to_variant()];
        (is_known && items.iter().all(fits)).then_some(arguments)
    }
}

/// The script that all `items` share. A save never loads one, so it must be in use already.
fn script_at(path: &str, items: &[Variant]) -> Option<Gd<Script>> {
    let lineage = |item: &Variant| {
        let object = item.try_to::<Gd<Object>>().ok()?;
        let scripts = successors(object.get_script(), |script| script.get_base_script());
        Some(scripts.collect::<Vec<_>>())
    };
    let lineages: Vec<_> = items.iter().filter_map(lineage).collect();
    let Some(first) = lineages.first() else {
        let cached = (!path.is_empty()).then(|| ResourceLoader::singleton().get_cached_ref(path));
        return cached??.try_cast().ok();
    };
    let is_shared = |script: &&Gd<Script>| lineages.iter().all(|other| other.contains(script));
    let is_named = |script: &&Gd<Script>| script.get_path() == path;
    first.iter().filter(is_shared).rfind(is_named).cloned()
}

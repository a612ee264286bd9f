//! Handles to objects, with Godot asked only once whether an object is of a class.
//!
//! For each cast, even one to a base class, gdext takes a global lock and has Godot compare strings. But an
//! object never changes its class, and its id is never used again.

use std::hash::{Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};

use godot::meta::GodotType;
use godot::prelude::*;
use godot::sys::{self, GodotFfi};

/// The bits of an id that, with a class, choose an entry.
const PLACE: u64 = 0xffff;

/// Each is the other bits of an id, the number of a class, and a bit for whether the object is of it.
static ANSWERS: [AtomicU64; PLACE as usize + 1] = [const { AtomicU64::new(0) }; PLACE as usize + 1];

/// Takes gdext's number for a class, which it shows only to a hasher.
#[derive(Default)]
struct ClassNumber(Option<u16>);

impl Hasher for ClassNumber {
    fn finish(&self) -> u64 {
        0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.try_into().ok().map(u16::from_ne_bytes);
    }
}

/// The object with this id, if it still lives and is a `T`.
#[inline]
pub fn object_with<T: GodotClass>(id: InstanceId) -> Option<Gd<T>> {
    let mut class = ClassNumber::default();
    T::class_id().hash(&mut class);
    let class = class.0.map(u64::from).filter(|class| class << 1 <= PLACE);
    // A handle to one that counts references must be counted.
    let Some(class) = class.filter(|_| !id.is_ref_counted()) else {
        return Gd::try_from_instance_id(id).ok();
    };
    let number = id.to_i64().cast_unsigned();
    let entry = &ANSWERS[(number.wrapping_add(class * 0x9e37) & PLACE) as usize];
    let (question, known) = (number & !PLACE | class << 1, entry.load(Ordering::Relaxed));
    if known & !1 != question || known == 0 {
        return ask(id, entry, question);
    }
    if known & 1 == 0 {
        return None;
    }
    // SAFETY: Godot gives null for a freed object, which makes no handle. A living one is a `T`, as the
    // entry's place and bits fix both its id and the class, and it counts no references.
    unsafe {
        let object = sys::interface_fn!(object_get_instance_from_id)(number);
        let raw = (!object.is_null()).then(|| GodotFfi::new_from_sys(object.cast()))?;
        Gd::<T>::try_from_ffi(raw).ok()
    }
}

#[cold]
fn ask<T: GodotClass>(id: InstanceId, entry: &AtomicU64, question: u64) -> Option<Gd<T>> {
    let object = Gd::try_from_instance_id(id).ok();
    if object.is_some() || id.lookup_validity() {
        entry.store(question | u64::from(object.is_some()), Ordering::Relaxed);
    }
    object
}

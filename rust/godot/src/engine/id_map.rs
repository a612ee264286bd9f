//! A map from objects' ids that keeps neighbours together.
//!
//! Godot numbers objects in the order of their making, and scripts mostly visit them in that order.
//! A hash that scatters the ids would make each visit a cache miss.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use godot::obj::InstanceId;

pub type IdMap<V> = HashMap<InstanceId, V, BuildHasherDefault<IdHasher>>;

#[derive(Default)]
pub struct IdHasher(u64);

impl Hasher for IdHasher {
    /// The map takes its place from the low bits, and tells those in one place apart by the high ones.
    #[inline]
    fn finish(&self) -> u64 {
        self.0 ^ (self.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) & u64::MAX << 32)
    }

    fn write(&mut self, bytes: &[u8]) {
        let add = |id: u64, byte: &u8| id << 8 | u64::from(*byte);
        self.0 = bytes.iter().rev().fold(0, add);
    }

    #[inline]
    fn write_u64(&mut self, id: u64) {
        self.0 = id;
    }
}

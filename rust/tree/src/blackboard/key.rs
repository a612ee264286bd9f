use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasherDefault, Hash, Hasher};
use std::sync::Arc;

use prowl_random::Random;

use crate::stable_hash;

/// A name on a blackboard. It carries its hash, so looking it up is cheap.
#[derive(Clone, Eq)]
pub struct Key {
    hash: u64,
    name: Arc<str>,
}

/// A map that reuses the keys' own hashes.
pub type KeyMap<V> = HashMap<Key, V, BuildHasherDefault<KeyHasher>>;

impl Key {
    /// The key of that name.
    pub fn new(name: &str) -> Self {
        let hash = Random::new(stable_hash::extend(stable_hash::EMPTY, name.as_bytes())).bits();
        Self {
            hash,
            name: name.into(),
        }
    }

    /// Its name.
    pub fn as_str(&self) -> &str {
        &self.name
    }
}

impl PartialEq for Key {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash && (Arc::ptr_eq(&self.name, &other.name) || self.name == other.name)
    }
}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.name)
    }
}

/// Passes a key's hash through.
#[derive(Default)]
pub struct KeyHasher(u64);

impl Hasher for KeyHasher {
    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = stable_hash::extend(self.0, bytes);
    }

    #[inline]
    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }
}

//! Keys by name, as one node sees them. Scripts need that, as they name keys while they run.

use std::sync::Arc;

use super::nested::NestedMemory;
use super::{Instance, Look, Mapping, Param, ParamSource, Site};
use crate::blackboard::{Key, KeyMap, Memory, Place, Slot, Value, WrongType};
use crate::declare::NodeId;

/// The names that mean something else to a node than to the blackboard: its file's private keys,
/// and those that its callers map.
#[derive(Clone, Debug, Default)]
pub(crate) struct Aliases(pub(crate) Arc<KeyMap<Slot>>);

impl Look<'_> {
    /// Whether some name may mean something else here than on the blackboard.
    pub(crate) fn has_own_keys(&self, aliases: &Aliases) -> bool {
        !aliases.0.is_empty() || self.pass.nesting > 0
    }

    /// Seconds since the agent's previous tick.
    pub(crate) fn tick_delta(&self) -> f64 {
        self.surroundings.time.delta
    }

    /// As [`watch`](Self::watch), for a name that may be an alias.
    pub(crate) fn watch_among(&mut self, aliases: &Aliases, key: &Key) {
        match aliases.0.get(key) {
            Some(slot) => _ = self.read::<Value>(&Param(ParamSource::Key(*slot), <_>::default())),
            None => self.watch(key),
        }
    }
}

/// One agent's keys, under the names that one node knows them by.
pub struct KeyScope<'a> {
    instance: &'a Instance,
    memory: &'a dyn Memory,
    aliases: &'a KeyMap<Slot>,
    /// That of the node which chose this tree at run time.
    outer: Option<&'a KeyScope<'a>>,
}

impl KeyScope<'_> {
    /// The value under that name.
    pub fn read(&self, key: &Key) -> Value {
        self.slot(key)
            .map_or_else(|| self.memory.read_key(key), |slot| self.memory.read(slot))
    }

    /// Stores a value, or erases the key if that is unset.
    pub fn write(&self, key: &Key, value: Value) -> Result<(), WrongType> {
        let Some(slot) = self.slot(key) else {
            return self.memory.write_key(key, value);
        };
        self.instance.note_write(slot, &value);
        self.memory.write(slot, value)
    }

    /// Where the value under that name is kept.
    pub fn place(&self, key: &Key) -> Place {
        let layout = &self.instance.program.layout;
        let key = match self.aliases.get(key) {
            Some(&slot) if !layout.info(slot).is_shared => {
                return Place::Private(self.instance.first_site, slot);
            }
            Some(&slot) => &layout.info(slot).key,
            None => key,
        };
        self.outer
            .map_or_else(|| Place::Board(key.clone()), |outer| outer.place(key))
    }

    /// The names that may mean something else here than on the blackboard. One may come twice.
    pub fn aliases(&self) -> Vec<Key> {
        std::iter::successors(Some(self), |scope| scope.outer)
            .flat_map(|scope| scope.aliases.keys().cloned())
            .collect()
    }

    fn slot(&self, key: &Key) -> Option<Slot> {
        let own = self.aliases.get(key).copied();
        own.or_else(|| self.instance.program.layout.find(key))
    }
}

impl Instance {
    /// Shows `work` the keys of the script node at `site`, if there is one. It may be during a tick.
    pub fn with_keys_at(&self, site: Site, memory: &dyn Memory, work: &mut dyn FnMut(&KeyScope)) {
        self.find_keys(site, memory, None, work);
    }

    fn find_keys(
        &self,
        site: Site,
        memory: &dyn Memory,
        outer: Option<&KeyScope>,
        work: &mut dyn FnMut(&KeyScope),
    ) -> bool {
        let scope = |aliases| KeyScope {
            instance: self,
            memory,
            aliases,
            outer,
        };
        if let Some(aliases) = (self.node_at(site)).and_then(|node| self.program.aliases.get(&node))
        {
            work(&scope(&aliases.0));
            return true;
        }
        self.nested.borrow().iter().any(|nested| {
            let within = |mapping: &'_ Mapping| {
                let inner = NestedMemory::new(nested, mapping, memory);
                let caller = KeyScope {
                    aliases: &mapping.slots,
                    instance: self,
                    memory,
                    outer,
                };
                nested.instance.find_keys(site, &inner, Some(&caller), work)
            };
            self.program.mappings.get(&nested.owner).is_some_and(within)
        })
    }

    fn node_at(&self, site: Site) -> Option<NodeId> {
        let sites = self.sites.borrow();
        if sites.is_empty() {
            return (site.0.wrapping_sub(self.first_site).try_into().ok()).map(NodeId);
        }
        let mut scripted = self.program.aliases.keys().copied();
        scripted.find(|node| sites[node.index()] == site.0)
    }
}

//! Who is whose friend or foe.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

/// How one stands towards another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attitude {
    /// Neither hunted nor listened for.
    Friend,
    /// Not hunted.
    Neutral,
    /// Hunted.
    Foe,
}

/// A faction, within one [`Relations`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Faction(usize);

/// How factions stand towards each other, which is mutual. Where nothing is said, the members of one
/// are friends, and those of two are foes.
#[derive(Clone, Debug, Default)]
pub struct Relations {
    factions: HashMap<String, Faction>,
    pairs: HashMap<[Faction; 2], Attitude>,
    /// Towards every faction that it has no pair with.
    stances: HashMap<Faction, Attitude>,
}

impl Relations {
    /// The faction of this name. Spaces round it do not count.
    pub fn faction(&mut self, name: &str) -> Faction {
        let (name, next) = (name.trim(), Faction(self.factions.len()));
        match self.factions.get(name) {
            Some(&known) => known,
            None => *self.factions.entry(name.to_owned()).or_insert(next),
        }
    }

    /// Forgets every attitude. The factions stay what they are.
    pub fn reset(&mut self) {
        self.pairs.clear();
        self.stances.clear();
    }

    /// Sets the attitude of two factions, or that of the members of one.
    pub fn set(&mut self, names: [&str; 2], attitude: Attitude) {
        let [a, b] = names.map(|name| self.faction(name));
        self.pairs.insert([a.min(b), a.max(b)], attitude);
    }

    /// Takes in names with commas between them. Several have `attitude` towards each other, and one
    /// alone has it towards all others.
    pub fn declare(&mut self, line: &str, attitude: Attitude) {
        let names = line.split(',').filter(|name| !name.trim().is_empty());
        let names: Vec<&str> = names.collect();
        if let [name] = names[..] {
            let faction = self.faction(name);
            self.stances.insert(faction, attitude);
        }
        for (index, a) in names.iter().enumerate() {
            for b in &names[..index] {
                self.set([a, b], attitude);
            }
        }
    }

    /// Of two stances towards all others, the less friendly holds.
    pub fn between(&self, a: Faction, b: Faction) -> Attitude {
        if let Some(&attitude) = self.pairs.get(&[a.min(b), a.max(b)]) {
            return attitude;
        }
        let stances = [a, b].into_iter().filter_map(|one| self.stances.get(&one));
        match a == b {
            true => Attitude::Friend,
            false => (stances.copied().max_by_key(|&stance| stance as u8)).unwrap_or(Attitude::Foe),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Attitude::*;
    use super::*;

    fn between(relations: &mut Relations, a: &str, b: &str) -> Attitude {
        let [a, b] = [a, b].map(|name| relations.faction(name));
        assert_eq!(relations.between(a, b), relations.between(b, a));
        relations.between(a, b)
    }

    #[test]
    fn strangers_are_foes_until_told_otherwise() {
        let relations = &mut Relations::default();
        assert_eq!(between(relations, "guards", "guards"), Friend);
        assert_eq!(between(relations, "guards", "dogs"), Foe);
        relations.declare("guards, dogs,drones,", Friend);
        assert_eq!(between(relations, "dogs", "drones"), Friend);
        assert_eq!(between(relations, "dogs", "rebels"), Foe);
        relations.reset();
        assert_eq!(between(relations, "guards", "dogs"), Foe);
    }

    #[test]
    fn a_pair_overrules_a_stance_towards_all() {
        let relations = &mut Relations::default();
        relations.declare("villagers", Neutral);
        relations.declare("zombies", Foe);
        relations.set(["villagers", "militia"], Friend);
        relations.set(["rioters", "rioters"], Foe);
        assert_eq!(between(relations, "villagers", "guards"), Neutral);
        assert_eq!(between(relations, "villagers", "villagers"), Friend);
        assert_eq!(between(relations, "villagers", "zombies"), Foe);
        assert_eq!(between(relations, "villagers", "militia"), Friend);
        assert_eq!(between(relations, "rioters", "rioters"), Foe);
    }
}

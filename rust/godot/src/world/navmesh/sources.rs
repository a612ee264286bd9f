//! The nodes that a world's ground comes from. The servers keep their polygons to themselves, so those
//! are read from the nodes, and only when one has changed.

use std::sync::atomic::{AtomicU32, Ordering};

use foldhash::HashMap;
use glam::Affine3A;
use prowl_world::navmesh::{Piece, Polygons, Region};

use crate::engine::prelude::*;

/// A navigation region, a tile map or a grid map, as it is now.
#[derive(Clone)]
pub(super) struct Source {
    pub owner: u64,
    /// A map has one for each cell.
    pub regions: Vec<Rid>,
    /// Changes when its polygons do, unless its regions do too.
    pub content: Variant,
    /// Those of a 3D region, which are no part of that.
    pub vertices: PackedVector3Array,
    pub placed: Region,
}

/// One region of a source: its cell, its place in the source's space, and its polygons.
pub(super) type Part = ([i32; 3], Affine3A, Polygons);

/// Each part has a number, which it keeps while its cell is there.
#[derive(Clone, Default)]
pub(super) struct Sources(Vec<(Source, Vec<(u32, Part)>)>);

impl Sources {
    /// Whether one has left the scene. A map is built on another thread, and for some frames still holds
    /// the last level.
    pub fn has_any_gone(&self) -> bool {
        (self.0.iter()).any(|(source, _)| present::<Node>(source.owner).is_none())
    }

    /// Whether one has left the scene, or moved.
    pub fn has_any_moved(&self) -> bool {
        let placement = |source: &Source| Some(Spatial::present(source.owner)?.transform());
        (self.0.iter()).any(|(source, _)| placement(source) != Some(source.placed.placement))
    }

    /// Takes in how they stand now, and tells whether anything has changed.
    pub fn update(&mut self, sources: Vec<Source>, read: impl Fn(&Source) -> Vec<Part>) -> bool {
        let is_like = |a: &Source, b: &Source| {
            // The engine copies an array before it changes one that is held.
            let [own, others] = [a, b].map(|source| source.vertices.as_slice());
            (a.owner, &a.regions, &a.content) == (b.owner, &b.regions, &b.content)
                && (std::ptr::eq(own, others) || a.vertices == b.vertices)
        };
        let is_same = |(new, (old, _)): (&Source, &(Source, _))| {
            is_like(new, old) && new.placed == old.placed
        };
        if sources.len() == self.0.len() && sources.iter().zip(&self.0).all(is_same) {
            return false;
        }
        let mut old: HashMap<_, _> = self.0.drain(..).map(|old| (old.0.owner, old)).collect();
        for source in sources {
            let parts = match old.remove(&source.owner) {
                Some((known, parts)) if is_like(&known, &source) => parts,
                known => {
                    let known = known.into_iter().flat_map(|known| known.1);
                    let numbers: HashMap<_, _> =
                        known.map(|(number, part)| (part.0, number)).collect();
                    let number =
                        |part: &Part| numbers.get(&part.0).copied().unwrap_or_else(new_number);
                    read(&source)
                        .into_iter()
                        .map(|part| (number(&part), part))
                        .collect()
                }
            };
            self.0.push((source, parts));
        }
        true
    }

    pub fn pieces(&self) -> Vec<Piece> {
        let pieces = self.0.iter().flat_map(|(source, parts)| {
            parts.iter().map(|(number, (_, within, polygons))| Piece {
                number: *number,
                region: Region {
                    placement: source.placed.placement * *within,
                    ..source.placed
                },
                polygons: polygons.clone(),
            })
        });
        pieces.collect()
    }
}

/// Each owner's regions, in the order in which they come.
pub(super) fn by_owner(regions: impl Iterator<Item = (u64, Rid)>) -> Vec<(u64, Vec<Rid>)> {
    let (mut owners, mut places) = (Vec::<(u64, Vec<Rid>)>::new(), HashMap::default());
    for (owner, region) in regions {
        let place = *places.entry(owner).or_insert_with(|| {
            owners.push((owner, Vec::new()));
            owners.len() - 1
        });
        owners[place].1.push(region);
    }
    owners
}

/// One that no other region has, in any world.
fn new_number() -> u32 {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    COUNT.fetch_add(1, Ordering::Relaxed)
}

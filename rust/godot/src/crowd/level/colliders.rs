//! Finding the colliders that stand on the navmesh: crates that came after the bake, vehicles and characters.
//!
//! The cells that members are in are asked about in turn. What is found to be in the way is then followed
//! on every frame.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use glam::{Affine3A, IVec3};
use prowl_crowd::{Crowd, Obstacle};
use prowl_world::navmesh::NavMesh;
use prowl_world::rooms::{DoorId, RoomGraph};

use super::CrowdHost;
use super::shapes::{Found, Solid, Space};
use crate::engine::prelude::*;
use crate::world::parts::is_dead;

/// Metres along the side of a cell, and by which a query reaches beyond it.
const CELL: f32 = 16.0;
const MARGIN: f32 = 2.0;
/// The fewest and the most frames in which all cells are asked about. Between those it is one every other frame.
const SWEEP_FRAMES: (f32, f32) = (12.0, 120.0);
/// Metres above the navmesh below which a collider is stepped over. A bake strays into stairs by less.
const KNEE: f32 = 0.45;

/// One shape of one body.
struct Collider {
    node: u64,
    placement: Affine3A,
    /// The sweep in which it was last found.
    found_in: u32,
    /// While it is in the way: its shape in its node's space, and in the world's.
    solid: Option<(Solid, Obstacle)>,
}

#[derive(Default)]
pub(super) struct Colliders {
    /// By the body's RID and the shape's index.
    known: BTreeMap<(u64, i32), Collider>,
    /// Those of them that are in the way.
    solid: BTreeSet<(u64, i32)>,
    /// What is left of this sweep, and how many of them are due each frame.
    cells: Vec<IVec3>,
    pace: f32,
    due: f32,
    sweep: u32,
    /// The navmesh that those were judged by which are not in the way.
    mesh: Weak<NavMesh>,
}

impl Colliders {
    pub fn obstacles(&self) -> impl Iterator<Item = (u64, &Obstacle)> {
        self.solid.iter().filter_map(|key| {
            let (_, obstacle) = self.known.get(key)?.solid.as_ref()?;
            Some((!key.0 ^ u64::from(key.1.cast_unsigned()) << 20, obstacle))
        })
    }

    pub fn update(
        &mut self,
        crowd: &Crowd,
        level: &CrowdHost,
        building: Option<&RoomGraph>,
        mask: u32,
    ) -> Option<()> {
        let mesh = crowd.mesh()?;
        self.follow();
        self.due += self.pace;
        if self.cells.is_empty() && (self.due >= 0.0 || self.sweep == 0) {
            self.begin_sweep(crowd, mesh)?;
        }
        let mut space = (self.due >= 1.0).then(|| Space::of(level.crowd(), mask))??;
        let is_exempt = |node: &Gd<Node>| {
            let is_door = |one: &Gd<Node>| {
                building.is_some_and(|graph| graph.door(DoorId(id_of(one))).is_some())
            };
            let is_own = |one: &Gd<Node>| {
                one.get_name() == "Bodies" && one.get_parent() == Some(level.crowd().node())
            };
            level.is_of_target(node)
                || is_dead(node)
                || ancestors(node).any(|one| is_door(&one) || is_own(&one))
        };
        while self.due >= 1.0
            && let Some(cell) = self.cells.pop()
        {
            self.due -= 1.0;
            for found in space.around((cell.as_vec3() + 0.5) * CELL, CELL + 2.0 * MARGIN) {
                self.consider(&found, &mut space, mesh, crowd.size().1, is_exempt);
            }
        }
        Some(())
    }

    /// `None` if there are no members.
    fn begin_sweep(&mut self, crowd: &Crowd, mesh: &Arc<NavMesh>) -> Option<()> {
        let cells = crowd
            .members()
            .map(|(_, feet)| (feet / CELL).floor().as_ivec3());
        self.cells.extend(foldhash::HashSet::from_iter(cells));
        self.cells.sort_unstable_by_key(IVec3::to_array);
        let is_same_mesh = Weak::ptr_eq(
            &std::mem::replace(&mut self.mesh, Arc::downgrade(mesh)),
            &Arc::downgrade(mesh),
        );
        let sweep = self.sweep;
        (self.known)
            .retain(|_, one| one.found_in == sweep && (is_same_mesh || one.solid.is_some()));
        self.solid.retain(|key| self.known.contains_key(key));
        let count = Some(self.cells.len() as f32).filter(|&count| count > 0.0)?;
        self.pace = count / (2.0 * count).clamp(SWEEP_FRAMES.0, SWEEP_FRAMES.1);
        // A crowd that has just come knows its surroundings at once.
        self.due = if sweep == 0 { count } else { 0.0 };
        self.sweep += 1;
        Some(())
    }

    /// Moves those that are in the way with their nodes.
    fn follow(&mut self) {
        self.solid.retain(|key| {
            let followed = self.known.get_mut(key).and_then(|one| {
                let (placement, (solid, obstacle)) =
                    (Spatial::present(one.node)?.transform(), one.solid.as_mut()?);
                if std::mem::replace(&mut one.placement, placement) != placement {
                    *obstacle = solid.placed(placement)?;
                }
                Some(())
            });
            followed
                .or_else(|| self.known.remove(key).and(None))
                .is_some()
        });
    }

    fn consider(
        &mut self,
        found: &Found,
        space: &mut Space,
        mesh: &NavMesh,
        height: f32,
        is_exempt: impl Fn(&Gd<Node>) -> bool,
    ) -> Option<()> {
        let (key, node) = (
            (found.body.to_u64(), found.shape),
            Spatial::present(found.node)?,
        );
        let placement = node.transform();
        if let Some(known) = self.known.get_mut(&key)
            && known.solid.is_none()
            && known.placement == placement
        {
            known.found_in = self.sweep;
            return None;
        }
        let solid = space.solid_of(found, placement).and_then(|solid| {
            let obstacle = solid.placed(placement)?;
            let mut holds = |point| space.holds(found, point);
            (is_in_the_way(&obstacle, mesh, height, &mut holds) && !is_exempt(&node.node()))
                .then_some((solid, obstacle))
        });
        match solid {
            Some(_) => self.solid.insert(key),
            None => self.solid.remove(&key),
        };
        let collider = Collider {
            node: found.node,
            placement,
            found_in: self.sweep,
            solid,
        };
        self.known.insert(key, collider);
        Some(())
    }
}

/// Whether members of this `height` could walk into it. Floors, ramps and what the bake went round are not.
fn is_in_the_way(
    obstacle: &Obstacle,
    mesh: &NavMesh,
    height: f32,
    holds: &mut dyn FnMut(Vec3) -> bool,
) -> bool {
    let (half, mut votes) = (obstacle.height() / 2.0, 0);
    for point in obstacle.samples() {
        // The ground from a member's height below its foot, to a knee's below its top.
        let (lowest, highest) = (point.y - half - height, point.y + half - KNEE);
        let spot = mesh.spot_over(
            point.with_y(lowest.midpoint(highest)),
            (highest - lowest) / 2.0,
        );
        if let Some(spot) = spot.filter(|&spot| obstacle.is_walked_into(mesh, spot)) {
            let feet = spot.position.y;
            votes += if holds(point.with_y(point.y.min(feet + height).max(feet + KNEE))) {
                1
            } else {
                -1
            };
        }
    }
    votes > 0
}

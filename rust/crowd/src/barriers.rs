//! Doors, obstacles and safe rooms, filed under the triangles that they stand near.

use foldhash::HashMap;
use glam::{Vec2, Vec3, Vec3Swizzles};
use prowl_world::navmesh::NavMesh;

use super::Obstacle;

/// The longest step, in metres, that need heed only the barriers of the triangle that it starts in.
pub(super) const STRIDE: f32 = 0.5;

/// The most obstacles that are gone round as one.
const MOST_IN_HEAP: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Door {
        is_shut: bool,
        /// The unit vector that points out of its front.
        normal: Vec2,
        /// Whether members may never pass from the front, and from the back.
        forbids: [bool; 2],
    },
    Solid,
    /// Its shape is only the box round it.
    SafeRoom,
}

#[derive(Debug)]
pub(super) struct Barrier {
    /// The game's name for it.
    pub id: u64,
    pub kind: Kind,
    pub shape: Obstacle,
    /// Whether it is solid, and leaves no way round close by.
    pub is_plug: bool,
    triangles: Vec<u32>,
}

impl Barrier {
    /// Whether it is a door that lets nobody through from `point`, and whether it never will.
    pub fn stops(&self, point: Vec2) -> (bool, bool) {
        let Kind::Door {
            is_shut,
            normal,
            forbids,
        } = self.kind
        else {
            return (false, false);
        };
        let centre = self.shape.bounds.0.midpoint(self.shape.bounds.1).xz();
        let is_forbidden = forbids[usize::from((point - centre).dot(normal) < 0.0)];
        (is_shut || is_forbidden, is_forbidden)
    }

    /// Whether it is a door that is shut.
    pub fn is_shut(&self) -> bool {
        matches!(self.kind, Kind::Door { is_shut: true, .. })
    }

    /// What it adds to [`Barriers::state`].
    fn state(&self) -> u64 {
        let kind = match self.kind {
            Kind::Door {
                is_shut, forbids, ..
            } => u64::from(is_shut) | u64::from(forbids[0]) << 1 | u64::from(forbids[1]) << 2,
            Kind::Solid => u64::from(self.is_plug) << 3,
            Kind::SafeRoom => 1 << 4,
        };
        let place = (self.shape.bounds.0 * 2.0).as_ivec3().to_array();
        let mix = |sum: u64, part| prowl_random::Random::new(sum ^ part as u64).bits();
        if kind == 0 {
            0
        } else {
            place.into_iter().fold(kind << 32, mix)
        }
    }
}

/// A change to one costs only as much as the triangles near it.
#[derive(Default)]
pub(super) struct Barriers {
    slots: Vec<Option<Barrier>>,
    free: Vec<u32>,
    /// For each triangle, the slots of those near it, each with the box in which it is touched.
    /// It is empty until there has been a barrier.
    near: Vec<Vec<(u32, [Vec2; 2])>>,
    /// A member's radius and height, in metres.
    body: (f32, f32),
    solids: usize,
    state: u64,
}

/// The slots of one sort of barrier, by their ids.
pub(super) type Slots = HashMap<u64, u32>;

impl Barriers {
    pub fn is_empty(&self) -> bool {
        self.free.len() == self.slots.len()
    }

    pub fn has_solids(&self) -> bool {
        self.solids > 0
    }

    /// A number that changes when the best routes may. It is the same in the same level after a load.
    pub fn state(&self) -> u64 {
        self.state
    }

    pub fn get(&self, slot: u32) -> Option<&Barrier> {
        self.slots.get(slot as usize)?.as_ref()
    }

    /// Those that may be touched between two points that are in a triangle, or within a stride of it.
    #[inline]
    pub fn near(&self, triangle: u32, from: Vec2, to: Vec2) -> impl Iterator<Item = &Barrier> {
        let (least, most) = (from.min(to), from.max(to));
        let listed = self.near.get(triangle as usize).into_iter().flatten();
        listed
            .filter(move |(_, [low, high])| (low.cmple(most) & high.cmpge(least)).all())
            .filter_map(|&(slot, _)| self.get(slot))
    }

    /// `first`, and the obstacles that leave no way between it and them, or between each other.
    pub fn heap_of<'a>(&'a self, first: &'a Barrier) -> Vec<&'a Barrier> {
        let (mut heap, mut done) = (vec![first], 0);
        while let Some(&one) = heap.get(done).filter(|_| heap.len() < MOST_IN_HEAP) {
            let (least, most) = one.shape.bounds;
            let (least, most) = (least.xz() - self.body.0, most.xz() + self.body.0);
            for other in one
                .triangles
                .iter()
                .flat_map(|&at| self.near(at, least, most))
            {
                let is_new =
                    other.kind == Kind::Solid && heap.iter().all(|known| known.id != other.id);
                if is_new
                    && !other.shape.is_pen
                    && one.shape.is_near(&other.shape, 2.0 * self.body.0)
                {
                    heap.push(other);
                }
            }
            done += 1;
        }
        heap
    }

    pub fn add(&mut self, id: u64, kind: Kind, shape: Obstacle, mesh: &NavMesh) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.solids += usize::from(kind == Kind::Solid);
        let barrier = Barrier {
            id,
            kind,
            shape,
            is_plug: false,
            triangles: Vec::new(),
        };
        self.file(slot, barrier, mesh);
        slot
    }

    pub fn remove(&mut self, slot: u32) {
        if let Some(barrier) = self.take(slot) {
            self.solids -= usize::from(barrier.kind == Kind::Solid);
            self.free.push(slot);
        }
    }

    /// Opens or shuts a door.
    pub fn set_kind(&mut self, slot: u32, kind: Kind) {
        if let Some(barrier) = self.slots[slot as usize]
            .as_mut()
            .filter(|old| old.kind != kind)
        {
            self.state = self.state.wrapping_sub(barrier.state());
            barrier.kind = kind;
            self.state = self.state.wrapping_add(barrier.state());
        }
    }

    /// Files them all anew, if members have another radius or height.
    pub fn fit(&mut self, body: (f32, f32), mesh: &NavMesh) {
        if std::mem::replace(&mut self.body, body) != body {
            self.refile(mesh, None);
        }
    }

    /// Files anew those that are near the `change` to the mesh, or with `None` all.
    pub fn refile(&mut self, mesh: &NavMesh, change: Option<(Vec3, Vec3)>) {
        for slot in 0..self.slots.len() as u32 {
            let is_near = |barrier: &Barrier| {
                let (low, high) = self.reach_of(barrier);
                change.is_none_or(|(least, most)| low.cmple(most).all() && high.cmpge(least).all())
            };
            if self.get(slot).is_some_and(is_near)
                && let Some(barrier) = self.take(slot)
            {
                self.file(slot, barrier, mesh);
            }
        }
    }

    /// The box in which a member's feet may be within a stride of touching it.
    fn reach_of(&self, barrier: &Barrier) -> (Vec3, Vec3) {
        let ((least, most), (radius, height)) = (barrier.shape.bounds, self.body);
        let reach = Vec3::new(1.0, 0.0, 1.0) * (radius + STRIDE);
        (least - reach - Vec3::Y * height, most + reach)
    }

    fn take(&mut self, slot: u32) -> Option<Barrier> {
        let barrier = self.slots[slot as usize].take()?;
        for &triangle in &barrier.triangles {
            self.near[triangle as usize].retain(|listed| listed.0 != slot);
        }
        self.state = self.state.wrapping_sub(barrier.state());
        Some(barrier)
    }

    fn file(&mut self, slot: u32, mut barrier: Barrier, mesh: &NavMesh) {
        let (least, most) = self.reach_of(&barrier);
        barrier.triangles = mesh.triangles_in(least, most);
        barrier.is_plug = barrier.kind == Kind::Solid && self.plugs(&barrier.shape, mesh);
        (self.near).resize_with(self.near.len().max(mesh.triangle_count()), Vec::new);
        for &triangle in &barrier.triangles {
            self.near[triangle as usize].push((slot, [least.xz() + STRIDE, most.xz() - STRIDE]));
        }
        self.state = self.state.wrapping_add(barrier.state());
        self.slots[slot as usize] = Some(barrier);
    }

    /// Whether the ground round `shape` is in several pieces.
    fn plugs(&self, shape: &Obstacle, mesh: &NavMesh) -> bool {
        let is_ground = |point: Vec2| {
            let point = point.extend(shape.bounds.0.y).xzy();
            mesh.spot_over(point, self.body.1).is_some()
        };
        let ring: Vec<_> = shape
            .surround(self.body.0)
            .into_iter()
            .map(is_ground)
            .collect();
        let pairs = ring.iter().zip(ring.iter().cycle().skip(1));
        shape.is_pen || pairs.filter(|&(&this, &next)| this && !next).count() > 1
    }
}

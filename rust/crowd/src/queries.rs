//! Asking about members.

use glam::{Vec3, Vec3Swizzles};
use prowl_tree::blackboard::{Key, Slot, Value};

use super::walker::{Footing, Walker};
use super::{Crowd, MemberId, Pose};

impl Crowd {
    /// How many members it has: the living and the dead.
    pub fn instance_count(&self) -> usize {
        self.walkers.len()
    }

    /// How each member looks that is not lent: the living and the dead.
    #[inline]
    pub fn poses(&self) -> impl Iterator<Item = Pose> {
        let shown = self
            .walkers
            .iter()
            .filter(|walker| walker.footing != Footing::Away);
        shown.map(Walker::pose)
    }

    /// The living members and where they are, in the order of their rows.
    pub fn members(&self) -> impl DoubleEndedIterator<Item = (MemberId, Vec3)> {
        self.living()
            .map(|(index, walker)| (self.minds[index].id, walker.spot.position))
    }

    /// How many are alive.
    pub fn living_count(&self) -> usize {
        self.living().count()
    }

    /// The living members within `radius` metres of `centre`, the nearest first.
    pub fn find(&self, centre: Vec3, radius: f32) -> Vec<MemberId> {
        let mut found = Vec::new();
        for (index, walker) in self.living() {
            let distance = walker.spot.position.distance(centre);
            found.extend((distance <= radius).then(|| (distance, self.minds[index].id)));
        }
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        found.into_iter().map(|(_, member)| member).collect()
    }

    /// The first living member on a line, taken as an upright cylinder, and where the line meets it.
    pub fn intersect_ray(&self, from: Vec3, to: Vec3) -> Option<(MemberId, Vec3)> {
        let (radius, height) = (self.common.settings.radius, self.common.settings.height);
        let hits = self.living().filter_map(|(index, walker)| {
            let share = enter_cylinder(from - walker.spot.position, to - from, radius, height)?;
            Some((share, index))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(share, index)| (self.minds[index].id, from.lerp(to, share)))
    }

    /// Where a member's feet are.
    pub fn position(&self, member: MemberId) -> Option<Vec3> {
        Some(self.walkers[self.index_of(member)?].spot.position)
    }

    /// A member's health, from 1 (unharmed) to 0 (dead).
    pub fn health(&self, member: MemberId) -> Option<f64> {
        Some(self.minds[self.index_of(member)?].health)
    }

    /// What a member has under `key`.
    pub fn value(&self, member: MemberId, key: &Key) -> Value {
        let slot = self.common.program.layout().find(key).map(Slot::index);
        let Some((index, slot)) = self.index_of(member).zip(slot) else {
            return Value::Unset;
        };
        let shared = self.common.shared[slot].as_ref();
        shared.unwrap_or(&self.minds[index].values[slot]).clone()
    }

    /// The unit vector that a member faces along, as (x, z).
    pub fn heading(&self, member: MemberId) -> Option<glam::Vec2> {
        Some(self.walkers[self.index_of(member)?].heading)
    }

    /// A member's radius and height, in metres.
    pub fn size(&self) -> (f32, f32) {
        (self.common.settings.radius, self.common.settings.height)
    }

    /// The nodes that a member is running, from the root down: each one's name or else its kind.
    pub fn running_nodes(&self, member: MemberId) -> Vec<String> {
        let mut names = Vec::new();
        if let Some(index) = self.index_of(member) {
            self.minds[index].instance.visit_running(&mut |node| {
                names.push(node.name.as_deref().unwrap_or(node.declaration.name).into())
            });
        }
        names
    }

    fn living(&self) -> impl DoubleEndedIterator<Item = (usize, &Walker)> {
        self.walkers
            .iter()
            .enumerate()
            .filter(|(_, walker)| !walker.is_dead)
    }
}

/// The share of a line, from `start` and `along`, before it is inside a cylinder that stands on the origin.
fn enter_cylinder(start: Vec3, along: Vec3, radius: f32, height: f32) -> Option<f32> {
    let (flat, direction) = (start.xz(), along.xz());
    let (enters, leaves) = if direction == glam::Vec2::ZERO {
        (flat.length() <= radius).then_some((0.0, 1.0))?
    } else {
        let nearest = -flat.dot(direction) / direction.length_squared();
        let spare = radius * radius - (flat + direction * nearest).length_squared();
        let half = (spare >= 0.0).then(|| (spare / direction.length_squared()).sqrt())?;
        (nearest - half, nearest + half)
    };
    let (floor, top) = (-start.y / along.y, (height - start.y) / along.y);
    let enters = enters.max(floor.min(top)).max(0.0);
    let leaves = leaves.min(floor.max(top)).min(1.0);
    (enters <= leaves && along.is_finite() && start.is_finite()).then_some(enters)
}

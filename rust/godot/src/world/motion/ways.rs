//! Reading a navigation server's answer, in 2D or 3D.

use glam::Vec3;
use godot::prelude::*;
use prowl_core::motion::{Link, Way};

use crate::engine::scene::present_node;

/// `PATH_SEGMENT_TYPE_LINK`, in both servers.
const LINK: i32 = 1;

/// A path, with what each of its points lies on.
pub(super) struct Answer {
    pub points: Vec<Vec3>,
    pub types: PackedInt32Array,
    pub rids: Array<Rid>,
    pub owners: PackedInt64Array,
}

impl Answer {
    /// The way, which is empty if it runs over what has gone: the map is built on a thread, and for
    /// some frames still holds the last level. `ends_of` gives the ends of a link that still exists.
    pub fn into_way(self, ends_of: impl Fn(Rid) -> Option<[Vec3; 2]>) -> Way {
        self.read(ends_of).unwrap_or_default()
    }

    fn read(mut self, ends_of: impl Fn(Rid) -> Option<[Vec3; 2]>) -> Option<Way> {
        let (types, owners) = (self.types.as_slice(), self.owners.as_slice());
        let is_there =
            |&owner: &i64| owner == 0 || present_node::<Node>(owner.cast_unsigned()).is_some();
        if types.len() != self.points.len()
            || owners.len() != types.len()
            || !owners.iter().all(is_there)
        {
            return None;
        }
        let mut links = Vec::new();
        for index in (0..types.len()).filter(|&index| types[index] == LINK) {
            let rid = self.rids.get(index)?;
            if index > 0 && self.rids.get(index - 1) == Some(rid) {
                continue;
            }
            // Which of a link's two points the server says it owns depends on how the path bends.
            let near = index.saturating_sub(1)..(index + 3).min(types.len());
            let nearest = |end: Vec3| {
                let distance = |&index: &usize| self.points[index].distance(end);
                near.clone()
                    .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            };
            let [a, b] = ends_of(rid)?.map(nearest);
            let (first, last) = (a?.min(b?), a?.max(b?));
            let (start, end) = (self.points[first], self.points[last]);
            if start != end {
                self.points[first + 1..last].fill(end);
                links.push(Link {
                    owner: owners[index].cast_unsigned(),
                    start,
                    end,
                });
            }
        }
        self.points.dedup();
        Some(Way {
            points: self.points,
            links,
        })
    }
}

/// Why a map gives no path to an agent on `layers`, given each region's. `None` if it yet may.
pub(super) fn lack_of_navmesh(
    layers: u32,
    mut regions: impl ExactSizeIterator<Item = u32>,
) -> Option<&'static str> {
    if regions.len() == 0 {
        Some(NO_NAVMESH)
    } else {
        regions.all(|region| region & layers == 0).then_some(
            "its navigation agent shares no layer with any navigation region. Change the Navigation Layers of one of them",
        )
    }
}

pub(super) const NO_NAVMESH: &str =
    "there is no navmesh. Add a navigation region to the level and bake it";

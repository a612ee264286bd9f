//! What the movers on one navigation map share: each other, and how its ground has moved.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use foldhash::HashMap;
use glam::Affine3A;
use godot::classes::{NavigationRegion3D, NavigationServer3D};
use prowl_world::motion::{Drift, Traffic};

use crate::engine::prelude::*;
use crate::engine::state;

/// Frames after its last move for which a region may be ahead of the map, which is built on a thread.
const SETTLING_FRAMES: u64 = 30;

/// The navigation map of a 2D or a 3D world.
#[derive(Clone, Copy)]
pub(super) enum Map {
    Flat,
    Spatial(Rid),
}

#[derive(Default)]
pub(super) struct Shared {
    pub traffic: Traffic,
    /// Where each region was on `frame`.
    regions: Vec<(Rid, Affine3A)>,
    frame: u64,
    drift: Drift,
    /// The last frame on which any had moved.
    moved_on: Option<u64>,
}

/// What is shared in the world of the body with this id. It lasts while any mover holds it.
pub(super) fn shared_with(body: u64) -> Rc<RefCell<Shared>> {
    let world = lookup(body).and_then(|body| world_id(&body));
    let known = world
        .map(state::of_world)
        .unwrap_or_default()
        .get::<Weak<_>>();
    let shared = known.borrow().upgrade().unwrap_or_default();
    known.replace(Rc::downgrade(&shared));
    shared
}

impl Shared {
    /// How the ground moved between the last physics frame and this one.
    pub fn drift(&mut self, map: Map, frame: u64) -> &Drift {
        if std::mem::replace(&mut self.frame, frame) != frame {
            let before = std::mem::replace(&mut self.regions, regions_of(map));
            self.drift = Drift::default();
            if before != self.regions {
                let before: HashMap<_, _> = before.into_iter().collect();
                for &(region, after) in &self.regions {
                    if let Some(&before) = before.get(&region).filter(|&&before| before != after)
                        && let Some(bounds) = bounds_of(region)
                    {
                        self.drift.add(bounds, before, after);
                        self.moved_on = Some(frame);
                    }
                }
            }
        }
        &self.drift
    }

    /// Whether the map may still show a region where it no longer is.
    pub fn is_map_behind(&self) -> bool {
        self.moved_on
            .is_some_and(|frame| frame + SETTLING_FRAMES > self.frame)
    }
}

/// Each region of a 3D map, and where it is. A tile map has a region for each cell, too many to watch.
fn regions_of(map: Map) -> Vec<(Rid, Affine3A)> {
    let Map::Spatial(map) = map else {
        return Vec::new();
    };
    let server = NavigationServer3D::singleton();
    let placed = |region| (region, affine(server.region_get_transform(region)));
    server
        .map_get_regions(map)
        .iter_shared()
        .map(placed)
        .collect()
}

/// The box round a region's navmesh, in its own space.
fn bounds_of(region: Rid) -> Option<(Vec3, Vec3)> {
    let node =
        lookup::<NavigationRegion3D>(NavigationServer3D::singleton().region_get_owner_id(region))?;
    let vertices = node.get_navigation_mesh()?.get_vertices();
    let corners = || vertices.as_slice().iter().copied().map(to_core);
    corners().reduce(Vec3::min).zip(corners().reduce(Vec3::max))
}

//! The level as members find it: what stands on the navmesh, and what joins its parts.

mod asking;
mod costs;

use std::sync::Arc;

use foldhash::HashSet;
use glam::{Vec2, Vec3, Vec3Swizzles};
use prowl_world::navmesh::NavMesh;
use prowl_world::rooms::{Door, Doorway, Room, RoomGraph};

pub(super) use self::asking::{Line, Touch};
use super::barriers::{Barriers, Kind, Slots};
use super::links::Links;
use super::{Link, Obstacle, Settings};

/// How far a door must be open for members to pass.
const AJAR: f32 = 0.5;
/// Metres from the middle of a door to its face.
const LEAF: f32 = 0.05;

#[derive(Default)]
pub(super) struct Ways {
    /// It is held only during a step, as each door that moved would otherwise copy it.
    pub building: Option<Arc<RoomGraph>>,
    barriers: Barriers,
    links: Links,
    /// Those that the building had, in its order, each with its slot.
    doors: Vec<(u64, Doorway, Option<u32>)>,
    door_slots: Slots,
    safe_rooms: Vec<(Room, Option<u32>)>,
    obstacle_slots: Slots,
    /// The least that a metre of ground costs, unless all is plain.
    cheapest: Option<f32>,
    /// Metres that a member keeps from what is solid.
    berth: f32,
    /// Whether routes that were shared may no longer be the best, or be there at all.
    is_outdated: bool,
    /// Of the barriers, when that was last asked.
    last_state: u64,
}

impl Ways {
    /// Whether the navmesh alone says all.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.barriers.is_empty() && self.links.is_empty() && self.cheapest.is_none()
    }

    pub fn has_barriers(&self) -> bool {
        !self.barriers.is_empty()
    }

    /// A number that changes when a door opens or shuts, or a way is plugged or cleared.
    #[inline]
    pub fn state(&self) -> u64 {
        self.barriers.state()
    }

    /// Whether shared routes must be forgotten, since this was last asked.
    pub fn take_outdated(&mut self) -> bool {
        let state = self.state();
        std::mem::take(&mut self.is_outdated)
            | (std::mem::replace(&mut self.last_state, state) != state)
    }

    pub fn set_mesh(&mut self, old: Option<&NavMesh>, mesh: &NavMesh) {
        (self.barriers).refile(mesh, old.and_then(|old| mesh.change_since(old)));
        let prices = |mesh: &NavMesh| -> Vec<_> {
            let regions = mesh.regions().iter();
            let all = regions.map(|(&number, one)| (number, one.travel_cost, one.enter_cost));
            all.filter(|price| (price.1, price.2) != (1.0, 0.0))
                .collect()
        };
        let (new, regions) = (prices(mesh), mesh.regions().values());
        let cheapest = regions.map(|region| region.travel_cost).reduce(f32::min);
        self.cheapest = cheapest.filter(|_| !new.is_empty());
        self.is_outdated |= old.is_none_or(|old| !mesh.is_joined_as(old) || prices(old) != new);
        let (least, most) = old
            .and_then(|old| mesh.change_since(old))
            .unwrap_or((Vec3::MIN, Vec3::MAX));
        let is_near = |link: &Link| {
            (link.ends.iter()).any(|end| end.distance(end.max(least).min(most)) <= link.reach)
        };
        if self.is_outdated || self.links.given.iter().any(is_near) {
            let given = std::mem::take(&mut self.links.given);
            self.is_outdated |= !given.is_empty();
            self.links = Links::new(given, mesh);
        }
    }

    pub fn set_links(&mut self, links: &[Link], mesh: &NavMesh) {
        if self.links.given != links {
            (self.links, self.is_outdated) = (Links::new(links.into(), mesh), true);
        }
    }

    /// Each has an id that it keeps from step to step.
    pub fn set_obstacles<'a>(
        &mut self,
        obstacles: impl Iterator<Item = (u64, &'a Obstacle)>,
        mesh: &NavMesh,
    ) {
        let mut present = HashSet::default();
        for (id, shape) in obstacles.filter(|(id, _)| present.insert(*id)) {
            let slot = self.obstacle_slots.get(&id).copied();
            let known = slot.and_then(|slot| self.barriers.get(slot));
            if known.is_none_or(|known| known.shape != *shape) {
                slot.into_iter().for_each(|slot| self.barriers.remove(slot));
                let slot = self.barriers.add(id, Kind::Solid, shape.clone(), mesh);
                self.obstacle_slots.insert(id, slot);
            }
        }
        for (_, slot) in self
            .obstacle_slots
            .extract_if(|id, _| !present.contains(id))
        {
            self.barriers.remove(slot);
        }
    }

    pub fn set_building(
        &mut self,
        building: Option<Arc<RoomGraph>>,
        settings: &Settings,
        mesh: &NavMesh,
    ) {
        self.berth = settings.radius;
        self.barriers.fit((settings.radius, settings.height), mesh);
        let graph = building.as_deref();
        self.follow_doors(graph.map_or(&[], RoomGraph::doors), &settings.groups, mesh);
        self.follow_safe_rooms(graph.map_or(&[], RoomGraph::rooms), mesh);
        self.building = building;
    }

    fn follow_doors(&mut self, doors: &[Door], groups: &[String], mesh: &NavMesh) {
        let placed = || doors.iter().filter(|door| !door.is_open_way());
        let known = self.doors.iter().map(|known| (known.0, known.1));
        if !known.eq(placed().map(|door| (door.id.0, door.doorway))) {
            let old = self
                .doors
                .drain(..)
                .map(|(id, doorway, slot)| (id, (doorway, slot)));
            let mut old: foldhash::HashMap<_, _> = old.collect();
            for door in placed() {
                let id = door.id.0;
                let slot = match old.get(&id) {
                    Some(known) if known.0 == door.doorway => {
                        old.remove(&id).and_then(|known| known.1)
                    }
                    _ => threshold(&door.doorway)
                        .map(|shape| self.barriers.add(id, kind_of(door, groups), shape, mesh)),
                };
                self.doors.push((id, door.doorway, slot));
            }
            (old.into_values().filter_map(|gone| gone.1))
                .for_each(|slot| self.barriers.remove(slot));
            let slots = self.doors.iter().filter_map(|door| Some((door.0, door.2?)));
            self.door_slots = slots.collect();
        }
        for (door, known) in placed().zip(&self.doors) {
            if let Some(slot) = known.2 {
                self.barriers.set_kind(slot, kind_of(door, groups));
            }
        }
    }

    fn follow_safe_rooms(&mut self, rooms: &[Room], mesh: &NavMesh) {
        let safe = || rooms.iter().filter(|room| room.safe);
        let name = |room: &Room| (room.id, Arc::as_ptr(&room.floor));
        if self
            .safe_rooms
            .iter()
            .map(|known| name(&known.0))
            .eq(safe().map(name))
        {
            return;
        }
        let old = self.safe_rooms.drain(..).filter_map(|known| known.1);
        old.for_each(|slot| self.barriers.remove(slot));
        for room in safe() {
            let corners = Vec::from_iter(room.floor.triangles().flatten());
            // A room reaches past its floor to the thresholds of its doors.
            let shape = Obstacle::around(&corners, 1.0);
            let slot = shape.map(|shape| self.barriers.add(room.id.0, Kind::SafeRoom, shape, mesh));
            self.safe_rooms.push((room.clone(), slot));
        }
    }
}

fn threshold(doorway: &Doorway) -> Option<Obstacle> {
    // It goes into the jambs, as a navmesh may be a little wider than the opening.
    let half = doorway.across() * (doorway.width / 2.0 + 0.15);
    let ends = [doorway.centre - half, doorway.centre + half];
    Obstacle::upright(&ends, LEAF, doorway.height.min(1.5))
}

fn kind_of(door: &Door, groups: &[String]) -> Kind {
    let is_barred = door
        .barred_groups
        .iter()
        .any(|group| groups.contains(group));
    let normal: Vec2 = door.doorway.normal.xz();
    Kind::Door {
        is_shut: door.openness < AJAR,
        normal,
        forbids: [is_barred, is_barred || door.one_way],
    }
}

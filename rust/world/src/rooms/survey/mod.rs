//! What the navmesh adds to the marked rooms and doors: ground that no floor covers, the ways
//! between rooms that have no door, and where there is space to stand at a door.

mod cells;
mod claims;
mod doorsteps;
mod local;
mod scout;
mod treading;
mod zones;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use super::trails::Trails;
use super::{Door, DoorId, DoorKind, Doorway, Place, Room, RoomGraph, Triangle};
use crate::navmesh::NavMesh;
use cells::Cells;
use claims::Claims;
pub use doorsteps::Doorsteps;
use scout::Scout;
pub use scout::Terrain;
pub(super) use zones::Zones;

/// Metres from the navmesh within which a link's end counts, as in Godot.
const LINK_REACH: f32 = 1.5;
/// Metres beside a door within which the opening is still its own.
const BESIDE_JAMB: f32 = 0.4;
/// Metres below a marked floor at which ground is no longer that floor, but stairs up to it.
const DIP: f32 = 0.15;
/// Metres of open border between two rooms that make one way.
const WAY_WIDTH: f32 = 4.0;
/// Metres from an open border to its entry points.
const WAY_DEPTH: f32 = 1.0;

/// A jump, a drop or a ladder between two points of the navmesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// Its start and its end.
    pub ends: [Vec3; 2],
    /// Whether it leads only from its start.
    pub one_way: bool,
    /// Its navigation layers.
    pub layers: u32,
}

/// A move from one cell to another that passes no door.
struct Step {
    cells: [usize; 2],
    /// Where the cells touch, or the start of the link.
    at: Vec3,
    link: Option<Link>,
}

/// What [`RoomGraph::fitted`] needs to know of the navmesh.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The rooms as they were marked.
    rooms: Vec<Room>,
    /// Ground that belongs to a place, though no floor of it says so.
    pub(super) ground: Vec<(Place, Triangle)>,
    pub(super) ways: Vec<Door>,
    pub(super) trails: Trails,
    /// How each door stands on the navmesh, and where it was then.
    pub doorsteps: Vec<(DoorId, Doorway, Doorsteps)>,
}

impl Survey {
    /// Whether it was made of the same rooms and doorways. Keys and bars make no difference to it.
    pub fn is_of(&self, marked: &RoomGraph) -> bool {
        let doorways = marked.doors().iter().map(|door| (door.id, door.doorway));
        self.rooms == marked.rooms()
            && doorways.eq(self.doorsteps.iter().map(|door| (door.0, door.1)))
    }

    /// Walks `mesh` and `links`, among the rooms and doors of a graph that is only `marked`. Where
    /// they leave those apart, it looks for a way over the `terrain`.
    pub fn of(
        marked: &RoomGraph,
        mesh: &Arc<NavMesh>,
        links: &[Link],
        terrain: &mut dyn Terrain,
    ) -> Self {
        Self::walked(marked, mesh, links, Some(terrain)).0
    }

    /// With no `terrain` it is of a part of a level, and lays no trails. It gives the zones too, if there are rooms.
    fn walked(
        marked: &RoomGraph,
        mesh: &Arc<NavMesh>,
        links: &[Link],
        terrain: Option<&mut dyn Terrain>,
    ) -> (Self, Option<Arc<Zones>>) {
        let doorsteps: Vec<_> = (marked.doors().iter())
            .map(|door| (door.id, door.doorway, Doorsteps::of(&door.doorway, mesh)))
            .collect();
        if marked.rooms().is_empty() {
            let survey = Self {
                doorsteps,
                ..Self::default()
            };
            return (survey, None);
        }
        let is_whole = terrain.is_some();
        let cells = Cells::of(marked, mesh);
        let (mut steps, by_doors) = walk(marked, &cells);
        steps.extend(links.iter().filter_map(|link| step_by(link, mesh, &cells)));
        let zones = Arc::new(Zones::new(mesh.clone(), cells, &steps));
        let cells = &zones.cells;
        let mut owners = Claims::settle(marked, &cells.all, &steps, &[], &by_doors, is_whole);
        let steps_of_doors = doorsteps.iter().map(|door| door.2);
        let mut trails = match terrain {
            Some(terrain) => Scout::explore(marked, &zones, steps_of_doors, &owners, terrain),
            None => Trails::default(),
        };
        if trails.neighbours.iter().any(|around| !around.is_empty()) {
            let by_trails = treading::steps_by(&trails, &zones);
            owners = Claims::settle(marked, &cells.all, &steps, &by_trails, &by_doors, is_whole);
            trails.zones = Some(zones.clone());
        }
        let (trodden, trail_ways) = treading::tread(&trails, &zones, marked, &owners);
        let usual = usual_float(cells);
        let sink = Vec3::NEG_Y * usual;
        let ground = cells.all.iter().zip(&owners).filter_map(|(cell, &owner)| {
            let (owner, marking) = (owner?, cell.marking);
            let is_floor = marking.float.is_some_and(|float| float > usual - DIP);
            let is_known = owner == marking.place && (owner.is_none() || is_floor);
            (!is_known).then(|| (owner, cell.corners.map(|corner| corner + sink)))
        });
        let mut ways = ways_between(cells, &steps, &owners, mesh);
        for way in &mut ways {
            way.doorway.centre += sink;
            way.entries = way.entries.map(|entry| entry + sink);
        }
        ways.extend(trail_ways);
        for (number, way) in (0..).zip(&mut ways) {
            way.id = DoorId::of_open_way(number);
        }
        let survey = Self {
            ground: ground.chain(trodden).collect(),
            trails,
            rooms: marked.rooms().to_vec(),
            ways,
            doorsteps,
        };
        (survey, Some(zones))
    }
}

/// The steps between cells that touch, and for each cell whether one was left out for a door.
fn walk(graph: &RoomGraph, cells: &Cells) -> (Vec<Step>, Vec<bool>) {
    let (mut steps, mut by_doors) = (Vec::new(), vec![false; cells.all.len()]);
    for (pair, at) in cells.contacts() {
        if (pair.iter()).any(|&cell| passes_door(graph, cells.all[cell].centre(), at)) {
            (by_doors[pair[0]], by_doors[pair[1]]) = (true, true);
        } else {
            steps.push(Step {
                cells: pair,
                at,
                link: None,
            });
        }
    }
    (steps, by_doors)
}

fn passes_door(graph: &RoomGraph, from: Vec3, to: Vec3) -> bool {
    graph.doors_near(from, to).any(|door| {
        let wide = Doorway {
            width: door.doorway.width + 2.0 * BESIDE_JAMB,
            ..door.doorway
        };
        wide.is_crossed_by(from, to)
    })
}

fn step_by(link: &Link, mesh: &NavMesh, cells: &Cells) -> Option<Step> {
    let [start, end] = link.ends.map(|end| mesh.nearest(end, LINK_REACH));
    let ends = [start?, end?];
    Some(Step {
        cells: ends.map(|end| cells.find(end.triangle, end.flat())),
        at: ends[0].position,
        link: Some(Link {
            ends: ends.map(|end| end.position),
            ..*link
        }),
    })
}

/// Metres by which the navmesh lies above most of the floors.
fn usual_float(cells: &Cells) -> f32 {
    let floats = cells.all.iter().filter_map(|cell| cell.marking.float);
    let mut floats: Vec<f32> = floats.collect();
    floats.sort_by(f32::total_cmp);
    floats.get(floats.len() / 2).copied().unwrap_or_default()
}

/// A stretch of open border between two places.
struct Border {
    places: [Place; 2],
    points: Vec<Vec3>,
    /// Points towards the first place.
    normal: Vec3,
}

impl Border {
    fn way(&self, mesh: &NavMesh) -> Door {
        let mean = self.points.iter().sum::<Vec3>() / self.points.len() as f32;
        let nearer = |a: &&Vec3, b: &&Vec3| a.distance(mean).total_cmp(&b.distance(mean));
        let centre = *self.points.iter().min_by(nearer).unwrap_or(&mean);
        let normal = self.normal.xz().normalize_or_zero();
        let spot = mesh.nearest(centre, WAY_DEPTH);
        let entries = [normal, -normal]
            .map(|way| spot.map_or(centre, |spot| mesh.slide(spot, way * WAY_DEPTH).position));
        Door::open_way(DoorKind::Opening, self.places, centre, entries)
    }
}

fn ways_between(
    cells: &Cells,
    steps: &[Step],
    owners: &[Option<Place>],
    mesh: &NavMesh,
) -> Vec<Door> {
    let (mut ways, mut borders) = (Vec::new(), Vec::<Border>::new());
    for step in steps {
        let (Some(from), Some(to)) = (owners[step.cells[0]], owners[step.cells[1]]) else {
            continue;
        };
        if from == to {
            continue;
        }
        if let Some(Link {
            ends,
            one_way,
            layers,
        }) = step.link
        {
            let way = Door::open_way(DoorKind::Link, [from, to], ends[0].midpoint(ends[1]), ends);
            ways.push(Door {
                one_way,
                layers,
                ..way
            });
            continue;
        }
        let [start, end] = step.cells.map(|cell| cells.all[cell].centre());
        let (places, normal) = match from < to {
            true => ([from, to], start - end),
            false => ([to, from], end - start),
        };
        let holds = |border: &&mut Border| {
            let offset = border.points[0] - step.at;
            border.places == places && offset.length() < WAY_WIDTH && offset.y.abs() < WAY_DEPTH
        };
        match borders.iter_mut().rev().find(holds) {
            Some(border) => {
                border.points.push(step.at);
                border.normal += normal;
            }
            None => borders.push(Border {
                places,
                points: vec![step.at],
                normal,
            }),
        }
    }
    ways.extend(borders.iter().map(|border| border.way(mesh)));
    ways
}

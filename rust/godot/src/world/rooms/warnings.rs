//! What is wrong with a level, in words that say what to do.

use std::rc::Rc;
use std::sync::{Arc, Weak};

use foldhash::{HashMap, HashSet};
use glam::Vec3Swizzles;
use prowl_world::navmesh::{MeshPoint, NavMesh};
use prowl_world::rooms::{self, DoorId, Place, RoomGraph, RoomId};

use super::bodies::{agents_of, bulk_of_agent};
use super::door::{HINGED, SLIDING};
use super::leaves::leaves_of;
use super::level::count_remarks;
use super::placing::{iteration_of, map_of};
use super::{DoorNode, graph_of};
use crate::engine::prelude::*;
use crate::engine::state;
use crate::world::navmesh::navmesh_of;
use crate::world::navmesh::ways::{find_way, find_way_2d};

/// The group of every mover, whose body must fit the doors.
pub(crate) const MOVERS: &str = "_prowl_movers";

const NO_LEAF: &str =
    "This door has nothing to move. Add a child named Leaf, or set Kind to Archway.";

/// The words that differ between 2D and 3D.
struct Wording {
    graph: &'static str,
    room: &'static str,
    link: &'static str,
    /// That of a door, through its wall.
    axis: &'static str,
    /// Follows a sentence on missing navigation.
    narrow: &'static str,
}

fn wording(dimension: Dimension) -> Wording {
    match dimension {
        Dimension::Two => Wording {
            graph: "RoomGraph2D",
            room: "Room2D",
            link: "NavigationLink2D",
            axis: "X",
            narrow: "Give the floor there navigation, or add a NavigationLink2D.",
        },
        Dimension::Three => Wording {
            graph: "RoomGraph",
            room: "Room3D",
            link: "NavigationLink3D",
            axis: "Z",
            narrow: "Nor is there solid floor for a body 0.7 m wide, with steps of at most 0.3 m. Clear or \
                widen the way and bake again, or add a NavigationLink3D.",
        },
    }
}

pub(super) fn no_graph(dimension: Dimension) -> String {
    format!(
        "Add a {} to the level, to link its rooms and doors.",
        wording(dimension).graph
    )
}

/// What to say of a graph, a room or a door whose parent is of the other dimension.
pub(super) fn misplacement(member: &Spatial) -> Option<String> {
    let node = member.node();
    let advice = wrong_dimension(&node, member.dimension(), &node.get_parent()?)?;
    // These two have no suffix in 3D.
    let advice = advice
        .replace("RoomGraph3D", "RoomGraph")
        .replace("Door3D", "Door");
    Some(format!("This is in the wrong kind of level: {advice}."))
}

/// Those of a room or a door.
pub(super) fn for_member(member: &Spatial) -> PackedStringArray {
    listed(member, |report| {
        let own = report.by_member.get(&member.id());
        own.cloned().unwrap_or_default()
    })
}

/// The warnings of every room and door, each led by its name.
pub(super) fn for_level(graph: &Spatial) -> PackedStringArray {
    listed(graph, |report| report.all.clone())
}

fn listed(member: &Spatial, pick: impl FnOnce(&Report) -> Vec<String>) -> PackedStringArray {
    if !member.is_present() {
        return PackedStringArray::new();
    }
    let warnings = misplacement(member).map_or_else(
        || Report::of(member).map_or_else(|| vec![no_graph(member.dimension())], |all| pick(&all)),
        |mistake| vec![mistake],
    );
    warnings.iter().map(GString::from).collect()
}

/// All that is wrong with a level. It stands until something that it was made from changes.
struct Report {
    /// The graph's revision and lineage, the remarks on its members, and the map's iteration.
    version: (u64, Place, u64, u32),
    mesh: Weak<NavMesh>,
    widest: Option<(StringName, f32)>,
    by_member: HashMap<u64, Vec<String>>,
    all: Vec<String>,
}

impl Report {
    fn of(member: &Spatial) -> Option<Rc<Self>> {
        let node = member.node();
        let graph = graph_of(&node)?;
        let level = Inspection::new(member, &graph);
        let version = (
            graph.revision(),
            graph.lineage(),
            count_remarks(&node)?,
            iteration_of(member),
        );
        let mesh = level.mesh.as_ref().map(Arc::downgrade).unwrap_or_default();
        let widest = (agents_of(&node).iter())
            .map(|body| (body.node().get_name(), bulk_of_agent(body).radius))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        let last = state::of_world(world_id(&node)?).get::<Option<Rc<Self>>>();
        let known = last.borrow().clone().filter(|last| {
            (last.version, &last.widest) == (version, &widest)
                && last.mesh.ptr_eq(&mesh)
                && last.is_true_of(member.id())
        });
        let report = known.unwrap_or_else(|| {
            let (by_member, all) = level.inspect(widest.as_ref());
            Rc::new(Self {
                version,
                mesh,
                widest,
                by_member,
                all,
            })
        });
        last.replace(Some(report.clone()));
        Some(report)
    }

    /// A door does not hear when a child is renamed, to a leaf or from one.
    fn is_true_of(&self, asker: u64) -> bool {
        let is_listed =
            |id| (self.by_member.get(&id)).is_some_and(|own| own.iter().any(|one| one == NO_LEAF));
        match DoorNode::lookup(asker) {
            Some(_) => is_listed(asker) == lacks_leaf(asker),
            None if self.by_member.contains_key(&asker) => true,
            None => (self.by_member.keys()).all(|&id| !is_listed(id) || lacks_leaf(id)),
        }
    }
}

fn lacks_leaf(door: u64) -> bool {
    DoorNode::lookup(door).is_some_and(|door| {
        matches!(door.bind().kind, HINGED | SLIDING) && leaves_of(&door.node()).is_empty()
    })
}

/// What the checks share.
struct Inspection<'a> {
    graph: &'a RoomGraph,
    anchor: &'a Spatial,
    /// `None` until the navigation map has anything on it.
    mesh: Option<Arc<NavMesh>>,
    words: Wording,
    /// What nearly every door's leaf is called.
    leaf: NodePath,
}

impl<'a> Inspection<'a> {
    fn new(anchor: &'a Spatial, graph: &'a RoomGraph) -> Self {
        Self {
            graph,
            anchor,
            mesh: navmesh_of(&anchor.node(), u32::MAX).filter(|_| iteration_of(anchor) > 0),
            words: wording(anchor.dimension()),
            leaf: "Leaf".into(),
        }
    }

    /// The warnings of each member that has any, and all of them. `widest` is an agent's name and radius.
    fn inspect(
        &self,
        widest: Option<&(StringName, f32)>,
    ) -> (HashMap<u64, Vec<String>>, Vec<String>) {
        let connected = HashSet::from_iter(self.graph.largest_part());
        let (rooms, doors) = (self.graph.rooms().iter(), self.graph.doors().iter());
        let rooms = rooms.map(|room| (room.id.0, Vec::from_iter(self.room(room, &connected))));
        let doors = doors.filter(|door| !door.is_open_way());
        let doors = doors.map(|door| (door.id.0, self.door(door, widest)));
        let (mut by_member, mut all) = (HashMap::default(), Vec::new());
        for (id, warnings) in rooms.chain(doors).filter(|own| !own.1.is_empty()) {
            let name = name_of(id).unwrap_or_default();
            all.extend(warnings.iter().map(|warning| format!("{name}: {warning}")));
            by_member.insert(id, warnings);
        }
        if self.graph.rooms().is_empty() {
            all = vec![format!(
                "There are no rooms. Press Bake rooms, or add a {} for each. Otherwise they are baked when the level starts.",
                self.words.room
            )];
        }
        (by_member, all)
    }

    fn room(&self, room: &rooms::Room, connected: &HashSet<Place>) -> Option<String> {
        if room.floor.is_empty() {
            Some("This room has no floor. List its pieces in Floors, put them under it, or give it a Size.".to_owned())
        } else if !connected.contains(&Some(room.id)) {
            Some(format!(
                "This room is unreachable: no door, floor or link leads to it from the rest of the level. \
                 Add a door, or for a ladder or a jump, a {}.",
                self.words.link
            ))
        } else {
            self.split(room.id)
        }
    }

    fn door(&self, door: &rooms::Door, widest: Option<&(StringName, f32)>) -> Vec<String> {
        let mut warnings = Vec::new();
        if !door.is_linked() {
            let found = if door.front.is_some() {
                "the same room is on both sides"
            } else {
                "no room is on either side"
            };
            warnings.push(format!(
                "This door is unlinked: {found}. Put its origin on the threshold, with its {} axis through the wall.",
                self.words.axis
            ));
        }
        if !self.has_usual_leaf(door.id) && lacks_leaf(door.id.0) {
            warnings.push(NO_LEAF.to_owned());
        }
        if let Some((name, radius)) = widest {
            warnings.extend(too_narrow(door.doorway.width, name, *radius, self.anchor));
        }
        let sides = [("front", door.front), ("back", door.back)];
        let sides = sides.into_iter().filter(|_| door.is_linked());
        warnings.extend(
            sides.filter_map(|(side, place)| self.doorstep(side, place, door.entry_in(place))),
        );
        warnings
    }

    /// This is much quicker than reading the names of its children.
    fn has_usual_leaf(&self, door: DoorId) -> bool {
        let leaf = lookup::<Node>(door.0).and_then(|door| door.get_node_or_null(&self.leaf));
        (leaf.as_ref().and_then(Spatial::of))
            .is_some_and(|leaf| leaf.dimension() == self.anchor.dimension())
    }

    fn doorstep(&self, side: &str, place: Place, entry: Vec3) -> Option<String> {
        let below = place.is_none().then(|| self.graph.room_at(entry)).flatten();
        if let Some(below) = below.and_then(|room| name_of(room.0)) {
            return Some(format!(
                "This door's {side} leads outside, though it is high up in {below}. If it opens on {below}, make that \
                 room tall enough to hold the door."
            ));
        }
        // A level may end at its outer doors.
        (self.mesh.is_some() && place.is_some() && !self.is_on_ground(entry)).then(|| {
            format!(
                "The entry point at this door's {side} is off the navmesh. {}",
                self.words.narrow
            )
        })
    }

    /// Names a door of the room that cannot be walked to from its first.
    fn split(&self, id: RoomId) -> Option<String> {
        let (mesh, place) = (self.mesh.as_ref()?, Some(id));
        let island = |spot: MeshPoint| mesh.island_of(spot.triangle);
        let mut doors = (self.graph.doors_of(place))
            .filter(|door| !door.is_open_way())
            .map(|door| (door, self.spot_under(door.entry_in(place)).map(island)))
            .filter(|(door, island)| island.is_some() || self.is_on_ground(door.entry_in(place)));
        let (first, own) = doors.next()?;
        let (apart, _) = doors.find(|&(door, island)| {
            let (from, to) = (first.entry_in(place), door.entry_in(place));
            (own.is_none() || own != island) && !self.can_walk(from, to) && !self.can_walk(to, from)
        })?;
        let (first, apart) = (name_of(first.id.0)?, name_of(apart.id.0)?);
        Some(format!(
            "No navmesh leads from {first} to {apart} in this room. {}",
            self.words.narrow
        ))
    }

    fn spot_under(&self, point: Vec3) -> Option<MeshPoint> {
        self.mesh.as_ref()?.spot_over(point, STOREY)
    }

    fn is_on_ground(&self, point: Vec3) -> bool {
        let nearest = || self.mesh.as_ref()?.nearest(point, STOREY);
        (self.spot_under(point).or_else(nearest))
            .is_some_and(|on| is_beside(on.position, point, 0.3))
            || self.graph.is_on_found_floor(point)
    }

    /// The engine's search reads the whole map, so it is asked only where a link or a trail must help.
    fn can_walk(&self, from: Vec3, to: Vec3) -> bool {
        let on_foot =
            |mesh: &Arc<NavMesh>| mesh.nearest_reachable(mesh.nearest(from, STOREY)?, to, STOREY);
        let arrives = |end: Vec3| is_beside(end, to, 0.6);
        if self
            .mesh
            .as_ref()
            .and_then(on_foot)
            .is_some_and(|end| arrives(end.position))
        {
            return true;
        }
        let Some(map) = map_of(self.anchor) else {
            return false;
        };
        let find = |from, to| match self.anchor.dimension() {
            Dimension::Two => find_way_2d(map, u32::MAX, from, to).points,
            Dimension::Three => find_way(map, u32::MAX, from, to).points,
        };
        let path = (self.graph.path_by_trails(from, to, find)).unwrap_or_else(|| find(from, to));
        // A map that is still being built has no path at all, and nothing is known to be wrong.
        path.last().is_none_or(|&end| arrives(end))
    }
}

/// Metres of height within which two points are on one floor.
const STOREY: f32 = 1.0;

fn name_of(id: u64) -> Option<StringName> {
    lookup::<Node>(id).map(|node| node.get_name())
}

fn is_beside(on_navmesh: Vec3, point: Vec3, within: f32) -> bool {
    on_navmesh.xz().distance(point.xz()) <= within && (on_navmesh.y - point.y).abs() < STOREY
}

fn too_narrow(width: f32, name: &StringName, radius: f32, near: &Spatial) -> Option<String> {
    (2.0 * radius >= width).then(|| {
        let (scale, most) = (pixels_per_metre(), width / 2.0);
        let limit = match near.dimension() {
            Dimension::Two => format!(
                "{:.0} px. If a metre is not {scale} px in your game, set Prowl > 2D > Pixels per Metre in the project's settings",
                most * scale
            ),
            Dimension::Three => format!("{most:.2} m"),
        };
        format!(
            "This door is {width:.2} m wide, which seals it to {name}, whose radius is {radius:.2} m. Widen it, or \
             give the collider a radius under {limit}."
        )
    })
}

/// Why `agent` turned back at a door, if the level is at fault.
pub(crate) fn why_shut_out(agent: &Spatial, id: DoorId) -> Option<String> {
    let graph = graph_of(&agent.node())?;
    let (door, bulk) = (graph.door(id)?, bulk_of_agent(agent));
    too_narrow(
        door.doorway.width,
        &agent.node().get_name(),
        bulk.radius,
        agent,
    )
    .or_else(|| {
        let level = Some(Inspection::new(agent, &graph)).filter(|level| level.mesh.is_some())?;
        let from = match agent.dimension() {
            Dimension::Two => to_pixels(bulk.feet).round().to_string(),
            Dimension::Three => format!("{:.1}", bulk.feet),
        };
        (!door
            .entries
            .iter()
            .any(|&entry| level.can_walk(bulk.feet, entry)))
        .then(|| {
            format!(
                "No navmesh leads to this door from {from}. {}",
                level.words.narrow
            )
        })
    })
}

//! The members of a group that are near a place, at a cost that the others do not add to.

use prowl_world::senses::PointGrid;

use crate::engine::prelude::*;
use crate::engine::{rota, state};

/// A group of no more than this many is read afresh, and whole, each time.
const FEW: i32 = 8;
/// Physics frames for which a larger group's list of members stands, unless their number changes.
const LIST_FRAMES: u64 = 6;
/// Metres that a member may go in that time.
const STRAYING: f32 = 3.0;
/// The most members that are all read again for something urgent.
const MOST_REREAD: usize = 256;

/// One world's.
#[derive(Default)]
struct Rosters(Vec<Roster>);

#[derive(Default)]
struct Roster {
    group: StringName,
    /// The group's size in all worlds, and the frame, when it was listed.
    listed: Option<(i32, u64)>,
    /// The round of steps in which that was last checked.
    checked_in: Option<u64>,
    members: Vec<Member>,
    grid: PointGrid,
    /// The frame on which the grid was filled.
    sorted_on: u64,
}

struct Member {
    id: u64,
    node: Spatial,
    /// `None` once it has left the scene tree.
    position: Option<Vec3>,
    /// The frame on which that was read.
    read_on: u64,
}

impl Member {
    fn position_on(&mut self, frame: u64) -> Option<Vec3> {
        if std::mem::replace(&mut self.read_on, frame) != frame {
            self.position = self.node.is_present().then(|| self.node.origin());
        }
        self.position
    }
}

/// A group, in the world of a node that is in the scene tree.
#[derive(Clone, Copy)]
pub struct Group<'a> {
    pub name: &'a StringName,
    pub around: &'a Spatial,
    /// The id of that world.
    pub world: InstanceId,
}

impl Group<'_> {
    /// The id and the position of each member, in scene order, but for most that are beyond `radius` of
    /// `centre`. One that was teleported there may be missed for 0.1 s.
    pub fn near(self, centre: Vec3, radius: f32) -> Vec<(u64, Vec3)> {
        self.search(centre, radius, false)
    }

    /// As [`Self::near`], for something that happens once: unless the group is very large, only a
    /// teleport on this very frame may be missed.
    pub fn near_now(self, centre: Vec3, radius: f32) -> Vec<(u64, Vec3)> {
        self.search(centre, radius, true)
    }

    fn search(self, centre: Vec3, radius: f32, is_urgent: bool) -> Vec<(u64, Vec3)> {
        let rosters = state::of_world(self.world).get::<Rosters>();
        let rosters = &mut rosters.borrow_mut().0;
        let index = rosters.iter().position(|roster| roster.group == *self.name);
        let index = index.unwrap_or_else(|| {
            rosters.push(Roster {
                group: self.name.clone(),
                ..Roster::default()
            });
            rosters.len() - 1
        });
        let (roster, round) = (&mut rosters[index], rota::round());
        let frame = round.unwrap_or_else(physics_frame);
        if round.is_none() || std::mem::replace(&mut roster.checked_in, round) != round {
            roster.check(self, frame);
        }
        if roster.listed.is_none_or(|(count, _)| count <= FEW) {
            let all = roster.members.iter();
            return all
                .filter_map(|one| Some((one.id, one.position?)))
                .collect();
        }
        if is_urgent && roster.sorted_on != frame && roster.members.len() <= MOST_REREAD {
            roster.sort(frame);
        }
        let found = roster.grid.within(centre, radius + STRAYING).into_iter();
        let located = found.filter_map(|index| {
            let member = &mut roster.members[index];
            Some((member.id, member.position_on(frame)?))
        });
        located
            .filter(|(_, position)| position.distance(centre) <= radius)
            .collect()
    }
}

/// Every member of `group` that is in the world of `node` now, in scene order.
pub fn members_of(node: &Spatial, group: &StringName) -> Vec<Spatial> {
    let (Some(tree), world) = (node.node().get_tree_or_null(), node.world()) else {
        return Vec::new();
    };
    let placed = ids_in(tree.get_nodes_in_group(group)).filter_map(Spatial::present);
    placed.filter(|one| one.world() == world).collect()
}

/// Has every group in the world of `node` be read again, as after a load.
pub fn forget(node: &Gd<Node>) {
    if let Some(world) = world_id(node) {
        state::of_world(world).remove::<Rosters>();
    }
}

impl Roster {
    fn check(&mut self, group: Group, frame: u64) {
        let Some(tree) = group.around.node().get_tree_or_null() else {
            return;
        };
        let count = tree.get_node_count_in_group(group.name);
        let stands = |(size, on)| size == count && count > FEW && frame < on + LIST_FRAMES;
        if self.listed.is_some_and(stands) {
            return;
        }
        self.list(&tree, group, frame);
        self.listed = Some((count, frame));
        if count > FEW {
            self.sort(frame);
        }
    }

    fn list(&mut self, tree: &Gd<SceneTree>, group: Group, frame: u64) {
        // Most are in one viewport, and it is costly to ask for its world.
        let mut last_viewport = None;
        let member = |id: u64| {
            let node = Spatial::present(id)?;
            let viewport = match &node {
                Spatial::Two(node) => node.get_viewport(),
                Spatial::Three(node) => node.get_viewport(),
            }?;
            let seen = Some((id_of(&viewport), node.dimension()));
            (last_viewport == seen || node.world_in(&viewport)? == group.world).then_some(())?;
            last_viewport = seen;
            Some(Member {
                id,
                position: Some(node.origin()),
                node,
                read_on: frame,
            })
        };
        self.members.clear();
        (self.members).extend(ids_in(tree.get_nodes_in_group(group.name)).filter_map(member));
    }

    fn sort(&mut self, frame: u64) {
        let positions = self.members.iter_mut().map(|one| one.position_on(frame));
        self.grid
            .fill(positions.map(|position| position.unwrap_or(Vec3::NAN)));
        self.sorted_on = frame;
    }
}

//! The members of a group that are near a place, at a cost that the others do not add to.

use prowl_world::senses::PointGrid;

use crate::engine::prelude::*;
use crate::engine::state;

/// A group of no more than this many is read afresh, and whole, each time.
const FEW: i32 = 8;
/// Physics frames for which a larger group's list of members stands, unless their number changes.
const LIST_FRAMES: u64 = 6;
/// Metres that a member may go in that time.
const STRAYING: f32 = 3.0;

/// One world's.
#[derive(Default)]
struct Rosters(Vec<Roster>);

#[derive(Default)]
struct Roster {
    group: StringName,
    /// The group's size in all worlds, and the frame, when it was listed.
    listed: Option<(i32, u64)>,
    members: Vec<Member>,
    grid: PointGrid,
    /// The frame on which the grid was filled.
    sorted_on: u64,
}

struct Member {
    id: u64,
    /// `None` once it has left the scene tree.
    position: Option<Vec3>,
    /// The frame on which that was read.
    read_on: u64,
}

impl Member {
    fn position_on(&mut self, frame: u64) -> Option<Vec3> {
        if std::mem::replace(&mut self.read_on, frame) != frame {
            self.position = present::<Node3D>(self.id).map(|node| origin_of(&node));
        }
        self.position
    }
}

/// The id and the position of each member of `group` in the world of `node`, in scene order, but for
/// most that are beyond `radius` of `centre`. One that was teleported there may be missed for 0.1 s.
pub fn near(node: &Gd<Node3D>, group: &StringName, centre: Vec3, radius: f32) -> Vec<(u64, Vec3)> {
    search(node, group, centre, radius, false)
}

/// As [`near`], for something that happens once: only a teleport on this very frame may be missed.
pub fn near_now(
    node: &Gd<Node3D>,
    group: &StringName,
    centre: Vec3,
    radius: f32,
) -> Vec<(u64, Vec3)> {
    search(node, group, centre, radius, true)
}

/// Has every group be read again, as after a load.
pub fn forget(node: &Gd<Node>) {
    if let Some(world) = world_id(node) {
        state::of_world(world).remove::<Rosters>();
    }
}

fn search(
    node: &Gd<Node3D>,
    group: &StringName,
    centre: Vec3,
    radius: f32,
    is_urgent: bool,
) -> Vec<(u64, Vec3)> {
    let count = (node.get_tree_or_null()).map_or(0, |tree| tree.get_node_count_in_group(group));
    if count == 0 {
        return Vec::new();
    }
    let Some(world) = (count > FEW).then(|| node.get_world_3d()).flatten() else {
        let members = group_members(node, group);
        return members
            .iter()
            .map(|one| (id_of(one), origin_of(one)))
            .collect();
    };
    let rosters = state::of_world(world.instance_id()).get::<Rosters>();
    let rosters = &mut rosters.borrow_mut().0;
    let index = rosters.iter().position(|roster| roster.group == *group);
    let index = index.unwrap_or_else(|| {
        rosters.push(Roster {
            group: group.clone(),
            ..Roster::default()
        });
        rosters.len() - 1
    });
    let (roster, frame) = (&mut rosters[index], physics_frame());
    if (roster.listed).is_none_or(|(size, on)| size != count || frame >= on + LIST_FRAMES) {
        roster.list(node, frame);
        roster.listed = Some((count, frame));
    } else if is_urgent && roster.sorted_on != frame {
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

impl Roster {
    fn list(&mut self, node: &Gd<Node3D>, frame: u64) {
        let member = |one: &Gd<Node3D>| Member {
            id: id_of(one),
            position: Some(origin_of(one)),
            read_on: frame,
        };
        self.members = group_members(node, &self.group)
            .iter()
            .map(member)
            .collect();
        self.sort(frame);
    }

    fn sort(&mut self, frame: u64) {
        let positions = self.members.iter_mut().map(|one| one.position_on(frame));
        self.grid
            .fill(positions.map(|position| position.unwrap_or(Vec3::NAN)));
        self.sorted_on = frame;
    }
}

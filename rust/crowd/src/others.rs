//! The members of other crowds: those to keep apart from, and those to fight.

use foldhash::HashMap;
use glam::Vec3;
use prowl_tree::NodeRef;
use prowl_world::bulk::Bulk;

use super::MemberId;

/// Marks the name of another crowd's member. Its low bits are clear, so that Godot looks it up
/// without complaint, and finds nothing.
const STRANGER: u64 = 3 << 62;
const CROWD_SHIFT: u32 = 54;
const MEMBER_SHIFT: u32 = 24;
const MOST_CROWDS: usize = 256;
const MEMBERS: u64 = (1 << (CROWD_SHIFT - MEMBER_SHIFT)) - 1;

/// Another crowd in the same level.
pub struct Neighbour {
    /// Its node.
    pub node: NodeRef,
    /// The living, and where they stand.
    pub members: Vec<(MemberId, Vec3)>,
    /// A member's radius and height, in metres.
    pub size: (f32, f32),
    /// Whether members keep apart from those.
    pub is_solid: bool,
    /// Whether members hunt those.
    pub is_foe: bool,
}

#[derive(Default)]
pub(super) struct Others {
    pub solid: Vec<Vec3>,
    /// The crowds of foes, by the numbers in their members' names.
    pub crowds: Vec<Option<NodeRef>>,
    /// A k-d tree: the middle one divides the rest, along x and z by turns.
    foes: Vec<(NodeRef, Vec3)>,
    bulks: HashMap<NodeRef, Bulk>,
}

/// Whether `node` names a member of another crowd.
#[inline]
pub(super) fn is_stranger(node: NodeRef) -> bool {
    node.0 & (STRANGER | ((1 << MEMBER_SHIFT) - 1)) == STRANGER
}

impl Others {
    pub fn meet(&mut self, neighbours: &[Neighbour]) {
        self.solid.clear();
        self.foes.clear();
        self.bulks.clear();
        for crowd in &mut self.crowds {
            crowd.take_if(|node| {
                neighbours
                    .iter()
                    .all(|one| !one.is_foe || one.node != *node)
            });
        }
        for neighbour in neighbours {
            let members = || neighbour.members.iter().copied();
            if neighbour.is_solid {
                self.solid.extend(members().map(|(_, feet)| feet));
            }
            let number = neighbour.is_foe.then(|| self.number_of(neighbour.node));
            let (Some(Some(number)), (radius, height)) = (number, neighbour.size) else {
                continue;
            };
            for (member, feet) in members().filter(|(member, _)| member.0 <= MEMBERS) {
                let name = NodeRef(STRANGER | number << CROWD_SHIFT | member.0 << MEMBER_SHIFT);
                self.foes.push((name, feet));
                self.bulks.insert(
                    name,
                    Bulk {
                        feet,
                        radius,
                        height,
                    },
                );
            }
        }
        divide(&mut self.foes, 0);
    }

    fn number_of(&mut self, node: NodeRef) -> Option<u64> {
        let place = |wanted| self.crowds.iter().position(|crowd| *crowd == wanted);
        let number = (place(Some(node)).or_else(|| place(None))).unwrap_or(self.crowds.len());
        (number < MOST_CROWDS).then(|| {
            self.crowds.resize(self.crowds.len().max(number + 1), None);
            self.crowds[number] = Some(node);
            number as u64
        })
    }

    /// The crowd and the member that `node` names, if it names one.
    pub fn member(&self, node: NodeRef) -> Option<(NodeRef, MemberId)> {
        let crowd = self
            .crowds
            .get((node.0 >> CROWD_SHIFT) as usize % MOST_CROWDS);
        let crowd = (*crowd.filter(|_| is_stranger(node))?)?;
        Some((crowd, MemberId(node.0 >> MEMBER_SHIFT & MEMBERS)))
    }

    /// The room that a living foe takes up.
    pub fn bulk_of(&self, node: NodeRef) -> Option<Bulk> {
        self.bulks.get(&node).copied()
    }

    /// The nearest foe, and its distance in metres.
    #[inline]
    pub fn nearest(&self, to: Vec3) -> Option<(NodeRef, f32)> {
        let mut best = None;
        if !self.foes.is_empty() {
            search(&self.foes, 0, to, &mut best);
        }
        best.map(|(node, square)| (node, square.sqrt()))
    }
}

fn divide(foes: &mut [(NodeRef, Vec3)], axis: usize) {
    if foes.len() > 1 {
        let order = |a: &(_, Vec3), b: &(_, Vec3)| a.1[axis].total_cmp(&b.1[axis]);
        let (before, _, after) = foes.select_nth_unstable_by(foes.len() / 2, order);
        divide(before, 2 - axis);
        divide(after, 2 - axis);
    }
}

/// `best` has the square of its distance.
fn search(foes: &[(NodeRef, Vec3)], axis: usize, to: Vec3, best: &mut Option<(NodeRef, f32)>) {
    let (before, [(node, feet), after @ ..]) = foes.split_at(foes.len() / 2) else {
        return;
    };
    let is_better = |square: f32, best: &Option<(_, f32)>| best.is_none_or(|best| square < best.1);
    if is_better(feet.distance_squared(to), best) {
        *best = Some((*node, feet.distance_squared(to)));
    }
    let beyond = to[axis] - feet[axis];
    let (near, far) = if beyond < 0.0 {
        (before, after)
    } else {
        (after, before)
    };
    search(near, 2 - axis, to, best);
    if is_better(beyond * beyond, best) {
        search(far, 2 - axis, to, best);
    }
}

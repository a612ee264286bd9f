//! The links that members may take, and the islands that those join.

use foldhash::{HashMap, HashSet};
use glam::Vec3;
use prowl_world::navmesh::{MeshLink, NavMesh};

/// A way between two places that the navmesh does not join, as a game gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The id of what has laid it, which may be a door.
    pub owner: u64,
    /// Its start and its end.
    pub ends: [Vec3; 2],
    /// Metres from those within which there must be ground.
    pub reach: f32,
    /// Whether it also leads from the end to the start.
    pub is_two_way: bool,
    /// What a metre of it counts as on a route.
    pub travel_cost: f32,
    /// Metres that taking it counts as besides.
    pub enter_cost: f32,
}

#[derive(Default)]
pub(super) struct Links {
    /// A [`MeshLink`]'s number is an index in this.
    pub given: Vec<Link>,
    /// Each one's ways, by the triangles that they start and end in.
    starting: HashMap<u32, Vec<MeshLink>>,
    ending: HashMap<u32, Vec<MeshLink>>,
    /// For each island that has a link both ways, the lowest of those that it is so joined to.
    groups: HashMap<u32, u32>,
    /// From group to group, one way.
    drops: HashMap<u32, Vec<u32>>,
}

impl Links {
    pub fn new(given: Vec<Link>, mesh: &NavMesh) -> Self {
        let (mut links, mut joins, mut drops) = (Self::default(), Joins::default(), Vec::new());
        for (number, link) in (0..).zip(&given) {
            let [Some(start), Some(end)] = link.ends.map(|end| mesh.nearest(end, link.reach))
            else {
                continue;
            };
            let ways = [(start, end), (end, start)].into_iter();
            for (start, end) in ways.take(1 + usize::from(link.is_two_way)) {
                let others = links.starting.entry(start.triangle).or_default();
                if others.len() < MeshLink::MOST.into() {
                    let way = MeshLink {
                        start,
                        end,
                        rank: others.len() as u8,
                        number,
                    };
                    others.push(way);
                    links.ending.entry(end.triangle).or_default().push(way);
                }
            }
            let [from, to] = [start, end].map(|spot| mesh.island_of(spot.triangle));
            if link.is_two_way {
                joins.entry(from).or_default().push(to);
                joins.entry(to).or_default().push(from);
            } else {
                drops.push([from, to]);
            }
        }
        let mut islands = Vec::from_iter(joins.keys().copied());
        islands.sort_unstable();
        for first in islands {
            if !links.groups.contains_key(&first) {
                (links.groups).extend(reached(first, &joins).into_iter().map(|one| (one, first)));
            }
        }
        for drop in drops {
            let [from, to] = drop.map(|island| links.group_of(island));
            links.drops.entry(from).or_default().push(to);
        }
        Self { given, ..links }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.starting.is_empty()
    }

    pub fn starting_in(&self, triangle: u32) -> &[MeshLink] {
        self.starting.get(&triangle).map_or(&[], Vec::as_slice)
    }

    #[inline]
    pub fn ending_in(&self, triangle: u32) -> &[MeshLink] {
        self.ending.get(&triangle).map_or(&[], Vec::as_slice)
    }

    /// A test of whether an island can be got to from this one.
    pub fn reach_from(&self, island: u32) -> impl Fn(u32) -> bool {
        let own = self.group_of(island);
        let beyond = (self.drops.contains_key(&own)).then(|| reached(own, &self.drops));
        move |other| {
            other == island || {
                let group = self.group_of(other);
                group == own || beyond.as_ref().is_some_and(|all| all.contains(&group))
            }
        }
    }

    fn group_of(&self, island: u32) -> u32 {
        self.groups.get(&island).copied().unwrap_or(island)
    }
}

type Joins = HashMap<u32, Vec<u32>>;

fn reached(first: u32, joins: &Joins) -> HashSet<u32> {
    let (mut all, mut open) = (HashSet::default(), vec![first]);
    while let Some(next) = open.pop() {
        if all.insert(next) {
            open.extend(joins.get(&next).into_iter().flatten());
        }
    }
    all
}

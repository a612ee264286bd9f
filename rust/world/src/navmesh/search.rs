//! Finding which triangles to cross: for one walker, or for all who share a goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};

use super::{Corners, MeshPoint, NONE, NavMesh, share_along};

/// The exit of a triangle from which no way leads to the goal.
const NO_EXIT: u8 = u8::MAX;
/// Exits below this are edges, and the rest are links.
const EDGES: u8 = 3;

/// A way from one point of the mesh to another that is not walked, such as a ladder or a jump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeshLink {
    /// Where it is taken.
    pub start: MeshPoint,
    /// Where it leads.
    pub end: MeshPoint,
    /// Tells it from the others that start in its triangle. It is below [`Self::MOST`].
    pub rank: u8,
    /// The caller's name for it.
    pub number: u32,
}

impl MeshLink {
    /// The most that can start in one triangle.
    pub const MOST: u8 = NO_EXIT - EDGES;
}

/// What routes cost, in metres, and the links that they may take. By default all ground is alike.
pub trait Costs {
    /// Of a straight walk within a triangle, which was come to from the one that is `last`.
    #[inline]
    fn of_walk(&self, _triangle: u32, from: Vec3, to: Vec3, _last: u32) -> f32 {
        from.distance(to)
    }

    /// The least that a metre costs.
    fn least(&self) -> f32 {
        1.0
    }

    /// Whether there is any link.
    fn has_links(&self) -> bool {
        false
    }

    /// Those that end in a triangle.
    fn links_into(&self, _triangle: u32) -> &[MeshLink] {
        &[]
    }

    /// The one of that rank among those that start in a triangle.
    fn link_from(&self, _triangle: u32, _rank: u8) -> Option<MeshLink> {
        None
    }

    /// Of taking a link.
    fn of_link(&self, link: &MeshLink) -> f32 {
        link.start.position.distance(link.end.position)
    }
}

impl Costs for () {}

/// The first part of a way.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Route {
    /// They lead to the start of the link, or else to the goal.
    pub corners: Corners,
    /// The first that it takes.
    pub link: Option<MeshLink>,
}

#[derive(Clone, Copy, Default)]
struct OpenTriangle {
    /// The number of the search that made it. Older ones count as not made.
    search: u32,
    is_closed: bool,
    /// The edge or the link that leads towards the goal.
    exit: u8,
    /// Metres from `point` to the goal.
    cost: f32,
    point: Vec3,
}

/// Working memory for searches, kept so that they do not allocate.
#[derive(Default)]
pub struct RouteSearch {
    visits: Vec<OpenTriangle>,
    /// An estimate's bits, which sort as it does, above a triangle's number.
    open: BinaryHeap<Reverse<u64>>,
    number: u32,
}

impl RouteSearch {
    /// The first corners on the way between two spots, if there is one.
    pub fn route(&mut self, mesh: &NavMesh, from: MeshPoint, to: MeshPoint) -> Option<Corners> {
        Some(self.route_by(&(), mesh, from, to)?.corners)
    }

    /// The start of the cheapest way between two spots, if there is one.
    pub fn route_by(
        &mut self,
        costs: &impl Costs,
        mesh: &NavMesh,
        from: MeshPoint,
        to: MeshPoint,
    ) -> Option<Route> {
        let is_joined = mesh.island_of(from.triangle) == mesh.island_of(to.triangle);
        (is_joined || costs.has_links()).then(|| self.spread(costs, mesh, to, Some(from)))?;
        mesh.follow(costs, from, to, |triangle| self.exit_of(triangle))
    }

    fn exit_of(&self, triangle: u32) -> u8 {
        let visit = &self.visits[triangle as usize];
        if visit.search == self.number {
            visit.exit
        } else {
            NO_EXIT
        }
    }

    /// Works outwards from `goal`, until `walker` is found or else over all that leads there.
    fn spread(
        &mut self,
        costs: &impl Costs,
        mesh: &NavMesh,
        goal: MeshPoint,
        walker: Option<MeshPoint>,
    ) {
        if self.number == u32::MAX {
            (self.visits, self.number) = (Vec::new(), 0);
        }
        (self.visits).resize(mesh.triangles.len(), OpenTriangle::default());
        self.number += 1;
        self.visits[goal.triangle as usize] = OpenTriangle {
            search: self.number,
            point: goal.position,
            ..OpenTriangle::default()
        };
        self.open.clear();
        self.open.push(Reverse(goal.triangle.into()));
        let towards = walker.map(|walker| walker.position);
        let to_go = |point: Vec3| towards.map_or(0.0, |to| to.distance(point) * costs.least());
        while let Some(Reverse(entry)) = self.open.pop() {
            let index = entry as u32;
            if walker.is_some_and(|walker| walker.triangle == index) {
                return;
            }
            if std::mem::replace(&mut self.visits[index as usize].is_closed, true) {
                continue;
            }
            let here = self.visits[index as usize];
            let cost_from = |point, last| here.cost + costs.of_walk(index, point, here.point, last);
            for (edge, &next) in mesh.triangle(index).neighbours.iter().enumerate() {
                if next != NONE && !self.is_closed(next) {
                    let point = crossing(mesh.edge(index, edge), here.point, towards);
                    let mut edges = mesh.triangle(next).neighbours.iter();
                    let exit = edges.position(|&back| back == index).unwrap_or(0) as u8;
                    self.offer(next, exit, point, cost_from(point, next), to_go);
                }
            }
            for link in costs.links_into(index) {
                let MeshPoint { position, triangle } = link.start;
                if !self.is_closed(triangle) {
                    let cost = cost_from(link.end.position, triangle) + costs.of_link(link);
                    self.offer(triangle, EDGES + link.rank, position, cost, to_go);
                }
            }
        }
    }

    #[inline]
    fn is_closed(&self, triangle: u32) -> bool {
        let visit = &self.visits[triangle as usize];
        visit.search == self.number && visit.is_closed
    }

    /// Notes a way out of `triangle` by `point`, unless it has a better one.
    #[inline]
    fn offer(
        &mut self,
        triangle: u32,
        exit: u8,
        point: Vec3,
        cost: f32,
        to_go: impl Fn(Vec3) -> f32,
    ) {
        let visit = &mut self.visits[triangle as usize];
        let estimate = cost + to_go(point);
        if visit.search != self.number || estimate < visit.cost + to_go(visit.point) {
            *visit = OpenTriangle {
                search: self.number,
                is_closed: false,
                exit,
                cost,
                point,
            };
            self.open.push(Reverse(
                u64::from(estimate.to_bits()) << 32 | u64::from(triangle),
            ));
        }
    }
}

impl NavMesh {
    /// The route that the exits of a search for `to` give.
    fn follow(
        &self,
        costs: &impl Costs,
        from: MeshPoint,
        to: MeshPoint,
        exit_of: impl Fn(u32) -> u8,
    ) -> Option<Route> {
        (exit_of(from.triangle) != NO_EXIT).then_some(())?;
        let (mut triangle, mut link) = (from.triangle, None);
        while costs.has_links() && triangle != to.triangle && link.is_none() {
            match exit_of(triangle) {
                edge @ ..EDGES => triangle = self.triangle(triangle).neighbours[usize::from(edge)],
                exit => link = Some(costs.link_from(triangle, exit - EDGES)?),
            }
        }
        let corners = self.pull_string(from, link.map_or(to, |link| link.start), exit_of);
        Some(Route { corners, link })
    }

    /// Every corner of the way between two spots, and the spots themselves, if there is a way.
    pub fn path(&self, from: MeshPoint, to: MeshPoint) -> Option<Vec<Vec3>> {
        let (mut search, mut at, mut points) = (RouteSearch::default(), from, vec![from.position]);
        // No way has more corners than the mesh has triangles.
        while points.len() <= self.triangles.len() {
            let corners = search.route(self, at, to)?;
            for &corner in corners.as_slice() {
                at = self.slide(at, corner - at.flat());
                points.push(at.position);
            }
            if !corners.is_cut_short {
                break;
            }
        }
        points.push(to.position);
        Some(points)
    }
}

/// Where best to cross an edge on the way from `from` to `towards`, or to anywhere.
#[inline]
fn crossing((start, end): (Vec3, Vec3), from: Vec3, towards: Option<Vec3>) -> Vec3 {
    let (a, b, from) = (start.xz(), end.xz(), from.xz());
    let aim = towards.map_or(from, |towards| {
        // The shortest way that touches a line divides it as the two distances from it do.
        let away = |point| (b - a).perp_dot(point - a).abs();
        from.lerp(
            towards.xz(),
            away(from) / (away(from) + away(towards.xz()) + 1e-6),
        )
    });
    start.lerp(end, share_along(a, b, aim))
}

/// The way to one triangle from every other that leads there.
pub struct RouteField {
    goal: u32,
    exits: Vec<u8>,
}

impl RouteField {
    /// The ways to the triangle with this number, if there is one.
    pub fn new(
        costs: &impl Costs,
        mesh: &NavMesh,
        goal: u32,
        search: &mut RouteSearch,
    ) -> Option<Self> {
        let position = mesh.corners.get(goal as usize)?.iter().sum::<Vec3>() / 3.0;
        let triangle = goal;
        search.spread(costs, mesh, MeshPoint { position, triangle }, None);
        let exits = (0..mesh.triangles.len() as u32).map(|index| search.exit_of(index));
        Some(Self {
            goal,
            exits: exits.collect(),
        })
    }

    /// As [`RouteSearch::route_by`], for a `to` in this field's triangle, and the same joins and links.
    pub fn route(
        &self,
        costs: &impl Costs,
        mesh: &NavMesh,
        from: MeshPoint,
        to: MeshPoint,
    ) -> Option<Route> {
        (to.triangle == self.goal).then_some(())?;
        mesh.follow(costs, from, to, |triangle| self.exits[triangle as usize])
    }
}

//! Finding which triangles to cross: for one walker, or for all who share a goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec3, Vec3Swizzles};

use super::{Corners, MeshPoint, NONE, NavMesh, share_along};

#[derive(Clone, Copy, Default)]
struct OpenTriangle {
    /// The number of the search that made it. Older ones count as not made.
    search: u32,
    is_closed: bool,
    /// The edge that leads towards the goal.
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
        let is_joined = mesh.triangle(from.triangle).island == mesh.triangle(to.triangle).island;
        is_joined.then(|| {
            self.spread(mesh, to, Some(from));
            mesh.pull_string(from, to, |triangle| self.visits[triangle as usize].exit)
        })
    }

    /// Works outwards from `goal`, until `walker` is found or else over the whole island.
    fn spread(&mut self, mesh: &NavMesh, goal: MeshPoint, walker: Option<MeshPoint>) {
        if self.visits.len() != mesh.triangles.len() || self.number == u32::MAX {
            (self.visits, self.number) = (vec![OpenTriangle::default(); mesh.triangles.len()], 0);
        }
        self.number += 1;
        self.visits[goal.triangle as usize] = OpenTriangle {
            search: self.number,
            point: goal.position,
            ..OpenTriangle::default()
        };
        self.open.clear();
        self.open.push(Reverse(goal.triangle.into()));
        while let Some(Reverse(entry)) = self.open.pop() {
            let index = entry as u32;
            if walker.is_some_and(|walker| walker.triangle == index) {
                return;
            }
            if !std::mem::replace(&mut self.visits[index as usize].is_closed, true) {
                (0..3).for_each(|edge| {
                    self.cross(mesh, index, edge, walker.map(|walker| walker.position))
                });
            }
        }
    }

    #[inline]
    fn cross(&mut self, mesh: &NavMesh, index: u32, edge: usize, walker: Option<Vec3>) {
        let here = self.visits[index as usize];
        let next = mesh.triangle(index).neighbours[edge];
        if next == NONE {
            return;
        }
        let visit = &mut self.visits[next as usize];
        let is_known = visit.search == self.number;
        if is_known && visit.is_closed {
            return;
        }
        let point = crossing(mesh.edge(index, edge), here.point, walker);
        let cost = here.cost + here.point.distance(point);
        let to_go = |point: Vec3| walker.map_or(0.0, |walker| walker.distance(point));
        let estimate = cost + to_go(point);
        if !is_known || estimate < visit.cost + to_go(visit.point) {
            let exit = mesh
                .triangle(next)
                .neighbours
                .iter()
                .position(|&back| back == index)
                .unwrap_or(0) as u8;
            *visit = OpenTriangle {
                search: self.number,
                is_closed: false,
                exit,
                cost,
                point,
            };
            self.open.push(Reverse(
                u64::from(estimate.to_bits()) << 32 | u64::from(next),
            ));
        }
    }
}

impl NavMesh {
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

/// The way to one triangle from every other on its island.
pub struct RouteField {
    goal: u32,
    exits: Vec<u8>,
}

impl RouteField {
    /// The ways to the triangle with this number, if there is one.
    pub fn new(mesh: &NavMesh, goal: u32, search: &mut RouteSearch) -> Option<Self> {
        let centre = mesh.corners.get(goal as usize)?.iter().sum::<Vec3>() / 3.0;
        search.spread(
            mesh,
            MeshPoint {
                position: centre,
                triangle: goal,
            },
            None,
        );
        Some(Self {
            goal,
            exits: search.visits.iter().map(|visit| visit.exit).collect(),
        })
    }

    /// As [`RouteSearch::route`], for a `to` in this field's triangle.
    pub fn route(&self, mesh: &NavMesh, from: MeshPoint, to: MeshPoint) -> Option<Corners> {
        let is_joined = mesh.triangle(from.triangle).island == mesh.triangle(self.goal).island;
        (is_joined && to.triangle == self.goal)
            .then(|| mesh.pull_string(from, to, |triangle| self.exits[triangle as usize]))
    }
}

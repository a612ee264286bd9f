//! Searching for routes that heed doors, obstacles, safe rooms, links and the cost of the ground.

use glam::{Vec3, Vec3Swizzles};
use prowl_world::navmesh::{Costs, MeshLink, MeshPoint, NavMesh, Route, RouteField, RouteSearch};

use super::Ways;
use crate::barriers::{Barrier, Kind};

/// Metres that members would sooner walk than wait at a shut door.
const SHUT: f32 = 40.0;
/// The same for a way that will not open. They still go there if there is no other.
const FORBIDDEN: f32 = 1000.0;

struct Tolls<'a>(&'a Ways, &'a NavMesh);

impl Ways {
    pub fn route(
        &self,
        search: &mut RouteSearch,
        mesh: &NavMesh,
        from: MeshPoint,
        to: MeshPoint,
    ) -> Option<Route> {
        match self.is_plain() {
            true => search.route_by(&(), mesh, from, to),
            false => search.route_by(&Tolls(self, mesh), mesh, from, to),
        }
    }

    pub fn field(&self, search: &mut RouteSearch, mesh: &NavMesh, goal: u32) -> Option<RouteField> {
        RouteField::new(&Tolls(self, mesh), mesh, goal, search)
    }

    pub fn route_in(
        &self,
        field: &RouteField,
        mesh: &NavMesh,
        from: MeshPoint,
        to: MeshPoint,
    ) -> Option<Route> {
        field.route(&Tolls(self, mesh), mesh, from, to)
    }

    /// What a metre of a triangle costs, and coming onto it from the `last`.
    pub(super) fn prices(&self, mesh: &NavMesh, triangle: u32, last: u32) -> (f32, f32) {
        let number = mesh.region_of(triangle);
        let region = self.cheapest.and_then(|_| mesh.regions().get(&number));
        region.map_or((1.0, 0.0), |region| {
            let is_entered = mesh.region_of(last) != number;
            (
                region.travel_cost,
                if is_entered { region.enter_cost } else { 0.0 },
            )
        })
    }

    fn toll(&self, barrier: &Barrier, from: Vec3, to: Vec3) -> f32 {
        let is_met = match barrier.kind {
            Kind::Door { .. } => {
                return door_toll(barrier, from, || {
                    barrier.shape.is_crossed_by(from.xz(), to.xz())
                });
            }
            Kind::Solid => barrier.is_plug && barrier.shape.is_met_by(from.xz(), to.xz(), 0.0),
            Kind::SafeRoom => self.is_safe(from.midpoint(to)),
        };
        if is_met { FORBIDDEN } else { 0.0 }
    }
}

fn door_toll(door: &Barrier, from: Vec3, is_crossed: impl Fn() -> bool) -> f32 {
    match door.stops(from.xz()) {
        (true, true) if is_crossed() => FORBIDDEN,
        (true, false) if is_crossed() => SHUT,
        _ => 0.0,
    }
}

impl Costs for Tolls<'_> {
    #[inline]
    fn of_walk(&self, triangle: u32, from: Vec3, to: Vec3, last: u32) -> f32 {
        let Self(ways, mesh) = *self;
        let (each_metre, entry) = ways.prices(mesh, triangle, last);
        let barriers = ways.barriers.near(triangle, from.xz(), to.xz());
        let tolls: f32 = barriers.map(|barrier| ways.toll(barrier, from, to)).sum();
        from.distance(to) * each_metre + entry + tolls
    }

    fn least(&self) -> f32 {
        self.0.cheapest.unwrap_or(1.0)
    }

    fn has_links(&self) -> bool {
        !self.0.links.is_empty()
    }

    #[inline]
    fn links_into(&self, triangle: u32) -> &[MeshLink] {
        self.0.links.ending_in(triangle)
    }

    fn link_from(&self, triangle: u32, rank: u8) -> Option<MeshLink> {
        self.0
            .links
            .starting_in(triangle)
            .get(usize::from(rank))
            .copied()
    }

    fn of_link(&self, link: &MeshLink) -> f32 {
        let (ways, from, to) = (self.0, link.start.position, link.end.position);
        let given = &ways.links.given[link.number as usize];
        let door = ways
            .door_of(link)
            .map_or(0.0, |door| door_toll(door, from, || true));
        let shelter = if ways.is_safe(to) { FORBIDDEN } else { 0.0 };
        from.distance(to) * given.travel_cost + given.enter_cost + door + shelter
    }
}

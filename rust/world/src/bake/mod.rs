//! Finding a level's rooms, doorways, drops and jumps from its triangles.
//!
//! The steps are [`columns`] (where the free space is), [`ground`] (where one can walk), [`gaps`] (where
//! walls face each other), [`cuts`] (which of those are doorways), [`regions`] (what the cuts part)
//! and [`outlines`].

mod columns;
mod cuts;
mod found;
mod gaps;
mod ground;
mod jambs;
mod ledges;
mod outlines;
mod plan;
mod polygons;
mod probe;
mod regions;
mod rings;
mod sites;

#[cfg(test)]
mod tests;

use columns::Columns;
pub use found::{Found, FoundRoom, Landmark, recognise};
use ground::{Ground, THICKEST_WALL};
pub use plan::{Plan, Polygon};
pub use polygons::{unfolded, welded};
pub use rings::{Ring, split, triangles_of};

use crate::rooms::{Doorway, RoomGraph, Triangle};

/// The walls of one building stand over more ground than can be baked at once.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "walls stand close together over {0:.0} m², and the limit is {MAX_AREA} m²; bake it in parts"
)]
pub struct TooLarge(f32);

/// The most square metres in the box round one building.
pub const MAX_AREA: f32 = 300_000.0;

/// Metres from its point within which [`doorway_near`] reads faces.
pub const DOORWAY_VIEW: f32 = 8.0;

/// Finds what `marked` does not have yet, among these `faces` of fixed geometry. Up is +Y.
pub fn bake(faces: &[Triangle], marked: &RoomGraph) -> Result<Vec<Found>, TooLarge> {
    bake_within(faces, marked, THICKEST_WALL)
}

fn bake_within(
    faces: &[Triangle],
    marked: &RoomGraph,
    thickest_wall: f32,
) -> Result<Vec<Found>, TooLarge> {
    let sites = sites::of(faces);
    if let Some(site) = sites.iter().find(|site| site.area() > MAX_AREA) {
        return Err(TooLarge(site.area()));
    }
    let mut found = Vec::new();
    for site in sites {
        let mut ground = Ground::of(Columns::of(&site));
        ground.thickest_wall = thickest_wall;
        let cuts = cuts::find(&ground, marked);
        let mut regions = regions::Regions::of(&ground, &cuts, marked);
        let ways = ledges::find(&ground, &regions);
        regions.annex(ways.iter().map(|way| way.squares));
        let jambs = jambs::Jambs::of(&site.faces);
        let doorways = regions
            .doorways
            .iter()
            .map(|cut| jambs.fit(cuts.all[*cut].doorway));
        found.extend(
            outlines::rooms(&ground, &regions)
                .into_iter()
                .map(Found::Room),
        );
        found.extend(doorways.map(Found::Doorway));
        found.extend(ways.iter().map(|way| Found::Link(way.link(&ground))));
    }
    Ok(found)
}

/// The doorway among these `faces` that is nearest to `point`, within `reach` metres of it.
pub fn doorway_near(faces: &[Triangle], point: glam::Vec3, reach: f32) -> Option<Doorway> {
    let site = sites::around(faces, point);
    let cuts = cuts::find(&Ground::of(Columns::of(&site)), &RoomGraph::default());
    let doorways = cuts
        .all
        .iter()
        .filter(|cut| cut.evidence.is_doorway())
        .map(|cut| cut.doorway);
    // A door that is dropped in the editor lands on whatever the pointer is over, such as the wall.
    let gap = |doorway: &Doorway| {
        point.distance(
            doorway.centre.with_y(
                point
                    .y
                    .clamp(doorway.centre.y, doorway.centre.y + doorway.height),
            ),
        )
    };
    let nearest = doorways
        .filter(|doorway| gap(doorway) <= reach + doorway.width / 2.0)
        .min_by(|a, b| gap(a).total_cmp(&gap(b)));
    nearest.map(|rough| jambs::Jambs::of(&site.faces).fit(rough))
}

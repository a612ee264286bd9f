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
mod polygons;
mod probe;
mod regions;
mod rings;
mod sites;

#[cfg(test)]
mod tests;

use columns::Columns;
pub use found::{Found, FoundRoom, Landmark, recognise};
use ground::Ground;
pub use polygons::unfolded;
pub use rings::{Ring, split, triangles_of};

use crate::rooms::{RoomGraph, Triangle};

/// The walls of one building stand over more ground than can be baked at once.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[error(
    "walls stand close together over {0:.0} m², and the limit is {MAX_AREA} m²; bake it in parts"
)]
pub struct TooLarge(f32);

/// The most square metres in the box round one building.
pub const MAX_AREA: f32 = 300_000.0;

/// Finds what `marked` does not have yet, among these `faces` of fixed geometry. Up is +Y.
pub fn bake(faces: &[Triangle], marked: &RoomGraph) -> Result<Vec<Found>, TooLarge> {
    let sites = sites::of(faces);
    if let Some(site) = sites.iter().find(|site| site.area() > MAX_AREA) {
        return Err(TooLarge(site.area()));
    }
    let mut found = Vec::new();
    for site in sites {
        let ground = Ground::of(Columns::of(&site));
        let cuts = cuts::find(&ground, marked);
        let regions = regions::Regions::of(&ground, &cuts, marked);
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
        found.extend(ledges::find(&ground, &regions).into_iter().map(Found::Link));
    }
    Ok(found)
}

//! Keeping a mesh in step with the regions that it is made of, at a cost that follows what has changed.

use std::sync::Arc;

use foldhash::HashMap;
use glam::{Affine3A, Vec3};

use super::{NavMesh, Region, Soup};

/// Convex polygons.
pub type Polygons = Arc<Vec<Vec<Vec3>>>;

/// One region's share of the ground.
#[derive(Clone)]
pub struct Piece {
    /// It keeps this for as long as it exists.
    pub number: u32,
    /// Where it is, and what it costs.
    pub region: Region,
    /// In its own space.
    pub polygons: Polygons,
}

impl Piece {
    /// Whether it is `other`, wherever that is.
    fn is_like(&self, other: &Self) -> bool {
        let costs = |piece: &Self| (piece.region.travel_cost, piece.region.enter_cost);
        (self.number, costs(self)) == (other.number, costs(other))
            && (Arc::ptr_eq(&self.polygons, &other.polygons) || self.polygons == other.polygons)
    }
}

/// A mesh, and the pieces that it was made of.
#[derive(Clone, Default)]
pub struct Assembly {
    pieces: Vec<Piece>,
    mesh: Option<Arc<NavMesh>>,
    /// The one before, while a region moves. Once its walkers have let go, the next is made out of it.
    spare: Option<Arc<NavMesh>>,
    /// Both as they were before all began to move as one, so that no error builds up.
    at_rest: Option<(Vec<Piece>, Arc<NavMesh>)>,
    /// Metres by which the mesh lies above the pieces, and across which they are joined.
    fit: (f32, f32),
}

impl Assembly {
    /// The same one for as long as nothing changes.
    pub fn mesh(&self) -> Option<Arc<NavMesh>> {
        self.mesh.clone()
    }

    /// Makes the mesh anew: raised by `rise` metres, and joined across `margin` metres.
    pub fn build(&mut self, pieces: Vec<Piece>, rise: f32, margin: f32) {
        let mesh = soup_of(&pieces, rise).build(margin).map(Arc::new);
        *self = Self {
            pieces,
            mesh,
            spare: None,
            at_rest: None,
            fit: (rise, margin),
        };
    }

    /// Moves or patches the mesh to match `pieces`. It does not if they are mostly new, and then gives false.
    pub fn adapt(&mut self, pieces: &[Piece]) -> bool {
        let Some(mesh) = self.mesh.clone() else {
            return false;
        };
        let mut old: HashMap<_, _> = self.pieces.iter().map(|old| (old.number, old)).collect();
        let (same, new): (Vec<_>, Vec<_>) = pieces.iter().partition(|piece| {
            let is_same = |old: &&Piece| old.region == piece.region && old.is_like(piece);
            old.get(&piece.number).is_some_and(is_same) && old.remove(&piece.number).is_some()
        });
        let size = |pieces: &[&Piece]| pieces.iter().map(|it| it.polygons.len()).sum::<usize>();
        if new.is_empty() && old.is_empty() {
            return true;
        } else if !same.is_empty() && size(&same) >= size(&new) {
            let (gone, soup) = (Vec::from_iter(old.into_keys()), soup_of(new, self.fit.0));
            let spare = self.spare.take().and_then(Arc::into_inner);
            let patched = mesh.patched(spare, &gone, soup, self.fit.1);
            self.spare = Some(mesh).filter(|_| patched.as_ref().is_some_and(NavMesh::is_reworked));
            (self.mesh, self.at_rest) = (patched.map(Arc::new), None);
        } else {
            let (before, mesh) = self
                .at_rest
                .get_or_insert_with(|| (self.pieces.clone(), mesh));
            let Some(motion) = motion_of_all(before, pieces) else {
                return false;
            };
            (self.mesh, self.spare) = (Some(mesh.carried(motion).into()), None);
        }
        self.pieces = pieces.into();
        true
    }
}

/// The polygons of `pieces` in the world's space, raised by `rise` metres.
pub fn soup_of<'a>(pieces: impl IntoIterator<Item = &'a Piece>, rise: f32) -> Soup {
    let mut soup = Soup::default();
    for piece in pieces {
        soup.describe(piece.number, piece.region);
        for polygon in piece.polygons.iter() {
            let corners = polygon
                .iter()
                .map(|&at| piece.region.placement.transform_point3(at));
            soup.add(piece.number, &Vec::from_iter(corners));
        }
    }
    soup.raise(rise);
    soup
}

/// How the pieces have moved, if they have as one, and are still the right way up.
fn motion_of_all(old: &[Piece], new: &[Piece]) -> Option<Affine3A> {
    let motion = new.first()?.region.placement * old.first()?.region.placement.inverse();
    let has_moved_so = |(old, new): (&Piece, &Piece)| {
        old.is_like(new) && (motion * old.region.placement).abs_diff_eq(new.region.placement, 2e-3)
    };
    let is_upright =
        motion.matrix3.y_axis.y > 0.5 && (motion.matrix3.determinant() - 1.0).abs() < 0.01;
    (is_upright && old.len() == new.len() && old.iter().zip(new).all(has_moved_so))
        .then_some(motion)
}

#[cfg(test)]
mod tests {
    use super::super::fixtures::rectangle;
    use super::*;

    #[test]
    fn it_is_built_anew_only_when_most_of_it_is_new() {
        let polygons = Arc::new(vec![rectangle((0.0, 0.0), (4.0, 4.0), 0.0).into()]);
        let row = |numbers: std::ops::Range<u32>, height| -> Vec<_> {
            let piece = |number| Piece {
                number,
                region: Region {
                    placement: Affine3A::from_translation(Vec3::new(
                        number as f32 * 4.0,
                        height,
                        0.0,
                    )),
                    ..Region::default()
                },
                polygons: polygons.clone(),
            };
            numbers.map(piece).collect()
        };
        let mut assembly = Assembly::default();
        assembly.build(row(0..4, 0.0), -0.5, 0.25);
        let first = assembly.mesh().unwrap();
        assert!(assembly.adapt(&row(0..4, 0.0)) && Arc::ptr_eq(&first, &assembly.mesh().unwrap()));
        assert!(assembly.adapt(&row(1..5, 0.0)));
        let streamed = assembly.mesh().unwrap();
        assert!(streamed.change_since(&first).is_some());
        assert!(assembly.adapt(&row(1..5, 2.0)));
        let risen = assembly.mesh().unwrap();
        let [near, far] = [5.0, 19.0].map(|x| risen.nearest(Vec3::new(x, 1.5, 1.0), 0.01).unwrap());
        assert!(risen.is_joined_as(&streamed) && risen.is_clear(near, far));
        assert!(!assembly.adapt(&row(4..9, 2.0)));
    }
}

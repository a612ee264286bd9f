//! Changing part of a mesh, or moving all of it, without joining the rest anew.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::HashMap;
use glam::{Affine3A, Vec3};

use super::grid::{TriangleGrid, box_around};
use super::soup::{Face, STEP, usable};
use super::{NONE, NavMesh, Soup, Triangle};

/// Tells a mesh from all others, and says how it came from the last.
#[derive(Clone, Debug)]
pub(super) struct Version {
    number: u64,
    /// The same for meshes whose triangles have the same numbers and neighbours.
    joins: u64,
    /// The number of the mesh that was patched, and the box round all that changed.
    patch: Option<(u64, (Vec3, Vec3))>,
    /// If that left all joined as it was, the regions that it laid and the triangles that it touched.
    rework: Option<(BTreeSet<u32>, Vec<u32>)>,
}

impl Version {
    pub fn fresh() -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let number = COUNT.fetch_add(1, Ordering::Relaxed);
        Self {
            number,
            joins: number,
            patch: None,
            rework: None,
        }
    }
}

/// Points as keys.
fn bits<const N: usize>(points: [Vec3; N]) -> [[u32; 3]; N] {
    points.map(|point| point.to_array().map(f32::to_bits))
}

impl NavMesh {
    /// If it is a patch of `old`, the box round every triangle that has come, gone or been renumbered.
    pub fn change_since(&self, old: &Self) -> Option<(Vec3, Vec3)> {
        let (patched, bounds) = self.version.patch?;
        (patched == old.version.number).then_some(bounds)
    }

    /// Whether its triangles are known to have the same numbers and neighbours as those of `other`.
    pub fn is_joined_as(&self, other: &Self) -> bool {
        self.version.joins == other.version.joins
    }

    /// All of it, moved as one.
    pub fn carried(&self, motion: Affine3A) -> Self {
        let carry = |corners: &[Vec3; 3]| corners.map(|corner| motion.transform_point3(corner));
        let corners: Vec<_> = self.corners.iter().map(carry).collect();
        let triangle = |(old, corners): (&Triangle, &[Vec3; 3])| Triangle {
            island: old.island,
            ..Triangle::new(*corners, old.neighbours)
        };
        let mut regions = (*self.regions).clone();
        (regions.values_mut()).for_each(|region| region.placement = motion * region.placement);
        Self {
            triangles: self.triangles.iter().zip(&corners).map(triangle).collect(),
            grid: TriangleGrid::new(&corners),
            corners,
            owners: self.owners.clone(),
            regions: regions.into(),
            version: Version {
                joins: self.version.joins,
                ..Version::fresh()
            },
        }
    }

    /// This mesh without the regions that are `gone`, and with those of `soup`, which are joined to it
    /// as [`Soup::build`] would. Nearly all the other triangles keep their numbers. They are copied, unless
    /// `spare` is the mesh that this one was [reworked](Self::is_reworked) from, which has most of them.
    pub fn patched(
        &self,
        spare: Option<Self>,
        gone: &[u32],
        soup: Soup,
        margin: f32,
    ) -> Option<Self> {
        let spare = spare.and_then(|spare| self.copy_into(spare));
        let mut mesh = spare.unwrap_or_else(|| self.clone());
        let gone = BTreeSet::from_iter(gone.iter().copied());
        let mut slots = self.triangles_of(&gone);
        let mut touched = slots.clone();
        for &slot in &slots {
            touched.extend(mesh.detach(slot).into_iter().filter(|&next| next != NONE));
        }

        // The borders that the new ground may meet are joined anew with it.
        let mut rim = mesh.borders_near(&soup, usable(margin));
        rim.retain(|index| slots.binary_search(index).is_err());
        let (mut joined, mut beyond) = (Soup::default(), HashMap::default());
        for &index in &rim {
            let neighbours = mesh.triangle(index).neighbours;
            let is_border = neighbours.map(|next| next == NONE);
            joined.add_settled(
                mesh.region_of(index),
                mesh.corners[index as usize],
                is_border,
            );
            for (edge, next) in neighbours.into_iter().enumerate() {
                if next != NONE && rim.binary_search(&next).is_err() {
                    beyond.insert(bits(mesh.edge(index, edge).into()), next);
                    touched.push(next);
                }
            }
        }
        rim.iter().for_each(|&index| _ = mesh.detach(index));
        (soup.triangles()).for_each(|(region, corners)| joined.add(region, &corners));
        joined.regions = soup.regions;
        let faces = joined.join(margin);

        slots.extend(rim);
        slots.sort_unstable();
        let numbers = mesh.allot(&faces, &mut slots);
        for (face, &number) in faces.iter().zip(&numbers) {
            mesh.lay(face, number, &numbers, &beyond);
        }
        touched.extend(numbers);
        for &spare in slots.iter().rev() {
            mesh.discard(spare);
            touched.extend([spare, mesh.triangles.len() as u32]);
        }
        let regions = Arc::make_mut(&mut mesh.regions);
        gone.iter().for_each(|number| _ = regions.remove(number));
        regions.extend(joined.regions);
        touched.sort_unstable();
        touched.dedup();
        (!mesh.triangles.is_empty()).then(|| mesh.succeeding(self, gone, touched))
    }

    /// Whether it is a patch that left every triangle its number and its neighbours, as a lift in mid-air does.
    pub fn is_reworked(&self) -> bool {
        self.version.rework.is_some()
    }

    /// Makes a copy of this mesh out of `old`, if it was reworked from that.
    fn copy_into(&self, mut old: Self) -> Option<Self> {
        let (_, touched) = self.change_since(&old).and(self.version.rework.as_ref())?;
        for at in touched.iter().map(|&index| index as usize) {
            (old.triangles[at], old.corners[at]) = (self.triangles[at], self.corners[at]);
            old.owners[at] = self.owners[at];
        }
        (old.regions, old.grid) = (self.regions.clone(), self.grid.clone());
        Some(old)
    }

    /// Those of some `regions`, in order.
    fn triangles_of(&self, regions: &BTreeSet<u32>) -> Vec<u32> {
        let is_theirs = |&at: &u32| regions.contains(&self.region_of(at));
        match &self.version.rework {
            Some((laid, touched)) if regions.is_subset(laid) => {
                touched.iter().copied().filter(is_theirs).collect()
            }
            _ => (0..self.owners.len() as u32).filter(is_theirs).collect(),
        }
    }

    /// The triangles with a border, within `margin` of any of `soup`'s regions, in order.
    fn borders_near(&self, soup: &Soup, margin: f32) -> Vec<u32> {
        let mut corners = HashMap::<u32, Vec<Vec3>>::default();
        (soup.triangles()).for_each(|(region, new)| corners.entry(region).or_default().extend(new));
        let reach = Vec3::new(margin, STEP, margin);
        let boxes = corners.values().map(|corners| box_around(corners));
        let near = boxes.flat_map(|(least, most)| self.triangles_in(least - reach, most + reach));
        let mut near: Vec<_> = near
            .filter(|&index| self.triangle(index).neighbours.contains(&NONE))
            .collect();
        near.sort_unstable();
        near.dedup();
        near
    }

    /// Makes borders of a triangle's edges, and gives the neighbours that it had.
    fn detach(&mut self, index: u32) -> [u32; 3] {
        let neighbours = self.triangle(index).neighbours;
        self.redirect(index, NONE);
        self.triangles[index as usize].neighbours = [NONE; 3];
        neighbours
    }

    /// Has the neighbours of a triangle know it by another number.
    fn redirect(&mut self, index: u32, number: u32) {
        for next in self.triangle(index).neighbours {
            let theirs = self.triangles.get_mut(next as usize).into_iter();
            let backs = theirs.flat_map(|next| &mut next.neighbours);
            backs
                .filter(|back| **back == index)
                .for_each(|back| *back = number);
        }
    }

    /// A number for each face: its old one if it is unchanged, or else the first of the free `slots`, or a new one.
    fn allot(&mut self, faces: &[Face], slots: &mut Vec<u32>) -> Vec<u32> {
        let old = slots
            .iter()
            .map(|&slot| (bits(self.corners[slot as usize]), slot));
        let mut old: HashMap<_, _> = old.collect();
        let kept: Vec<_> = faces
            .iter()
            .map(|face| old.remove(&bits(face.corners)))
            .collect();
        let taken: foldhash::HashSet<_> = kept.iter().flatten().collect();
        slots.retain(|slot| !taken.contains(slot));
        let mut free = std::mem::take(slots).into_iter();
        let mut append = || {
            self.triangles.push(self.triangles[0]);
            self.corners.push(self.corners[0]);
            self.owners.push(0);
            self.owners.len() as u32 - 1
        };
        let number = |kept: &Option<u32>| kept.or_else(|| free.next()).unwrap_or_else(&mut append);
        let numbers = kept.iter().map(number).collect();
        slots.extend(free);
        numbers
    }

    /// `beyond` has the triangle outside the patch at each edge that had one.
    fn lay(
        &mut self,
        face: &Face,
        number: u32,
        numbers: &[u32],
        beyond: &HashMap<[[u32; 3]; 2], u32>,
    ) {
        let neighbours = [0, 1, 2].map(|edge| {
            let (start, end) = (face.corners[edge], face.corners[(edge + 1) % 3]);
            let inner = face.neighbours[edge].map(|next| numbers[next as usize]);
            let outer = || {
                let next = *beyond.get(&bits([start, end]))?;
                let back = (0..3).find(|&back| self.edge(next, back) == (end, start))?;
                self.triangles[next as usize].neighbours[back] = number;
                Some(next)
            };
            inner.or_else(outer).unwrap_or(NONE)
        });
        let at = number as usize;
        self.triangles[at] = Triangle::new(face.corners, neighbours);
        (self.corners[at], self.owners[at]) = (face.corners, face.region);
    }

    /// Removes a detached triangle, whose number the last one takes.
    fn discard(&mut self, index: u32) {
        self.redirect(self.triangles.len() as u32 - 1, index);
        self.triangles.swap_remove(index as usize);
        self.corners.swap_remove(index as usize);
        self.owners.swap_remove(index as usize);
    }

    /// Brings up to date what follows from the triangles, of which only the `touched` differ from `old`'s.
    fn succeeding(mut self, old: &Self, laid: BTreeSet<u32>, numbers: Vec<u32>) -> Self {
        let touched = || numbers.iter().map(|&index| index as usize);
        let is_joined_alike = self.triangles.len() == old.triangles.len()
            && touched().all(|at| self.triangles[at].neighbours == old.triangles[at].neighbours);
        self.version = Version::fresh();
        if is_joined_alike {
            touched().for_each(|at| self.triangles[at].island = old.triangles[at].island);
            self.version.joins = old.version.joins;
        } else {
            self.number_islands();
        }
        let changed = touched().filter(|&at| self.corners.get(at) != old.corners.get(at));
        let changed: Vec<u32> = changed.map(|at| at as u32).collect();
        let both = |&at: &u32| [&self, old].map(|mesh| mesh.corners.get(at as usize));
        let corners = changed.iter().flat_map(both).flatten().flatten();
        let bounds = box_around(&Vec::from_iter(corners.copied()));
        self.version.patch = Some((old.version.number, bounds));
        self.grid = old.grid.patched(&self.corners, &changed);
        self.version.rework = is_joined_alike.then_some((laid, numbers));
        self
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use prowl_random::Random;

    use super::super::fixtures::rectangle;
    use super::*;

    /// Squares of 4 m by their numbers, each with a shift along x and a height.
    fn soup(squares: impl IntoIterator<Item = (u32, (f32, f32))>) -> Soup {
        let mut soup = Soup::default();
        for (number, (shift, height)) in squares {
            let (x, z) = ((number % 6) as f32 * 4.0 + shift, (number / 6) as f32 * 4.1);
            soup.add(number, &rectangle((x, z), (x + 4.0, z + 4.0), height));
        }
        soup
    }

    #[test]
    fn any_run_of_patches_leaves_the_ground_and_the_joins_that_a_new_build_has() {
        for seed in 0..8 {
            let mut random = Random::new(seed);
            // Every other row is staggered, so that edges must be split.
            let place = |number: u32, height| ((number / 6 % 2) as f32 * 1.5, height);
            let mut squares: BTreeMap<_, _> = (0..36).map(|at| (at, place(at, 0.0))).collect();
            let mut mesh = soup(squares.clone()).build(0.25).unwrap();
            for _ in 0..60 {
                let number = random.index(36) as u32;
                let new = [None, Some(0.0), Some(0.0), Some(3.0)][random.index(4)];
                let new = new.map(|height| (number, place(number, height)));
                squares.remove(&number);
                squares.extend(new);
                let patched = mesh.patched(None, &[number], soup(new), 0.25).unwrap();
                assert!(patched.change_since(&mesh).is_some());
                mesh = patched;

                let built = soup(squares.clone()).build(0.25).unwrap();
                let middle = |(&number, &(shift, height)): (&u32, &(f32, f32))| {
                    let (x, z) = ((number % 6) as f32 * 4.0, (number / 6) as f32 * 4.1);
                    Vec3::new(x + shift + 2.0, height, z + 2.0)
                };
                let islands = |mesh: &NavMesh| {
                    let spots = squares
                        .iter()
                        .map(|one| mesh.nearest(middle(one), 0.01).unwrap());
                    let all: Vec<_> = spots.map(|spot| mesh.island_of(spot.triangle)).collect();
                    Vec::from_iter(all.iter().map(|own| all.iter().position(|one| one == own)))
                };
                assert_eq!(islands(&mesh), islands(&built));
                assert!(mesh.regions().keys().eq(squares.keys()));
                assert!(mesh.triangle_count() < 400);
                for (index, (_, neighbours)) in (0..).zip(mesh.faces()) {
                    assert!(squares.contains_key(&mesh.region_of(index)));
                    let mut beyond = neighbours.into_iter().flatten();
                    assert!(beyond.all(|next| mesh.triangle(next).neighbours.contains(&index)));
                }
            }
        }
    }

    #[test]
    fn a_patch_of_the_spare_is_a_patch_of_a_copy() {
        let mut random = Random::new(1);
        let mut mesh = soup((0..36).map(|at| (at, (0.0, 0.0))))
            .build(0.25)
            .unwrap();
        let (mut spare, mut reuses) = (None::<NavMesh>, 0);
        for step in 0..200 {
            // Each square is a lift for a while, and now and then comes down to join the others.
            let number = step / 8 * 7 % 36;
            let height = [0.0, 0.1, 2.0, 3.0, 4.0][random.index(5)];
            let lift = || soup([(number, (0.0, height))]);
            let mut unrelated = mesh.clone();
            unrelated.version.rework = None;
            let copied = unrelated.patched(None, &[number], lift(), 0.25);
            reuses += usize::from(spare.is_some() && mesh.is_reworked());
            let reused = mesh.patched(spare, &[number], lift(), 0.25).unwrap();
            let parts = |mesh: &NavMesh| {
                format!(
                    "{:?}",
                    (&mesh.triangles, &mesh.corners, &mesh.owners, &mesh.regions)
                )
            };
            assert_eq!(parts(&reused), parts(&copied.unwrap()));
            spare = Some(std::mem::replace(&mut mesh, reused));
        }
        assert!(reuses > 40, "{reuses}");
    }

    #[test]
    fn a_lift_in_mid_air_changes_only_itself() {
        let lift = |height| [(0, (0.0, height))];
        let floor = (1..36).map(|number| (number, (0.0, 0.0)));
        let low = soup(floor.chain(lift(2.0))).build(0.25).unwrap();
        let high = low.patched(None, &[0], soup(lift(2.5)), 0.25).unwrap();
        assert!(high.is_joined_as(&low));
        let bounds = (Vec3::Y * 2.0, Vec3::new(4.0, 2.5, 4.0));
        assert_eq!(high.change_since(&low), Some(bounds));
        assert_eq!(
            high.nearest(Vec3::new(1.0, 9.0, 1.0), 9.0)
                .unwrap()
                .position
                .y,
            2.5
        );
    }
}

//! The parts of a navmesh within which one walks without a door.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use super::Step;
use super::cells::Cells;
use crate::navmesh::{MeshPoint, NavMesh};

/// Numbers in sets that can be merged.
#[derive(Clone)]
pub(super) struct Sets(Vec<usize>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The number that stands for the set of `member`.
    pub fn of(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn merge(&mut self, one: usize, other: usize) {
        let (one, other) = (self.of(one), self.of(other));
        self.0[one.max(other)] = one.min(other);
    }
}

/// A zone is known by the first of its cells.
pub(in crate::rooms) struct Zones {
    pub mesh: Arc<NavMesh>,
    pub(super) cells: Cells,
    pub(super) of_cells: Vec<usize>,
    /// The zone that each cell would have if there were no links.
    pub(super) pieces: Vec<usize>,
}

impl Zones {
    pub(super) fn new(mesh: Arc<NavMesh>, cells: Cells, steps: &[Step]) -> Self {
        let mut sets = Sets::new(cells.all.len());
        let mut join = |counts: fn(&&Step) -> bool| {
            for step in steps.iter().filter(counts) {
                sets.merge(step.cells[0], step.cells[1]);
            }
            (0..cells.all.len()).map(|cell| sets.of(cell)).collect()
        };
        let pieces = join(|step| step.link.is_none());
        let of_cells = join(|step| step.link.is_some_and(|link| !link.one_way));
        Self {
            mesh,
            cells,
            of_cells,
            pieces,
        }
    }

    pub(super) fn cell_at(&self, spot: MeshPoint) -> usize {
        self.cells.find(spot.triangle, spot.flat())
    }

    pub fn at(&self, spot: MeshPoint) -> usize {
        self.of_cells[self.cell_at(spot)]
    }

    /// The navmesh at a point of the floor, which it follows only roughly.
    pub(super) fn spot_over(&self, point: Vec3) -> Option<MeshPoint> {
        self.mesh.spot_over(point, 0.7)
    }
}

impl fmt::Debug for Zones {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Zones({} cells)", self.of_cells.len())
    }
}

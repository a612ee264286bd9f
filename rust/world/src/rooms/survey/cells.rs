//! A navmesh, cut up until each piece lies in one room.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::navmesh::NavMesh;
use crate::rooms::{Place, RoomGraph, Triangle};

/// Metres along the longest side of a cell on a room's border.
const FINE: f32 = 0.5;
/// The same for a cell near another room, which might otherwise hide between its corners.
const COARSE: f32 = 1.5;
/// Metres above a navmesh at which its room is asked for, as it may cut through steps.
const LIFT: f32 = 0.2;
/// Metres above a marked floor beyond which ground is no longer that floor.
pub(super) const RAISED: f32 = 1.1;
/// Metres past an edge at which its neighbour is looked for.
const NUDGE: f32 = 0.002;

/// What the marked rooms say of a point of the navmesh.
#[derive(Clone, Copy)]
pub(super) struct Marking {
    pub place: Place,
    /// Metres above the room's floor, if it is near enough to be that floor.
    pub float: Option<f32>,
    /// Whether a door of the room opens on it.
    pub is_doorstep: bool,
}

impl Marking {
    fn at(graph: &RoomGraph, point: Vec3) -> Self {
        let lifted = point + Vec3::Y * LIFT;
        let door = graph.door_around(lifted);
        let doorstep = door.and_then(|door| Some((door.place_near(point)?, door.doorway.centre.y)));
        let floor = doorstep.or_else(|| graph.floor_under(lifted));
        Self {
            place: floor.map(|(room, _)| room),
            float: floor
                .map(|(_, level)| point.y - level)
                .filter(|&float| float <= RAISED),
            is_doorstep: doorstep.is_some(),
        }
    }

    pub fn is_on_floor(self) -> bool {
        self.float.is_some()
    }

    fn agrees_with(self, other: Self) -> bool {
        self.place == other.place && self.is_on_floor() == other.is_on_floor()
    }
}

pub(super) struct Cell {
    pub corners: Triangle,
    pub marking: Marking,
    /// The triangle of the mesh beyond each side, which may be the cell's own.
    beyond: [Option<u32>; 3],
}

impl Cell {
    pub fn centre(&self) -> Vec3 {
        self.corners.iter().sum::<Vec3>() / 3.0
    }

    /// Square metres, seen from above.
    pub fn area(&self) -> f32 {
        let [a, b, c] = self.corners.map(Vec3::xz);
        (b - a).perp_dot(c - a).abs() / 2.0
    }
}

/// How a part of a triangle was cut.
enum Cut {
    Whole(usize),
    /// A line, and the parts to its right and its left.
    Halved([Vec2; 2], [usize; 2]),
}

pub(super) struct Cells {
    pub all: Vec<Cell>,
    cuts: Vec<Cut>,
    /// The first cut of each triangle of the mesh.
    roots: Vec<usize>,
}

impl Cells {
    pub fn of(graph: &RoomGraph, mesh: &NavMesh) -> Self {
        let mut cells = Self {
            all: Vec::new(),
            cuts: Vec::new(),
            roots: Vec::new(),
        };
        for (triangle, (corners, beyond)) in (0..).zip(mesh.faces()) {
            let root = cells.cut(graph, triangle, corners, beyond);
            cells.roots.push(root);
        }
        cells
    }

    /// The cell that holds `point`, of those in one triangle of the mesh.
    pub fn find(&self, triangle: u32, point: Vec2) -> usize {
        let mut index = self.roots[triangle as usize];
        loop {
            match self.cuts[index] {
                Cut::Whole(cell) => return cell,
                Cut::Halved([from, to], halves) => {
                    index = halves[usize::from((to - from).perp_dot(point - from) > 0.0)];
                }
            }
        }
    }

    /// Each pair of cells that touch, at least once, and a point where they do.
    pub fn contacts(&self) -> impl Iterator<Item = ([usize; 2], Vec3)> {
        self.all.iter().enumerate().flat_map(move |(index, cell)| {
            (0..3).filter_map(move |side| {
                let (from, to) = (cell.corners[side], cell.corners[(side + 1) % 3]);
                let outward = -(to - from).xz().perp().normalize_or_zero();
                let middle = from.midpoint(to);
                let other = self.find(cell.beyond[side]?, middle.xz() + outward * NUDGE);
                Some(([index, other], middle))
            })
        })
    }

    fn cut(
        &mut self,
        graph: &RoomGraph,
        triangle: u32,
        mut corners: Triangle,
        mut beyond: [Option<u32>; 3],
    ) -> usize {
        let length = |side: usize| corners[side].xz().distance(corners[(side + 1) % 3].xz());
        let (first, longest) = (0..3)
            .map(|side| (side, length(side)))
            .fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a });
        corners.rotate_left(first);
        beyond.rotate_left(first);
        let [a, b, c] = corners;
        let marking = Marking::at(graph, (a + b + c) / 3.0);
        let is_mixed = || {
            longest > COARSE && graph.has_other_floor_near(corners, marking.place)
                || (corners.iter()).any(|&corner| !Marking::at(graph, corner).agrees_with(marking))
        };
        let cut = if longest > FINE && is_mixed() {
            let (middle, own) = (a.midpoint(b), Some(triangle));
            let right = self.cut(graph, triangle, [middle, b, c], [beyond[0], beyond[1], own]);
            let left = self.cut(graph, triangle, [a, middle, c], [beyond[0], own, beyond[2]]);
            Cut::Halved([middle.xz(), c.xz()], [right, left])
        } else {
            self.all.push(Cell {
                corners,
                marking,
                beyond,
            });
            Cut::Whole(self.all.len() - 1)
        };
        self.cuts.push(cut);
        self.cuts.len() - 1
    }
}

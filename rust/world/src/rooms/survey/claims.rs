//! Which room each cell of the navmesh belongs to, where the marking is loose or says nothing.

use std::collections::VecDeque;

use foldhash::HashMap;
use glam::{Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::Step;
use super::cells::Cell;
use crate::rooms::{Place, RoomGraph, RoomId};

/// Metres across which a detached strip of a room is only its marking, poking through a wall.
const THIN: f32 = 0.75;
/// Square metres of unmarked ground that may be a stair or a passage, and are too few for a yard.
const SMALL: f32 = 40.0;
/// Square metres in the largest gap in a wall between two rooms.
const BREACH: f32 = 8.0;
/// Metres that unmarked ground must climb to be a stair.
const CLIMB: f32 = 1.0;

/// Cells that are joined with no door between them.
struct Piece {
    cells: Vec<usize>,
    /// Square metres.
    area: f32,
    /// Metres along the sides of the box round it.
    extent: Vec3,
}

pub(super) struct Claims<'a> {
    graph: &'a RoomGraph,
    cells: &'a [Cell],
    neighbours: Vec<SmallVec<[usize; 6]>>,
    /// `None` for a cell that is still in doubt, or on an island that nobody can walk to.
    owners: Vec<Option<Place>>,
}

impl<'a> Claims<'a> {
    /// The owner of each cell. `by_doors` are the cells from which a step leads through a door.
    /// Unless the cells `are_all` of the level, the outside may lie beyond them.
    pub fn settle(
        graph: &'a RoomGraph,
        cells: &'a [Cell],
        steps: &[Step],
        by_trails: &[Step],
        by_doors: &[bool],
        are_all: bool,
    ) -> Vec<Option<Place>> {
        let mut neighbours = vec![SmallVec::new(); cells.len()];
        for &Step { cells: [a, b], .. } in steps.iter().chain(by_trails) {
            neighbours[a].push(b);
            neighbours[b].push(a);
        }
        let mut claims = Self {
            graph,
            cells,
            neighbours,
            owners: vec![None; cells.len()],
        };
        claims.keep_marked();
        claims.find_outside(by_trails, by_doors, are_all);
        // A safe room gets only what no other room opens on.
        claims.grow(|place| !graph.is_safe(place));
        claims.grow(|_| true);
        claims.owners
    }

    /// The cells that have no owner yet, in pieces of one `kind` each.
    fn pieces<K: PartialEq>(&self, kind: impl Fn(&Cell) -> K) -> Vec<Piece> {
        let mut is_taken: Vec<bool> = self.owners.iter().map(Option::is_some).collect();
        let mut pieces = Vec::new();
        for first in 0..self.cells.len() {
            if std::mem::replace(&mut is_taken[first], true) {
                continue;
            }
            let (mut cells, mut done) = (vec![first], 0);
            while let Some(&cell) = cells.get(done) {
                done += 1;
                for &next in &self.neighbours[cell] {
                    if !is_taken[next] && kind(&self.cells[next]) == kind(&self.cells[first]) {
                        is_taken[next] = true;
                        cells.push(next);
                    }
                }
            }
            let corners = || cells.iter().flat_map(|&cell| self.cells[cell].corners);
            pieces.push(Piece {
                area: self.area_of(&cells, |_| true),
                extent: corners().fold(Vec3::MIN, Vec3::max) - corners().fold(Vec3::MAX, Vec3::min),
                cells,
            });
        }
        pieces
    }

    fn area_of(&self, cells: &[usize], counts: impl Fn(&Cell) -> bool) -> f32 {
        let cells = cells.iter().map(|&cell| &self.cells[cell]);
        cells.filter(|cell| counts(cell)).map(Cell::area).sum()
    }

    fn give(&mut self, piece: &Piece, place: Place) {
        for &cell in &piece.cells {
            self.owners[cell] = Some(place);
        }
    }

    /// A room keeps its floor, and whatever in its space can be walked to from there. It does not
    /// keep the storey above, however far up it reaches.
    fn keep_marked(&mut self) {
        let mut largest: HashMap<RoomId, f32> = HashMap::default();
        let mut marked = Vec::new();
        for piece in self.pieces(|cell| cell.marking.place) {
            let floor = self.area_of(&piece.cells, |cell| cell.marking.is_on_floor());
            let room = self.cells[piece.cells[0]].marking.place;
            if let Some(room) = room.filter(|_| floor > 0.0) {
                let most = largest.entry(room).or_default();
                *most = most.max(piece.area);
                marked.push((room, piece));
            }
        }
        for (room, piece) in marked {
            let has_door = self.area_of(&piece.cells, |cell| cell.marking.is_doorstep) > 0.0;
            let is_thin = piece.area < THIN * piece.extent.xz().length();
            if has_door || !is_thin || piece.area == largest[&room] {
                self.give(&piece, Some(room));
            }
        }
    }

    /// Leaves in doubt only what rooms open on, and that looks like a part of the building.
    fn find_outside(&mut self, by_trails: &[Step], by_doors: &[bool], are_all: bool) {
        let is_open = |claims: &Self, piece: &Piece| {
            let mut around = (piece.cells.iter()).flat_map(|&cell| &claims.neighbours[cell]);
            around.any(|&cell| claims.owners[cell].is_some())
        };
        let mut pieces = self.pieces(|_| ());
        pieces.retain(|piece| is_open(self, piece) || piece.cells.iter().any(|&at| by_doors[at]));
        let largest = pieces.iter().map(|piece| piece.area).fold(0.0, f32::max);
        for piece in pieces {
            let housed = self.area_of(&piece.cells, |cell| self.graph.is_on_plan(cell.centre()));
            let is_passage = piece.area < SMALL
                && (piece.area < largest
                    || !are_all
                    || piece.extent.y > CLIMB
                    || self.is_breach(&piece)
                    || self.is_landing(&piece, by_trails, by_doors));
            if !is_open(self, &piece) || housed < piece.area / 2.0 && !is_passage {
                self.give(&piece, None);
            }
        }
    }

    /// Whether `piece` is only the thickness of a wall. In a level with no outside it may be the largest.
    fn is_breach(&self, piece: &Piece) -> bool {
        let around = (piece.cells.iter()).flat_map(|&cell| &self.neighbours[cell]);
        let mut rooms = around.filter_map(|&cell| self.owners[cell]?);
        piece.area < BREACH
            && rooms
                .next()
                .is_some_and(|first| rooms.any(|other| other != first))
    }

    /// Whether `piece` is what the bake has kept of a stair or a passage: a trail climbs to it, or
    /// only passes over it, as it has no door.
    fn is_landing(&self, piece: &Piece, by_trails: &[Step], by_doors: &[bool]) -> bool {
        let has_door = piece.cells.iter().any(|&cell| by_doors[cell]);
        by_trails.iter().any(|step| {
            let [from, to] = step.cells.map(|cell| self.cells[cell].centre().y);
            (!has_door || (to - from).abs() > CLIMB)
                && step.cells.iter().any(|cell| piece.cells.contains(cell))
        })
    }

    /// Spreads the places that `may_grow` over the cells in doubt, nearest first.
    fn grow(&mut self, may_grow: impl Fn(Place) -> bool) {
        let mut frontier: VecDeque<usize> = (0..self.cells.len())
            .filter(|&cell| self.owners[cell].is_some_and(&may_grow))
            .collect();
        while let Some(cell) = frontier.pop_front() {
            for &next in &self.neighbours[cell] {
                if self.owners[next].is_none() {
                    self.owners[next] = self.owners[cell];
                    frontier.push_back(next);
                }
            }
        }
    }
}

//! The walkers in one world, as each is known to the others.

use std::cmp::Reverse;

use foldhash::HashMap;
use glam::{IVec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use crate::bulk::Bulk;

/// Metres along a side of the squares that walkers are filed under.
const SQUARE: f32 = 4.0;
/// Seconds without headway from which a walker is not moving on.
pub(super) const HALTED: f32 = 0.5;

/// Who goes first. The greater does, and no two are equal, so every jam has an order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Precedence {
    /// It is on its way through a doorway.
    pub is_crossing: bool,
    /// It is getting out of another's way, which is not undone by whoever comes next.
    pub is_making_way: bool,
    /// It has found nowhere to step aside to.
    pub is_cornered: bool,
    /// When its walk began, so that nobody waits for ever.
    pub ticket: Reverse<u64>,
    /// Through how many others it has been handed on, as each made room for the last.
    pub handed_on: Reverse<u8>,
}

/// A request to make way.
#[derive(Clone, Debug)]
pub(super) struct WayRequest {
    pub from: u64,
    pub precedence: Precedence,
    /// The lines to keep off, each with the radius in metres of whoever will walk it.
    pub lanes: Vec<(Vec<Vec3>, f32)>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Walker {
    pub id: u64,
    /// The physics frame on which it was last heard of.
    pub frame: u64,
    pub bulk: Bulk,
    pub layers: u32,
    pub mask: u32,
    /// Metres a second.
    pub velocity: Vec3,
    /// Its feet and the next few waypoints, or nothing while it stands.
    pub way: SmallVec<[Vec3; 4]>,
    /// Seconds since it made headway, if it has somewhere to go.
    pub stalled: Option<f32>,
    pub precedence: Option<Precedence>,
    /// Whether it would step aside, if asked.
    pub can_make_way: bool,
    /// Whether it stands turned to something, as one who strikes does.
    pub is_busy: bool,
    /// The goal for which it stands as near as others let it.
    pub waits_for: Option<Vec3>,
    /// The middle of the link that it is on, or next in line for.
    pub link: Option<Vec3>,
}

impl Walker {
    pub fn is_moving_on(&self) -> bool {
        self.stalled.is_some_and(|stalled| stalled < HALTED)
    }

    /// The level unit vector that it means to walk along, or zero.
    pub fn heading(&self) -> Vec3 {
        let ahead = self
            .way
            .get(1)
            .map_or(Vec3::ZERO, |&next| next - self.bulk.feet);
        ahead.with_y(0.0).normalize_or_zero()
    }

    fn square(&self) -> IVec2 {
        square_of(self.bulk.feet)
    }
}

fn square_of(point: Vec3) -> IVec2 {
    (point.xz() / SQUARE).floor().as_ivec2()
}

/// The walkers in one world.
#[derive(Default)]
pub struct Traffic {
    walkers: HashMap<u64, Walker>,
    /// In order of coming, so that the same run meets them in the same order.
    squares: HashMap<IVec2, Vec<u64>>,
    requests: HashMap<u64, WayRequest>,
    tickets: u64,
}

impl Traffic {
    /// Forgets a walker.
    pub fn leave(&mut self, id: u64) {
        self.requests.remove(&id);
        if let Some(walker) = self.walkers.remove(&id) {
            self.unfile(id, walker.square());
        }
    }

    pub(super) fn post(&mut self, walker: Walker) {
        let (id, square) = (walker.id, walker.square());
        let old = self.walkers.insert(id, walker).map(|old| old.square());
        if old != Some(square) {
            old.into_iter().for_each(|old| self.unfile(id, old));
            self.squares.entry(square).or_default().push(id);
        }
    }

    /// The walker with this id, unless it had stopped being processed by `frame`.
    pub(super) fn walker(&self, id: u64, frame: u64) -> Option<&Walker> {
        self.walkers
            .get(&id)
            .filter(|walker| walker.frame + 2 >= frame)
    }

    /// The others within so many metres of `own`'s side, that it cannot pass through.
    pub(super) fn near(&self, own: &Walker, within: f32) -> Vec<&Walker> {
        let reach = Vec3::splat((within + own.bulk.radius + 1.0).min(4.0 * SQUARE));
        let least = square_of(own.bulk.feet - reach);
        let most = square_of(own.bulk.feet + reach);
        let squares =
            (least.x..=most.x).flat_map(|x| (least.y..=most.y).map(move |y| IVec2::new(x, y)));
        let ids = squares
            .filter_map(|square| self.squares.get(&square))
            .flatten();
        ids.filter_map(|&id| self.walker(id, own.frame))
            .filter(|other| other.id != own.id && own.mask & other.layers != 0)
            .filter(|other| own.bulk.level_gap(&other.bulk) < within)
            .collect()
    }

    /// A direction of its own for a walker that has been put exactly where another is. A physics engine
    /// would push the two the same way for ever.
    pub(super) fn way_apart(&mut self, own: &Walker) -> Option<Vec3> {
        const GOLDEN_ANGLE: f32 = 2.4;
        let is_shared = self
            .near(own, 0.0)
            .iter()
            .any(|other| other.bulk.feet.distance(own.bulk.feet) < 0.001);
        let (sin, cos) = (is_shared.then(|| self.ticket() % 1000)? as f32 * GOLDEN_ANGLE).sin_cos();
        Some(Vec3::new(cos, 0.0, sin))
    }

    /// A number that is greater than any before it.
    pub(super) fn ticket(&mut self) -> u64 {
        self.tickets += 1;
        self.tickets
    }

    /// Asks a walker to make way, unless someone who goes first has.
    pub(super) fn ask(&mut self, whom: u64, request: WayRequest) {
        if self
            .requests
            .get(&whom)
            .is_none_or(|other| other.precedence <= request.precedence)
        {
            self.requests.insert(whom, request);
        }
    }

    pub(super) fn take_request(&mut self, id: u64) -> Option<WayRequest> {
        self.requests.remove(&id)
    }

    fn unfile(&mut self, id: u64, square: IVec2) {
        if let Some(ids) = self.squares.get_mut(&square) {
            ids.retain(|&other| other != id);
            if ids.is_empty() {
                self.squares.remove(&square);
            }
        }
    }
}

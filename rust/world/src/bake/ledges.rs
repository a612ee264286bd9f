//! The ledges that can be dropped from, and the gaps that can be jumped.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};

use super::columns::CELL;
use super::ground::{Ground, NONE, SIDES, STEP};
use super::regions::{Kind, Regions};
use crate::rooms::Link;

/// Metres in the longest drop, and in the widest gap.
const DEEPEST: f32 = 3.6;
const WIDEST: f32 = 2.5;
/// Metres by which a jump may rise or fall.
const JUMP_RISE: f32 = 0.6;
/// Metres from an edge to a link's end.
const INSET: f32 = 0.6;
/// Metres in a body's radius and height.
const RADIUS: f32 = 0.4;
const HEIGHT: f32 = 1.9;
/// Metres between links that join the same ground.
const SPACING: f32 = 4.0;
/// Metres of walking, along the grid, that a link must save.
const LEAST_DETOUR: f32 = 9.0;
/// Square metres in the least ground that is worth a jump.
const LEAST_LANDING: f32 = 3.0;

pub(super) struct Way {
    pub squares: [usize; 2],
    is_jump: bool,
}

impl Way {
    pub fn link(&self, ground: &Ground) -> Link {
        Link {
            ends: self.squares.map(|square| ground.position(square)),
            one_way: !self.is_jump,
            layers: 1,
        }
    }
}

/// Only those that start where one can come, and end where one can get back from.
pub(super) fn find(ground: &Ground, regions: &Regions) -> Vec<Way> {
    let (islands, count) = ground.groups(|_, _| true);
    let (mut areas, mut is_reached) = (vec![0.0; count], vec![false; count]);
    for (square, island) in islands.iter().enumerate() {
        areas[*island as usize] += CELL * CELL;
        is_reached[*island as usize] |= regions.kind(square) != Kind::Isolated;
    }
    let island = |square: usize| islands[square] as usize;
    let edges = (0..ground.squares.len()).filter(|square| {
        areas[island(*square)] >= LEAST_LANDING && ground.squares[*square].next.contains(&NONE)
    });
    let mut ways: Vec<_> = edges
        .flat_map(|edge| ways_from(ground, edge))
        .flatten()
        .filter(|way| areas[island(way.squares[1])] >= LEAST_LANDING)
        .collect();
    // Islands that jumps join are as good as one.
    let mut groups: Vec<_> = (0..count).collect();
    let root = |groups: &[usize], start: usize| {
        std::iter::successors(Some(start), |at| Some(groups[*at]).filter(|up| up != at))
            .last()
            .unwrap_or(start)
    };
    for way in ways.iter().filter(|way| way.is_jump) {
        let [one, other] = way.squares.map(|square| root(&groups, island(square)));
        let (low, high) = (one.min(other), one.max(other));
        groups[high] = low;
        is_reached[low] |= is_reached[high];
    }
    ways.retain(|way| {
        let [start, end] = way.squares.map(|square| root(&groups, island(square)));
        start == end && is_reached[start]
    });
    thin_out(ground, ways)
}

/// A jump, and a drop, from an `edge` square.
fn ways_from(ground: &Ground, edge: usize) -> [Option<Way>; 2] {
    let square = &ground.squares[edge];
    let (floor, here) = (square.span.floor, ground.columns.centre(square.at));
    let is_void = |at: IVec2| {
        ground
            .columns
            .span_at(at, floor + 0.1)
            .is_some_and(|span| span.floor < floor - STEP && span.ceiling > floor + HEIGHT)
    };
    if !SIDES.iter().any(|side| is_void(square.at + *side)) {
        return [None, None];
    }
    let around = (0..81)
        .map(|index| IVec2::new(index % 9 - 4, index / 9 - 4))
        .filter(|offset| offset.length_squared() <= 18);
    let outward = around
        .filter(|offset| is_void(square.at + *offset))
        .sum::<IVec2>()
        .as_vec2()
        .normalize_or_zero();
    let along = |distance: f32, aside: f32| {
        ground
            .columns
            .at(here + outward * distance + outward.perp() * aside)
    };
    let Some(start) = ground
        .square_at(along(-INSET, 0.0), floor)
        .filter(|start| has_room(ground, *start))
    else {
        return [None, None];
    };
    let is_clear = |distance: f32, low: f32, high: f32| {
        let is_free = |aside: f32| {
            ground
                .columns
                .span_at(along(distance, aside), high)
                .is_some_and(|span| span.floor <= low)
        };
        [-RADIUS, 0.0, RADIUS].into_iter().all(is_free)
    };
    let is_clear_to = |reach: f32, rise: f32| {
        (0..=((reach + INSET) / CELL) as i32).all(|step| {
            is_clear(
                step as f32 * CELL - INSET,
                floor + rise + 0.15,
                floor + HEIGHT,
            )
        })
    };
    let landing = |distance: f32, lowest: f32, highest: f32| {
        let is_within = |square: &usize| {
            (floor + lowest..=floor + highest).contains(&ground.squares[*square].span.floor)
        };
        ground.squares_at(along(distance, 0.0)).rfind(is_within)
    };
    let mut distances = (2..=(WIDEST / CELL) as i32).map(|step| step as f32 * CELL);
    let far_edge = distances.find(|distance| landing(*distance, -JUMP_RISE, JUMP_RISE).is_some());
    let jump = far_edge.and_then(|gap| {
        let end =
            landing(gap + INSET, -JUMP_RISE, JUMP_RISE).filter(|end| has_room(ground, *end))?;
        is_clear_to(
            gap + INSET,
            (ground.squares[end].span.floor - floor).max(0.0),
        )
        .then_some(end)
    });
    let drop = landing(INSET + CELL, -DEEPEST, -JUMP_RISE).filter(|end| {
        has_room(ground, *end)
            && is_clear_to(INSET + RADIUS, 0.0)
            && is_clear(
                INSET + CELL,
                ground.squares[*end].span.floor + 0.2,
                floor + HEIGHT,
            )
    });
    [(jump, true), (drop, false)].map(|(end, is_jump)| {
        Some(Way {
            squares: [start, end?],
            is_jump,
        })
    })
}

/// Whether a body can stand there on level ground.
fn has_room(ground: &Ground, square: usize) -> bool {
    let centre = ground.position(square);
    (0..8u8).all(|eighth| {
        let offset = Vec2::from_angle(f32::from(eighth) * std::f32::consts::FRAC_PI_4) * RADIUS;
        let beside = ground
            .square_at(ground.columns.at(centre.xz() + offset), centre.y)
            .map(|beside| ground.squares[beside].span);
        beside.is_some_and(|span| {
            (span.floor - centre.y).abs() < 0.15 && span.ceiling > centre.y + HEIGHT
        })
    })
}

/// Keeps one of each group that are alike, and none beside a short way round.
fn thin_out(ground: &Ground, mut ways: Vec<Way>) -> Vec<Way> {
    let tile = |point: Vec3| (point / SPACING).floor().as_ivec3();
    let length = |way: &Way| {
        ground
            .position(way.squares[0])
            .xz()
            .distance(ground.position(way.squares[1]).xz())
    };
    // Those with many like them on both sides are in the middle of their edge.
    let mut counts = HashMap::<IVec3, u32>::default();
    let metre = |way: &Way| ground.position(way.squares[0]).round().as_ivec3();
    ways.iter()
        .for_each(|way| *counts.entry(metre(way)).or_default() += 1);
    ways.sort_by_cached_key(|way| {
        (
            !way.is_jump,
            (length(way) * 2.0) as u32,
            std::cmp::Reverse(counts[&metre(way)]),
        )
    });
    let (mut judged, mut kept) = (
        HashMap::<IVec3, Vec<([Vec3; 2], f32)>>::default(),
        Vec::new(),
    );
    for way in ways {
        let ends = way.squares.map(|square| ground.position(square));
        let around = (0..27)
            .map(|index| tile(ends[0]) + IVec3::new(index % 3, index / 3 % 3, index / 9) - 1);
        let is_like = |(other, reach): &([Vec3; 2], f32)| {
            (0..2).all(|end| {
                other[end].distance(ends[end]) < *reach && (other[end].y - ends[end].y).abs() < 1.0
            }) && (other[1] - other[0]).xz().dot((ends[1] - ends[0]).xz()) > 0.0
        };
        if around
            .filter_map(|tile| judged.get(&tile))
            .flatten()
            .any(is_like)
        {
            continue;
        }
        let is_wanted = !is_short_walk(ground, way.squares);
        let reach = if is_wanted { SPACING } else { 1.0 };
        judged.entry(tile(ends[0])).or_default().push((ends, reach));
        if way.is_jump {
            judged
                .entry(tile(ends[1]))
                .or_default()
                .push(([ends[1], ends[0]], reach));
        }
        kept.extend(is_wanted.then_some(way));
    }
    kept
}

fn is_short_walk(ground: &Ground, [start, end]: [usize; 2]) -> bool {
    let (mut seen, mut pending) = (HashSet::from_iter([start]), VecDeque::from([(start, 0)]));
    while let Some((square, steps)) = pending.pop_front() {
        if square == end {
            return true;
        }
        let left = (ground.squares[square].at - ground.squares[end].at)
            .abs()
            .element_sum();
        if (steps + left) as f32 * CELL < LEAST_DETOUR {
            pending.extend(
                ground.squares[square]
                    .neighbours()
                    .filter(|next| seen.insert(*next))
                    .map(|next| (next, steps + 1)),
            );
        }
    }
    false
}

//! The lines that stand for a node in the editor, in the level's metres.

use std::f32::consts::TAU;

use foldhash::HashMap;
use glam::{Affine3A, IVec3, Quat};
use prowl_world::rooms::{self, DoorId, Floor, RoomGraph, RoomId};

use super::reshape::rings_of;
use crate::engine::prelude::*;
use crate::world::places::AnyPlace;
use crate::world::rooms::{DoorNode, RoomNode, graph_of};
use crate::world::senses::is_sight_sensor;

/// Floor markings are drawn this far up, clear of the floor itself.
const LIFT: Vec3 = Vec3::new(0.0, 0.05, 0.0);

pub(super) const COLOURS: [(&str, Color); 6] = [
    ("place", Color::from_rgb(0.3, 0.9, 0.9)),
    ("room", Color::from_rgb(0.3, 0.75, 1.0)),
    ("safe", Color::from_rgb(0.35, 1.0, 0.45)),
    ("door", Color::from_rgb(1.0, 0.8, 0.2)),
    ("shut", Color::from_rgb(1.0, 0.3, 0.25)),
    ("sight", Color::from_rgb(1.0, 0.5, 0.9)),
];

type Line = [Vec3; 2];

pub(super) fn has_figure(node: &Gd<Node>) -> bool {
    RoomNode::of(node).is_some()
        || DoorNode::of(node).is_some()
        || is_sight_sensor(node)
        || AnyPlace::of(node).is_some()
}

/// The name of one of the [`COLOURS`], and the lines.
pub(super) fn figure_of(spatial: &Spatial) -> Option<(&'static str, Vec<Line>)> {
    let node = spatial.node();
    if let Some(room) = RoomNode::of(&node) {
        let (rings, room) = (rings_of(spatial), room.describe());
        let mut lines = match rings.is_empty() {
            true => outline(&room.floor),
            false => ring_lines(&rings, spatial.transform()),
        };
        if let Some(graph) = graph_of(&node) {
            let ways = graph
                .doors_of(Some(room.id))
                .filter(|way| way.is_open_way());
            lines.extend(ways.flat_map(|way| open_way_lines(way, room.id)));
        }
        Some((if room.safe { "safe" } else { "room" }, lines))
    } else if let Some(door) = DoorNode::of(&node) {
        Some(door_lines(&door, graph_of(&node).as_deref()))
    } else if let Some(place) = AnyPlace::of(&node) {
        Some(("place", slot_lines(&place)))
    } else {
        is_sight_sensor(&node).then(|| ("sight", cone(spatial)))
    }
}

/// The edges of a floor that only one triangle has, drawn a little inside so that walls do not hide them.
fn outline(floor: &Floor) -> Vec<Line> {
    const INSET: f32 = 0.25;
    let key = |point: Vec3| IVec3::to_array(&(point * 100.0).round().as_ivec3());
    let mut edges: HashMap<_, Option<Line>> = HashMap::default();
    for [a, b, c] in floor.triangles() {
        for (from, to, opposite) in [(a, b, c), (b, c, a), (c, a, b)] {
            let along = (to - from).normalize_or_zero();
            let inward = (opposite - from)
                .reject_from_normalized(along)
                .normalize_or_zero()
                * INSET
                + LIFT;
            let trim = along * INSET.min(from.distance(to) / 4.0);
            let ends = (key(from).min(key(to)), key(from).max(key(to)));
            edges
                .entry(ends)
                .and_modify(|edge| *edge = None)
                .or_insert(Some([from + inward + trim, to + inward - trim]));
        }
    }
    let mut lines: Vec<Line> = edges.into_values().flatten().collect();
    if !floor.is_empty() {
        lines.extend(ring(floor.centre() + LIFT, 0.35));
    }
    lines
}

/// A room's own outlines, drawn a little inside as [`outline`] does.
fn ring_lines(rings: &[Vec<Vec3>], placed: Affine3A) -> Vec<Line> {
    const INSET: f32 = 0.2;
    let mut lines = Vec::new();
    for ring in rings.iter().filter(|ring| ring.len() > 2) {
        let corner = |index: usize| ring[index % ring.len()];
        let inward = |index: usize| {
            (corner(index + 1) - corner(index))
                .cross(Vec3::Y)
                .normalize_or_zero()
        };
        let inset = |index: usize| {
            corner(index + 1) + (inward(index) + inward(index + 1)).clamp_length_max(1.5) * INSET
        };
        let points = (0..=ring.len()).map(|index| placed.transform_point3(inset(index)) + LIFT);
        lines.extend(chain(&points.collect::<Vec<_>>()));
    }
    lines
}

/// A room's half of a way that has no door.
fn open_way_lines(way: &rooms::Door, room: RoomId) -> Vec<Line> {
    let entry = way.entry_in(Some(room)) + LIFT;
    let mut lines = ring(entry, 0.2);
    lines.push([entry, way.doorway.centre + LIFT]);
    lines
}

fn door_lines(node: &DoorNode, graph: Option<&RoomGraph>) -> (&'static str, Vec<Line>) {
    let door = graph
        .and_then(|graph| graph.door(DoorId(node.id())))
        .cloned()
        .unwrap_or_else(|| node.bind().describe());
    let way = door.doorway;
    let (half, up) = (way.across() * way.width / 2.0, Vec3::Y * way.height);
    let mut lines = chain(&[
        way.centre - half,
        way.centre - half + up,
        way.centre + half + up,
        way.centre + half,
    ]);
    let entries = door.entries.map(|entry| entry + LIFT);
    lines.push(entries);
    for (entry, room) in entries.into_iter().zip([door.front, door.back]) {
        lines.extend(ring(entry, 0.2));
        lines.extend(
            graph
                .zip(room)
                .and_then(|(graph, room)| graph.centre_of(room))
                .map(|centre| [entry, centre + LIFT]),
        );
    }
    if door.one_way {
        let (tip, barb) = (entries[1] + way.normal * 0.2, way.normal * 0.35);
        lines.extend(chain(&[
            tip + barb - way.across() * 0.25,
            tip,
            tip + barb + way.across() * 0.25,
        ]));
    }
    (
        if door.is_linked() && !door.locked {
            "door"
        } else {
            "shut"
        },
        lines,
    )
}

/// A ring for each slot, with an arrow for the way that it faces.
fn slot_lines(place: &AnyPlace) -> Vec<Line> {
    let lines = place.slots().into_iter().flat_map(|slot| {
        let (at, side) = (slot.position + LIFT, slot.facing.cross(Vec3::Y) * 0.12);
        let (tip, barb) = (at + slot.facing * 0.55, at + slot.facing * 0.38);
        [
            ring(at, 0.3),
            vec![[at, tip], [barb + side, tip], [barb - side, tip]],
        ]
        .concat()
    });
    lines.collect()
}

fn cone(sensor: &Spatial) -> Vec<Line> {
    let number = |property| {
        sensor
            .node()
            .get(property)
            .try_to::<f32>()
            .unwrap_or_default()
    };
    let (range, half) = (number("range"), number("field_of_view").to_radians() / 2.0);
    let eye = sensor.origin();
    let Spatial::Three(sensor) = sensor else {
        let ahead = Vec3::from(sensor.transform().x_axis).normalize_or(Vec3::X);
        let edge = |spread: f32| eye + ahead.rotate_y(spread) * range;
        let mut lines = arc(|share| edge(half * (2.0 * share - 1.0)));
        lines.extend([[eye, edge(-half)], [eye, edge(half)]]);
        return [lines, ring(eye, number("touch_range"))].concat();
    };
    let basis = sensor.get_global_basis().orthonormalized();
    let edge = |spread: f32, roll: f32| {
        let direction = Quat::from_rotation_z(roll) * Quat::from_rotation_y(spread) * Vec3::NEG_Z;
        eye + to_core(basis * to_godot(direction * range))
    };
    let mut lines = arc(|share| edge(half, share * TAU));
    for roll in [0.0, TAU / 4.0] {
        lines.extend(arc(|share| edge(half * (2.0 * share - 1.0), roll)));
        lines.extend([[eye, edge(-half, roll)], [eye, edge(half, roll)]]);
    }
    lines
}

fn ring(centre: Vec3, radius: f32) -> Vec<Line> {
    arc(|share| centre + Quat::from_rotation_y(share * TAU) * Vec3::X * radius)
}

/// The curve that `point` traces from 0 to 1.
fn arc(point: impl Fn(f32) -> Vec3) -> Vec<Line> {
    chain(
        &(0..=32_u8)
            .map(|step| point(f32::from(step) / 32.0))
            .collect::<Vec<_>>(),
    )
}

fn chain(points: &[Vec3]) -> Vec<Line> {
    points.windows(2).map(|pair| [pair[0], pair[1]]).collect()
}

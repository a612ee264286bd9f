//! What the editor draws for rooms, doors, places and sight.

mod handles;
mod plugin;
mod reshape;

use std::f32::consts::TAU;

use foldhash::HashMap;
use glam::{IVec3, Quat};
use godot::classes::{
    Camera3D, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin,
};
use prowl_world::rooms::{self, DoorId, Floor, RoomGraph, RoomId};

use crate::engine::prelude::*;
use crate::world::places::{HidingPlace3D, UsablePlace3D, slots_of};
use crate::world::rooms::{Door, Room3D, graph_of};
use crate::world::senses::SightSensor3D;

/// Floor markings are drawn this far up, clear of the floor itself.
const LIFT: Vec3 = Vec3::new(0.0, 0.05, 0.0);

type Line = [Vec3; 2];

/// Draws rooms, doors with their links and entry points, the slots of places, and the cones of sight sensors.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
struct ProwlGizmos {
    base: Base<EditorNode3DGizmoPlugin>,
}

fn room_of(gizmo: Option<Gd<EditorNode3DGizmo>>) -> Option<Gd<Room3D>> {
    gizmo?.get_node_3d()?.try_cast().ok()
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for ProwlGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Prowl".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        let node = node.map(Gd::upcast::<Node>);
        node.is_some_and(|node| {
            is::<Room3D>(&node)
                || is::<Door>(&node)
                || is::<SightSensor3D>(&node)
                || is_place(&node)
        })
    }

    fn get_handle_name(&self, _: Option<Gd<EditorNode3DGizmo>>, handle: i32, _: bool) -> GString {
        if handle == 0 { "Height" } else { "Floor" }.into()
    }

    fn get_handle_value(&self, gizmo: Option<Gd<EditorNode3DGizmo>>, _: i32, _: bool) -> Variant {
        room_of(gizmo)
            .map(|room| handles::state(&room))
            .unwrap_or_default()
    }

    fn set_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        handle: i32,
        _: bool,
        camera: Option<Gd<Camera3D>>,
        pointer: Vector2,
    ) {
        if let Some((room, camera)) = room_of(gizmo).zip(camera) {
            handles::drag(room.clone(), handle as usize, &camera, pointer);
            room.upcast::<Node3D>().update_gizmos();
        }
    }

    fn commit_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        _: i32,
        _: bool,
        before: Variant,
        is_cancelled: bool,
    ) {
        room_of(gizmo).and_then(|room| handles::commit(room, &before, is_cancelled));
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some(node) = gizmo.get_node_3d().filter(|node| node.is_inside_tree()) else {
            return;
        };
        let placed = node.get_global_transform();
        if placed.basis.determinant().abs() < 1e-9 {
            return;
        }
        let (colour, lines) = match_class! { node.clone(),
            room @ Room3D => {
                let (rings, room) = (room.bind().rings(), room.bind().describe());
                let mut lines = if rings.is_empty() { outline(&room.floor) } else { ring_lines(&rings, placed) };
                if let Some(graph) = graph_of(&node.clone().upcast()) {
                    let ways = graph.doors_of(Some(room.id)).filter(|way| way.is_open_way());
                    lines.extend(ways.flat_map(|way| open_way_lines(way, room.id)));
                }
                (if room.safe { "safe" } else { "room" }, lines)
            },
            door @ Door => door_lines(&door, graph_of(&node.clone().upcast()).as_deref()),
            other => match is_place(&other.clone().upcast()) {
                true => ("place", slot_lines(&other)),
                false => ("sight", cone(&other)),
            },
        };
        let is_selected = plugin::selected().contains(&node);
        let colour = if is_selected && colour != "sight" {
            &format!("selected {colour}")
        } else {
            colour
        };
        if let Some((room, material)) = node
            .as_a::<Room3D>()
            .filter(|_| is_selected)
            .zip(self.base().get_material("handles"))
        {
            gizmo.add_handles(
                &handles::of(&room).into(),
                &material,
                &PackedInt32Array::new(),
            );
        }
        let to_local = placed.affine_inverse();
        let points: PackedVector3Array = lines
            .iter()
            .flatten()
            .map(|&point| to_local * to_godot(point))
            .collect();
        if let Some(material) = self
            .base()
            .get_material_ex(colour)
            .gizmo(&gizmo)
            .done()
            .filter(|_| !points.is_empty())
        {
            gizmo.add_lines(&points, &material);
            gizmo.add_collision_segments(&points);
        }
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
fn ring_lines(rings: &[Vec<Vec3>], placed: Transform3D) -> Vec<Line> {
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
        let points = (0..=ring.len()).map(|index| to_core(placed * to_godot(inset(index))) + LIFT);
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

fn door_lines(node: &Gd<Door>, graph: Option<&RoomGraph>) -> (&'static str, Vec<Line>) {
    let door = graph
        .and_then(|graph| graph.door(DoorId(id_of(node))))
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

fn is_place(node: &Gd<Node>) -> bool {
    is::<UsablePlace3D>(node) || is::<HidingPlace3D>(node)
}

/// A ring for each slot, with an arrow for the way that it faces.
fn slot_lines(place: &Gd<Node3D>) -> Vec<Line> {
    let slots = slots_of(
        place,
        place.get("stand_distance").try_to().unwrap_or_default(),
    );
    let lines = slots.into_iter().flat_map(|slot| {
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

fn cone(sensor: &Gd<Node3D>) -> Vec<Line> {
    let number = |property| sensor.get(property).try_to::<f32>().unwrap_or_default();
    let (range, half) = (number("range"), number("field_of_view").to_radians() / 2.0);
    let placed = sensor.get_global_transform().orthonormalized();
    let edge = |spread: f32, roll: f32| {
        let direction = Quat::from_rotation_z(roll) * Quat::from_rotation_y(spread) * Vec3::NEG_Z;
        to_core(placed * to_godot(direction * range))
    };
    let eye = to_core(placed.origin);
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

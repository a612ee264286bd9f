//! What the editor draws for rooms, doors and sight.

use std::f32::consts::TAU;

use foldhash::HashMap;
use glam::{IVec3, Quat, Vec3};
use godot::classes::base_material_3d::ShadingMode;
use godot::classes::{
    EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin, EditorPlugin,
    IEditorNode3DGizmoPlugin, IEditorPlugin, StandardMaterial3D,
};
use godot::prelude::*;
use prowl_world::rooms::{self, DoorId, Floor, RoomGraph, RoomId};

use crate::engine::convert::{to_core, to_godot};
use crate::engine::scene::{id_of, is};
use crate::world::rooms::{Door, Room3D, graph_of};
use crate::world::senses::SightSensor3D;

/// Floor markings are drawn this far up, clear of the floor itself.
const LIFT: Vec3 = Vec3::new(0.0, 0.05, 0.0);
const COLOURS: [(&str, Color); 4] = [
    ("room", Color::from_rgb(0.3, 0.75, 1.0)),
    ("safe", Color::from_rgb(0.35, 1.0, 0.45)),
    ("door", Color::from_rgb(1.0, 0.8, 0.2)),
    ("shut", Color::from_rgb(1.0, 0.3, 0.25)),
];

type Line = [Vec3; 2];

/// Adds the gizmos to the editor.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct ProwlGizmoPlugin {
    gizmos: Option<Gd<ProwlGizmos>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for ProwlGizmoPlugin {
    fn enter_tree(&mut self) {
        let gizmos = ProwlGizmos::new_gd();
        let mut palette = gizmos.clone().upcast::<EditorNode3DGizmoPlugin>();
        // A cone is large, so it takes the editor's kind of material, which is faint until selected.
        palette.create_material("sight", Color::from_rgb(1.0, 0.5, 0.9));
        for (name, colour) in COLOURS {
            let mut material = StandardMaterial3D::new_gd();
            material.set_shading_mode(ShadingMode::UNSHADED);
            material.set_albedo(colour);
            palette.add_material(name, &material);
        }
        self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
        if let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo() {
            for signal in ["history_changed", "version_changed"] {
                history.connect(signal, &gizmos.callable("redraw_selection"));
            }
        }
        self.gizmos = Some(gizmos);
    }

    fn exit_tree(&mut self) {
        if let Some(gizmos) = self.gizmos.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
        }
    }
}

/// Draws rooms, doors with their links and entry points, and the cones of sight sensors.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
struct ProwlGizmos {
    base: Base<EditorNode3DGizmoPlugin>,
}

#[godot_api]
impl ProwlGizmos {
    /// Follows an edit in the inspector, of which a sensor says nothing itself.
    #[func(gd_self)]
    fn redraw_selection(_this: Gd<Self>) {
        let Some(selection) = EditorInterface::singleton().get_selection() else {
            return;
        };
        for mut node in selection
            .get_selected_nodes()
            .iter_shared()
            .filter_map(|node| node.try_cast::<Node3D>().ok())
        {
            node.update_gizmos();
        }
    }
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for ProwlGizmos {
    fn get_gizmo_name(&self) -> GString {
        "Prowl".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        let node = node.map(Gd::upcast::<Node>);
        node.is_some_and(|node| {
            is::<Room3D>(&node) || is::<Door>(&node) || is::<SightSensor3D>(&node)
        })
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
                if let Some(graph) = graph_of(&node.upcast()) {
                    let ways = graph.doors_of(Some(room.id)).filter(|way| way.is_open_way());
                    lines.extend(ways.flat_map(|way| open_way_lines(way, room.id)));
                }
                (if room.safe { "safe" } else { "room" }, lines)
            },
            door @ Door => door_lines(&door, graph_of(&node.upcast()).as_deref()),
            sensor => ("sight", cone(&sensor)),
        };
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

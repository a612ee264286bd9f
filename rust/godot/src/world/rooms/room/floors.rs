//! Reads a room's floor from meshes, CSG, collision shapes and grid maps.

use godot::classes::{
    Area3D, BoxShape3D, CharacterBody3D, CollisionShape3D, ConcavePolygonShape3D,
    ConvexPolygonShape3D, CsgBox3D, CsgShape3D, CylinderShape3D, GridMap, Mesh, MeshInstance3D,
    RigidBody3D, Shape3D,
};
use prowl_world::rooms::{Floor, Triangle, hull};

use super::Room3D;
use crate::engine::prelude::*;
use crate::world::rooms::Door;

/// Gathers pieces of floor, in global space.
pub(super) struct FloorReader {
    pub floor: Floor,
    /// Metres above a surface that belong to the room.
    pub height: f32,
    /// The cells of a grid map to read; all when it has no volume.
    pub cells: Aabb,
    /// The items of a grid map to read; all when empty.
    pub items: PackedInt32Array,
}

impl FloorReader {
    /// Adds `piece` and what is under it: its colliders if any can be read, or else what is drawn.
    pub fn add_piece(&mut self, piece: &Gd<Node>) {
        let nodes = [vec![piece.clone()], scenery_under(piece)].concat();
        let before = self.floor.area();
        let placed = || nodes.iter().filter(|node| node.is_inside_tree()).cloned();
        for collider in placed().filter_map(|node| node.try_cast().ok()) {
            self.add_collider(&collider);
        }
        if self.floor.area() == before {
            placed().for_each(|node| self.add_drawn(node));
        }
    }

    /// Adds the inside of a box.
    pub fn add_box(&mut self, transform: Transform3D, bounds: Aabb) {
        self.floor.add_volume(&box_faces(transform, bounds));
    }

    fn add_collider(&mut self, collider: &Gd<CollisionShape3D>) {
        let Some(shape) = collider.get_shape() else {
            return;
        };
        let faces = shape_faces(collider.get_global_transform(), shape);
        if collider
            .get_parent()
            .is_some_and(|parent| is::<Area3D>(&parent))
        {
            self.floor.add_volume(&faces);
        } else {
            self.floor.add_tops(&faces, self.height);
        }
    }

    fn add_drawn(&mut self, node: Gd<Node>) {
        match_class! { node,
            instance @ MeshInstance3D => self.add_mesh(instance.get_global_transform(), instance.get_mesh()),
            shape @ CsgShape3D => self.add_csg(shape),
            grid @ GridMap => self.add_grid(&grid),
            _ => {}
        }
    }

    fn add_mesh(&mut self, transform: Transform3D, mesh: Option<Gd<Mesh>>) {
        if let Some(mesh) = mesh {
            self.floor
                .add_tops(&triangles(transform, &mesh.get_faces()), self.height);
        }
    }

    /// Only the root of a CSG tree has a mesh, and only from its first frame on.
    fn add_csg(&mut self, shape: Gd<CsgShape3D>) {
        let transform = shape.get_global_transform();
        let mesh = shape
            .get_meshes()
            .get(1)
            .and_then(|mesh| mesh.try_to().ok());
        if mesh.is_some() {
            return self.add_mesh(transform, mesh);
        }
        let bounds = match shape.try_cast::<CsgBox3D>() {
            Ok(block) => centred(block.get_size()),
            Err(shape) => shape.get_aabb(),
        };
        self.floor
            .add_tops(&box_faces(transform, bounds), self.height);
    }

    fn add_grid(&mut self, grid: &Gd<GridMap>) {
        let Some(library) = grid.get_mesh_library() else {
            return;
        };
        let known = library.get_item_list();
        for cell in grid.get_used_cells().iter_shared() {
            let item = grid.get_cell_item(cell);
            let is_inside = !self.cells.has_volume()
                || self
                    .cells
                    .contains_point(cell.to_vector3() + Vector3::splat(0.5));
            if is_inside
                && known.contains(item)
                && (self.items.is_empty() || self.items.contains(item))
            {
                let basis = grid
                    .get_cell_item_basis(cell)
                    .scaled(Vector3::splat(grid.get_cell_scale()));
                let placed =
                    grid.get_global_transform() * Transform3D::new(basis, grid.map_to_local(cell));
                self.add_mesh(
                    placed * library.get_item_mesh_transform(item),
                    library.get_item_mesh(item),
                );
            }
        }
    }
}

/// What is under `node`, in tree order, leaving out doors, other rooms and whatever moves about.
fn scenery_under(node: &Gd<Node>) -> Vec<Gd<Node>> {
    let mut found = Vec::new();
    // The parts of a CSG tree are in its root's mesh.
    let is_csg = is::<CsgShape3D>;
    for child in node.get_children().iter_shared() {
        let is_scenery = match_class! { child.clone(),
            _ @ Door => false,
            _ @ Room3D => false,
            _ @ CharacterBody3D => false,
            _ @ RigidBody3D => false,
            _ => !(is_csg(node) && is_csg(&child)),
        };
        if is_scenery {
            found.push(child.clone());
            found.extend(scenery_under(&child));
        }
    }
    found
}

fn shape_faces(transform: Transform3D, shape: Gd<Shape3D>) -> Vec<Triangle> {
    let enclose = |corners: &[Vector3]| {
        let placed = corners.iter().map(|&corner| to_core(transform * corner));
        hull(&Vec::from_iter(placed))
    };
    match_class! { shape,
        block @ BoxShape3D => box_faces(transform, centred(block.get_size())),
        convex @ ConvexPolygonShape3D => enclose(convex.get_points().as_slice()),
        concave @ ConcavePolygonShape3D => triangles(transform, &concave.get_faces()),
        cylinder @ CylinderShape3D => {
            let rim = |step: u8| Vector3::RIGHT.rotated(Vector3::UP, f32::from(step) * std::f32::consts::TAU / 16.0);
            let half = Vector3::UP * cylinder.get_height() / 2.0;
            let corners = (0..16).map(|step| rim(step) * cylinder.get_radius()).flat_map(|at| [at - half, at + half]);
            enclose(&corners.collect::<Vec<_>>())
        },
        _ => Vec::new(),
    }
}

fn box_faces(transform: Transform3D, bounds: Aabb) -> Vec<Triangle> {
    let corner = |index: u8| {
        let pick = Vector3::from_array([0, 1, 2].map(|axis| f32::from(index >> axis & 1)));
        to_core(transform * (bounds.position + bounds.size * pick))
    };
    hull(&(0..8).map(corner).collect::<Vec<Vec3>>())
}

pub(in crate::world::rooms) fn triangles(
    transform: Transform3D,
    corners: &PackedVector3Array,
) -> Vec<Triangle> {
    let is_mirrored = transform.basis.determinant() < 0.0;
    let place = |&[a, b, c]: &[Vector3; 3]| {
        if is_mirrored { [a, c, b] } else { [a, b, c] }.map(|corner| to_core(transform * corner))
    };
    corners.as_slice().as_chunks().0.iter().map(place).collect()
}

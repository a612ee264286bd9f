//! The faces of all that is fixed in a level.

use godot::classes::navigation_mesh::{ParsedGeometryType, SourceGeometryMode};
use godot::classes::{
    AnimatableBody3D, CharacterBody3D, ConcavePolygonShape3D, CsgShape3D, GeometryInstance3D,
    GridMap, HeightMapShape3D, MeshInstance3D, NavigationMesh, NavigationMeshSourceGeometryData3D,
    NavigationServer3D, RigidBody3D, Shape3D, StaticBody3D, Viewport, WorldBoundaryShape3D,
};
use prowl_world::rooms::Triangle;

use crate::engine::prelude::*;
use crate::engine::shapes::bounds_of;
use crate::world::rooms::Door;
use crate::world::rooms::room::triangles;

/// The nodes that Godot's parser is to read are in this group meanwhile.
const PARSED: &str = "_prowl_parsed";

/// What is under `root` and may be scenery: no door, nothing that moves about, and no other world.
fn scenery(root: &Gd<Node>, graph: &Gd<Node>) -> Vec<Gd<Node>> {
    let is_scenery = |node: &Gd<Node>| {
        let moves = match_class! { node.clone(),
            viewport @ Viewport => viewport.find_world_3d() != graph.get_viewport().and_then(|own| own.find_world_3d()),
            _ @ Door => true,
            _ @ CharacterBody3D => true,
            _ @ RigidBody3D => true,
            _ @ AnimatableBody3D => true,
            _ => false,
        };
        // A ship moves, and is the level for a graph on board.
        !node.is_queued_for_deletion() && (!moves || node.is_ancestor_of(graph))
    };
    let (mut found, mut pending) = (Vec::new(), vec![root.clone()]);
    while let Some(node) = pending.pop() {
        pending.extend(node.get_children().iter_shared().filter(is_scenery));
        found.push(node);
    }
    found
}

/// The nodes that a bake reads. Their faces are in global space.
pub(super) struct Scenery {
    nodes: Vec<Gd<Node>>,
    graph: Gd<Node>,
    /// The layers of the colliders that count.
    mask: u32,
}

impl Scenery {
    pub fn under(root: &Gd<Node>, graph: &Gd<Node>, mask: u32, left_out: &[Gd<Node>]) -> Self {
        let (nodes, graph) = (scenery(root, graph), graph.clone());
        Self { nodes, graph, mask }.leaving_out(left_out)
    }

    pub fn without(self, other: &Self) -> Self {
        self.leaving_out(&other.nodes)
    }

    fn leaving_out(mut self, nodes: &[Gd<Node>]) -> Self {
        let left_out: foldhash::HashSet<_> = nodes.iter().map(id_of).collect();
        self.nodes.retain(|node| !left_out.contains(&id_of(node)));
        self
    }

    /// Less what is known to lie outside `bounds`.
    pub fn near(mut self, bounds: Aabb) -> Self {
        let mut shapes = ShapeBounds::default();
        self.nodes.retain(|node| {
            match_class! { node.clone(),
                body @ StaticBody3D => shapes.has_any_within(body, bounds),
                drawn @ GeometryInstance3D => {
                    // CSG has no size until it is built.
                    let own = drawn.get_aabb();
                    !own.has_surface() || (drawn.get_global_transform() * own).intersects(bounds)
                },
                _ => true,
            }
        });
        self
    }

    /// Those of the colliders or, if there are no colliders at all, of what is drawn.
    pub fn faces(&self) -> Vec<Triangle> {
        let solid = self.solid_faces();
        if solid.is_empty() {
            self.drawn_faces()
        } else {
            solid
        }
    }

    pub fn solid_faces(&self) -> Vec<Triangle> {
        let mut faces = parse(&self.nodes, &self.graph, self.mask);
        let collides = |shape: &Gd<CsgShape3D>| {
            shape.is_using_collision() && shape.get_collision_layer() & self.mask != 0
        };
        faces.extend(self.csg_roots().filter(collides).flat_map(csg_faces));
        faces
    }

    pub fn drawn_faces(&self) -> Vec<Triangle> {
        let meshes = self
            .nodes
            .iter()
            .filter_map(|node| node.as_a::<MeshInstance3D>());
        let faces_of = |drawn: Gd<MeshInstance3D>| {
            Some(triangles(
                drawn.get_global_transform(),
                &drawn.get_mesh()?.get_faces(),
            ))
        };
        let meshes = meshes
            .filter(|drawn| drawn.is_visible_in_tree())
            .filter_map(faces_of);
        let shapes = self.csg_roots().filter(|shape| !shape.is_using_collision());
        meshes.chain(shapes.map(csg_faces)).flatten().collect()
    }

    fn csg_roots(&self) -> impl Iterator<Item = Gd<CsgShape3D>> {
        let shapes = self
            .nodes
            .iter()
            .filter_map(|node| node.as_a::<CsgShape3D>());
        shapes.filter(|shape| shape.is_root_shape())
    }
}

/// Godot's parser would read it back from the graphics card, and warn.
fn csg_faces(mut shape: Gd<CsgShape3D>) -> Vec<Triangle> {
    let faces = shape.bake_collision_shape().map(|baked| baked.get_faces());
    triangles(shape.get_global_transform(), &faces.unwrap_or_default())
}

/// The box round each shape, which many bodies may share. It is `None` if only parsing can tell.
#[derive(Default)]
struct ShapeBounds(foldhash::HashMap<InstanceId, Option<Aabb>>);

impl ShapeBounds {
    fn has_any_within(&mut self, body: Gd<StaticBody3D>, bounds: Aabb) -> bool {
        let owners = body.get_shape_owners();
        owners
            .as_slice()
            .iter()
            .map(|owner| owner.cast_unsigned())
            .any(|owner| {
                let placed = body.get_global_transform() * body.shape_owner_get_transform(owner);
                (0..body.shape_owner_get_shape_count(owner))
                    .filter_map(|index| body.shape_owner_get_shape(owner, index))
                    .any(|shape| {
                        self.of(shape)
                            .is_none_or(|own| (placed * own).intersects(bounds))
                    })
            })
    }

    fn of(&mut self, shape: Gd<Shape3D>) -> Option<Aabb> {
        *self.0.entry(shape.instance_id()).or_insert_with(|| {
            match_class! { shape,
                shape @ ConcavePolygonShape3D => bounds_of_points(shape.get_faces().as_slice().iter().copied().map(to_core)),
                _ @ HeightMapShape3D => None,
                _ @ WorldBoundaryShape3D => None,
                other => bounds_of(other, Transform3D::IDENTITY),
            }
        })
    }
}

fn parse(nodes: &[Gd<Node>], graph: &Gd<Node>, mask: u32) -> Vec<Triangle> {
    let bodies = || {
        nodes
            .iter()
            .filter(|node| is::<StaticBody3D>(node) || is::<GridMap>(node))
            .cloned()
    };
    let mut settings = NavigationMesh::new_gd();
    settings.set_parsed_geometry_type(ParsedGeometryType::STATIC_COLLIDERS);
    settings.set_collision_mask(mask);
    settings.set_source_geometry_mode(SourceGeometryMode::GROUPS_EXPLICIT);
    settings.set_source_group_name(PARSED);
    let data = NavigationMeshSourceGeometryData3D::new_gd();
    bodies().for_each(|mut body| body.add_to_group(PARSED));
    // A root that has no transform leaves the faces in global space.
    NavigationServer3D::singleton().parse_source_geometry_data(
        &settings,
        &data,
        graph.get_viewport().as_ref(),
    );
    bodies().for_each(|mut body| body.remove_from_group(PARSED));
    let (numbers, indices) = (data.get_vertices(), data.get_indices());
    let corners: &[[f32; 3]] = numbers.as_slice().as_chunks().0;
    // They are wound the other way from Godot's meshes.
    let face = |&[a, b, c]: &[i32; 3]| {
        let [a, b, c] = [a, c, b].map(|index| corners.get(index as usize).copied().map(Vec3::from));
        Some([a?, b?, c?])
    };
    indices
        .as_slice()
        .as_chunks()
        .0
        .iter()
        .filter_map(face)
        .collect()
}

/// The box round `faces`.
pub(super) fn bounds_of_faces(faces: &[Triangle]) -> Option<Aabb> {
    bounds_of_points(faces.iter().flatten().copied())
}

fn bounds_of_points(points: impl Iterator<Item = Vec3> + Clone) -> Option<Aabb> {
    let points = points.filter(|point| point.is_finite());
    let (least, most) = (points.clone().reduce(Vec3::min)?, points.reduce(Vec3::max)?);
    Some(Aabb::new(to_godot(least), to_godot(most - least)))
}

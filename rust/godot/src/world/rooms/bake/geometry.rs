//! The faces of all that is fixed in a level.

use godot::classes::navigation_mesh::{ParsedGeometryType, SourceGeometryMode};
use godot::classes::{
    AnimatableBody3D, CharacterBody3D, CsgShape3D, GridMap, MeshInstance3D, NavigationMesh,
    NavigationMeshSourceGeometryData3D, NavigationServer3D, RigidBody3D, StaticBody3D, Viewport,
};
use prowl_world::rooms::Triangle;

use crate::engine::prelude::*;
use crate::world::rooms::Door;
use crate::world::rooms::floors::triangles;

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

/// In global space. They are those of the colliders on the layers of `mask` or, if there are no
/// colliders at all, of what is drawn.
pub(super) fn faces_under(
    root: &Gd<Node>,
    graph: &Gd<Node>,
    mask: u32,
    left_out: &[Gd<Node>],
) -> Vec<Triangle> {
    let left_out: foldhash::HashSet<_> = left_out.iter().map(id_of).collect();
    let mut nodes = scenery(root, graph);
    nodes.retain(|node| !left_out.contains(&id_of(node)));
    let solids = || {
        nodes
            .iter()
            .filter_map(|node| node.as_a::<CsgShape3D>())
            .filter(|shape| shape.is_root_shape())
    };
    // Godot's parser would read a CSG shape back from the graphics card, and warn.
    let solid_faces = |mut shape: Gd<CsgShape3D>| {
        let faces = shape.bake_collision_shape().map(|baked| baked.get_faces());
        triangles(shape.get_global_transform(), &faces.unwrap_or_default())
    };
    let mut faces = parse(&nodes, graph, mask);
    faces.extend(
        solids()
            .filter(|shape| shape.is_using_collision() && shape.get_collision_layer() & mask != 0)
            .flat_map(solid_faces),
    );
    if faces.is_empty() {
        let drawn = nodes
            .iter()
            .filter_map(|node| node.as_a::<MeshInstance3D>())
            .filter(|drawn| drawn.is_visible_in_tree());
        faces.extend(
            drawn
                .filter_map(|drawn| {
                    Some(triangles(
                        drawn.get_global_transform(),
                        &drawn.get_mesh()?.get_faces(),
                    ))
                })
                .flatten(),
        );
        faces.extend(
            solids()
                .filter(|shape| !shape.is_using_collision())
                .flat_map(solid_faces),
        );
    }
    faces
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
    let corners = || {
        faces
            .iter()
            .flatten()
            .copied()
            .filter(|corner| corner.is_finite())
    };
    let (least, most) = (corners().reduce(Vec3::min)?, corners().reduce(Vec3::max)?);
    Some(Aabb::new(to_godot(least), to_godot(most - least)))
}

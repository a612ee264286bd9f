//! Reading the vertices that a skeleton moves: skinned meshes, and those attached to a bone.

use glam::Affine3A;
use godot::classes::mesh::ArrayType;
use godot::classes::{BoneAttachment3D, Mesh, MeshInstance3D, Skeleton3D, Skin};
use godot::obj::IndexEnum;
use prowl_world::rig::{Influence, Vertex};

use crate::engine::prelude::*;
use crate::tree::agents::agent_of;

/// A bone, and the transform from a mesh's space to the bone's.
type Bind = (usize, Affine3A);

enum Binding {
    Skinned(Gd<Skin>),
    Rigid(Bind),
}

/// Changes whenever a mesh is added, removed, replaced, shown or hidden.
pub fn mesh_ids(skeleton: &Gd<Skeleton3D>) -> Vec<InstanceId> {
    meshes(skeleton)
        .iter()
        .map(|(mesh, _)| mesh.instance_id())
        .collect()
}

pub fn vertices(skeleton: &Gd<Skeleton3D>) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for (mesh, binding) in meshes(skeleton) {
        for surface in 0..mesh.get_surface_count() {
            let arrays = mesh.surface_get_arrays(surface);
            let points: PackedVector3Array = channel(&arrays, ArrayType::VERTEX);
            let points = points.as_slice();
            match &binding {
                Binding::Rigid(bind) => {
                    let vertex = |&at| Vertex::from_iter([pull(bind, 1.0, at)]);
                    vertices.extend(points.iter().map(vertex));
                }
                Binding::Skinned(skin) => {
                    vertices.extend(skinned(points, &arrays, &binds(skin, skeleton)));
                }
            }
        }
    }
    vertices
}

/// Where each skinned bone was when the mesh was bound to it.
pub fn bind_pose(skeleton: &Gd<Skeleton3D>) -> Vec<(usize, Affine3A)> {
    let skins = meshes(skeleton)
        .into_iter()
        .filter_map(|(_, binding)| match binding {
            Binding::Skinned(skin) => Some(binds(&skin, skeleton)),
            Binding::Rigid(_) => None,
        });
    skins
        .flatten()
        .flatten()
        .map(|(bone, to_bone)| (bone, to_bone.inverse()))
        .collect()
}

fn skinned(points: &[Vector3], arrays: &VarArray, binds: &[Option<Bind>]) -> Vec<Vertex> {
    let joints: PackedInt32Array = channel(arrays, ArrayType::BONES);
    let weights: PackedFloat32Array = channel(arrays, ArrayType::WEIGHTS);
    let each = (joints.len() / points.len().max(1)).max(1);
    let skin = joints
        .as_slice()
        .chunks(each)
        .zip(weights.as_slice().chunks(each));
    let vertex = |(&at, (joints, weights)): (&Vector3, (&[i32], &[f32]))| {
        let pulls = joints
            .iter()
            .zip(weights)
            .filter(|(_, weight)| **weight > 0.0);
        pulls
            .filter_map(|(&joint, &weight)| {
                Some(pull(binds.get(joint as usize)?.as_ref()?, weight, at))
            })
            .collect()
    };
    points.iter().zip(skin).map(vertex).collect()
}

fn pull(&(bone, to_bone): &Bind, weight: f32, at: Vector3) -> Influence {
    Influence {
        bone,
        weight,
        position: to_bone.transform_point3(to_core(at)),
    }
}

/// One of a surface's arrays, which is empty if it has none.
pub fn channel<T: FromGodot + Default>(arrays: &VarArray, kind: ArrayType) -> T {
    arrays
        .get(kind.to_index())
        .and_then(|array| array.try_to().ok())
        .unwrap_or_default()
}

fn binds(skin: &Gd<Skin>, skeleton: &Gd<Skeleton3D>) -> Vec<Option<Bind>> {
    let bind = |index| {
        let bone = usize::try_from(bone_of(skin, index, skeleton)).ok()?;
        Some((bone, affine(skin.get_bind_pose(index))))
    };
    (0..skin.get_bind_count()).map(bind).collect()
}

/// The bone that a bind of `skin` follows, or -1.
pub fn bone_of(skin: &Gd<Skin>, bind: i32, skeleton: &Gd<Skeleton3D>) -> i32 {
    match skin.get_bind_name(bind) {
        name if name.is_empty() => skin.get_bind_bone(bind),
        name => skeleton.find_bone(&GString::from(&name)),
    }
}

fn meshes(skeleton: &Gd<Skeleton3D>) -> Vec<(Gd<Mesh>, Binding)> {
    let node = skeleton.clone().upcast::<Node>();
    let model = agent_of(&node).unwrap_or(node);
    descendants_of::<MeshInstance3D>(&model)
        .filter(|instance| instance.is_visible())
        .filter_map(|instance| Some((instance.get_mesh()?, binding(&instance, skeleton)?)))
        .collect()
}

fn binding(instance: &Gd<MeshInstance3D>, skeleton: &Gd<Skeleton3D>) -> Option<Binding> {
    let driver = node_at(&instance.clone().upcast(), &instance.get_skeleton_path());
    if driver.is_some_and(|driver| driver.instance_id() == skeleton.instance_id()) {
        return instance
            .get_skin_reference()?
            .get_skin()
            .map(Binding::Skinned);
    }
    let mut to_bone = Transform3D::IDENTITY;
    let mut node = instance.clone().upcast::<Node3D>();
    while node.is_visible() {
        if let Ok(attachment) = node.clone().try_cast::<BoneAttachment3D>() {
            let bone = usize::try_from(attachment.get_bone_idx()).ok()?;
            let is_ours = attachment.get_skeleton().as_ref() == Some(skeleton);
            return is_ours.then(|| Binding::Rigid((bone, affine(to_bone))));
        }
        to_bone = node.get_transform() * to_bone;
        node = node.get_parent_node_3d()?;
    }
    None
}

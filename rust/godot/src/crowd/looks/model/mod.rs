//! Baking an animated model into a mesh that a shader poses, so that a `MultiMesh` can animate it.

mod material;
mod poses;

use godot::classes::base_material_3d::Flags;
use godot::classes::mesh::{ArrayCustomFormat, ArrayFormat, ArrayType, PrimitiveType};
use godot::classes::{
    Animation, ArrayMesh, BaseMaterial3D, BoneAttachment3D, CapsuleMesh, ImporterMesh, Material,
    Mesh, MeshInstance3D, Skeleton3D,
};
use prowl_crowd::Clip;

use crate::engine::prelude::*;
use crate::world::rig::skin::{bone_of, channel};

/// What a 3D crowd's properties say of its looks.
pub struct ModelDesign {
    pub model: Option<Gd<PackedScene>>,
    /// From what trees say to the model's clips.
    pub names: Dictionary<StringName, StringName>,
    /// A member's radius and height, in metres.
    pub size: (f32, f32),
    /// Whether it casts shadows, and its LOD bias.
    pub style: (bool, f32),
}

/// A model, ready to be drawn many times.
pub struct PosedMesh {
    pub mesh: Gd<Mesh>,
    /// Metres from a member's feet within which all of it stays.
    pub reach: f32,
}

/// Something that moves vertices: a bone, or with `None` the model as a whole.
struct Joint {
    bone: Option<usize>,
    /// From the mesh's space to the bone's or the model's.
    binding: Transform3D,
}

impl ModelDesign {
    /// The clips are in the order that the shader numbers them. They time a member's blows, so a server
    /// whose export has stripped the meshes still has them.
    pub(super) fn bake(&self, owner: &str) -> (Option<PosedMesh>, Vec<Clip>) {
        let (mut mesh, mut clips) = (None, Vec::new());
        if let Some(model) = self.model.as_ref().and_then(|model| model.instantiate()) {
            let animations = poses::named_clips(&model, &self.names);
            clips.extend(animations.iter().map(poses::clip_of));
            mesh = PosedMesh::bake(&model, &animations, owner);
            if component::<MeshInstance3D>(&model, Among::Subtree).is_none() {
                godot_warn!("{owner}: its model has no MeshInstance3D, so members are capsules.");
            }
            model.free();
        }
        (mesh.or_else(|| PosedMesh::capsule(self.size, owner)), clips)
    }
}

impl PosedMesh {
    /// Bakes `model`, unless it has no triangles.
    fn bake(model: &Gd<Node>, animations: &[(String, Gd<Animation>)], owner: &str) -> Option<Self> {
        let skeleton = component::<Skeleton3D>(model, Among::Subtree);
        let (mut mesh, mut joints, mut materials) = (ArrayMesh::new_gd(), Vec::new(), Vec::new());
        let mut reach = 0.0_f32;
        let parts = family(model).filter_map(|node| node.as_a::<MeshInstance3D>());
        for part in parts.filter(|part| part.is_visible()) {
            let Some(source) = part.get_mesh() else {
                continue;
            };
            let (own, placed) = (joints.len(), placement(part.clone().upcast()));
            let (bounds, scale) = (placed * source.get_aabb(), placed.basis.col_a().length());
            reach = reach.max(bounds.position.abs().coord_max(bounds.end().abs()).length());
            joints.extend(joints_of(&part, skeleton.as_ref()));
            for surface in 0..source.get_surface_count() {
                let is_solid = source.clone().try_cast::<ArrayMesh>().map_or(true, |mesh| {
                    mesh.surface_get_primitive_type(surface) == PrimitiveType::TRIANGLES
                });
                let material = part.get_active_material(surface);
                let (arrays, pulls) = (source.surface_get_arrays(surface), own..joints.len());
                if is_solid
                    && add_surface(&mut mesh, &arrays, pulls, material.as_ref(), scale).is_some()
                {
                    materials.push(material);
                }
            }
        }
        if materials.is_empty() {
            return None;
        }
        let poses = poses::bake(skeleton.as_ref(), &joints, animations)?;
        let uniforms = [
            ("poses", poses.texture.to_variant()),
            ("clips", poses.rows.to_variant()),
        ];
        for (surface, source) in (0..).zip(materials) {
            mesh.surface_set_material(surface, &material::posed_like(source, &uniforms, owner));
        }
        Some(Self {
            mesh: mesh.upcast(),
            // A clip may stretch it, or lay it down.
            reach: 1.5 * reach,
        })
    }

    /// A capsule, for a crowd that has no model yet.
    fn capsule((radius, height): (f32, f32), owner: &str) -> Option<Self> {
        let mut capsule = CapsuleMesh::new_gd();
        capsule.set_radius(radius.max(0.01));
        capsule.set_height(height.max(0.01));
        capsule.set_radial_segments(8);
        capsule.set_rings(1);
        let mut model = MeshInstance3D::new_alloc();
        model.set_position(Vector3::UP * capsule.get_height() / 2.0);
        model.set_mesh(&capsule);
        let baked = Self::bake(&model.clone().upcast(), &[], owner);
        model.free();
        baked
    }
}

fn lineage(node: Gd<Node3D>) -> impl Iterator<Item = Gd<Node3D>> {
    std::iter::successors(Some(node), |node| node.get_parent()?.try_cast().ok())
}

/// From a node's space to that of the model's parent.
pub(super) fn placement(node: Gd<Node3D>) -> Transform3D {
    lineage(node).fold(Transform3D::IDENTITY, |inner, node| {
        node.get_transform() * inner
    })
}

/// The joint that carries a part's unskinned vertices, and then those of its skin.
fn joints_of(part: &Gd<MeshInstance3D>, skeleton: Option<&Gd<Skeleton3D>>) -> Vec<Joint> {
    let place = placement(part.clone().upcast());
    let fixed = || Joint {
        bone: None,
        binding: place,
    };
    let Some(skeleton) = skeleton else {
        return vec![fixed()];
    };
    let on_bone = |bone: i32, binding| {
        (0..skeleton.get_bone_count())
            .contains(&bone)
            .then_some(Joint {
                bone: Some(bone as usize),
                binding,
            })
    };
    let holder =
        lineage(part.clone().upcast()).find_map(|node| node.try_cast::<BoneAttachment3D>().ok());
    let held = holder.and_then(|holder| {
        on_bone(
            skeleton.find_bone(&holder.get_bone_name()),
            placement(holder.upcast()).affine_inverse() * place,
        )
    });
    let skin = part
        .get_skin()
        .or_else(|| skeleton.clone().create_skin_from_rest_transforms());
    let bound = skin.iter().flat_map(|skin| {
        (0..skin.get_bind_count()).map(move |bind| {
            let bone = bone_of(skin, bind, skeleton);
            on_bone(bone, skin.get_bind_pose(bind)).unwrap_or_else(fixed)
        })
    });
    std::iter::once(held.unwrap_or_else(fixed))
        .chain(bound)
        .collect()
}

/// Copies a surface, with its skin and colours in the custom attributes.
fn add_surface(
    mesh: &mut Gd<ArrayMesh>,
    source: &VarArray,
    joints: std::ops::Range<usize>,
    material: Option<&Gd<Material>>,
    scale: f32,
) -> Option<()> {
    let array = |kind: ArrayType| source.get(kind.ord() as usize).unwrap_or_default();
    let count = channel::<PackedVector3Array>(source, ArrayType::VERTEX).len();
    (count > 0).then_some(())?;
    let bones: PackedInt32Array = channel(source, ArrayType::BONES);
    let weights: PackedFloat32Array = channel(source, ArrayType::WEIGHTS);
    let standard = material.and_then(|material| material.as_a::<BaseMaterial3D>());
    let painted = standard.filter(|material| material.get_flag(Flags::ALBEDO_FROM_VERTEX_COLOR));
    let mut colours: PackedColorArray = channel(source, ArrayType::COLOR);
    match painted {
        None => colours.clear(),
        Some(material) if material.get_flag(Flags::SRGB_VERTEX_COLOR) => colours
            .as_mut_slice()
            .iter_mut()
            .for_each(|one| *one = one.srgb_to_linear()),
        Some(_) => {}
    }

    let (mut custom, each): ([Vec<f32>; 3], _) =
        (Default::default(), bones.len().min(weights.len()) / count);
    for vertex in 0..count {
        let pull = |at: usize| (joints.start + 1 + bones[at].max(0) as usize, weights[at]);
        let pulls = (vertex * each..(vertex + 1) * each).map(pull);
        let mut pulls: Vec<_> = pulls
            .filter(|(joint, weight)| joints.contains(joint) && *weight > 0.0)
            .collect();
        pulls.sort_by(|a, b| b.1.total_cmp(&a.1));
        if pulls.is_empty() {
            pulls.push((joints.start, 1.0));
        }
        pulls.resize(4, (joints.start, 0.0));
        let total: f32 = pulls.iter().map(|pull| pull.1).sum();
        custom[0].extend(pulls.iter().map(|pull| pull.0 as f32));
        custom[1].extend(pulls.iter().map(|pull| pull.1 / total));
        let colour = colours.get(vertex).unwrap_or(Color::WHITE);
        custom[2].extend([colour.r, colour.g, colour.b, colour.a]);
    }

    let mut arrays = VarArray::new();
    arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
    for kind in [
        ArrayType::VERTEX,
        ArrayType::NORMAL,
        ArrayType::TANGENT,
        ArrayType::TEX_UV,
        ArrayType::INDEX,
    ] {
        arrays.set(kind.ord() as usize, &array(kind));
    }
    let levels = levels_of_detail(&arrays.duplicate_shallow(), scale);
    let mut format = 0;
    let shifts = [
        ArrayFormat::CUSTOM0_SHIFT,
        ArrayFormat::CUSTOM1_SHIFT,
        ArrayFormat::CUSTOM2_SHIFT,
    ];
    for ((values, shift), index) in custom
        .into_iter()
        .zip(shifts)
        .zip(ArrayType::CUSTOM0.ord() as usize..)
    {
        arrays.set(index, &PackedFloat32Array::from(values).to_variant());
        format |= (ArrayCustomFormat::RGBA_FLOAT.ord() as u64) << shift.ord();
    }
    mesh.add_surface_from_arrays_ex(PrimitiveType::TRIANGLES, &arrays)
        .lods(&levels)
        .flags(ArrayFormat::from_ord(format))
        .done();
    Some(())
}

/// Coarser sets of a surface's triangles, by the metres that each strays from it at this `scale`.
fn levels_of_detail(arrays: &VarArray, scale: f32) -> VarDictionary {
    let mut levels = VarDictionary::new();
    if channel::<PackedInt32Array>(arrays, ArrayType::INDEX).is_empty() {
        return levels;
    }
    let mut importer = ImporterMesh::new_gd();
    importer.add_surface(PrimitiveType::TRIANGLES, arrays);
    importer.generate_lods(60.0, 25.0, &VarArray::new());
    let vertices = |arrays: &VarArray| channel::<PackedVector3Array>(arrays, ArrayType::VERTEX);
    if vertices(&importer.get_surface_arrays(0)) == vertices(arrays) {
        for level in 0..importer.get_surface_lod_count(0) {
            let strays = importer.get_surface_lod_size(0, level) * scale;
            levels.set(strays, &importer.get_surface_lod_indices(0, level));
        }
    }
    levels
}

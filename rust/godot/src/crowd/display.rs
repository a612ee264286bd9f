//! Drawing a crowd as one `MultiMesh`.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::InternalMode;
use godot::classes::{Mesh, MultiMesh, MultiMeshInstance3D};
use prowl_crowd::FLOATS_PER_MEMBER;
use prowl_world::navmesh::NavMesh;

use crate::engine::prelude::*;

/// Room is made for this many members at a time.
const BLOCK: usize = 256;

pub struct Display {
    instance: Gd<MultiMeshInstance3D>,
    pub multimesh: Gd<MultiMesh>,
    buffer: PackedFloat32Array,
}

impl Display {
    /// Adds it to `crowd`, hidden from scripts that list its children.
    pub fn new(mut crowd: Gd<Node3D>) -> Self {
        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_use_custom_data(true);
        let mut instance = MultiMeshInstance3D::new_alloc();
        instance.set_name("Members");
        instance.set_as_top_level(true);
        instance.set_multimesh(&multimesh);
        crowd
            .add_child_ex(&instance)
            .internal(InternalMode::BACK)
            .done();
        Self {
            instance,
            multimesh,
            buffer: PackedFloat32Array::new(),
        }
    }

    pub fn set_mesh(&mut self, mesh: &Gd<Mesh>) {
        self.multimesh.set_mesh(mesh);
    }

    /// With bounds given, the engine does not work them out from every member on every frame.
    pub fn set_bounds(&mut self, ground: &NavMesh, height: f32) {
        let (least, most) = ground.bounds();
        self.multimesh.set_custom_aabb(
            Aabb::new(to_godot(least), to_godot(most - least)).grow(2.0 * height.max(1.0)),
        );
    }

    pub fn set_casts_shadows(&mut self, casts: bool) {
        let setting = if casts {
            ShadowCastingSetting::ON
        } else {
            ShadowCastingSetting::OFF
        };
        if self.instance.is_instance_valid() && self.instance.get_cast_shadows_setting() != setting
        {
            self.instance.set_cast_shadows_setting(setting);
        }
    }

    /// Where to write at least `count` members.
    pub fn rows(&mut self, count: usize) -> &mut [f32] {
        let room = self.buffer.len() / FLOATS_PER_MEMBER;
        if count > room || room > 2 * count + BLOCK {
            self.buffer
                .resize(count.next_multiple_of(BLOCK) * FLOATS_PER_MEMBER);
        }
        self.buffer.as_mut_slice()
    }

    /// Draws the first `count` rows.
    pub fn show(&mut self, count: usize) {
        let room = (self.buffer.len() / FLOATS_PER_MEMBER) as i32;
        if self.multimesh.get_instance_count() != room {
            self.multimesh.set_visible_instance_count(0);
            self.multimesh.set_instance_count(room);
        }
        if room > 0 {
            self.multimesh.set_buffer(&self.buffer);
            self.multimesh.set_visible_instance_count(count as i32);
        }
    }
}

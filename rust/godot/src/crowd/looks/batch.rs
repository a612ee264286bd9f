//! One `MultiMesh`, and the numbers that are handed to it.

use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{Mesh, MultiMesh};

use crate::engine::prelude::*;

/// Room is made for this many members at a time.
const BLOCK: usize = 32;

/// `T` is the class of the node that shows it.
pub(super) struct Batch<T: GodotClass> {
    node: Gd<T>,
    pub multimesh: Gd<MultiMesh>,
    buffer: PackedFloat32Array,
    /// The numbers for each member.
    width: usize,
    shown: usize,
}

impl<T: Inherits<Node>> Batch<T> {
    /// `node` is put among those that the crowd has yet to `adopt`.
    pub fn new(node: Gd<T>, adopt: &mut Vec<Gd<Node>>, format: TransformFormat) -> Self {
        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(format);
        multimesh.set_use_custom_data(true);
        let mut plain = node.clone().upcast::<Node>();
        plain.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        plain.set("multimesh", &multimesh.to_variant());
        adopt.push(plain);
        Self {
            node,
            multimesh,
            buffer: PackedFloat32Array::new(),
            width: 1,
            shown: 0,
        }
    }

    /// Unless a script has freed it.
    pub fn node(&self) -> Option<Gd<T>> {
        self.node.is_instance_valid().then(|| self.node.clone())
    }

    /// `width` is how many numbers a member has, with its colour if it `has_colours`.
    pub fn set_mesh(&mut self, mesh: &Gd<Mesh>, has_colours: bool, width: usize) {
        self.multimesh.set_visible_instance_count(0);
        self.multimesh.set_instance_count(0);
        self.multimesh.set_use_colors(has_colours);
        self.multimesh.set_mesh(mesh);
        (self.buffer, self.width, self.shown) = (PackedFloat32Array::new(), width, 0);
    }

    /// Has room for at least `count` members from now on, and not for very many more.
    pub fn fit(&mut self, count: usize) {
        let room = self.buffer.len() / self.width;
        if count > room || room > 2 * count + 2 * BLOCK {
            (self.buffer).resize((count + count / 8).next_multiple_of(BLOCK) * self.width);
        }
    }

    pub fn rows(&mut self) -> &mut [f32] {
        self.buffer.as_mut_slice()
    }

    /// Draws the first `count` rows. With `bounds` given, the engine does not work them out from every member.
    pub fn show(&mut self, count: usize, bounds: Aabb) {
        if count > 0 {
            let room = (self.buffer.len() / self.width) as i32;
            if self.multimesh.get_instance_count() != room {
                self.multimesh.set_visible_instance_count(0);
                self.multimesh.set_instance_count(room);
            }
            self.multimesh.set_custom_aabb(bounds);
            self.multimesh.set_buffer(&self.buffer);
        }
        if count > 0 || self.shown > 0 {
            self.multimesh.set_visible_instance_count(count as i32);
        }
        self.shown = count;
    }
}

//! A door at work: opening it, and its swing on each frame.

use prowl_world::rooms::DoorId;

use super::traffic::can_act;
use super::{ARCHWAY, DoorNode, HINGED, SharedDoor, fit};
use crate::engine::prelude::*;
use crate::world::rooms::bodies::is_body_in;
use crate::world::rooms::graph_node_of;
use crate::world::rooms::leaves::{Leaves, Pose};
use crate::world::rooms::saving::admit_newcomers;

impl DoorNode {
    pub(crate) fn open_for(mut self, by: Option<Gd<Node>>) -> bool {
        let mut door = self.bind_mut();
        let description = door.describe();
        let body = (by.as_ref().and_then(Spatial::of))
            .filter(|body| body.is_present() && body.dimension() == door.spatial.dimension());
        let from_front = body.is_none_or(|by| description.doorway.depth_of(by.origin()) >= 0.0);
        let admits = description.admits(from_front, |group| {
            by.as_ref().is_some_and(|by| by.is_in_group(group))
        });
        let was_open = door.is_open();
        if admits {
            if door.locked {
                door.set_locked(false);
            }
            if !was_open {
                door.opener = by.as_ref().map(id_of);
            }
            door.swing.open(from_front);
            door.is_close_due = false;
            door.apply_state();
        }
        drop(door);
        if !was_open {
            self.node()
                .emit_signal(if admits { "opened" } else { "rattled" }, &[]);
        }
        admits
    }

    pub(super) fn advance(mut self) {
        let (mut this, node) = (self.node(), self.spatial());
        if self.bind().is_newcomer {
            graph_node_of(&this).iter().for_each(admit_newcomers);
            self.bind_mut().is_newcomer = false;
        }
        let delta = this.get_physics_process_delta_time();
        let has_adopted = !self.bind().adopted.is_empty();
        if has_adopted && (self.follow_adopted(delta) || !this.is_instance_valid()) {
            return;
        }
        let mut door = self.bind_mut();
        let (doorway, swing_time, close_after) =
            (door.doorway(), door.swing_time, door.close_after);
        door.holders.retain(can_act);
        let is_held = door.holders.current().is_some();
        if !is_held && std::mem::take(&mut door.is_close_due) {
            door.swing.close();
        }
        door.swing
            .advance(delta as f32, swing_time, close_after, || {
                is_held || is_body_in(&node, &doorway)
            });
        let pose = Pose {
            kind: door.kind,
            swing: door.swing,
            width: door.width,
            angle: door.swing_degrees.to_radians(),
            open_layer: door.open_layer,
        };
        door.publish_state();
        let (leaves, is_close_due) = (door.leaves.take(), door.is_close_due);
        let has_moved = std::mem::take(&mut door.has_moved);
        drop(door);

        let is_idle = pose.swing.is_at_rest(close_after) && !is_close_due && !has_adopted;
        let is_shut = pose.swing.openness() == 0.0;
        if pose.kind == ARCHWAY || is_shut && is_idle {
            this.set_physics_process_internal(false);
        }
        if pose.kind == ARCHWAY {
            return;
        }
        if !is_shut {
            let mut leaves = leaves.unwrap_or_else(|| Leaves::release(&this));
            let is_undisturbed = leaves.show(&node, pose);
            self.bind_mut().leaves = Some(leaves);
            if is_undisturbed && is_idle && !has_moved {
                this.set_physics_process_internal(false);
                self.bind().membership.doze(node.origin(), pose.reach());
            }
        } else if let Some(mut leaves) = leaves {
            if leaves.slip_shut() {
                self.bind_mut().leaves = Some(leaves);
                return this.set_physics_process_internal(true);
            }
            leaves.restore(&node, pose.kind);
            this.emit_signal("closed", &[]);
        }
    }
}

impl SharedDoor {
    /// Tells the building how the door stands, and has the leaves follow.
    pub(super) fn apply_state(&mut self) {
        self.publish_state();
        if !is_editor_hint() {
            self.node().set_physics_process_internal(true);
        }
    }

    fn publish_state(&self) {
        let (id, openness) = (DoorId(self.spatial.id()), self.openness());
        self.membership.set_door_state(id, openness, self.locked);
    }

    /// Sizes a ready-made door's parts to the opening.
    pub(super) fn fit_parts(&mut self) {
        if fit::needs_fitting(&self.spatial, self.width, self.height) {
            if let Some(leaves) = self.leaves.take() {
                leaves.restore(&self.spatial, HINGED);
            }
            fit::fit(&self.spatial, self.width, self.height);
        }
    }
}

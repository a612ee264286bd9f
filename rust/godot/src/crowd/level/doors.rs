//! What a crowd does to a door of either class.

use crate::engine::prelude::*;
use crate::world::rooms::DoorNode;

const DIRECTION: &str = "open_direction";

fn direction_of(door: &Gd<Node>) -> i32 {
    door.get(DIRECTION).try_to().unwrap_or(0)
}

/// Keeps an open door from shutting itself just yet. One that has been told to shut still does.
pub fn keep_open(door: NodeRef) {
    if let Some(mut door) = present::<Node>(door) {
        let direction = direction_of(&door);
        if direction != 0 {
            door.set(DIRECTION, &direction.to_variant());
        }
    }
}

/// Has a door no longer shut itself.
pub fn unhinge(door: NodeRef) {
    if let Some(mut door) = present::<Node>(door) {
        door.set("close_after", &0.0.to_variant());
    }
}

/// Bursts a door open, away from one who stands at `from`. Gives it, unless it was opening already.
pub fn break_open(id: NodeRef, from: Option<Vec3>) -> Option<Gd<Node>> {
    let mut door = present::<Node>(id).filter(|door| direction_of(door) == 0)?;
    let doorway = DoorNode::of(&door)?.bind().doorway();
    let is_in_front = from.is_some_and(|from| doorway.depth_of(from) >= 0.0);
    let away = if is_in_front { -1 } else { 1 };
    unhinge(id);
    door.set("locked", &false.to_variant());
    is_present(&door).then(|| door.set(DIRECTION, &away.to_variant()))?;
    is_present(&door).then_some(door)
}

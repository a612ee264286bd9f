//! A `Door` that works a door of the game's own, and follows what the game does to that.

use godot::classes::{AnimationPlayer, IResource, PackedScene};
use prowl_world::rooms::Doorway;

use super::DoorNode;
use crate::engine::prelude::*;
use crate::tree::properties;
use crate::world::rooms::bodies::caster;

/// Seconds that the game's door may take to open, or to shut.
const PATIENCE: f64 = 4.0;

/// How to work a door scene of your own.
///
/// List one for each such scene in a [RoomGraph]'s [member RoomGraph.bake_own_doors]. A bake then gives each
/// instance a [Door], or in 2D a [Door2D], that opens and shuts it. The scene keeps its scripts, and needs no change.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct DoorControls {
    /// The scene whose instances are doors.
    #[export]
    pub scene: Option<Gd<PackedScene>>,
    /// The method of its root that opens it, with no arguments. It may be one that toggles.
    #[export]
    open_method: StringName,
    /// The method that shuts it.
    #[export]
    close_method: StringName,
    /// For a door with no such methods: the animation that opens it. It is played backwards to shut it.
    #[export]
    animation: StringName,
    /// The property of its root that is true while it is locked, if it has one.
    #[export]
    locked_property: StringName,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for DoorControls {}

/// What a `Door` knows of the game's door.
#[derive(Clone, Copy, Default)]
pub(super) struct Adoption {
    /// How it was last told to stand, or found to.
    is_open: bool,
    /// Seconds for which it may still be on its way there.
    patience: f64,
    was_locked: Option<bool>,
    has_failed: bool,
}

impl DoorNode {
    /// Keeps the two in step. Gives whether this one must wait for the other to get out of the way.
    pub(super) fn follow_adopted(&mut self, delta: f64) -> bool {
        let this = self.node();
        let (path, controls, mut known) = {
            let door = self.bind();
            (door.adopted.clone(), door.controls.clone(), door.adoption)
        };
        let followed = match (node_at(&this, &path), controls) {
            (Some(own), Some(controls)) => follow(self, own, &controls, &mut known, delta),
            (None, _) => Err(format!(
                "there is no node at {path}; clear `adopted`, or bake again"
            )),
            (_, None) => Err("it needs `controls`".to_owned()),
        };
        if let Err(problem) = &followed
            && !std::mem::replace(&mut known.has_failed, true)
        {
            godot_error!(
                "{} cannot work its adopted door: {problem}.",
                describe(&this)
            );
        }
        if this.is_instance_valid() {
            self.bind_mut().adoption = known;
        }
        followed.unwrap_or(false)
    }
}

fn follow(
    door: &mut DoorNode,
    mut own: Gd<Node>,
    controls: &Gd<DoorControls>,
    known: &mut Adoption,
    delta: f64,
) -> Result<bool, String> {
    let lock = controls.bind().locked_property.clone();
    if !lock.is_empty() {
        let is_locked = properties::get(&own.clone().upcast(), &lock.to_string())?.booleanize();
        let wants_lock = door.bind().locked;
        if known.was_locked.replace(is_locked) != Some(is_locked) {
            // Whether locking it shuts it is up to the game.
            let mut door = door.bind_mut();
            let before = (door.swing, door.is_close_due);
            door.turn_lock(is_locked);
            (door.swing, door.is_close_due) = before;
        } else if wants_lock != is_locked {
            own.set(&lock, &wants_lock.to_variant());
        }
    }
    let (doorway, wants_open) = (door.bind().doorway(), door.bind().swing.is_wanted_open());
    let is_clear = is_clear(&door.spatial(), &own, &doorway);
    known.patience -= delta;
    if wants_open != known.is_open {
        (known.is_open, known.patience) = (wants_open, PATIENCE);
        // A method that toggles must not be called on a door that is there already.
        if is_clear != Some(wants_open) {
            work(&own, controls, wants_open)?;
        }
    } else if is_clear == Some(known.is_open) {
        known.patience = 0.0;
    } else if let Some(is_open) = is_clear.filter(|_| known.patience <= 0.0) {
        known.is_open = is_open;
        match is_open {
            true => door.bind_mut().swing.open(true),
            false => door.bind_mut().swing.close(),
        }
    }
    Ok(known.is_open && known.patience > 0.0 && is_clear == Some(false))
}

fn work(own: &Gd<Node>, controls: &Gd<DoorControls>, opens: bool) -> Result<(), String> {
    let (method, animation) = {
        let controls = controls.bind();
        let method = if opens {
            &controls.open_method
        } else {
            &controls.close_method
        };
        (method.clone(), controls.animation.clone())
    };
    if !method.is_empty() {
        if !own.has_method(&method) {
            return Err(properties::no_such(
                "method",
                &method.to_string(),
                &own.clone().upcast(),
                own.get_method_list().iter_shared(),
            ));
        }
        // The script may do anything, so it runs once the door has had its turn.
        own.clone().call_deferred(&method, &[]);
        return Ok(());
    }
    let player =
        descendants_of::<AnimationPlayer>(own).find(|player| player.has_animation(&animation));
    let mut player =
        player.ok_or("its DoorControls name neither a method nor an animation that it has")?;
    match opens {
        true => player.play_ex().name(&animation).done(),
        false => player.play_backwards_ex().name(&animation).done(),
    }
    Ok(())
}

/// Whether the colliders of `own` leave the middle of the doorway free. `None` if that cannot be known.
fn is_clear(door: &Spatial, own: &Gd<Node>, doorway: &Doorway) -> Option<bool> {
    let is_solid = |node: Gd<Node>| is_body(&node) || node.get("use_collision").booleanize();
    let mut cast = caster(door).filter(|_| family(own).any(is_solid))?;
    let is_blocked = |share: f32| {
        let middle = doorway.centre + Vec3::Y + doorway.across() * doorway.width * share;
        let ends = [0.45, -0.45].map(|depth| middle + doorway.normal * depth);
        let mut passed = Array::new();
        loop {
            let hit = cast(ends, &passed)?;
            let collider: Gd<Node> = field_of(&hit, "collider")?;
            if *own == collider || own.is_ancestor_of(&collider) {
                return Some(());
            }
            passed.push(field_of::<Rid>(&hit, "rid")?);
        }
    };
    Some([-0.25, 0.25].into_iter().find_map(is_blocked).is_none())
}

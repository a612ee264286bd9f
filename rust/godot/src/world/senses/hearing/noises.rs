//! Making a noise, and the way that it takes.

use std::cell::RefCell;
use std::rc::Rc;

use prowl_world::senses::{Acoustics, SoundPath};

use super::Ears;
use crate::engine::prelude::*;
use crate::engine::state;
use crate::world::rooms::graph_of;
use crate::world::roster::Group;
use crate::world::station;

/// Godot hides groups whose names start with an underscore.
pub(super) const LISTENERS: &str = "_prowl_listeners";

/// The highest sensitivity that any ears have had, which bounds how far a noise can matter.
#[derive(Default)]
struct Keenest(f32);

/// Is told the subscriber's id, and a noise's source, position and radius.
type OnNoise = fn(InstanceId, &Spatial, Vec3, f32);

/// The nodes of a world, other than sensors, that are told of its every noise.
#[derive(Default)]
struct Subscribers(Vec<(InstanceId, OnNoise)>);

/// Has `on_noise` called with the id of `node` for each noise in its world, or with `None` no longer.
pub(crate) fn subscribe_to_noises(node: &impl Placed, on_noise: Option<OnNoise>) {
    let node = node.spatial();
    let (id, subscribers) = (node.node().instance_id(), subscribers_in(node.world()));
    let subscribers = &mut subscribers.borrow_mut().0;
    subscribers.retain(|(other, _)| *other != id);
    subscribers.extend(on_noise.map(|on_noise| (id, on_noise)));
}

fn subscribers_in(world: Option<InstanceId>) -> Rc<RefCell<Subscribers>> {
    world.map(state::of_world).unwrap_or_default().get()
}

pub(super) fn note_keenness(sensitivity: f32) {
    state::post(move || {
        let keenest = global::<Keenest>();
        let keenest = &mut keenest.borrow_mut().0;
        *keenest = keenest.max(sensitivity);
    });
}

/// Makes a noise that carries `radius` metres in the open. It may run scripts.
pub(crate) fn make_noise(source: &impl Placed, position: Vec3, radius: f32) {
    let source = &source.spatial();
    let is_sound = is_position(position) && AMOUNT.contains(&radius.into());
    let Some(world) = source.world().filter(|_| is_sound) else {
        return;
    };
    for &(id, on_noise) in &subscribers_in(Some(world)).borrow().0 {
        on_noise(id, source, position, radius);
    }
    let listeners = Group {
        name: &LISTENERS.into(),
        around: source,
        world,
    };
    let reach = radius * global::<Keenest>().borrow().0;
    for (listener, _) in listeners.near_now(position, reach) {
        // An earlier listener's handlers may have freed either of them.
        if let Some(ears) = station::part_in::<Ears>(listener).filter(|_| source.is_present()) {
            ears.listen(source, position, radius);
        }
    }
}

/// The way from one point to another in the building that `node` is in.
pub(crate) fn trace(
    node: &Gd<Node>,
    acoustics: Acoustics,
    from: Vec3,
    to: Vec3,
    limit: f32,
) -> Option<SoundPath> {
    acoustics.trace(graph_of(node).as_deref(), from, to, limit)
}

//! The `NpcCrowd3D` class: its properties. Scripts' calls are in [`calls`], and its step in [`frame`].

mod calls;
mod events;
mod frame;

use std::sync::Arc;

use prowl_crowd::{Clip, Clips, Crowd, SenseKeys, Settings, Workers};
use prowl_tree::runtime::Program;

use super::display::Display;
use super::roster;
use crate::engine::prelude::*;
use crate::tree::blackboard::Blackboard;
use crate::tree::resource::BehaviourTreeResource;
use crate::world::senses::subscribe_to_noises;

/// The most members in one crowd.
const MOST_MEMBERS: usize = 1_000_000;

/// Thousands of monsters that run one behaviour tree, with no node for each.
///
/// Members walk on the level's navmesh, keep apart, look for the [member target_group], and are
/// drawn as one animated [MultiMesh]. They have no colliders: find them with [method intersect_ray]
/// or [method find_members]. Each is known by a number, which is never 0 and never used twice.
///
/// A tree with nodes that need scripts, doors or a node of the agent's own is refused, with an error
/// that names them.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct NpcCrowd3D {
    /// The tree that every member runs. Left empty, it is the ready-made `horde.bt.ron`.
    #[export]
    #[var(set = set_behaviour)]
    behaviour: Option<Gd<BehaviourTreeResource>>,
    /// A board whose keys all members share. They see each other's writes on their next tick.
    #[export]
    #[var(get = get_blackboard, set = assign_blackboard)]
    blackboard: Option<Gd<Blackboard>>,
    /// Setting it adds or removes members until so many are alive, as soon as there is a navmesh.
    /// The dead are not replaced.
    #[export(range = (0.0, 10000.0, 1.0, or_greater))]
    #[var(set = set_count)]
    count: i64,
    /// How far from this node [member count] scatters them.
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 20.0)]
    spawn_radius: f32,
    /// Fixes every random choice, if it is set before the first member. With 0 they follow Godot's global `seed`.
    #[export]
    random_seed: i64,

    /// A scene with meshes, and perhaps a [Skeleton3D] and an [AnimationPlayer], that faces -Z.
    /// Left empty, members are capsules.
    #[export_group(name = "Looks")]
    #[export]
    #[var(set = set_model)]
    model: Option<Gd<PackedScene>>,
    /// From the names that trees use to the model's clips. A name with no entry plays the clip of the
    /// same name, in any case. `idle`, `walk`, `run` and `death` play by themselves.
    #[export]
    #[var(set = set_clips)]
    clips: Dictionary<StringName, StringName>,
    /// The speed that the walk was made for.
    #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 1.2)]
    walk_clip_speed: f32,
    /// The speed that the run was made for.
    #[export(range = (0.1, 10.0, 0.01, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = 4.0)]
    run_clip_speed: f32,
    /// Whether members cast shadows, for which they are all drawn again.
    #[export]
    cast_shadows: bool,

    /// How fast a member goes at a pace of 1.
    #[export_group(name = "Body")]
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = Settings::default().speed)]
    speed: f32,
    /// The room that a member keeps around its middle.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Settings::default().radius)]
    radius: f32,
    /// From its feet to the top of its head.
    #[export(range = (0.1, 4.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Settings::default().height)]
    height: f32,
    /// The layers of the navigation regions that members walk on.
    #[export(flags_3d_navigation)]
    #[init(val = 1)]
    navigation_layers: u32,
    /// The damage that kills a member. With 0, nothing does.
    #[export(range = (0.0, 1000.0, 1.0, or_greater))]
    #[var(set)]
    #[init(val = Settings::default().max_health)]
    max_health: f32,
    /// How long the dead lie before they are removed.
    #[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Settings::default().corpse_time)]
    corpse_time: f32,
    /// The method that a blow calls on its target, with the damage, if the target has it. Leave it
    /// empty to rely on [signal blow_landed] alone.
    #[export]
    #[init(val = "take_damage".into())]
    damage_method: StringName,

    /// The group whose members are looked for. Each monster takes the nearest that it sees.
    #[export_group(name = "Sight")]
    #[export]
    #[init(val = "player".into())]
    target_group: StringName,
    /// The distance within which a target is noticed. It is lost at a quarter more.
    #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Settings::default().sight_range)]
    sight_range: f32,
    /// The full angle of sight.
    #[export(range = (0.0, 360.0, 1.0, degrees))]
    #[var(set)]
    #[init(val = 360.0)]
    field_of_view: f32,
    /// The time for which a target still counts as seen once it is hidden.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Settings::default().sight_memory)]
    sight_memory: f32,
    /// The height above a target's origin at which it is looked for. While it is left as it is,
    /// it is fitted to the target's collision shape.
    #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Settings::default().target_height)]
    target_height: f32,
    /// The physics layers that block sight.
    #[export(flags_3d_physics)]
    #[init(val = 1)]
    sight_mask: u32,

    /// The time between a member's ticks. Members take turns, so each frame costs the same.
    #[export_group(name = "Costs")]
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Settings::default().tick_interval)]
    tick_interval: f32,
    /// Farther than this from every target, a member ticks less often. 0 turns that off.
    #[export(range = (0.0, 200.0, 1.0, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = Settings::default().slow_distance)]
    slow_distance: f32,
    /// The time between ticks at twice [member slow_distance] and beyond.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Settings::default().far_tick_interval)]
    far_tick_interval: f32,
    /// Farther than this from every target, a member neither ticks nor walks. 0 turns that off.
    #[export(range = (0.0, 500.0, 1.0, or_greater, suffix = "m"))]
    #[var(set)]
    sleep_distance: f32,
    /// The most sight rays in a frame. Members share them, and the rest wait their turn.
    #[export(range = (1.0, 1024.0, 1.0, or_greater))]
    #[init(val = Settings::default().ray_budget as u32)]
    ray_budget: u32,
    /// The most path searches in a frame. 0 is one for each hundred members, and at least 32.
    #[export(range = (0.0, 1024.0, 1.0, or_greater))]
    path_budget: u32,
    /// The most threads that share the work. 0 is one for each processor, up to 8. The result is
    /// the same with any number.
    #[export(range = (0.0, 64.0, 1.0))]
    threads: u32,

    /// The key for the target that was last seen. A key that the tree does not declare is not written.
    #[export_group(name = "Blackboard Keys")]
    #[export]
    #[init(val = "target".into())]
    target_key: StringName,
    /// The key for whether a target is seen.
    #[export]
    #[init(val = "sees_target".into())]
    seen_key: StringName,
    /// The key for where a target was last seen.
    #[export]
    #[init(val = "last_seen_position".into())]
    position_key: StringName,
    /// The key for whether a noise was heard in the last second.
    #[export]
    #[init(val = "heard_noise".into())]
    heard_key: StringName,
    /// The key for where that noise was.
    #[export]
    #[init(val = "noise_position".into())]
    noise_position_key: StringName,
    /// The key for a member's health, from 1 (unharmed) to 0 (dead).
    #[export]
    #[init(val = "health".into())]
    health_key: StringName,

    /// `None` until it has had a tree that it can run.
    crowd: Option<Crowd>,
    /// The tree in use, once it has been looked for.
    resource: Option<Option<Gd<BehaviourTreeResource>>>,
    /// The newest version of it that was taken or refused.
    last_program: Option<Arc<Program>>,
    /// A [member count] that has yet to be met.
    wanted: Option<usize>,
    /// `None` while the model has yet to be baked.
    baked_clips: Option<Vec<Clip>>,
    display: Option<Display>,
    /// With the [member threads] that they were asked for by.
    workers: Option<(u32, Arc<Workers>)>,
    costs: roster::Costs,
    warnings: frame::Warnings,
    base: Base<Node3D>,
}

number_setters!(NpcCrowd3D {
    spawn_radius: f32,
    walk_clip_speed: f32,
    run_clip_speed: f32,
    speed: f32,
    radius: f32,
    height: f32,
    max_health: f32,
    corpse_time: f32,
    sight_range: f32,
    field_of_view: f32 in 0.0..=360.0,
    sight_memory: f32,
    target_height: f32,
    tick_interval: f32,
    slow_distance: f32,
    far_tick_interval: f32,
    sleep_distance: f32,
});

node_setters!(NpcCrowd3D {
    blackboard: Blackboard
});

#[godot_api]
impl INode3D for NpcCrowd3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE => {
                roster::enter(node_ref(&self.to_gd()));
                self.base_mut().set_physics_process_internal(true);
            }
            Node3DNotification::ENTER_WORLD => subscribe_to_noises(&*self.base(), Some(Self::hear)),
            Node3DNotification::EXIT_WORLD => subscribe_to_noises(&*self.base(), None),
            Node3DNotification::READY => _ = self.prepared(),
            Node3DNotification::EXIT_TREE => roster::leave(node_ref(&self.to_gd())),
            Node3DNotification::INTERNAL_PHYSICS_PROCESS if !crate::engine::state::is_manual() => {
                step_unbound(self, |this| {
                    let delta = this.get_physics_process_delta_time();
                    Self::advance(this, delta);
                });
            }
            _ => {}
        }
    }
}

#[godot_api]
impl NpcCrowd3D {
    /// A member's swing has hit `target`.
    #[signal]
    fn blow_landed(member: i64, target: Gd<Node>, damage: f64);

    /// A member's health has run out. It can be asked about for [member corpse_time] more.
    #[signal]
    fn member_died(member: i64);

    /// A member's tree ran a `SendSignal`. `value` is null if that has none.
    #[signal]
    fn signal_sent(member: i64, name: StringName, value: Variant);

    /// A member's tree ran a `PlaySound`. Members have no audio players, so play it yourself.
    #[signal]
    fn sound_requested(member: i64, sound: StringName);

    #[func]
    fn set_behaviour(&mut self, behaviour: Option<Gd<BehaviourTreeResource>>) {
        (self.behaviour, self.resource) = (behaviour, None);
    }

    #[func]
    fn get_blackboard(&self) -> Option<Gd<Blackboard>> {
        living(&self.blackboard)
    }

    #[func]
    fn set_count(&mut self, count: i64) {
        let range = 0.0..=MOST_MEMBERS as f64;
        if accepts_number(&self.to_gd(), "count", count as f64, range) {
            (self.count, self.wanted) = (count, Some(count as usize));
        }
    }

    #[func]
    fn set_model(&mut self, model: Option<Gd<PackedScene>>) {
        (self.model, self.baked_clips) = (model, None);
    }

    #[func]
    fn set_clips(&mut self, clips: Dictionary<StringName, StringName>) {
        (self.clips, self.baked_clips) = (clips, None);
    }
}

impl NpcCrowd3D {
    fn assign_blackboard(&mut self, node: Option<Gd<Blackboard>>) {
        self.blackboard = node;
    }

    fn hear(id: InstanceId, source: &Spatial, position: glam::Vec3, radius: f32) {
        if let Some(mut this) = lookup::<Self>(id)
            && let Some(crowd) = this.bind_mut().crowd_mut()
        {
            crowd.make_noise(Some(NodeRef(source.id())), position, radius);
        }
    }

    /// Its members, once it has a tree that it can run.
    pub(crate) fn crowd_mut(&mut self) -> Option<&mut Crowd> {
        self.crowd.as_mut()
    }

    fn settings(&self) -> Settings {
        Settings {
            speed: self.speed,
            radius: self.radius,
            height: self.height,
            max_health: self.max_health,
            corpse_time: self.corpse_time,
            target_group: self.target_group.to_string(),
            sight_range: self.sight_range,
            field_of_view: self.field_of_view.to_radians(),
            sight_memory: self.sight_memory,
            target_height: self.target_height,
            tick_interval: self.tick_interval,
            slow_distance: self.slow_distance,
            far_tick_interval: self.far_tick_interval,
            sleep_distance: self.sleep_distance,
            ray_budget: self.ray_budget as usize,
            path_budget: self.path_budget as usize,
            clips: Clips::new(
                self.baked_clips.clone().unwrap_or_default(),
                self.walk_clip_speed,
                self.run_clip_speed,
            ),
            keys: SenseKeys {
                target: self.target_key.to_string(),
                sees_target: self.seen_key.to_string(),
                last_seen_position: self.position_key.to_string(),
                heard_noise: self.heard_key.to_string(),
                noise_position: self.noise_position_key.to_string(),
                health: self.health_key.to_string(),
            },
        }
    }
}

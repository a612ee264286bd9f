//! The two classes, and their properties.

use godot::classes::notify::CanvasItemNotification;
use godot::classes::{SpriteFrames, Texture2D};
use prowl_crowd::{Clips, SenseKeys, Settings};

use super::calls::{crowd_calls, id, number};
use super::{Class, CrowdNode, MOST_MEMBERS, Options, Runner, frame};
use crate::crowd::level::Outlook;
use crate::crowd::looks::{Design, Facing, ModelDesign, SpriteDesign};
use crate::crowd::roster;
use crate::engine::prelude::*;
use crate::engine::state::is_manual;
use crate::tree::blackboard::Blackboard;
use crate::tree::resource::BehaviourTreeResource;

/// Declares a crowd's class, with the properties that only it has among its looks, its body and its
/// sight. It needs `design`, and `complete` to add those to its options.
macro_rules! crowd_class {
    (
        $(#[$($doc:tt)*])*
        $Class:ident: $Base:ident, $IBase:ident, $Notification:ident::{$enter:ident, $exit:ident},
        Class::$Variant:ident, $navigation:ident, $physics:ident,
        looks { $($looks:tt)* } body { $($body:tt)* } sight { $($sight:tt)* }
    ) => {
        $(#[$($doc)*])*
        #[derive(GodotClass)]
        #[class(init, base = $Base)]
        pub struct $Class {
            /// The tree that every member runs. Left empty, it is the ready-made `horde.bt.ron`.
            #[export]
            #[var(set)]
            behaviour: Option<Gd<BehaviourTreeResource>>,
            /// A board whose keys all members share. Each finds them as the last one left them.
            #[export]
            #[var(get = get_blackboard, set = assign_blackboard)]
            blackboard: Option<Gd<Blackboard>>,
            /// Setting it adds or removes members until so many are alive, as soon as there is a navmesh.
            /// The dead are not replaced.
            #[export(range = (0.0, 10000.0, 1.0, or_greater))]
            #[var(set)]
            count: i64,
            /// How far from this node [member count] scatters them.
            #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
            #[var(set)]
            #[init(val = 20.0)]
            spawn_radius: f32,
            /// Fixes every random choice, if it is set before the first member. With 0 they follow Godot's global `seed`.
            #[export]
            random_seed: i64,

            /// From the names that trees use to the clips. A name with no entry plays the clip of the
            /// same name, in any case. `idle`, `walk`, `run` and `death` play by themselves.
            #[export_group(name = "Looks")]
            #[export]
            #[var(set)]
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
            $($looks)*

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
            $($body)*
            /// The layers of the navigation regions that members walk on.
            #[export($navigation)]
            #[init(val = 1)]
            navigation_layers: u32,
            /// The physics layers that members are on. They have no colliders, but they stand in the way of a
            /// target that is a character body with one of these in its mask, and of another crowd likewise.
            #[export($physics)]
            #[init(val = 1)]
            collision_layer: u32,
            /// The physics layers of the colliders that members go round where the navmesh does not, and of the
            /// crowds that they keep apart from.
            #[export($physics)]
            #[init(val = 1)]
            collision_mask: u32,
            /// The avoidance layers of the navigation obstacles that members go round.
            #[export]
            #[var(hint = LAYERS_AVOIDANCE)]
            #[init(val = 1)]
            avoidance_mask: u32,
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

            /// How long members batter a shut door before they give up. Meanwhile a target that they were chasing
            /// still counts as seen.
            #[export_group(name = "Doors")]
            #[export(range = (0.0, 120.0, 0.1, or_greater, suffix = "s"))]
            #[var(set)]
            #[init(val = Settings::default().siege_time)]
            siege_time: f32,
            /// The blows after which a door is unlocked, flies open and stays so. With 0, doors never break.
            #[export(range = (0.0, 200.0, 1.0, or_greater))]
            blows_to_break: u32,

            /// What a member becomes when it is promoted: a character body. It is given whichever it lacks of a
            /// tree, a mover, sight and vitals. In 3D it may be a bare model, and left empty it is the crowd's.
            #[export_group(name = "Full Bodies")]
            #[export]
            body_scene: Option<Gd<PackedScene>>,
            /// Members this near to a target are promoted, and demoted again at a quarter more. 0 turns that off.
            #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m"))]
            #[var(set)]
            body_distance: f32,
            /// The most that are promoted for their nearness at one time.
            #[export(range = (0.0, 64.0, 1.0, or_greater))]
            #[init(val = 12)]
            most_bodies: u32,

            /// The group whose members are looked for. Each monster takes the nearest that it sees.
            #[export_group(name = "Sight")]
            #[export]
            #[init(val = "player".into())]
            target_group: StringName,
            /// The side that members are on, as for an [NpcFaction]. With one, they hunt the bodies and the crowds
            /// that are its foes, and ignore its friends' noises.
            #[export]
            faction: StringName,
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
            $($sight)*
            /// The physics layers that block sight.
            #[export($physics)]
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

            pub(super) runner: Runner,
            base: Base<$Base>,
        }

        #[godot_api]
        impl $IBase for $Class {
            fn on_notification(&mut self, what: $Notification) {
                let step: fn(Gd<Self>) = match what {
                    $Notification::ENTER_TREE => {
                        roster::enter(node_ref(&self.to_gd()));
                        self.base_mut().set_physics_process_internal(true);
                        return self.base_mut().set_process_internal(true);
                    }
                    $Notification::EXIT_TREE => return roster::leave(node_ref(&self.to_gd())),
                    $Notification::$enter => return frame::listen(&Self::handle(self.to_gd()), true),
                    $Notification::$exit => return frame::listen(&Self::handle(self.to_gd()), false),
                    $Notification::READY => |this| _ = Self::handle(this).prepare(),
                    $Notification::INTERNAL_PROCESS => |this| Self::handle(this).draw(),
                    $Notification::INTERNAL_PHYSICS_PROCESS if !is_manual() => |this| {
                        let delta = this.get_physics_process_delta_time();
                        Self::handle(this).advance(delta);
                    },
                    _ => return,
                };
                step_unbound(self, step);
            }
        }

        #[godot_api]
        impl $Class {
            /// A member's swing has hit `target`. For a member of another crowd, that is the crowd.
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

            /// A member has struck a shut door, which emits `banged` too.
            #[signal]
            fn door_struck(member: i64, door: Gd<Node>);

            /// A door has taken [member blows_to_break] blows, and is opening.
            #[signal]
            fn door_broken(door: Gd<Node>);

            /// A member has become `body`, which is in the scene and has its mind.
            #[signal]
            fn member_promoted(member: i64, body: Gd<Node>);

            /// A member has its mind back from `body`, which is about to be freed.
            #[signal]
            fn member_demoted(member: i64, body: Gd<Node>);

            #[func]
            fn set_behaviour(&mut self, behaviour: Option<Gd<BehaviourTreeResource>>) {
                (self.behaviour, self.runner.resource) = (behaviour, None);
            }

            #[func]
            fn get_blackboard(&self) -> Option<Gd<Blackboard>> {
                living(&self.blackboard)
            }

            #[func]
            fn set_count(&mut self, count: i64) {
                let range = 0.0..=MOST_MEMBERS as f64;
                if accepts_number(&self.to_gd(), "count", count as f64, range) {
                    (self.count, self.runner.wanted) = (count, Some(count as usize));
                }
            }

            #[func]
            fn set_clips(&mut self, clips: Dictionary<StringName, StringName>) {
                self.clips = clips;
                self.bake_again();
            }
        }

        number_setters!($Class {
            spawn_radius: f32,
            walk_clip_speed: f32,
            run_clip_speed: f32,
            speed: f32,
            radius: f32,
            max_health: f32,
            corpse_time: f32,
            siege_time: f32,
            body_distance: f32,
            sight_range: f32,
            field_of_view: f32 in 0.0..=360.0,
            sight_memory: f32,
            tick_interval: f32,
            slow_distance: f32,
            far_tick_interval: f32,
            sleep_distance: f32,
        });

        node_setters!($Class { blackboard: Blackboard });

        impl $Class {
            fn handle(this: Gd<Self>) -> CrowdNode {
                CrowdNode(Class::$Variant(this))
            }

            fn assign_blackboard(&mut self, node: Option<Gd<Blackboard>>) {
                self.blackboard = node;
            }

            fn bake_again(&mut self) {
                self.runner.clips = None;
            }

            pub(super) fn options(&self) -> Options {
                let clips = self.runner.clips.clone().unwrap_or_default();
                let groups = self.base().get_groups();
                let settings = Settings {
                    speed: self.speed,
                    radius: self.radius,
                    max_health: self.max_health,
                    corpse_time: self.corpse_time,
                    siege_time: self.siege_time,
                    blows_to_break: self.blows_to_break,
                    groups: groups.iter_shared().map(|group| group.to_string()).collect(),
                    target_group: self.target_group.to_string(),
                    sight_range: self.sight_range,
                    field_of_view: self.field_of_view.to_radians(),
                    sight_memory: self.sight_memory,
                    tick_interval: self.tick_interval,
                    slow_distance: self.slow_distance,
                    far_tick_interval: self.far_tick_interval,
                    sleep_distance: self.sleep_distance,
                    ray_budget: self.ray_budget as usize,
                    path_budget: self.path_budget as usize,
                    clips: Clips::new(clips, self.walk_clip_speed, self.run_clip_speed),
                    keys: SenseKeys {
                        target: self.target_key.to_string(),
                        sees_target: self.seen_key.to_string(),
                        last_seen_position: self.position_key.to_string(),
                        heard_noise: self.heard_key.to_string(),
                        noise_position: self.noise_position_key.to_string(),
                        health: self.health_key.to_string(),
                    },
                    ..Settings::default()
                };
                let outlook = Outlook {
                    target_group: self.target_group.clone(),
                    faction: self.faction.clone(),
                    navigation_layers: self.navigation_layers,
                    collision_layer: self.collision_layer,
                    collision_mask: self.collision_mask,
                    avoidance_mask: self.avoidance_mask,
                    sight_mask: self.sight_mask,
                    occlusion_mask: 0,
                };
                let mut options = Options {
                    behaviour: self.behaviour.clone(),
                    blackboard: living(&self.blackboard),
                    spawn_radius: self.spawn_radius,
                    random_seed: self.random_seed,
                    threads: self.threads,
                    damage_method: self.damage_method.clone(),
                    body_scene: self.body_scene.clone(),
                    body_distance: self.body_distance,
                    most_bodies: self.most_bodies,
                    settings,
                    outlook,
                };
                self.complete(&mut options);
                options
            }
        }
    };
}

crowd_class! {
    /// Thousands of monsters that run one behaviour tree, with no node for each.
    ///
    /// Members walk on the level's navmesh, keep apart, look for the [member target_group], and are
    /// drawn as animated [MultiMesh]es. Shut doors hold them. They have no colliders: find them with
    /// [method intersect_ray] or [method find_members]. Each is known by a number, which is never 0 and
    /// never used twice.
    ///
    /// A tree with nodes that need scripts, a door's handle or a node of the agent's own is refused, with
    /// an error that names them.
    NpcCrowd3D: Node3D, INode3D, Node3DNotification::{ENTER_WORLD, EXIT_WORLD},
    Class::Three, flags_3d_navigation, flags_3d_physics,
    looks {
        /// A scene with meshes, and perhaps a [Skeleton3D] and an [AnimationPlayer], that faces -Z.
        /// Left empty, members are capsules.
        #[export]
        #[var(set)]
        model: Option<Gd<PackedScene>>,
        /// Whether members cast shadows, for which they are all drawn again.
        #[export]
        #[var(set)]
        cast_shadows: bool,
        /// How long members keep their finer meshes as they get farther, as for
        /// [member GeometryInstance3D.lod_bias].
        #[export(range = (0.01, 4.0, 0.01, or_greater))]
        #[var(set)]
        #[init(val = 0.5)]
        lod_bias: f32,
    }
    body {
        /// From its feet to the top of its head.
        #[export(range = (0.1, 4.0, 0.01, or_greater, suffix = "m"))]
        #[var(set)]
        #[init(val = Settings::default().height)]
        height: f32,
    }
    sight {
        /// The height above a target's origin at which it is looked for. While it is left as it is,
        /// it is fitted to the target's collision shape.
        #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "m"))]
        #[var(set)]
        #[init(val = Settings::default().target_height)]
        target_height: f32,
    }
}

number_setters!(NpcCrowd3D {
    height: f32,
    target_height: f32
});
number_setters!(NpcCrowd3D { lod_bias: f32 } then Self::restyle);
plain_setters!(NpcCrowd3D { cast_shadows: bool } then Self::restyle);
type Model = Option<Gd<PackedScene>>;
plain_setters!(NpcCrowd3D { model: Model } then Self::bake_again);
crowd_calls!(NpcCrowd3D, Vector3, PackedVector3Array, to_godot);

impl NpcCrowd3D {
    fn complete(&self, options: &mut Options) {
        (options.settings.height, options.settings.target_height) =
            (self.height, self.target_height);
        options.body_scene = options.body_scene.take().or_else(|| self.model.clone());
    }

    fn restyle(&mut self) {
        (self.runner.display).set_style(self.cast_shadows, self.lod_bias);
    }

    pub(super) fn design(&self) -> Design {
        Design::Model(ModelDesign {
            model: self.model.clone(),
            names: self.clips.clone(),
            size: (self.radius, self.height),
            style: (self.cast_shadows, self.lod_bias),
        })
    }
}

crowd_class! {
    /// Thousands of 2D monsters, seen from above, that run one behaviour tree with no node for each.
    ///
    /// Members walk on the navigation of the level's regions and tile maps, keep apart, look for the
    /// [member target_group], and are drawn as sprites through a [MultiMesh]. Shut doors hold them. They
    /// have no colliders: find them with [method intersect_ray] or [method find_members]. Each is known by a
    /// number, which is never 0 and never used twice. Positions are pixels, and distances are metres.
    ///
    /// With [member CanvasItem.y_sort_enabled] here and on its parent, members are sorted among other sprites.
    ///
    /// A tree with nodes that need scripts, a door's handle or a node of the agent's own is refused, with
    /// an error that names them.
    NpcCrowd2D: Node2D, INode2D, CanvasItemNotification::{ENTER_CANVAS, EXIT_CANVAS},
    Class::Two, flags_2d_navigation, flags_2d_physics,
    looks {
        /// Members' animations. Each may come in several directions, such as `walk_left` and `walk_up_right`.
        #[export]
        #[var(set)]
        sprite_frames: Option<Gd<SpriteFrames>>,
        /// One picture for all, if there are no [member sprite_frames]. With neither, members are discs.
        #[export]
        #[var(set)]
        texture: Option<Gd<Texture2D>>,
        /// From a member's position to the middle of its picture, before scaling.
        #[export]
        #[var(set)]
        sprite_offset: Vector2,
        /// How large its picture is drawn.
        #[export]
        #[var(set)]
        #[init(val = Vector2::ONE)]
        sprite_scale: Vector2,
        /// How a picture that faces right shows which way a member does. Flip uses the animations'
        /// directions, and mirrors those that are missing.
        #[export(enum = (Flip, Turn, None))]
        #[var(set)]
        facing: i32,
    }
    body {}
    sight {
        /// The occlusion layers of a [TileSet] block sight if their light mask shares a bit with this.
        #[export(flags_2d_render)]
        #[init(val = (1 << 20) - 1)]
        occlusion_mask: u32,
    }
}

type Frames = Option<Gd<SpriteFrames>>;
type Picture = Option<Gd<Texture2D>>;
plain_setters!(NpcCrowd2D {
    sprite_frames: Frames,
    texture: Picture,
    sprite_offset: Vector2,
    sprite_scale: Vector2,
} then Self::bake_again);
number_setters!(NpcCrowd2D { facing: i32 in 0.0..=2.0 } then Self::bake_again);
crowd_calls!(NpcCrowd2D, Vector2, PackedVector2Array, to_pixels);

impl NpcCrowd2D {
    fn complete(&self, options: &mut Options) {
        options.settings.pixels_per_metre = Some(pixels_per_metre());
        options.outlook.occlusion_mask = self.occlusion_mask;
    }

    pub(super) fn design(&self) -> Design {
        Design::Sprites(SpriteDesign {
            frames: self.sprite_frames.clone(),
            texture: self.texture.clone(),
            names: self.clips.clone(),
            radius: self.radius,
            placed: Transform2D::IDENTITY
                .translated(self.sprite_offset)
                .scaled(self.sprite_scale),
            facing: match self.facing {
                1 => Facing::Turn,
                2 => Facing::None,
                _ => Facing::Flip,
            },
        })
    }
}

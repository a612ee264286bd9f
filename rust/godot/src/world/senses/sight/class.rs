//! `SightSensor3D` and `SightSensor2D`.

use std::rc::Rc;

use godot::classes::notify::CanvasItemNotification;
use prowl_world::senses::{Contact, Vision};

use super::{Eyes, Settings};
use crate::engine::prelude::*;
use crate::world::factions::USUAL_TARGET_GROUP;
use crate::world::senses::candidates::{points_in, usual_points};
use crate::world::station::{key_named, misfit_warnings};

/// The 20 layers that Godot has for 2D light.
const ALL_LIGHT_LAYERS: u32 = (1 << 20) - 1;

/// The members that both have. The properties that are a twin's own come last.
macro_rules! sight_sensor {
    (
        $(#[doc = $doc:tt])*
        $Class:ident: $Base:ident, $Interface:ident, $Notification:ident, $dimension:expr, $Vector:ident,
        $Points:ident, $layers:ident { $($own:tt)* }
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(tool, init, base = $Base)]
        pub struct $Class {
            /// The group whose members are looked for.
            #[export]
            #[var(set)]
            #[init(val = USUAL_TARGET_GROUP.into())]
            target_group: StringName,
            /// Whether what it looks for are foes. If not, as for food, it heeds neither factions nor the NPC's
            /// [NpcMemory]. Give such a sensor keys of its own.
            #[export]
            #[var(set)]
            #[init(val = true)]
            looks_for_foes: bool,
            /// The distance within which a target can be noticed.
            #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
            #[var(set)]
            #[init(val = Vision::default().range)]
            range: f32,
            /// The full angle of the cone.
            #[export(range = (0.0, 360.0, 1.0, degrees))]
            #[var(set)]
            #[init(val = 180.0)]
            field_of_view: f32,
            /// The physics layers that block sight. Other NPCs never do.
            #[export($layers)]
            #[var(set)]
            #[init(val = 1)]
            collision_mask: u32,
            $($own)*

            /// The time that it takes to notice a near target straight ahead. With 0, anything in view is
            /// noticed at once.
            #[export_group(name = "Awareness")]
            #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
            #[var(set)]
            #[init(val = Vision::default().notice_time)]
            notice_time: f32,
            /// The time for which a target still counts as seen once it is hidden.
            #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
            #[var(set)]
            #[init(val = Vision::default().memory)]
            memory: f32,
            /// The time that full awareness then takes to fade.
            #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "s"))]
            #[var(set)]
            #[init(val = Vision::default().forget_time)]
            forget_time: f32,
            /// How far beyond [member range] a target that has been seen stays in sight.
            #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m"))]
            #[var(set)]
            #[init(val = 5.0)]
            lose_margin: f32,
            /// The distance within which a target is sensed in any direction, however dark it is.
            #[export(range = (0.0, 5.0, 0.1, or_greater, suffix = "m"))]
            #[var(set)]
            #[init(val = Vision::default().touch_range)]
            touch_range: f32,
            /// The time between looks. With 0 it looks on every physics frame.
            #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
            #[var(set)]
            #[init(val = 0.1)]
            interval: f32,
            /// The most targets that it is aware of at once. Of more it keeps to the nearest, so that a
            /// battle costs few rays.
            #[export(range = (1.0, 64.0, 1.0, or_greater))]
            #[var(set)]
            #[init(val = 8)]
            max_targets: i64,

            /// The key for the target that was last seen. It stays set when the target is lost. A key
            /// that is left empty is not written.
            #[export_group(name = "Blackboard Keys")]
            #[export]
            #[var(set)]
            #[init(val = "target".into())]
            target_key: StringName,
            /// The key for whether a target is seen.
            #[export]
            #[var(set)]
            #[init(val = "sees_target".into())]
            seen_key: StringName,
            /// The key for whether a target has caught the NPC's eye, but has not been noticed yet.
            #[export]
            #[var(set)]
            #[init(val = "glimpses_target".into())]
            glimpse_key: StringName,
            /// The key for where a target was last seen or glimpsed.
            #[export]
            #[var(set)]
            #[init(val = "last_seen_position".into())]
            position_key: StringName,
            /// The key for the highest awareness of any target, from 0 to 1.
            #[export]
            #[var(set)]
            #[init(val = "awareness".into())]
            awareness_key: StringName,

            eyes: Rc<Eyes>,
            base: Base<$Base>,
        }

        number_setters!($Class {
            range: f32,
            field_of_view: f32 in 0.0..=360.0,
            notice_time: f32,
            memory: f32,
            forget_time: f32,
            lose_margin: f32,
            touch_range: f32,
            interval: f32,
        } then Self::pass_on);

        plain_setters!($Class {
            target_group: StringName,
            looks_for_foes: bool,
            collision_mask: u32,
            target_key: StringName,
            seen_key: StringName,
            glimpse_key: StringName,
            position_key: StringName,
            awareness_key: StringName,
        } then Self::pass_on);

        #[godot_api]
        impl $Interface for $Class {
            fn on_notification(&mut self, what: $Notification) {
                if !is_editor_hint() {
                    if what == $Notification::ENTER_TREE {
                        self.pass_on();
                    }
                    self.eyes.follow(what.into(), || self.to_gd().upcast());
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                misfit_warnings(&self.to_gd().upcast())
            }
        }

        #[godot_api]
        impl $Class {
            /// A target has been noticed.
            #[signal]
            fn target_seen(target: Gd<$Base>);

            /// A target has been hidden for longer than [member memory], has died, or is a foe no longer. It is
            /// null if it has been freed.
            #[signal]
            fn target_lost(target: Option<Gd<$Base>>);

            /// The target that is seen, or null. Of several it is the nearest, give or take: attention
            /// does not flit between two that are about as near.
            #[func]
            pub fn get_visible_target(&self) -> Option<Gd<$Base>> {
                present(self.eyes.sight().focus()?.id)
            }

            /// Where to look: the first point of the target that was last in view, such as its head, or a
            /// point straight ahead.
            #[func]
            pub fn get_target_point(&self) -> $Vector {
                $dimension.variant(self.eyes.target_point()).to()
            }

            /// Whether the node `target` is seen.
            #[func]
            fn can_see(&self, target: Variant) -> bool {
                self.contact_with("can_see", &target).is_some_and(|contact| contact.seen)
            }

            /// The awareness of the node `target`, from 0 to 1. It is noticed at 1.
            #[func]
            fn get_awareness(&self, target: Variant) -> f32 {
                self.contact_with("get_awareness", &target).map_or(0.0, |contact| contact.awareness)
            }

            #[func]
            fn set_target_points(&mut self, points: $Points) {
                let listed = points_in(&points.to_variant(), $dimension);
                let is_valid = listed.into_iter().flatten().all(is_position);
                if accepts(&self.to_gd(), "target_points", is_valid, "finite positions") {
                    self.target_points = points;
                    self.pass_on();
                }
            }

            #[func]
            fn set_max_targets(&mut self, most: i64) {
                if accepts_number(&self.to_gd(), "max_targets", most as f64, 1.0..=LARGEST) {
                    self.max_targets = most;
                    self.pass_on();
                }
            }

            /// The awareness of every target, for [method load_state].
            #[func]
            fn save_state(&self) -> PackedByteArray {
                self.eyes.save(&self.to_gd().upcast())
            }

            /// Restores what [method save_state] gave. Damaged bytes change nothing.
            #[func(gd_self)]
            fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
                let eyes = this.bind().eyes.clone();
                eyes.load(&this.upcast(), &bytes)
            }
        }

        impl $Class {
            /// Gives its properties to its eyes.
            fn pass_on(&mut self) {
                if !self.base().is_inside_tree() {
                    return;
                }
                let points = points_in(&self.target_points.to_variant(), $dimension);
                self.eyes.interval.set(self.interval);
                self.eyes.settings.replace(Rc::new(Settings {
                    group: self.target_group.clone(),
                    looks_for_foes: self.looks_for_foes,
                    vision: Vision {
                        range: self.range,
                        lose_range: self.range + self.lose_margin,
                        touch_range: self.touch_range,
                        field_of_view: self.field_of_view.to_radians(),
                        notice_time: self.notice_time,
                        forget_time: self.forget_time,
                        memory: self.memory,
                        ..Vision::default()
                    },
                    collision_mask: self.collision_mask,
                    points: points.unwrap_or_default(),
                    max_targets: self.max_targets as usize,
                    target_key: key_named(&self.target_key),
                    seen_key: key_named(&self.seen_key),
                    glimpse_key: key_named(&self.glimpse_key),
                    position_key: key_named(&self.position_key),
                    awareness_key: key_named(&self.awareness_key),
                    ..self.own_settings()
                }));
            }

            fn contact_with(&self, method: &'static str, target: &Variant) -> Option<Contact> {
                let target = Call::on(&self.to_gd(), method)?.optional_node::<Node>("target", target)?;
                self.eyes.sight().contact(id_of(&target?)).copied()
            }
        }
    };
}

sight_sensor! {
    /// An NPC's eyes. Put it under the NPC at eye height: it looks along its own -Z, but never
    /// backwards on an NPC whose mover has `use_model_front`.
    ///
    /// It watches the living members of [member target_group] or, with an [NpcFaction], the NPC's foes.
    /// Several sensors of one NPC see together. Awareness of a target builds while it is inside the
    /// cone with nothing in the way, faster when it is near, straight ahead and uncovered. At full
    /// awareness the target is seen, and the sensor says so on the NPC's blackboard.
    ///
    /// A target may have a float property `visibility`, which scales how fast it is noticed (0 is
    /// invisible, 1 is normal), and a [PackedVector3Array] property `sight_points`, which replaces
    /// [member target_points].
    SightSensor3D: Node3D, INode3D, Node3DNotification, Dimension::Three, Vector3,
    PackedVector3Array, flags_3d_physics {
        /// The points of a target that are looked for, from its origin, the head first. While they are
        /// left as they are, they are fitted to the target's collision shape, if it has one.
        #[export]
        #[var(set)]
        #[init(val = usual_points())]
        target_points: PackedVector3Array,
    }
}

impl SightSensor3D {
    fn own_settings(&self) -> Settings {
        Settings {
            is_fitted: self.target_points == usual_points(),
            ..Settings::default()
        }
    }
}

sight_sensor! {
    /// A 2D NPC's eyes. Put it under the NPC. It looks the way that the NPC's mover faces or, with no
    /// mover, along its own +X, so a negative scale turns it round. Distances are metres.
    ///
    /// It watches the living members of [member target_group] or, with an [NpcFaction], the NPC's foes.
    /// Several sensors of one NPC see together. Awareness of a target builds while it is inside the
    /// cone with no collider or occluding tile in the way, faster when it is near, straight ahead and
    /// uncovered. At full awareness the target is seen, and the sensor says so on the NPC's blackboard.
    ///
    /// A target may have a float property `visibility`, which scales how fast it is noticed (0 is
    /// invisible, 1 is normal), and a [PackedVector2Array] property `sight_points`, which replaces
    /// [member target_points].
    SightSensor2D: Node2D, INode2D, CanvasItemNotification, Dimension::Two, Vector2,
    PackedVector2Array, flags_2d_physics {
        /// The occlusion layers of a [TileSet] block sight if their light mask shares a bit with this.
        #[export(flags_2d_render)]
        #[var(set)]
        #[init(val = ALL_LIGHT_LAYERS)]
        occlusion_mask: u32,
        /// The points of a target that are looked for, in pixels from its origin. With none, they are
        /// the middle and the two edges of its collision shape, or else its origin.
        #[export]
        #[var(set)]
        target_points: PackedVector2Array,
    }
}

plain_setters!(SightSensor2D { occlusion_mask: u32 } then Self::pass_on);

impl SightSensor2D {
    fn own_settings(&self) -> Settings {
        Settings {
            occlusion_mask: self.occlusion_mask,
            is_fitted: self.target_points.is_empty(),
            ..Settings::default()
        }
    }
}

//! `HearingSensor3D` and `HearingSensor2D`.

use std::rc::Rc;

use godot::classes::notify::CanvasItemNotification;
use prowl_world::senses::{Acoustics, Hearing};

use super::noises::{LISTENERS, note_keenness};
use super::{Ears, Settings, make_noise, node_variant, trace};
use crate::engine::prelude::*;
use crate::world::station::{self, key_named, misfit_warnings};

macro_rules! hearing_sensor {
    (
        $(#[doc = $doc:tt])*
        $Class:ident: $Base:ident, $Interface:ident, $Notification:ident, $dimension:expr, $Vector:ident
    ) => {
        $(#[doc = $doc])*
        #[derive(GodotClass)]
        #[class(tool, init, base = $Base)]
        pub struct $Class {
            /// Scales how far every noise carries to these ears. With 0 they are deaf.
            #[export(range = (0.0, 4.0, 0.05, or_greater))]
            #[var(set)]
            #[init(val = Hearing::default().sensitivity)]
            sensitivity: f32,
            /// The time for which a noise is remembered. Meanwhile only a louder one replaces it, though
            /// it fades.
            #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "s"))]
            #[var(set)]
            #[init(val = Hearing::default().memory)]
            memory: f32,
            /// Noises made by members of this group are not heard. Nor are the NPC's own. Where both
            /// have a faction, that decides instead: only friends are not heard.
            #[export]
            #[var(set)]
            #[init(val = "stalker".into())]
            ignored_group: StringName,
            /// What a noise loses at an open door.
            #[export(range = (0.0, 30.0, 0.5, or_greater, suffix = "dB"))]
            #[var(set)]
            #[init(val = Acoustics::default().open_door_loss)]
            open_door_loss: f32,
            /// What a noise loses at a shut door.
            #[export(range = (0.0, 30.0, 0.5, or_greater, suffix = "dB"))]
            #[var(set)]
            #[init(val = Acoustics::default().closed_door_loss)]
            closed_door_loss: f32,

            /// The key for whether a noise is remembered. A key that is left empty is not written.
            #[export_group(name = "Blackboard Keys")]
            #[export]
            #[var(set)]
            #[init(val = "heard_noise".into())]
            heard_key: StringName,
            /// The key for where the last noise was made.
            #[export]
            #[var(set)]
            #[init(val = "noise_position".into())]
            position_key: StringName,
            /// The key for how loud it was here, from 0 (just audible) to 1.
            #[export]
            #[var(set)]
            #[init(val = "noise_loudness".into())]
            loudness_key: StringName,
            /// The key for the node that made it.
            #[export]
            #[var(set)]
            #[init(val = "noise_source".into())]
            source_key: StringName,
            /// The key for the door that it came in by. It is unset for a noise in the same room.
            #[export]
            #[var(set)]
            #[init(val = "noise_doorway".into())]
            doorway_key: StringName,

            ears: Rc<Ears>,
            base: Base<$Base>,
        }

        number_setters!($Class {
            sensitivity: f32,
            memory: f32,
            open_door_loss: f32,
            closed_door_loss: f32,
        } then Self::pass_on);

        plain_setters!($Class {
            ignored_group: StringName,
            heard_key: StringName,
            position_key: StringName,
            loudness_key: StringName,
            source_key: StringName,
            doorway_key: StringName,
        } then Self::pass_on);

        #[godot_api]
        impl $Interface for $Class {
            fn on_notification(&mut self, what: $Notification) {
                if !is_editor_hint() {
                    if what == $Notification::ENTER_TREE {
                        self.pass_on();
                        self.base_mut().add_to_group(LISTENERS);
                    }
                    station::follow(&self.ears, what.into(), || self.to_gd().upcast());
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                misfit_warnings(&self.to_gd().upcast())
            }
        }

        #[godot_api]
        impl $Class {
            /// A noise has reached these ears. `loudness` runs from 0 (just audible) to 1, and `doorway`
            /// is the door that it came in by, or null.
            #[signal]
            fn noise_heard(position: $Vector, loudness: f32, source: Option<Gd<$Base>>, doorway: Option<Gd<$Base>>);

            /// Makes a noise where the node `source` is, that can just be heard `radius` metres away in the open.
            /// A pistol might carry 25 m, a sprint 10 m and a walk 3 m.
            #[func]
            fn make_noise(source: Variant, radius: f32) {
                Self::broadcast(concat!(stringify!($Class), ".make_noise"), &source, None, radius);
            }

            /// As [method make_noise], but at `position`, such as where a thrown bottle lands.
            #[func]
            fn make_noise_at(source: Variant, position: $Vector, radius: f32) {
                Self::broadcast(concat!(stringify!($Class), ".make_noise_at"), &source, Some(position), radius);
            }

            /// How a sound at `source` reaches `listener_position`, so that a game can muffle it. The
            /// result is empty if there is no way. Otherwise it has `distance` (metres travelled),
            /// `loss_db` (1 for each open door and 10 for each shut one), `doorway` (the door that it
            /// comes in by, or null) and `apparent_position` (where to play it from).
            #[func]
            fn trace_sound(source: Variant, listener_position: $Vector) -> VarDictionary {
                let path = Call::of_class(concat!(stringify!($Class), ".trace_sound")).and_then(|call| {
                    let source = call.present_node::<$Base>("source", &source)?.spatial();
                    let to = call.point("listener_position", &listener_position.to_variant(), $dimension)?;
                    trace(&source.node(), Acoustics::default(), source.origin(), to, f32::MAX)
                });
                path.map_or_else(VarDictionary::new, |path| {
                    vdict! {
                        "distance" => path.distance,
                        "loss_db" => path.loss,
                        "doorway" => &node_variant(path.doorway.map(|door| door.0)),
                        "apparent_position" => &$dimension.variant(path.apparent_position),
                    }
                })
            }

            /// The noise that is remembered, for [method load_state].
            #[func]
            fn save_state(&self) -> PackedByteArray {
                self.ears.save(&self.to_gd().upcast())
            }

            /// Restores what [method save_state] gave. Damaged bytes change nothing.
            #[func(gd_self)]
            fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
                let ears = this.bind().ears.clone();
                ears.load(&this.upcast(), &bytes)
            }
        }

        impl $Class {
            fn broadcast(method: &'static str, source: &Variant, at: Option<$Vector>, radius: f32) -> Option<()> {
                let call = Call::of_class(method)?;
                let source = call.present_node::<$Base>("source", source)?;
                let at = at.unwrap_or_else(|| source.get_global_position());
                let at = call.point("position", &at.to_variant(), $dimension)?;
                make_noise(&source, at, call.number("radius", radius, AMOUNT)?);
                Some(())
            }

            /// Gives its properties to its ears.
            fn pass_on(&mut self) {
                if !self.base().is_inside_tree() {
                    return;
                }
                note_keenness(self.sensitivity);
                self.ears.settings.replace(Rc::new(Settings {
                    hearing: Hearing {
                        sensitivity: self.sensitivity,
                        memory: self.memory,
                        acoustics: Acoustics {
                            open_door_loss: self.open_door_loss,
                            closed_door_loss: self.closed_door_loss,
                        },
                    },
                    ignored_group: self.ignored_group.clone(),
                    heard_key: key_named(&self.heard_key),
                    position_key: key_named(&self.position_key),
                    loudness_key: key_named(&self.loudness_key),
                    source_key: key_named(&self.source_key),
                    doorway_key: key_named(&self.doorway_key),
                }));
            }
        }
    };
}

hearing_sensor! {
    /// An NPC's ears. Put it under the NPC, and call [method make_noise] for whatever it should hear.
    ///
    /// In a level with a [RoomGraph], sound goes through doorways and never through walls. It loses
    /// one decibel with each metre, so a noise that carries 25 m in the open carries 15 m through a
    /// shut door that takes 10 dB. In a level without one, it goes straight.
    HearingSensor3D: Node3D, INode3D, Node3DNotification, Dimension::Three, Vector3
}

hearing_sensor! {
    /// A 2D NPC's ears. Put it under the NPC, and call [method make_noise] for whatever it should hear.
    ///
    /// In a level with a [RoomGraph2D], sound goes through doorways and never through walls. It loses
    /// one decibel with each metre, so a noise that carries 25 m in the open carries 15 m through a
    /// shut door that takes 10 dB. In a level without one, it goes straight.
    ///
    /// Positions are pixels, and a noise's radius is metres.
    HearingSensor2D: Node2D, INode2D, CanvasItemNotification, Dimension::Two, Vector2
}

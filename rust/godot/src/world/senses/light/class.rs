//! `LightMeter2D` and `LightMeter3D`.

use godot::classes::notify::CanvasItemNotification;

use super::meter::SharedMeter;
use crate::engine::prelude::*;
use crate::engine::twins::twin_class;

macro_rules! meter_class {
    ($(#[$($attribute:tt)*])* $Class:ident($Base:ident, $Notification:ident), $Vector:ident { $($own:tt)* }) => { twin_class! {
        $(#[$($attribute)*])*
        #[class(tool, base = $Base)]
        $Class($Base, $Notification) holds SharedMeter {
            properties {
                /// The brightness at which the level is 1. A white directional light of energy 1 gives 1.
                #[export(range = (0.01, 4.0, 0.01, or_greater))]
                full_brightness: f32, in 0.001..=LARGEST;
                $($own)*
                /// Whether walls also stop the lights that are drawn with no shadows.
                #[export]
                always_shadowed: bool;
                /// The time between measurements. With 0 it measures on every physics frame.
                #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
                interval: f32, in AMOUNT;
                /// Whether [member ambient_level] replaces the ambient light that is drawn. Use it to
                /// make a level darker for its NPCs than for the player's eyes, or under a sky that is a
                /// picture or a shader, which otherwise counts as daylight.
                #[export_group(name = "Ambient Light")]
                #[export]
                overrides_ambient: bool;
                /// The level where no light reaches, if [member overrides_ambient] is on.
                #[export(range = (0.0, 1.0, 0.01))]
                ambient_level: f32, in SHARE;
            }

            /// The level has changed. Connect it to a [ProgressBar]'s `set_value` for a light gem.
            #[signal]
            fn level_changed(level: f32);

            /// How well lit the body is, from 0 to 1. It multiplies the body's `visibility`.
            #[func]
            fn get_level(&self) -> f32 {
                self.shared.level()
            }

            /// How well lit the global `position` is, from 0 to 1. It casts rays, so if physics has a
            /// thread of its own, call it from `_physics_process`.
            #[func]
            fn get_level_at(&self, position: $Vector) -> f32 {
                self.shared.level_at(&position.to_variant())
            }
        }
    }};
}

meter_class! {
    /// Makes its body only as visible as the light on it. Put it under the player.
    ///
    /// It adds up the [CanvasModulate] and each [PointLight2D] and [DirectionalLight2D] that reaches
    /// the body, as they are drawn: by their textures, and with the shadows of each [LightOccluder2D] and
    /// of tiles. A [SightSensor2D] notices a dim target slowly, and only from near. A light under the body
    /// that shines one way is a torch, which shows its holder fully. In a level that has no lights of its
    /// own, everything is fully lit.
    LightMeter2D(Node2D, CanvasItemNotification), Vector2 {
        /// The physics layers that stop every light, if [member always_shadowed] is on. NPCs never do.
        #[export(flags_2d_physics)]
        collision_mask: u32;
        /// The body's light mask. A light counts only if its item cull mask has one of these layers.
        #[export(flags_2d_render)]
        layers: u32;
    }
}

meter_class! {
    /// Makes its body only as visible as the light on it. Put it under the player.
    ///
    /// It adds up the ambient light and the omni, spot and directional lights that reach the body's
    /// head, belly and knees. A [SightSensor3D] notices a dim target slowly, and only from near. A lit
    /// torch under the body shows its holder fully. In a level that has no lights of its own, or whose
    /// baked lights are gone, everything is fully lit.
    LightMeter3D(Node3D, Node3DNotification), Vector3 {
        /// The physics layers that cast shadows. NPCs never do.
        #[export(flags_3d_physics)]
        collision_mask: u32;
        /// A light counts only if its cull mask has one of these visual layers.
        #[export(flags_3d_render)]
        layers: u32;
    }
}

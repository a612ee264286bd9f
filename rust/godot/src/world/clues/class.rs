//! `NpcClue2D`, `NpcClue3D`, `NoiseMaker2D` and `NoiseMaker3D`.

use godot::classes::notify::CanvasItemNotification;

use super::clue::SharedClue;
use super::noise_maker::SharedNoiseMaker;
use crate::engine::prelude::*;
use crate::engine::twins::twin_class;

macro_rules! clue_class {
    ($(#[$($attribute:tt)*])* $Class:ident($Base:ident, $Notification:ident)) => { twin_class! {
        $(#[$($attribute)*])*
        #[class(tool, base = $Base)]
        $Class($Base, $Notification) holds SharedClue {
            properties {
                /// Whether it can be a clue. Switching it off and on makes it a new one.
                #[export]
                enabled: bool;
                /// Clues of one kind are one trick, which works less each time. Left empty, it is "door",
                /// "light", "body" or "thing", by its parent. A body never wears out.
                #[export]
                kind: StringName;
                /// How sure it makes an NPC that its target is here. With 0 it is 0.9 for a body, and else 0.5.
                #[export(range = (0.0, 1.0, 0.01))]
                certainty: f32, in SHARE;
                /// The distance within which it is noticed. It is shorter in the dark, but for a light.
                #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
                range: f32, in AMOUNT;
                /// Whether an NPC that has looked into it shuts the door, shows the light or, for any other
                /// clue, switches off [member enabled].
                #[export]
                gets_put_right: bool;
            }

            /// The NPC `by` has noticed it.
            #[signal]
            fn noticed(by: Gd<Node>);

            /// The NPC `by` has come and looked into it.
            #[signal]
            fn examined(by: Gd<Node>);

            /// Whether it is there to be noticed.
            #[func]
            fn is_active(&self) -> bool {
                self.shared.is_active()
            }

            /// Whether it is a clue, and for which time, for [method load_state]. It holds nothing of the
            /// parent's own state.
            #[func]
            fn save_state(&self) -> PackedByteArray {
                self.shared.save()
            }

            /// Restores what [method save_state] gave. Damaged bytes change nothing.
            #[func]
            fn load_state(&mut self, bytes: PackedByteArray) -> Error {
                self.shared.load(&bytes)
            }
        }
    }};
}

clue_class! {
    /// Makes its parent something that an NPC with a [ClueSensor] notices once, and looks into.
    ///
    /// Under a [Door2D] it is a clue while that has been left open, by anyone but an NPC. Under a
    /// [Light2D] it is one while that has been put out, and under a body with [NpcVitals] while that is
    /// dead. Under anything else it is one while it is [member enabled]. It is looked for where it is.
    NpcClue2D(Node2D, CanvasItemNotification)
}

clue_class! {
    /// Makes its parent something that an NPC with a [ClueSensor] notices once, and looks into.
    ///
    /// Under a [Door] it is a clue while that has been left open, by anyone but an NPC. Under a
    /// [Light3D] it is one while that has been put out, and under a body with [NpcVitals] while that is
    /// dead. Under anything else it is one while it is [member enabled]. It is looked for where it
    /// is, or a little higher if it is at its parent's origin.
    NpcClue3D(Node3D, Node3DNotification)
}

macro_rules! noise_maker_class {
    ($(#[$($attribute:tt)*])* $Class:ident($Base:ident, $Notification:ident)) => { twin_class! {
        $(#[$($attribute)*])*
        #[class(tool, base = $Base)]
        $Class($Base, $Notification) holds SharedNoiseMaker {
            properties {
                /// Scales how far its every noise carries. Lower it for a crouch or a carpet; 0 is silent.
                #[export(range = (0.0, 4.0, 0.05, or_greater))]
                loudness: f32, in 0.0..=1000.0;
                /// How far a step carries at 2.5 m/s. At twice that speed it carries three times as far.
                #[export_group(name = "Footsteps")]
                #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m"))]
                step_radius: f32, in 0.0..=1000.0;
                /// The distance from one step to the next.
                #[export(range = (0.1, 3.0, 0.05, or_greater, suffix = "m"))]
                stride: f32, in 0.01..=LARGEST;
                /// How far a knock at 6 m/s or more carries. A slower one carries less, and one below 1.5 m/s
                /// is silent. Someone's landing carries 60% as far.
                #[export_group(name = "Impacts")]
                #[export(range = (0.0, 60.0, 0.5, or_greater, suffix = "m"))]
                impact_radius: f32, in 0.0..=1000.0;
                /// The kind of clue that a rigid body's knock is to a [ClueSensor], which heeds each kind less
                /// every time. Left empty, it is a plain noise that always works.
                #[export]
                kind: StringName;
            }

            /// It has made a noise that carries `radius` metres in the open. Play a sound, or break the bottle.
            #[signal]
            fn noise_made(radius: f32);
        }
    }};
}

noise_maker_class! {
    /// Makes its parent's movements heard by each [HearingSensor2D].
    ///
    /// Under a [RigidBody2D] it makes a noise at each knock, and turns on the body's contact reports to
    /// find them. One with no gravity that is thrown and hits nothing makes it where it stops. Under a
    /// [CharacterBody2D], or any other [Node2D], it makes footsteps, and in a side-on game landings.
    NoiseMaker2D(Node2D, CanvasItemNotification)
}

noise_maker_class! {
    /// Makes its parent's movements heard by each [HearingSensor3D].
    ///
    /// Under a [RigidBody3D] it makes a noise at each knock, and turns on the body's contact reports
    /// to find them. Under a [CharacterBody3D], or any other [Node3D], it makes footsteps and landings.
    NoiseMaker3D(Node3D, Node3DNotification)
}

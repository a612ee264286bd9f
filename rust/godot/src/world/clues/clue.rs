//! `NpcClue3D`.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::Light3D;
use prowl_save::Tag;
use prowl_world::senses::Clue;
use serde::{Deserialize, Serialize};

use crate::engine::logging::warn_once;
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::engine::state;
use crate::tree::behaviour_tree::runners_driving;
use crate::world::combat::NpcVitals;
use crate::world::rooms::{Door, undimmed_energy};

/// Seconds between looks at the parent.
const INTERVAL: f32 = 0.1;
/// Seconds for which a clue waits for the first sensor of its world, before it reports having none.
const GRACE: f32 = 5.0;

/// The clues of one world.
#[derive(Default)]
pub(super) struct Clues {
    /// Those that are there to be noticed.
    pub(super) active: Vec<u64>,
    pub(super) has_had_a_sensor: bool,
}

pub(super) fn clues_near(node: &Gd<Node>) -> Rc<RefCell<Clues>> {
    world_id(node)
        .map(state::of_world)
        .unwrap_or_default()
        .get()
}

enum Subject {
    Door(Gd<Door>),
    Light(Gd<Light3D>),
    Body(Gd<NpcVitals>),
    Thing,
}

/// Makes its parent something that an NPC with a [ClueSensor] notices once, and looks into.
///
/// Under a [Door] it is a clue while that has been left open, by anyone but an NPC. Under a
/// [Light3D] it is one while that has been put out, and under a body with [NpcVitals] while that is
/// dead. Under anything else it is one while it is [member enabled]. It is looked for where it
/// is, or a little higher if it is at its parent's origin.
#[derive(GodotClass)]
#[class(init, tool, base = Node3D)]
pub struct NpcClue3D {
    /// Whether it can be a clue. Switching it off and on makes it a new one.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// Clues of one kind are one trick, which works less each time. Left empty, it is "door",
    /// "light", "body" or "thing", by its parent. A body never wears out.
    #[export]
    kind: StringName,
    /// How sure it makes an NPC that its target is here. With 0 it is 0.9 for a body, and else 0.5.
    #[export(range = (0.0, 1.0, 0.01))]
    #[var(set)]
    certainty: f32,
    /// The distance within which it is noticed. It is shorter in the dark, but for a light.
    #[export(range = (0.0, 50.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 12.0)]
    range: f32,
    /// Whether an NPC that has looked into it shuts the door, shows the light or, for any other
    /// clue, switches off [member enabled].
    #[export]
    gets_put_right: bool,

    seen: Seen,
    /// Seconds since the last look at the parent.
    #[init(val = INTERVAL)]
    waited: f32,
    /// Seconds for which it has been active with nobody to notice it.
    unheeded: f32,
    clues: Rc<RefCell<Clues>>,
    base: Base<Node3D>,
}

/// What the last look at the parent found.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Seen {
    /// Whether it was open, out or dead. `None` before the first look.
    was_amiss: Option<bool>,
    is_active: bool,
    /// How often it has become a clue.
    occasion: u32,
}

#[derive(Serialize, Deserialize)]
struct SavedClue {
    seen: Seen,
    enabled: bool,
    waited: f32,
}

impl State for SavedClue {
    const TAG: &'static Tag = b"PCLU";
}

number_setters!(NpcClue3D {
    certainty: f32 in 0.0..=1.0,
    range: f32,
});

#[godot_api]
impl INode3D for NpcClue3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD if !is_editor_hint() => {
                self.clues = clues_near(&self.to_gd().upcast());
                self.list(self.seen.is_active);
                self.base_mut().set_physics_process_internal(true);
            }
            Node3DNotification::EXIT_WORLD => {
                self.list(false);
                self.clues = Rc::default();
            }
            Node3DNotification::INTERNAL_PHYSICS_PROCESS => {
                step_unbound(self, |mut this| this.bind_mut().step());
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let door = self.base().get_parent().filter(is::<Door>);
        let shuts_itself = door.is_some_and(|door| door.get("close_after").booleanize());
        let advice = "This door shuts itself, and is no clue then. Set its Close After to 0.";
        shuts_itself.then(|| advice.into()).into_iter().collect()
    }
}

#[godot_api]
impl NpcClue3D {
    /// The NPC `by` has noticed it.
    #[signal]
    fn noticed(by: Gd<Node>);

    /// The NPC `by` has come and looked into it.
    #[signal]
    fn examined(by: Gd<Node>);

    /// Whether it is there to be noticed.
    #[func]
    fn is_active(&self) -> bool {
        self.seen.is_active
    }

    /// Whether it is a clue, and for which time, for [method load_state]. It holds nothing of the
    /// parent's own state.
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let (seen, enabled, waited) = (self.seen, self.enabled, self.waited);
        SavedClue {
            seen,
            enabled,
            waited,
        }
        .to_bytes()
    }

    /// Restores what [method save_state] gave. Damaged bytes change nothing.
    #[func]
    fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        saving::load(&self.to_gd(), &bytes, |saved: SavedClue| {
            (self.seen, self.enabled, self.waited) = (saved.seen, saved.enabled, saved.waited);
            self.list(self.seen.is_active && self.base().is_inside_tree());
            Error::OK
        })
    }
}

impl NpcClue3D {
    pub(super) fn occasion(&self) -> u32 {
        self.seen.occasion
    }

    pub(super) fn range(&self) -> f32 {
        self.range
    }

    /// Where it is looked for, and whether it takes light to see it.
    pub(super) fn appearance(&self) -> (Vec3, bool) {
        let (rise, needs_light) = match self.subject() {
            Subject::Door(_) => (1.2, true),
            Subject::Light(_) => (0.0, false),
            Subject::Body(_) => (0.3, true),
            Subject::Thing => (0.1, true),
        };
        let rise = rise * f32::from(self.base().get_position() == Vector3::ZERO);
        (origin_of(&self.base()) + Vec3::Y * rise, needs_light)
    }

    /// What it is to someone at `eye`.
    pub(super) fn describe(&self, eye: Vec3) -> Clue {
        let mut position = self.appearance().0;
        let (kind, certainty) = match self.subject() {
            Subject::Door(door) => {
                // Whoever left it open is likelier to be beyond it than in plain sight.
                let beyond = -door.to_local(to_godot(eye)).z.signum();
                position = to_core(door.to_global(Vector3::new(0.0, 0.5, beyond * 1.2)));
                ("door", 0.5)
            }
            Subject::Light(_) => ("light", 0.5),
            Subject::Body(_) => ("body", 0.9),
            Subject::Thing => ("thing", 0.5),
        };
        Clue {
            source: Some(self.base().instance_id().number()),
            wears_out: kind != "body",
            kind: match self.kind.is_empty() {
                true => kind.to_owned(),
                false => self.kind.to_string(),
            },
            position,
            certainty: if self.certainty > 0.0 {
                self.certainty
            } else {
                certainty
            },
        }
    }

    pub(super) fn examine(mut this: Gd<Self>, by: &Gd<Node>) {
        let subject = this.bind().gets_put_right.then(|| this.bind().subject());
        let by = by.to_variant();
        match subject {
            Some(Subject::Door(mut door)) => door.bind_mut().close(),
            Some(Subject::Light(mut light)) => light.show(),
            Some(_) => this.bind_mut().enabled = false,
            None => {}
        }
        emit(&this, "examined", &[by]);
    }

    fn subject(&self) -> Subject {
        let Some(parent) = self.base().get_parent() else {
            return Subject::Thing;
        };
        match_class! { parent,
            door @ Door => Subject::Door(door),
            light @ Light3D => Subject::Light(light),
            other => component(&other, Among::Children).map_or(Subject::Thing, Subject::Body),
        }
    }

    fn step(&mut self) {
        self.waited += self.base().get_physics_process_delta_time() as f32;
        if self.waited < INTERVAL {
            return;
        }
        self.waited = 0.0;
        // A door or a light that was so from the start is as it should be.
        let has_changed = self.seen.was_amiss.is_some();
        let (is_amiss, is_telling) = match self.subject() {
            Subject::Door(mut door) => {
                let opener = door.bind_mut().opener.take().and_then(lookup::<Node>);
                let is_npcs = opener.is_some_and(|by| !runners_driving(&by).is_empty());
                (door.bind().is_open(), has_changed && !is_npcs)
            }
            Subject::Light(light) => (
                !light.is_visible() || undimmed_energy(&light) <= 0.0,
                has_changed,
            ),
            Subject::Body(vitals) => (vitals.bind().is_dead(), true),
            Subject::Thing => (true, true),
        };
        let is_amiss = is_amiss && self.enabled;
        if self.seen.was_amiss.replace(is_amiss) != Some(is_amiss) {
            self.seen.is_active = is_amiss && is_telling;
            self.seen.occasion = self.seen.occasion.wrapping_add(is_amiss.into());
            self.list(self.seen.is_active);
        }
        if self.seen.is_active && !self.clues.borrow().has_had_a_sensor {
            self.unheeded += INTERVAL;
            if self.unheeded >= GRACE {
                let problem = "no NPC can notice this clue. Add a ClueSensor to those that should.";
                warn_once(&describe(&self.to_gd()), problem.to_owned());
            }
        }
    }

    fn list(&self, is_listed: bool) {
        let (id, active) = (
            self.base().instance_id(),
            &mut self.clues.borrow_mut().active,
        );
        active.retain(|&other| other != id.number());
        active.extend(is_listed.then_some(id.number()));
    }
}

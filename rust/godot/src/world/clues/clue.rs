//! A clue of either dimension.

use std::cell::RefCell;
use std::rc::Rc;

use godot::classes::{Light2D, Light3D};
use prowl_save::Tag;
use prowl_world::senses::Clue;
use serde::{Deserialize, Serialize};

use super::class::{NpcClue2D, NpcClue3D};
use crate::engine::logging::warn_once;
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::engine::state;
use crate::engine::twins::{Event, Twin, Unbound};
use crate::tree::behaviour_tree::runners_driving;
use crate::world::combat::NpcVitals;
use crate::world::rooms::{DoorNode, undimmed_energy};
use crate::world::station::{report_misfit, with_misfit};

/// Seconds between looks at the parent.
const INTERVAL: f32 = 0.1;
/// Seconds for which a clue waits for the first sensor of its world, before it reports having none.
const GRACE: f32 = 5.0;

pub(super) type ClueNode = Twin<NpcClue2D, NpcClue3D>;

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
    Door(DoorNode),
    Light(Gd<Node>),
    Body(Gd<NpcVitals>),
    Thing,
}

/// The fields up to `gets_put_right` are the classes' properties.
pub struct SharedClue {
    pub(super) enabled: bool,
    pub(super) kind: StringName,
    pub(super) certainty: f32,
    pub(super) range: f32,
    pub(super) gets_put_right: bool,
    seen: Seen,
    /// Seconds since the last look at the parent.
    waited: f32,
    /// Seconds for which it has been active with nobody to notice it.
    unheeded: f32,
    clues: Rc<RefCell<Clues>>,
    spatial: Spatial,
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

impl ClueNode {
    pub(super) fn examine(mut self, by: &Gd<Node>) {
        let subject = self.bind().gets_put_right.then(|| self.bind().subject());
        let (node, by) = (self.node(), by.to_variant());
        match subject {
            Some(Subject::Door(mut door)) => door.bind_mut().close(),
            Some(Subject::Light(mut light)) => {
                light
                    .as_a::<Light2D>()
                    .inspect(|flat| flat.clone().set_enabled(true));
                light.set("visible", &true.to_variant());
            }
            Some(_) => self.bind_mut().enabled = false,
            None => {}
        }
        emit(&node, "examined", &[by]);
    }
}

impl SharedClue {
    pub(super) fn new(spatial: Spatial) -> Self {
        Self {
            enabled: true,
            kind: StringName::default(),
            certainty: 0.0,
            range: 12.0,
            gets_put_right: false,
            seen: Seen::default(),
            waited: INTERVAL,
            unheeded: 0.0,
            clues: Rc::default(),
            spatial,
        }
    }

    pub(super) fn notify(&mut self, event: Event) -> Unbound {
        match event {
            _ if is_editor_hint() => {}
            Event::Ready => report_misfit(&self.spatial.node()),
            Event::EnteredWorld => {
                self.clues = clues_near(&self.spatial.node());
                self.list(self.seen.is_active);
                self.spatial.node().set_physics_process_internal(true);
            }
            Event::LeftWorld => {
                self.list(false);
                self.clues = Rc::default();
            }
            Event::PhysicsFrame => {
                self.waited += self.spatial.node().get_physics_process_delta_time() as f32;
                if self.waited >= INTERVAL {
                    return Some(|node| _ = ClueNode::of(&node).map(|mut it| it.bind_mut().look()));
                }
            }
            _ => {}
        }
        None
    }

    pub(super) fn warnings(&self) -> PackedStringArray {
        let node = self.spatial.node();
        let door = node.get_parent().filter(|it| DoorNode::of(it).is_some());
        let shuts_itself = door.is_some_and(|door| door.get("close_after").booleanize());
        let advice = "This door shuts itself, and is no clue then. Set its Close After to 0.";
        with_misfit(
            &node,
            shuts_itself.then(|| advice.into()).into_iter().collect(),
        )
    }

    pub(super) fn is_active(&self) -> bool {
        self.seen.is_active
    }

    pub(super) fn save(&self) -> PackedByteArray {
        let (seen, enabled, waited) = (self.seen, self.enabled, self.waited);
        SavedClue {
            seen,
            enabled,
            waited,
        }
        .to_bytes()
    }

    pub(super) fn load(&mut self, bytes: &PackedByteArray) -> Error {
        saving::load(&self.spatial.node(), bytes, |saved: SavedClue| {
            (self.seen, self.enabled, self.waited) = (saved.seen, saved.enabled, saved.waited);
            self.list(self.seen.is_active && self.spatial.is_present());
            Error::OK
        })
    }

    pub(super) fn occasion(&self) -> u32 {
        self.seen.occasion
    }

    /// Where it is looked for, and whether it takes light to see it.
    pub(super) fn appearance(&self) -> (Vec3, bool) {
        let (rise, needs_light) = match self.subject() {
            Subject::Door(_) => (1.2, true),
            Subject::Light(_) => (0.0, false),
            Subject::Body(_) => (0.3, true),
            Subject::Thing => (0.1, true),
        };
        let is_raised =
            matches!(&self.spatial, Spatial::Three(it) if it.get_position() == Vector3::ZERO);
        (
            self.spatial.origin() + Vec3::Y * rise * f32::from(is_raised),
            needs_light,
        )
    }

    /// What it is to someone at `eye`.
    pub(super) fn describe(&self, eye: Vec3) -> Clue {
        let mut position = self.appearance().0;
        let (kind, certainty) = match self.subject() {
            Subject::Door(door) => {
                // Whoever left it open is likelier to be beyond it than in plain sight.
                let way = door.bind().doorway();
                let beyond = way.normal * (way.centre - eye).dot(way.normal).signum();
                position = way.centre + beyond * 1.2 + Vec3::Y * 0.5;
                ("door", 0.5)
            }
            Subject::Light(_) => ("light", 0.5),
            Subject::Body(_) => ("body", 0.9),
            Subject::Thing => ("thing", 0.5),
        };
        Clue {
            source: Some(self.spatial.id()),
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

    fn subject(&self) -> Subject {
        let Some(parent) = self.spatial.node().get_parent() else {
            return Subject::Thing;
        };
        match DoorNode::of(&parent) {
            Some(door) => Subject::Door(door),
            None if is::<Light3D>(&parent) || is::<Light2D>(&parent) => Subject::Light(parent),
            None => component(&parent, Among::Children).map_or(Subject::Thing, Subject::Body),
        }
    }

    fn look(&mut self) {
        self.waited = 0.0;
        // A door or a light that was so from the start is as it should be.
        let has_changed = self.seen.was_amiss.is_some();
        let (is_amiss, is_telling) = match self.subject() {
            Subject::Door(mut door) => {
                let opener = door.bind_mut().opener.take().and_then(lookup::<Node>);
                let is_npcs = opener.is_some_and(|by| !runners_driving(&by).is_empty());
                (door.bind().is_open(), has_changed && !is_npcs)
            }
            Subject::Light(light) => (is_out(light), has_changed),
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
                warn_once(&describe(&self.spatial.node()), problem.to_owned());
            }
        }
    }

    fn list(&self, is_listed: bool) {
        let (id, active) = (self.spatial.id(), &mut self.clues.borrow_mut().active);
        active.retain(|&other| other != id);
        active.extend(is_listed.then_some(id));
    }
}

fn is_out(light: Gd<Node>) -> bool {
    match_class! { light,
        light @ Light3D => !light.is_visible() || undimmed_energy(&light) <= 0.0,
        light @ Light2D => !light.is_visible() || !light.is_enabled() || light.get_energy() <= 0.0,
        _ => false,
    }
}

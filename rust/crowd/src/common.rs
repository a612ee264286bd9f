//! What members share.

use std::sync::Arc;

use glam::Vec3;
use prowl_tree::{Program, Value};
use prowl_world::navmesh::NavMesh;
use prowl_world::senses::{Heard, Hearing, Noise, Vision};

use super::Settings;
use super::known_nodes::KnownNodes;
use super::memory::SenseSlots;
use super::routes::Routes;
use super::sightlines::Sightlines;
use super::spacing::Spacing;

/// What every member may read during a step, and none may change.
pub(super) struct Common {
    pub program: Arc<Program>,
    pub settings: Settings,
    /// As the settings have it.
    pub vision: Vision,
    pub mesh: Option<Arc<NavMesh>>,
    pub slots: SenseSlots,
    /// For each slot, its value if it is shared.
    pub shared: Vec<Option<Value>>,
    pub known: KnownNodes,
    /// Those that can still be remembered, oldest first, each with the time when it was made.
    pub noises: Vec<(Noise, f64)>,
    pub routes: Routes,
    pub sightlines: Sightlines,
    pub spacing: Spacing,
    /// Seconds since the crowd began.
    pub now: f64,
    /// Seconds that the step lasts, or 0 between steps.
    pub delta: f32,
}

impl Common {
    pub fn new(program: Arc<Program>) -> Self {
        let settings = Settings::default();
        Self {
            slots: SenseSlots::new(&settings.keys, program.layout()),
            shared: vec![None; program.layout().slots().len()],
            program: program.clone(),
            vision: settings.vision(),
            settings,
            mesh: None,
            known: KnownNodes::default(),
            noises: Vec::new(),
            routes: Routes::default(),
            sightlines: Sightlines::default(),
            spacing: Spacing::default(),
            now: 0.0,
            delta: 0.0,
        }
    }

    /// The noise that a member at `ear` remembers. Members keep none, so they hear them all anew.
    #[inline]
    pub fn heard_at(&self, ear: Vec3) -> Option<Heard> {
        let hearing = Hearing::default();
        let heard = self.noises.iter().filter_map(|(noise, made_at)| {
            Some(Heard {
                age: (self.now - made_at) as f32,
                ..hearing.hear(None, noise, ear)?
            })
        });
        heard.reduce(|old, new| if hearing.drowns(&old, &new) { old } else { new })
    }
}

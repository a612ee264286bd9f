//! What members share.

use std::sync::Arc;

use glam::Vec3;
use prowl_tree::{NodeRef, Program, Value};
use prowl_world::bulk::Bulk;
use prowl_world::navmesh::NavMesh;
use prowl_world::senses::{Earshot, Heard, Hearing, Vision};

use super::Settings;
use super::known_nodes::KnownNodes;
use super::memory::SenseSlots;
use super::others::{Others, is_stranger};
use super::routes::Routes;
use super::sightlines::Sightlines;
use super::spacing::Spacing;
use super::ways::Ways;

/// What every member may read during a step, and none may change.
pub(super) struct Common {
    pub program: Arc<Program>,
    pub settings: Settings,
    /// As the settings have it.
    pub vision: Vision,
    pub mesh: Option<Arc<NavMesh>>,
    pub ways: Ways,
    pub others: Others,
    pub slots: SenseSlots,
    /// For each slot, its value if it is shared.
    pub shared: Vec<Option<Value>>,
    pub known: KnownNodes,
    /// Those that can still be remembered, oldest first, each with the time when it was made.
    pub noises: Vec<(Earshot, f64)>,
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
            ways: Ways::default(),
            others: Others::default(),
            known: KnownNodes::default(),
            noises: Vec::new(),
            routes: Routes::default(),
            sightlines: Sightlines::default(),
            spacing: Spacing::default(),
            now: 0.0,
            delta: 0.0,
        }
    }

    pub fn forget_outdated_routes(&mut self) {
        if self.ways.take_outdated() {
            self.routes.forget_fields();
        }
    }

    /// Where a node is, or a member of another crowd.
    #[inline]
    pub fn position_of(&self, node: NodeRef) -> Option<Vec3> {
        match is_stranger(node) {
            true => Some(self.others.bulk_of(node)?.feet),
            false => self.known.position_of(node),
        }
    }

    /// The room that a node takes up, or a member of another crowd.
    pub fn bulk_of(&self, node: NodeRef) -> Option<Bulk> {
        let measured = self.known.target(node).map(|(_, bulk)| *bulk);
        let person = || Some(Bulk::person(self.known.position_of(node)?));
        let bulk = measured
            .or_else(|| self.others.bulk_of(node))
            .or_else(person)?;
        let height = self.settings.pixels_per_metre.map_or(bulk.height, |_| 0.0);
        Some(Bulk { height, ..bulk })
    }

    /// The nearest target or foe, and its distance in metres.
    #[inline]
    pub fn nearest_target(&self, to: Vec3) -> Option<(NodeRef, f32)> {
        let both = [self.known.nearest_target(to), self.others.nearest(to)];
        both.into_iter()
            .flatten()
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The noise that a member at `ear` remembers. Members keep none, so they hear them all anew.
    #[inline]
    pub fn heard_at(&self, ear: Vec3) -> Option<Heard> {
        let hearing = Hearing::default();
        let heard = self.noises.iter().filter_map(|(noise, made_at)| {
            Some(Heard {
                age: (self.now - made_at) as f32,
                ..noise.hear(self.ways.building.as_deref(), ear)?
            })
        });
        heard.reduce(|old, new| if hearing.drowns(&old, &new) { old } else { new })
    }
}

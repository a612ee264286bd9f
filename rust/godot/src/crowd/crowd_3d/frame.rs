//! Keeping the core's crowd in step with the node's properties and the scene.

use std::sync::Arc;
use std::time::Instant;

use godot::prelude::*;
use prowl_crowd::Crowd;
use prowl_tree::blackboard::Value;

use super::calls::to_plain;
use super::{NpcCrowd3D, news};
use crate::crowd::display::Display;
use crate::crowd::figure::Figure;
use crate::crowd::world::CrowdWorld;
use crate::crowd::{roster, tree_or_default};
use crate::engine::convert::to_core;
use crate::engine::scene::{describe, living, node_ref};
use crate::tree::blackboard::board_of;
use crate::tree::resource::BehaviourTreeResource;
use crate::world::navmesh::navmesh_of;

/// Seconds that a game has to bake a navmesh before the lack of one is reported.
const BAKING_GRACE: f64 = 10.0;
/// Seconds that it has to spawn its first target.
const TARGET_GRACE: f64 = 2.0;

/// A missing piece, which is reported once, and only if it has never been there.
#[derive(Default)]
struct Lack {
    seconds: f64,
    is_settled: bool,
}

impl Lack {
    fn is_due(&mut self, is_missing: bool, delta: f64, grace: f64) -> bool {
        self.seconds += delta;
        let is_due = is_missing && !self.is_settled && self.seconds > grace;
        self.is_settled |= is_due || !is_missing;
        is_due
    }
}

#[derive(Default)]
pub(super) struct Complaints {
    ground: Lack,
    targets: Lack,
    /// The last about a shared value, which would otherwise come on every frame.
    shared: Vec<String>,
}

impl NpcCrowd3D {
    /// Lets `delta` seconds pass, and then tells the game what happened.
    pub(crate) fn advance(mut this: Gd<Self>, delta: f64) {
        Self::dress(&mut this);
        if this.is_instance_valid() && this.is_inside_tree() {
            this.bind_mut().step(delta);
            news::announce(&this);
        }
    }

    /// The crowd, brought up to date with the properties and the navmesh.
    pub(super) fn prepared(&mut self) -> Option<&mut Crowd> {
        self.follow_tree();
        let (settings, ground) = (
            self.settings(),
            navmesh_of(&self.to_gd().upcast(), self.navigation_layers),
        );
        let crowd = self.crowd.as_mut()?;
        crowd.configure(settings);
        if let Some(ground) =
            ground.filter(|ground| crowd.mesh().is_none_or(|known| !Arc::ptr_eq(known, ground)))
        {
            if let Some(display) = &mut self.display {
                display.set_bounds(&ground, self.height);
            }
            crowd.set_mesh(ground);
        }
        Some(crowd)
    }

    pub(super) fn world(&self) -> CrowdWorld {
        CrowdWorld::new(self.to_gd().upcast(), &self.target_group, self.sight_mask)
    }

    /// Bakes the model if it is new. Making one runs its scripts, so nothing is bound meanwhile.
    fn dress(this: &mut Gd<Self>) {
        let (model, names, radius, height) = match &*this.bind() {
            crowd if crowd.baked_clips.is_some() => return,
            crowd => (
                crowd.model.clone(),
                crowd.clips.clone(),
                crowd.radius,
                crowd.height,
            ),
        };
        this.bind_mut().baked_clips = Some(Vec::new());
        let figure = model
            .and_then(|model| model.instantiate())
            .and_then(|model| {
                let figure = Figure::bake(&model, &names);
                model.free();
                figure.or_else(|| {
                    godot_warn!(
                        "{}: its model has no MeshInstance3D, so members are capsules.",
                        describe(this)
                    );
                    None
                })
            });
        let Some(figure) = figure
            .or_else(|| Figure::stand_in(radius, height))
            .filter(|_| this.is_instance_valid())
        else {
            return;
        };
        let known = this.bind_mut().display.take();
        let mut display = known.unwrap_or_else(|| Display::new(this.clone().upcast()));
        display.set_mesh(&figure.mesh);
        let mut crowd = this.bind_mut();
        if let Some(ground) = crowd.crowd.as_ref().and_then(Crowd::mesh) {
            display.set_bounds(ground, height);
        }
        (crowd.display, crowd.baked_clips) = (Some(display), Some(figure.clips));
    }

    fn step(&mut self, delta: f64) {
        let started = Instant::now();
        self.prepared();
        self.meet_count();
        self.share_blackboard();
        let (mut world, this) = (self.world(), self.to_gd());
        if self
            .workers
            .as_ref()
            .is_none_or(|(threads, _)| *threads != self.threads)
        {
            self.workers = Some((self.threads, roster::workers(self.threads as usize)));
        }
        let (Some(crowd), Some(display), Some((_, workers))) =
            (&mut self.crowd, &mut self.display, &self.workers)
        else {
            return;
        };
        let before = crowd.work();
        crowd.step(
            delta,
            &mut world,
            workers,
            display.rows(crowd.instance_count()),
        );
        display.set_casts_shadows(self.cast_shadows);
        display.show(if crowd.mesh().is_some() {
            crowd.instance_count()
        } else {
            0
        });

        if self
            .complaints
            .ground
            .is_due(crowd.mesh().is_none(), delta, BAKING_GRACE)
        {
            godot_warn!(
                "{} has no navmesh to walk on. Add a NavigationRegion3D to the level and bake it.",
                describe(&this)
            );
        }
        if !self.target_group.is_empty()
            && self
                .complaints
                .targets
                .is_due(!world.has_targets(), delta, TARGET_GRACE)
        {
            let group = &self.target_group;
            godot_warn!(
                "{} has nothing to look for: no Node3D is in the group \"{group}\". Add the player to it, or change Target Group.",
                describe(&this)
            );
        }
        let after = crowd.work();
        self.costs = roster::Costs {
            milliseconds: started.elapsed().as_secs_f64() * 1e3,
            members: crowd.instance_count(),
            ticks: after.ticks - before.ticks,
            rays: after.rays - before.rays,
            searches: after.searches - before.searches,
        };
        roster::record(node_ref(&this), self.costs);
    }

    /// Takes up another tree, or a new version of this one.
    fn follow_tree(&mut self) {
        let resource = self
            .resource
            .get_or_insert_with(|| tree_or_default(self.behaviour.clone()));
        let program = resource.as_mut().and_then(BehaviourTreeResource::program);
        let Some(program) = program.filter(|program| {
            self.offered
                .as_ref()
                .is_none_or(|known| !Arc::ptr_eq(known, program))
        }) else {
            return;
        };
        self.offered = Some(program.clone());
        let outcome = match &mut self.crowd {
            Some(crowd) if crowd.program().fingerprint() == program.fingerprint() => Ok(()),
            Some(crowd) => crowd.set_program(program),
            None => {
                let seed = if self.random_seed == 0 {
                    godot::global::randi()
                } else {
                    self.random_seed
                };
                Crowd::new(program, seed.cast_unsigned()).map(|crowd| self.crowd = Some(crowd))
            }
        };
        if let Err(refusal) = outcome {
            let outcome = if self.crowd.is_some() {
                "Its previous tree keeps running."
            } else {
                "It has no members until then."
            };
            godot_error!(
                "{} needs another tree. {outcome}\n{refusal}",
                describe(&self.to_gd())
            );
        }
    }

    fn meet_count(&mut self) {
        let centre = to_core(self.base().get_global_position());
        if let Some(crowd) = self.crowd.as_mut().filter(|crowd| crowd.mesh().is_some())
            && let Some(wanted) = self.wanted.take()
        {
            let mut living: Vec<_> = crowd.members().map(|(member, _)| member).collect();
            crowd.scatter(
                wanted.saturating_sub(living.len()),
                centre,
                self.spawn_radius,
            );
            living.sort_unstable();
            living
                .into_iter()
                .skip(wanted)
                .rev()
                .for_each(|member| _ = crowd.remove(member));
        }
    }

    pub(super) fn share_blackboard(&mut self) {
        let (board, this) = (
            living(&self.blackboard).and_then(|node| board_of(&node)),
            self.to_gd(),
        );
        let Some(crowd) = &mut self.crowd else { return };
        let mut problems = Vec::new();
        for (_, info) in crowd
            .program()
            .clone()
            .layout()
            .slots()
            .filter(|(_, info)| info.is_shared)
        {
            let value = board
                .as_ref()
                .map(|board| board.get(&info.key))
                .filter(Value::is_set);
            let shared = value.map(|value| to_plain(value, &info.key)).transpose();
            problems.extend(
                shared
                    .and_then(|value| {
                        crowd
                            .share(&info.key, value)
                            .map_err(|error| error.to_string())
                    })
                    .err(),
            );
        }
        for problem in problems
            .iter()
            .filter(|problem| !self.complaints.shared.contains(problem))
        {
            godot_error!("{}: {problem}.", describe(&this));
        }
        self.complaints.shared = problems;
    }
}

//! Keeping the core's crowd in step with the node's properties and the scene.

use std::sync::Arc;
use std::time::Instant;

use prowl_crowd::{Crowd, to_plain};
use prowl_tree::blackboard::{Key, Value};

use super::{NpcCrowd3D, events};
use crate::crowd::defaults::{BAKING_GRACE, Missing, tree_or_default};
use crate::crowd::display::Display;
use crate::crowd::host::CrowdHost;
use crate::crowd::model::BakedModel;
use crate::crowd::roster;
use crate::engine::prelude::*;
use crate::tree::blackboard::board_of;
use crate::tree::resource::BehaviourTreeResource;
use crate::world::navmesh::navmesh_of;

/// Seconds that a game has to spawn its first target.
const TARGET_GRACE: f64 = 2.0;

#[derive(Default)]
pub(super) struct Warnings {
    ground: Missing,
    targets: Missing,
    /// The last about a shared value, which would otherwise come on every frame.
    shared: Vec<String>,
}

impl NpcCrowd3D {
    /// Advances every crowd that is not paused. Each is looked up as its turn comes, since a handler
    /// may free the next.
    pub fn advance_all(delta: f64) {
        (roster::crowds().into_iter())
            .filter_map(lookup::<Self>)
            .filter(|crowd| crowd.is_inside_tree() && crowd.can_process())
            .for_each(|crowd| Self::advance(crowd, delta));
    }

    /// Lets `delta` seconds pass, and then tells the game what happened.
    pub(super) fn advance(mut this: Gd<Self>, delta: f64) {
        Self::bake_model(&mut this);
        if this.is_instance_valid() && this.is_inside_tree() {
            this.bind_mut().step(delta);
            events::emit_all(&this);
        }
    }

    /// The crowd, brought up to date with the properties and the navmesh.
    pub(super) fn prepared(&mut self) -> Option<&mut Crowd> {
        self.follow_tree();
        let settings = self.settings();
        let ground = navmesh_of(&self.to_gd(), self.navigation_layers);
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

    pub(super) fn world(&self) -> CrowdHost {
        CrowdHost::new(self.to_gd().upcast(), &self.target_group, self.sight_mask)
    }

    /// Bakes the model if it is new. Making one runs its scripts, so nothing is bound meanwhile.
    fn bake_model(this: &mut Gd<Self>) {
        let mut crowd = this.bind_mut();
        if crowd.baked_clips.is_some() {
            return;
        }
        crowd.baked_clips = Some(Vec::new());
        let (model, names) = (crowd.model.clone(), crowd.clips.clone());
        let (radius, height) = (crowd.radius, crowd.height);
        drop(crowd);
        let baked = model
            .and_then(|model| model.instantiate())
            .and_then(|model| {
                let baked = BakedModel::bake(&model, &names);
                model.free();
                baked.or_else(|| {
                    godot_warn!(
                        "{}: its model has no MeshInstance3D, so members are capsules.",
                        describe(this)
                    );
                    None
                })
            });
        let Some(baked) = baked
            .or_else(|| BakedModel::capsule(radius, height))
            .filter(|_| this.is_instance_valid())
        else {
            return;
        };
        let known = this.bind_mut().display.take();
        let mut display = known.unwrap_or_else(|| Display::new(this.clone().upcast()));
        display.set_mesh(&baked.mesh);
        let mut crowd = this.bind_mut();
        if let Some(ground) = crowd.crowd.as_ref().and_then(Crowd::mesh) {
            display.set_bounds(ground, height);
        }
        (crowd.display, crowd.baked_clips) = (Some(display), Some(baked.clips));
    }

    fn step(&mut self, delta: f64) {
        let started = Instant::now();
        self.prepared();
        self.meet_count();
        self.share_blackboard();
        let (mut world, this) = (self.world(), self.to_gd());
        let threads = self.threads;
        self.workers.take_if(|(known, _)| *known != threads);
        let (_, workers) = self
            .workers
            .get_or_insert_with(|| (threads, roster::workers(threads as usize)));
        let (Some(crowd), Some(display)) = (&mut self.crowd, &mut self.display) else {
            return;
        };
        let before = crowd.work();
        let rows = display.rows(crowd.instance_count());
        crowd.step(delta, &mut world, workers, rows);
        display.set_casts_shadows(self.cast_shadows);
        display.show(crowd.mesh().map_or(0, |_| crowd.instance_count()));

        let Warnings {
            ground, targets, ..
        } = &mut self.warnings;
        if ground.is_due(crowd.mesh().is_none(), delta, BAKING_GRACE) {
            godot_warn!(
                "{} has no navmesh to walk on. Add a NavigationRegion3D to the level and bake it.",
                describe(&this)
            );
        }
        let group = &self.target_group;
        if !group.is_empty() && targets.is_due(!world.has_targets(), delta, TARGET_GRACE) {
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
        let is_same_resource = self.resource.is_some();
        let resource = self
            .resource
            .get_or_insert_with(|| tree_or_default(self.behaviour.clone()));
        let program = resource.as_mut().and_then(BehaviourTreeResource::program);
        let last = self.last_program.as_ref().map(Arc::as_ptr);
        let Some(program) = program.filter(|program| last != Some(Arc::as_ptr(program))) else {
            return;
        };
        self.last_program = Some(program.clone());
        let outcome = match &mut self.crowd {
            Some(crowd) if crowd.program().fingerprint() == program.fingerprint() => Ok(()),
            Some(crowd) if is_same_resource => crowd.reload_program(program),
            Some(crowd) => crowd.set_program(program),
            None => Crowd::new(program, seed_from(self.random_seed))
                .map(|crowd| self.crowd = Some(crowd)),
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
        let centre = origin_of(&self.base());
        if let Some(crowd) = self.crowd.as_mut().filter(|crowd| crowd.mesh().is_some())
            && let Some(wanted) = self.wanted.take()
        {
            let mut living: Vec<_> = crowd.members().map(|(member, _)| member).collect();
            let missing = wanted.saturating_sub(living.len());
            crowd.scatter(missing, centre, self.spawn_radius);
            living.sort_unstable();
            for member in living.into_iter().skip(wanted).rev() {
                crowd.remove(member);
            }
        }
    }

    pub(super) fn share_blackboard(&mut self) {
        let board = living(&self.blackboard).and_then(|node| board_of(&node));
        let this = self.to_gd();
        let Some(crowd) = &mut self.crowd else { return };
        let program = crowd.program().clone();
        let mut share = |key: &Key| {
            let value = board.as_ref().map(|board| board.get(key));
            let plain = value
                .filter(Value::is_set)
                .map(|value| to_plain(value, key));
            let shared = crowd.share(key, plain.transpose()?);
            shared.map_err(|error| error.to_string())
        };
        let shared = program.layout().shared_slots();
        let problems: Vec<_> = shared
            .filter_map(|(_, info)| share(&info.key).err())
            .collect();
        for problem in &problems {
            if !self.warnings.shared.contains(problem) {
                godot_error!("{}: {problem}.", describe(&this));
            }
        }
        self.warnings.shared = problems;
    }
}

//! Keeping the core's crowd in step with the node's properties and the scene.

use std::sync::Arc;
use std::time::Instant;

use godot::classes::MultiMesh;
use godot::classes::node::InternalMode;
use prowl_crowd::{Crowd, Neighbour, to_plain};
use prowl_tree::blackboard::{Key, Value};

use super::{CrowdNode, Options, Runner};
use crate::crowd::defaults::{BAKING_GRACE, Missing, tree_or_default};
use crate::crowd::level::{CrowdHost, Outlook};
use crate::crowd::roster;
use crate::engine::prelude::*;
use crate::tree::blackboard::{Blackboard, board_of};
use crate::tree::resource::BehaviourTreeResource;
use crate::world::navmesh::navmesh_of;
use crate::world::rooms::building_of;
use crate::world::senses::subscribe_to_noises;

/// Seconds that a game has to spawn its first target.
const TARGET_GRACE: f64 = 2.0;

#[derive(Default)]
pub(super) struct Warnings {
    ground: Missing,
    targets: Missing,
    /// The last about a shared value, which would otherwise come on every frame.
    shared: Vec<String>,
    /// Whether it has said that it cannot make bodies.
    pub bodies: bool,
}

/// Advances every crowd that is not paused. Each is looked up as its turn comes, since a handler
/// may free the next.
pub fn advance_all(delta: f64) {
    (roster::crowds().into_iter())
        .filter_map(CrowdNode::lookup)
        .filter(|crowd| crowd.is_present() && crowd.node().can_process())
        .for_each(|crowd| crowd.advance(delta));
}

/// Has a crowd hear the noises of its world, or no longer.
pub(super) fn listen(crowd: &CrowdNode, is_on: bool) {
    fn hear(id: InstanceId, source: &Spatial, position: Vec3, radius: f32) {
        if let Some(this) = CrowdNode::lookup(id)
            && !this
                .options()
                .outlook
                .is_friend(&this.node(), &source.node())
        {
            this.with_crowd(|crowd| crowd.make_noise(Some(NodeRef(source.id())), position, radius));
        }
    }
    subscribe_to_noises(&crowd.spatial(), is_on.then_some(hear));
}

impl CrowdNode {
    /// Lets `delta` seconds pass, and then tells the game what happened.
    pub(super) fn advance(&self, delta: f64) {
        self.bake();
        if !self.is_present() {
            return;
        }
        let (started, this) = (Instant::now(), self.spatial());
        self.with(|runner| runner.display.note_poses(&this, runner.crowd.as_ref()));
        let options = self.prepare();
        // A target's properties may be scripted.
        let mut level = CrowdHost::new(this, &options.outlook);
        if !self.is_present() {
            return;
        }
        let neighbours = self.neighbours(&options.outlook);
        self.with(|runner| runner.step(delta, started, &options, &neighbours, &mut level));
        self.emit_all();
        if self.is_present() {
            self.tend_bodies(&options, &level);
        }
    }

    /// Brings the crowd up to date with the properties and the navmesh.
    pub(super) fn prepare(&self) -> Options {
        let (options, this) = (self.options(), self.node());
        let ground = navmesh_of(&this, options.outlook.navigation_layers);
        self.with(|runner| {
            runner.follow_tree(&this, &options);
            if let Some(crowd) = &mut runner.crowd {
                crowd.configure(options.settings.clone());
                if crowd.mesh().map(Arc::as_ptr) != ground.as_ref().map(Arc::as_ptr) {
                    crowd.set_mesh(ground);
                }
            }
        });
        options
    }

    pub(super) fn draw(&self) {
        let this = self.spatial();
        for made in self.with(|runner| runner.display.draw(&this, runner.crowd.as_ref())) {
            this.node()
                .add_child_ex(&made)
                .internal(InternalMode::BACK)
                .done();
        }
    }

    pub(super) fn multimesh(&self) -> Option<Gd<MultiMesh>> {
        self.with(|runner| runner.display.make_whole());
        if self.is_present() {
            self.draw();
        }
        self.is_valid()
            .then(|| self.with(|runner| runner.display.multimesh()))?
    }

    /// Bakes the looks if they are new. Making a model runs its scripts, so nothing is bound meanwhile.
    fn bake(&self) {
        if self.with(|runner| runner.clips.is_some()) {
            return;
        }
        self.with(|runner| runner.clips = Some(Vec::new()));
        let (looks, clips) = self.design().bake(&describe(&self.node()));
        if self.is_valid() {
            self.with(|runner| {
                runner.display.set_looks(looks);
                // A script may have changed them again.
                runner.clips = runner.clips.as_ref().and(Some(clips));
            });
        }
    }

    /// The other crowds of its world that matter to it.
    fn neighbours(&self, outlook: &Outlook) -> Vec<Neighbour> {
        let this = self.spatial();
        let others = roster::crowds()
            .into_iter()
            .filter(|other| other.0 != this.id());
        let neighbour = |node| {
            let other =
                Self::lookup(node).filter(|other| other.spatial().world() == this.world())?;
            let theirs = other.options().outlook;
            let is_solid = outlook.collision_mask & theirs.collision_layer != 0;
            let is_foe = outlook.is_foe_of(&this.node(), &theirs);
            (is_solid || is_foe).then_some(())?;
            other.with_crowd(|crowd| Neighbour {
                node,
                members: crowd.members().collect(),
                size: crowd.size(),
                is_solid,
                is_foe,
            })
        };
        others.filter_map(neighbour).collect()
    }
}

impl Runner {
    fn step(
        &mut self,
        delta: f64,
        started: Instant,
        options: &Options,
        neighbours: &[Neighbour],
        level: &mut CrowdHost,
    ) {
        let (this, threads) = (level.crowd().clone(), options.threads);
        self.meet_count(&this, options.spawn_radius);
        self.share_blackboard(&this.node(), living(&options.blackboard).as_ref());
        self.follow_bodies();
        self.survey(level, &options.outlook);
        self.workers.take_if(|(known, _)| *known != threads);
        let (_, workers) = self
            .workers
            .get_or_insert_with(|| (threads, roster::workers(threads as usize)));
        let Some(crowd) = &mut self.crowd else {
            return;
        };
        let before = crowd.work();
        crowd.meet(neighbours);
        crowd.step(delta, level, workers);
        self.display.outdate();

        let (warnings, suffix) = (&mut self.warnings, this.dimension().suffix());
        if (warnings.ground).is_due(crowd.mesh().is_none(), delta, BAKING_GRACE) {
            let advice = match this {
                Spatial::Two(_) => {
                    "Give the level's tiles navigation, or add a NavigationRegion2D and bake it"
                }
                Spatial::Three(_) => "Add a NavigationRegion3D to the level and bake it",
            };
            godot_warn!(
                "{} has no navmesh to walk on. {advice}.",
                describe(&this.node())
            );
        }
        let Outlook {
            target_group: group,
            faction,
            ..
        } = &options.outlook;
        let is_missing = !level.has_targets() && faction.is_empty();
        if !group.is_empty() && warnings.targets.is_due(is_missing, delta, TARGET_GRACE) {
            godot_warn!(
                "{} has nothing to look for: no Node{suffix} is in the group \"{group}\". Add the player to it, or change Target Group.",
                describe(&this.node())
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
        roster::record(NodeRef(this.id()), self.costs);
    }

    /// Tells the crowd of the links, obstacles and colliders.
    pub(super) fn survey(&mut self, level: &CrowdHost, outlook: &Outlook) {
        if let Some(crowd) = &mut self.crowd {
            self.scenery.update(crowd, level, outlook);
        }
    }

    /// Takes up another tree, or a new version of this one.
    fn follow_tree(&mut self, this: &Gd<Node>, options: &Options) {
        let is_same_resource = self.resource.is_some();
        let resource = self
            .resource
            .get_or_insert_with(|| tree_or_default(options.behaviour.clone()));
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
            None => Crowd::new(program, seed_from(options.random_seed))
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
                describe(this)
            );
        }
    }

    fn meet_count(&mut self, this: &Spatial, radius: f32) {
        if let Some(crowd) = self.crowd.as_mut().filter(|crowd| crowd.mesh().is_some())
            && let Some(wanted) = self.wanted.take()
        {
            let mut living: Vec<_> = crowd.members().map(|(member, _)| member).collect();
            let missing = wanted.saturating_sub(living.len());
            let building = building_of(&this.node());
            crowd.scatter_in(building.as_deref(), missing, this.origin(), radius);
            living.sort_unstable();
            for member in living.into_iter().skip(wanted).rev() {
                crowd.remove(member);
            }
        }
    }

    pub(super) fn share_blackboard(&mut self, this: &Gd<Node>, board: Option<&Gd<Blackboard>>) {
        let board = board.and_then(board_of);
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
                godot_error!("{}: {problem}.", describe(this));
            }
        }
        self.warnings.shared = problems;
    }
}

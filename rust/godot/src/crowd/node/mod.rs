//! `NpcCrowd2D` and `NpcCrowd3D`. Their properties are in [`class`], scripts' calls in [`calls`], and
//! their step in [`frame`].

mod bodies;
mod calls;
mod class;
mod events;
mod frame;

use std::collections::BTreeMap;
use std::sync::Arc;

use prowl_crowd::{Clip, Crowd, MemberId, Settings, Workers};
use prowl_tree::runtime::Program;

pub use self::class::{NpcCrowd2D, NpcCrowd3D};
pub use self::frame::advance_all;
use super::level::{Outlook, Scenery};
use super::looks::Display;
use super::roster;
use crate::engine::prelude::*;
use crate::engine::twins::Twin;
use crate::tree::blackboard::Blackboard;
use crate::tree::resource::BehaviourTreeResource;

/// The most members in one crowd.
const MOST_MEMBERS: usize = 1_000_000;

/// What a crowd's properties say.
struct Options {
    behaviour: Option<Gd<BehaviourTreeResource>>,
    blackboard: Option<Gd<Blackboard>>,
    spawn_radius: f32,
    random_seed: i64,
    threads: u32,
    damage_method: StringName,
    /// What members are promoted to.
    body_scene: Option<Gd<PackedScene>>,
    body_distance: f32,
    most_bodies: u32,
    settings: Settings,
    outlook: Outlook,
}

/// What a crowd of either class keeps.
#[derive(Default)]
struct Runner {
    /// `None` until it has had a tree that it can run.
    crowd: Option<Crowd>,
    /// The tree in use, once it has been looked for.
    resource: Option<Option<Gd<BehaviourTreeResource>>>,
    /// The newest version of it that was taken or refused.
    last_program: Option<Arc<Program>>,
    /// A `count` that has yet to be met.
    wanted: Option<usize>,
    /// `None` while the looks have yet to be baked.
    clips: Option<Vec<Clip>>,
    display: Display,
    scenery: Scenery,
    bodies: BTreeMap<MemberId, bodies::Body>,
    /// With the `threads` that they were asked for by.
    workers: Option<(u32, Arc<Workers>)>,
    costs: roster::Costs,
    warnings: frame::Warnings,
}

/// A crowd of either class. Nothing is bound between calls of its methods.
#[derive(Clone)]
pub struct CrowdNode(Class);

type Class = Twin<NpcCrowd2D, NpcCrowd3D>;

/// Does the same with either class.
macro_rules! either {
    ($node:expr, $class:ident => $work:expr) => {
        match $node {
            Class::Two($class) => $work,
            Class::Three($class) => $work,
        }
    };
}

impl CrowdNode {
    pub fn of(node: &Gd<impl Inherits<Node>>) -> Option<Self> {
        Class::of(node).map(Self)
    }

    pub fn lookup(id: impl Id) -> Option<Self> {
        Self::of(&lookup::<Node>(id)?)
    }

    /// Whether a handler has not freed it. Nothing else may be asked of one that has been.
    fn is_valid(&self) -> bool {
        either!(&self.0, class => class.is_instance_valid())
    }

    fn is_present(&self) -> bool {
        either!(&self.0, class => is_present(class))
    }

    fn spatial(&self) -> Spatial {
        self.0.spatial()
    }

    fn node(&self) -> Gd<Node> {
        self.spatial().node()
    }

    fn options(&self) -> Options {
        either!(&self.0, class => class.bind().options())
    }

    /// `work` may run no script.
    fn with<T>(&self, work: impl FnOnce(&mut Runner) -> T) -> T {
        either!(&self.0, class => work(&mut class.clone().bind_mut().runner))
    }

    /// Works on its members, once it has a tree that it can run.
    pub fn with_crowd<T>(&self, work: impl FnOnce(&mut Crowd) -> T) -> Option<T> {
        self.with(|runner| runner.crowd.as_mut().map(work))
    }

    /// What it is to be drawn as.
    fn design(&self) -> super::looks::Design {
        either!(&self.0, class => class.bind().design())
    }
}

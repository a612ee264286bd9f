//! The host of an agent that is a Godot node.
//!
//! Any call into a script may free anything, so it keeps ids and checks them on each use.

mod body;
mod building;
mod calling;
mod combat;
mod expression;
mod ground;
mod hunt;
mod mailbox;
mod members;
mod noises;
mod places;
mod presentation;
mod scene;
mod scouting;
mod scripts;
mod senses;

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use prowl_nodes::parts::{
    Body, Building, Combat, Ground, Hunt, Leads, Noises, Places, Presentation, Scouting, Senses,
    Shapes,
};
use prowl_tree::blackboard::{Board, Value};
use prowl_tree::declare::NodeInfo;
use prowl_tree::diagnostic::Severity;
use prowl_tree::expr::Members;
use prowl_tree::host::Host;
use prowl_tree::nodes::{Scene, Scripts};
use prowl_tree::offer;
use prowl_tree::parts::Request;
use prowl_tree::rare::Rare;
use prowl_tree::runtime::{Site, Trees};
use prowl_world::bulk::Bulk;

use crate::engine::prelude::*;
use crate::tree::behaviour_tree::{HostContext, send_signal};
use crate::tree::blackboard::Bindings;
use crate::tree::resource::BehaviourTreeResource;
use crate::tree::scene_host::SceneHost;
use crate::world::hunt::HuntBeliefs;
use crate::world::memory::NpcMemory;
use crate::world::motion::errand::ErrandStatus;
use crate::world::senses::bulk_of_target;

/// One agent's way to the scene.
pub struct NodeHost {
    agent: NodeRef,
    /// `None` for an agent that has no place.
    dimension: Option<Dimension>,
    /// Its `BehaviourTree`.
    tree: NodeRef,
    board: Rc<Board>,
    bindings: Bindings,
    components: Rare<RefCell<Vec<(TypeId, NodeRef)>>>,
    /// That of its mover, once that has been found.
    errand: RefCell<Weak<ErrandStatus>>,
    /// Whether it has warned that its blows have no effect.
    has_struck_in_vain: Cell<bool>,
    scripts: Vec<scripts::ScriptInstance>,
    signals: Rare<Vec<(Site, mailbox::Mailbox)>>,
    /// The trees that paths in keys have named, kept loaded.
    loaded_trees: Rare<Vec<(String, Gd<BehaviourTreeResource>)>>,
}

impl NodeHost {
    pub fn boxed(context: HostContext) -> Box<dyn Host> {
        let placed = lookup::<Node>(context.agent).and_then(|agent| Spatial::of(&agent));
        Box::new(Self {
            agent: context.agent,
            dimension: placed.map(|agent| agent.dimension()),
            tree: context.tree,
            board: context.board,
            bindings: Bindings::shared(),
            components: Rare::default(),
            errand: RefCell::default(),
            has_struck_in_vain: Cell::new(false),
            scripts: Vec::new(),
            signals: Rare::default(),
            loaded_trees: Rare::default(),
        })
    }

    /// The agent, unless it has been freed.
    pub fn agent_node(&self) -> Option<Gd<Node>> {
        lookup::<Node>(self.agent)
    }

    /// The agent, if it has a place and is in the scene tree.
    pub fn agent_spatial(&self) -> Option<Spatial> {
        Spatial::of(&present::<Node>(self.agent)?)
    }

    /// Its `BehaviourTree`.
    pub fn tree(&self) -> NodeRef {
        self.tree
    }

    /// The nearest node of class `T` under the agent, or the agent itself.
    pub fn component<T: Inherits<Node>>(&self) -> Option<Gd<T>> {
        let mut components = self.components.borrow_mut();
        let known = components
            .iter()
            .find(|(class, _)| *class == TypeId::of::<T>());
        if let Some(component) = known.and_then(|(_, node)| lookup(*node)) {
            return Some(component);
        }
        let component = component::<T>(&self.agent_node()?, Among::Subtree)?;
        components.retain(|(class, _)| *class != TypeId::of::<T>());
        components.push((TypeId::of::<T>(), node_ref(&component)));
        Some(component)
    }

    /// Gives the agent a part that it lacks, hidden from its own scripts.
    pub fn add_component(&self, component: Gd<Node>) {
        match self.agent_node() {
            Some(mut agent) => agent
                .add_child_ex(&component)
                .internal(godot::classes::node::InternalMode::BACK)
                .done(),
            None => component.free(),
        }
    }

    /// A script has run, and may have changed a property that a key is bound to.
    fn after_script(&self) {
        self.bindings.refresh(&self.board);
    }

    fn agent_name(&self) -> String {
        self.agent_node()
            .map_or_else(|| "a freed agent".to_owned(), |agent| describe(&agent))
    }
}

impl Host for NodeHost {
    fn report(&mut self, severity: Severity, node: &NodeInfo, message: &str) {
        // A handler has put the agent in a pool in mid-tick. What its nodes miss is not really missing.
        if severity == Severity::Warning
            && self
                .agent_node()
                .is_some_and(|agent| !agent.is_inside_tree())
        {
            return;
        }
        let line = format!(
            "{}:{}: \"{}\" on {}: {message}",
            node.path,
            node.line,
            node.title(),
            self.agent_name()
        );
        if severity == Severity::Error {
            godot_error!("{line}")
        } else {
            godot_warn!("{line}")
        }
    }

    fn log(&mut self, message: &str) {
        godot_print!("{}: {message}", self.agent_name());
    }

    fn agent(&mut self) -> Option<NodeRef> {
        SceneHost(self.agent).agent()
    }

    fn is_alive(&mut self, node: NodeRef) -> bool {
        SceneHost(self.agent).is_alive(node)
    }

    fn pixels_per_metre(&mut self) -> Option<f32> {
        (self.dimension == Some(Dimension::Two)).then(pixels_per_metre)
    }

    fn pixels_per_metre_at(&mut self, node: NodeRef) -> Option<f32> {
        match self.dimension {
            Some(_) => self.pixels_per_metre(),
            None => lookup::<Node2D>(node).map(|_| pixels_per_metre()),
        }
    }

    fn position_of(&mut self, node: NodeRef) -> Option<Vec3> {
        SceneHost(self.agent).position_of(node)
    }

    fn locate(&mut self, point: Vec3) -> Vec3 {
        self.follow_ground(point)
    }

    fn find_node(&mut self, path: &str) -> Option<NodeRef> {
        SceneHost(self.agent).find_node(path)
    }

    fn path_of(&mut self, node: NodeRef) -> Option<String> {
        SceneHost(self.agent).path_of(node)
    }

    fn with_types(&mut self, collection: Value, types: &str) -> Value {
        SceneHost(self.agent).with_types(collection, types)
    }

    fn decode(&mut self, bytes: &[u8]) -> Value {
        SceneHost(self.agent).decode(bytes)
    }

    fn send_signal(&mut self, name: &str, value: &Value) -> Result<(), String> {
        let sent = send_signal(self.tree, name, value);
        self.after_script();
        sent
    }

    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        offer!(request, self =>
            // It comes first, as it is asked for on every tick.
            Scripts,
            Body if self.position_of(self.agent).is_some() =>
                "the agent cannot walk; make it a character body, or add a NavigationMover3D in the \
                Velocity Only mode under it and move it yourself",
            Building,
            Combat,
            Ground,
            Hunt if self.component::<HuntBeliefs>().is_some() =>
                "the agent has no beliefs; add a HuntBeliefs under it",
            Leads if self.component::<NpcMemory>().is_some() =>
                "the agent has no memory; add an NpcMemory under it",
            Members,
            Noises,
            Places,
            Presentation,
            Scene,
            Scouting if self.position_of(self.agent).is_some() => "this needs a 3D or a 2D agent",
            Senses if self.agent_node().is_some() => "the agent has been freed",
            Shapes,
            Trees,
        );
    }
}

impl Shapes for NodeHost {
    fn bulk_of(&self, node: NodeRef) -> Option<Bulk> {
        bulk_of_target(&Spatial::present(node)?)
    }
}

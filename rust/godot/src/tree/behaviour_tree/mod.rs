//! The `BehaviourTree` node, and running all of them.

mod board;
mod distance;
mod inspector;
mod pace;
mod runner;
mod running;
mod saving;
mod signals;

pub use board::{blackboard_of, register_methods, write_each};
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use prowl_tree::blackboard::Board;
use prowl_tree::rare::Rare;
use runner::Change;
pub use runner::{HostContext, HostFactory, Runner};
pub use running::{runner_of, runners_driving, step, wake, wake_all, with_scheduler};
pub use signals::send_signal;

use crate::engine::internals::unbound_getter;
use crate::engine::prelude::*;
use crate::engine::tracked::Tracked;
use crate::tree::blackboard::Blackboard;
use crate::tree::resource::BehaviourTreeResource;
use crate::tree::value::to_value;

/// Runs a behaviour tree for its parent, or for another `agent`.
///
/// The tree starts once the agent is ready, and starts again whenever it finishes. In the inspector,
/// **Keys** overrides the tree's defaults for this NPC, and **Signals** wires each `SendSignal` to a method.
#[derive(GodotClass)]
#[class(init, tool, base = Node)]
pub struct BehaviourTree {
    base: Base<Node>,
    /// The tree to run. Changing it exits the old one and keeps the blackboard's values.
    #[export]
    #[var(set = set_behaviour)]
    behaviour: Option<Gd<BehaviourTreeResource>>,
    /// Turning it off aborts the running nodes and stops the tree's clock. Turning it on starts from the root.
    #[export]
    #[var(set = set_active)]
    #[init(val = true)]
    active: bool,
    /// The node that the tree drives. Left empty, it is the parent.
    #[export]
    #[var(get = get_agent, set = assign_agent)]
    agent: Option<Gd<Node>>,
    /// Where the tree keeps its keys. Left empty, it has a board of its own from entering the scene tree.
    /// That becomes a node when it is first asked for.
    #[export]
    #[var(get = known_blackboard, set = assign_blackboard)]
    blackboard: Option<Gd<Blackboard>>,
    /// The least game time between ticks. 0 is every physics frame.
    /// Trees that start together are spread over the interval after their first tick.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
    #[var(set = set_tick_interval)]
    tick_interval: f64,
    /// Fixes the tree's random choices from its next start. With 0 they follow Godot's global `seed`.
    #[export]
    random_seed: i64,
    /// Farther than this from every player, it ticks less often. 0 turns that off.
    #[export_group(name = "Distance")]
    #[export(range = (0.0, 200.0, 0.1, or_greater, suffix = "m"))]
    #[var(set = set_slow_distance)]
    slow_distance: f64,
    /// The time between ticks at twice `slow_distance` and beyond.
    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
    #[var(set = set_far_tick_interval)]
    #[init(val = 1.0)]
    far_tick_interval: f64,
    /// Farther than this from every player, it stops as in a pause. 0 turns that off.
    #[export(range = (0.0, 500.0, 0.1, or_greater, suffix = "m"))]
    #[var(set = set_sleep_distance)]
    sleep_distance: f64,
    /// The group whose members those distances are measured to. While it is empty, the tree runs at full pace.
    #[export]
    #[init(val = "player".into())]
    player_group: StringName,
    /// To the nearest player, when it was last measured.
    player_distance: f64,
    is_measured: bool,
    /// Its `behaviour`, unless it `is_lent`.
    own_behaviour: Tracked<Option<Gd<BehaviourTreeResource>>>,
    /// Whether it runs another tree for a while, such as a stalker's errand.
    is_lent: bool,
    /// Where its agent was, under its parent, on the first step.
    home: Option<glam::Vec3>,
    own_board: board::OwnBoard,
    extras: Rare<inspector::Extras>,
    /// Whether the inspector's keys have been written to the present blackboard.
    are_keys_applied: bool,
    /// Whether it is in the scene tree of a running game.
    has_entered: bool,
}

/// What a tree runs with.
pub struct Settings {
    pub agent: Option<Gd<Node>>,
    pub board: std::rc::Rc<Board>,
    pub resource: Option<Gd<BehaviourTreeResource>>,
    pub seed: u64,
    /// Whether the agent is the tree's ancestor, and so cannot leave without it.
    pub is_under_agent: bool,
    /// Whether the inspector has keys that the blackboard has yet to be given.
    pub has_new_keys: bool,
}

node_setters!(BehaviourTree {
    blackboard: Blackboard,
    agent: Node,
});
unbound_getter!(BehaviourTree, known_blackboard => get_blackboard);

#[godot_api]
impl INode for BehaviourTree {
    fn on_notification(&mut self, what: NodeNotification) {
        use NodeNotification as N;
        match what {
            _ if is_editor_hint() => {}
            N::ENTER_TREE => {
                let tree = running::enter(&self.base());
                (self.has_entered, self.player_distance) = (true, 0.0);
                self.own_behaviour.enter();
                if self.home.is_none() {
                    global::<saving::Newcomers>().borrow_mut().note(tree);
                }
                self.reschedule();
                if let Some(settings) = self.settings() {
                    self.request(Change::Start(Box::new(settings)));
                }
            }
            N::EXIT_TREE if self.has_entered => {
                self.has_entered = false;
                let tree = node_ref(&self.base());
                let _reentrant = self.base_mut();
                running::leave(tree);
            }
            N::PAUSED | N::UNPAUSED | N::DISABLED | N::ENABLED => self.reschedule(),
            _ => {}
        }
    }

    // Every access of any property comes here first, so the others are spared a bind.
    #[func(gd_self)]
    fn on_get(this: Gd<Self>, property: StringName) -> Option<Variant> {
        inspector::is_extra(&property).then(|| this.bind().extra(&property))?
    }

    #[func(gd_self)]
    fn on_set(mut this: Gd<Self>, property: StringName, value: Variant) -> bool {
        inspector::is_extra(&property) && this.bind_mut().set_extra(&property, value)
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        self.extra_properties()
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        self.extra_default(&property)
    }

    /// A copy of this node must find a parent and a board of its own.
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = &property.property_name;
        if !is_editor_hint()
            && ((*name == "agent" && self.agent.is_none())
                || (*name == "blackboard" && self.blackboard.is_none()))
        {
            property.usage = PropertyUsageFlags::EDITOR;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().iter().map(GString::from).collect()
    }
}

#[godot_api]
impl BehaviourTree {
    /// The tree ran a `SendSignal`. `value` is null if that has none.
    #[signal]
    fn signal_sent(name: StringName, value: Variant);

    /// The root has finished. It starts again on the next tick, unless `active` is turned off now.
    #[signal]
    fn finished(succeeded: bool);

    /// The running nodes were aborted from outside: by `active`, `restart`, another tree, a load, or leaving the scene tree.
    #[signal]
    fn stopped();

    /// The nodes that are running, from the root down: each one's `name` or, failing that, its kind.
    #[func]
    pub fn get_running_nodes(&self) -> PackedStringArray {
        let mut names = PackedStringArray::new();
        if let Some(runner) = self.runner() {
            runner.visit_running(&mut |node| {
                names.push(node.name.as_deref().unwrap_or(node.declaration.name))
            });
        }
        names
    }

    /// As `blackboard.get_value`, but it needs no node for the board.
    #[func(gd_self)]
    fn get_value(
        this: Gd<Self>,
        key: StringName,
        #[opt(default = OptionalArg::default())] default: OptionalArg,
    ) -> Variant {
        board::read(&this, &key).unwrap_or(default.0)
    }

    /// Sends an event to the tree's state machines, which take it on its next tick. A transition's
    /// `into` stores `value`. A tree that is not `active` takes none.
    #[func(gd_self)]
    fn send_event(
        this: Gd<Self>,
        event: StringName,
        #[opt(default = OptionalArg::default())] value: OptionalArg,
    ) {
        if Call::in_scene(&this, "send_event").is_none() {
            return;
        }
        let runner = Some(this.bind())
            .filter(|tree| tree.active)
            .and_then(|tree| tree.runner());
        if let Some(runner) = runner {
            runner.send_event(&event.to_string(), &to_value(&value.0));
        }
    }

    /// Aborts the running nodes and starts afresh, with cooldowns, limits and private keys reset.
    /// The blackboard keeps its values. A tree that has stopped is made `active` again.
    #[func]
    fn restart(&mut self) {
        self.set_active(true);
        self.request(Change::Restart);
    }

    /// Everything that is needed to go on from this moment: running nodes, timers, random state,
    /// the blackboard's own values, `active`, and a `behaviour` that was swapped in.
    /// It is empty, with an error, outside the scene tree or during this tree's own tick.
    #[func(gd_self)]
    fn save_state(this: Gd<Self>) -> PackedByteArray {
        saving::save(this).unwrap_or_default()
    }

    /// Goes on from what `save_state` gave. Damaged bytes change nothing, and give `ERR_INVALID_DATA`.
    /// If the tree was edited since, whatever is still in it goes on, and a warning names the rest.
    #[func(gd_self)]
    fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
        saving::load(this, bytes.as_slice())
    }

    #[func]
    pub fn set_behaviour(&mut self, behaviour: Option<Gd<BehaviourTreeResource>>) {
        self.is_lent = false;
        self.set_own_behaviour(behaviour);
    }

    #[func]
    pub fn set_active(&mut self, active: bool) {
        let was_active = std::mem::replace(&mut self.active, active);
        self.reschedule();
        if was_active && !active {
            self.request(Change::Halt);
        }
    }

    #[func]
    pub fn get_agent(&self) -> Option<Gd<Node>> {
        match &self.agent {
            None if !is_editor_hint() => self.base().get_parent(),
            assigned => living(assigned),
        }
    }

    #[func(gd_self)]
    fn get_blackboard(this: Gd<Self>) -> Option<Gd<Blackboard>> {
        blackboard_of(this)
    }

    #[func]
    pub fn set_tick_interval(&mut self, seconds: f64) {
        self.set_amount("tick_interval", seconds, |tree| &mut tree.tick_interval);
    }

    #[func]
    pub fn set_far_tick_interval(&mut self, seconds: f64) {
        self.set_amount("far_tick_interval", seconds, |tree| {
            &mut tree.far_tick_interval
        });
    }

    #[func]
    pub fn set_slow_distance(&mut self, distance: f64) {
        self.set_amount("slow_distance", distance, |tree| &mut tree.slow_distance);
    }

    #[func]
    pub fn set_sleep_distance(&mut self, distance: f64) {
        self.set_amount("sleep_distance", distance, |tree| &mut tree.sleep_distance);
    }
}

impl BehaviourTree {
    pub fn own_behaviour(&self) -> Option<Gd<BehaviourTreeResource>> {
        self.own_behaviour.get()
    }

    /// Sets the tree that it runs, now or once its loan ends.
    pub fn set_own_behaviour(&mut self, behaviour: Option<Gd<BehaviourTreeResource>>) {
        if behaviour != self.own_behaviour.get() {
            self.own_behaviour.set(behaviour.clone());
        }
        if !self.is_lent {
            self.run(behaviour);
        }
    }

    /// Runs `behaviour` until [`Self::end_loan`], or until the game gives it another tree.
    pub fn lend(&mut self, behaviour: Option<Gd<BehaviourTreeResource>>) {
        self.is_lent = true;
        self.run(behaviour);
    }

    pub fn end_loan(&mut self) {
        self.set_behaviour(self.own_behaviour.get());
    }

    fn run(&mut self, behaviour: Option<Gd<BehaviourTreeResource>>) {
        let old = std::mem::replace(&mut self.behaviour, behaviour);
        if is_editor_hint() {
            self.follow_in_editor(old);
        } else if old != self.behaviour {
            self.request(Change::Restart);
        }
    }

    fn assign_agent(&mut self, agent: Option<Gd<Node>>) {
        if std::mem::replace(&mut self.agent, agent).map(|old| node_ref(&old))
            != self.agent.as_ref().map(node_ref)
        {
            self.request(Change::Restart);
        }
    }

    fn runner(&self) -> Option<std::rc::Rc<Runner>> {
        let runner = running::runner_of(self.has_entered.then(|| node_ref(&self.base()))?);
        if runner.is_none() {
            report_thread(&self.to_gd());
        }
        runner
    }

    /// Exit handlers may use this node, so it is released meanwhile.
    fn request(&mut self, change: Change) {
        if let Some(runner) = self.runner() {
            let _reentrant = self.base_mut();
            runner.request(change);
        }
    }

    /// What it runs with now. It makes its own board if it needs one.
    fn settings(&mut self) -> Option<Settings> {
        let board = self.board()?;
        let agent = self.get_agent();
        Some(Settings {
            is_under_agent: self.agent.is_none()
                || agent
                    .as_ref()
                    .is_some_and(|agent| agent.is_ancestor_of(&*self.base())),
            has_new_keys: !std::mem::replace(&mut self.are_keys_applied, true)
                && self.extras.peek().is_some_and(inspector::Extras::has_any),
            agent,
            board,
            resource: self.behaviour.clone(),
            seed: seed_from(self.random_seed),
        })
    }
}

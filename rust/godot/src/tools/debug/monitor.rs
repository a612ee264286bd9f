//! `BehaviourMonitor`.

use godot::classes::node::InternalMode;
use godot::classes::notify::ControlNotification;
use godot::classes::{Control, IControl};

use super::recorder::BehaviourRecorder;
use super::trace_file;
use crate::engine::addon;
use crate::engine::prelude::*;

const VIEW: &str = "ui/debugger/game_view.gd";

/// Prowl's debugger inside a game: an agent's tree, its blackboard, its timeline and the cause of each switch.
///
/// Put it under a [CanvasLayer]. It records from the moment that it enters the scene, hidden or not,
/// so add it at the start and toggle [member CanvasItem.visible]. It works in exported games.
#[derive(GodotClass)]
#[class(init, base = Control)]
pub struct BehaviourMonitor {
    /// The agent to watch, or its [BehaviourTree]. If it is empty, the first agent in the game is.
    #[export]
    #[var(get = get_agent, set = assign_agent)]
    agent: Option<Gd<Node>>,
    /// If true, it is a narrow panel with only the running path and the latest switches, which lets
    /// the mouse through to the game.
    #[export]
    #[var(set = set_compact)]
    compact: bool,
    #[init(val = BehaviourRecorder::new_gd())]
    recorder: Gd<BehaviourRecorder>,
    view: Option<Gd<Control>>,
    base: Base<Control>,
}

node_setters!(BehaviourMonitor { agent: Node });

#[godot_api]
impl IControl for BehaviourMonitor {
    fn on_notification(&mut self, what: ControlNotification) {
        if what == ControlNotification::READY {
            let this = self.to_gd();
            let _unbound = self.base_mut();
            Self::set_up(this);
        }
    }
}

#[godot_api]
impl BehaviourMonitor {
    /// Writes what has been recorded to a file. End its name in `.prowltrace`.
    #[func]
    fn save_trace(&self, path: GString) -> Error {
        self.recorder.bind().save_trace(path)
    }

    /// Shows a saved trace, while recording goes on. The monitor must be ready.
    #[func(gd_self)]
    fn open_trace(this: Gd<Self>, path: GString) -> Error {
        let Some(mut view) = living(&this.bind().view) else {
            godot_error!("Add the BehaviourMonitor to the scene tree before it opens a trace.");
            return Error::ERR_UNCONFIGURED;
        };
        trace_file::report(trace_file::load(&path).map(|_| view.call("open_trace", vslice![path])))
    }

    #[func]
    fn get_agent(&self) -> Option<Gd<Node>> {
        living(&self.agent)
    }

    #[func]
    fn set_compact(&mut self, compact: bool) {
        self.compact = compact;
        if let Some(mut view) = living(&self.view) {
            let _reentrant = self.base_mut();
            view.set("compact", &compact.to_variant());
        }
    }

    /// Turns the recorder to `agent`. It is not meant for games to call.
    #[func]
    fn _watch(&self) {
        // Its scene may have been removed since this call was deferred.
        if !self.base().is_inside_tree() {
            return;
        }
        let recorder = self.recorder.bind();
        match self.get_agent() {
            Some(agent) => drop(recorder.watch_node(Some(agent))),
            None => recorder
                .handle
                .session()
                .into_iter()
                .for_each(|session| session.watch_any()),
        }
    }
}

impl BehaviourMonitor {
    fn set_up(mut this: Gd<Self>) {
        this.set_mouse_filter(godot::classes::control::MouseFilter::IGNORE);
        // The agent's tree may come later in the scene.
        this.call_deferred("_watch", &[]);
        if this.bind().view.is_some() {
            return;
        }
        let recorder = this.bind().recorder.clone();
        let Some(mut view) = addon::instantiate::<Control>(VIEW, vslice![recorder]) else {
            return godot_error!(
                "BehaviourMonitor needs the addon's {VIEW}. Include the folder addons/prowl/ui in the export."
            );
        };
        let compact = this.bind().compact;
        view.set("compact", &compact.to_variant());
        this.bind_mut().view = Some(view.clone());
        this.add_child_ex(&view)
            .internal(InternalMode::FRONT)
            .done();
    }

    fn assign_agent(&mut self, agent: Option<Gd<Node>>) {
        self.agent = agent;
        if self.view.is_some() {
            self.base_mut().call_deferred("_watch", &[]);
        }
    }
}

//! `HuntOverlay2D` and `HuntOverlay3D`.

use godot::classes::node::ProcessMode;
use godot::classes::notify::CanvasItemNotification;

use super::{Overlay, Shown};
use crate::engine::drawing::add_canvas;
use crate::engine::prelude::*;
use crate::engine::twins::Event;
use crate::world::senses::subscribe_to_noises;
use crate::world::station::{misfit_warnings, report_misfit};

macro_rules! overlay_class {
    ($(#[$($attribute:tt)*])* $Class:ident($Base:ident, $Interface:ident, $Notification:ident)) => {
        $(#[$($attribute)*])*
        #[derive(GodotClass)]
        #[class(tool, init, base = $Base)]
        pub struct $Class {
            /// If it is set, only this agent is drawn.
            #[export]
            #[var(get = get_agent, set = assign_agent)]
            agent: Option<Gd<$Base>>,
            /// Each sight sensor's cone, cut by walls: blue when calm, yellow when wary, red when it sees a target.
            #[export]
            #[init(val = true)]
            show_sight: bool,
            /// Each light meter's level and beams, and in cyan the clues that each [ClueSensor] has yet to look into.
            #[export]
            #[init(val = true)]
            show_clues: bool,
            /// An orange ring for each noise, as far as it carries in the open, and a line from whoever heard it.
            #[export]
            #[init(val = true)]
            show_noises: bool,
            /// In green, the path that each agent walks and the doors that it means to use.
            #[export]
            #[init(val = true)]
            show_routes: bool,
            /// In purple, how likely the nearest agent with [HuntBeliefs] thinks each room.
            #[export]
            #[init(val = true)]
            show_beliefs: bool,
            /// Each [NpcMemory]'s alert level and records, with a line to its lead, each agent's faction, and
            /// each [NpcSquad]'s ties and posts.
            #[export]
            #[init(val = true)]
            show_memory: bool,
            /// In cyan, each slot of each place, with a line to whoever has it, and who hides where.
            #[export]
            #[init(val = true)]
            show_places: bool,
            /// The points of the nearest agent's last position query, from red to green by their scores.
            #[export]
            #[init(val = true)]
            show_queries: bool,
            /// Its id.
            canvas: u64,
            overlay: Overlay,
            base: Base<$Base>,
        }

        node_setters!($Class { agent: $Base });

        #[godot_api]
        impl $Interface for $Class {
            fn on_notification(&mut self, what: $Notification) {
                match Event::from(what) {
                    _ if is_editor_hint() => {}
                    Event::Ready => {
                        report_misfit(&self.to_gd().upcast());
                        // It must be able to appear while a breakpoint holds the game.
                        self.base_mut().set_process_mode(ProcessMode::ALWAYS);
                        self.set_shown(true);
                    }
                    Event::EnteredWorld | Event::VisibilityChanged => self.set_shown(true),
                    Event::LeftWorld => self.set_shown(false),
                    Event::Step => step_unbound(self, Self::step),
                    _ => {}
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                misfit_warnings(&self.to_gd().upcast())
            }
        }

        #[godot_api]
        impl $Class {
            #[func]
            fn get_agent(&self) -> Option<Gd<$Base>> {
                living(&self.agent)
            }
        }

        impl $Class {
            fn assign_agent(&mut self, node: Option<Gd<$Base>>) {
                self.agent = node;
            }

            fn step(mut this: Gd<Self>) {
                let viewer = this.clone().upcast::<$Base>().spatial();
                let shown = this.bind().shown();
                let sketch = this.bind_mut().overlay.sketch(&viewer, &shown);
                let canvas = Spatial::present(this.bind().canvas);
                let canvas = canvas.unwrap_or_else(|| add_canvas(&viewer, true));
                this.bind_mut().canvas = canvas.id();
                sketch.show_on(&canvas);
            }

            fn shown(&self) -> Shown {
                Shown {
                    agent: self.get_agent().map(|agent| agent.spatial()),
                    sight: self.show_sight,
                    clues: self.show_clues,
                    noises: self.show_noises,
                    routes: self.show_routes,
                    beliefs: self.show_beliefs,
                    memory: self.show_memory,
                    places: self.show_places,
                    queries: self.show_queries,
                }
            }

            fn set_shown(&mut self, is_in_world: bool) {
                let mut node = self.to_gd().upcast::<$Base>();
                let is_shown = is_in_world && node.is_inside_tree() && node.is_visible_in_tree();
                subscribe_to_noises(&node, is_shown.then_some(Self::show_noise));
                self.overlay = Overlay::default();
                node.set_physics_process(is_shown);
            }

            fn show_noise(overlay: InstanceId, _source: &Spatial, position: Vec3, radius: f32) {
                if let Some(mut this) = lookup::<Self>(overlay) {
                    this.bind_mut().overlay.add_noise(position, radius);
                }
            }
        }
    };
}

overlay_class! {
    /// Draws what hunters perceive and plan, over the level: sight cones, noises, routes and beliefs.
    ///
    /// Put it anywhere in the level and toggle [member CanvasItem.visible]. Hidden, it costs nothing.
    /// It draws the 16 agents that are nearest to the middle of the screen, among those in its own [World2D].
    HuntOverlay2D(Node2D, INode2D, CanvasItemNotification)
}

overlay_class! {
    /// Draws what hunters perceive and plan, through walls: sight cones, noises, routes and beliefs.
    ///
    /// Put it anywhere in the level and toggle [member Node3D.visible]. Hidden, it costs nothing.
    /// It draws the 16 agents that are nearest to the camera, among those in its own [World3D].
    HuntOverlay3D(Node3D, INode3D, Node3DNotification)
}

//! `HuntOverlay3D`.

mod clues;
mod layers;
mod memory;
mod places;
mod queries;
mod sketch;
mod spacing;

use godot::classes::{INode3D, MeshInstance3D};

use self::sketch::Sketch;
use super::agents;
use super::subject::Subject;
use crate::engine::prelude::*;
use crate::world::senses::subscribe_to_noises;

/// The agents that are drawn, the nearest to the camera first.
const MOST_AGENTS: usize = 16;
/// Seconds between searches for them.
const SEARCH_INTERVAL: f32 = 0.5;
/// Seconds for which a noise's ring shows.
const NOISE_TIME: f32 = 1.5;
const MOST_NOISES: usize = 64;

struct Noise {
    position: Vector3,
    /// Metres at which it is just heard in the open.
    radius: f32,
    /// Seconds since it was made.
    age: f32,
}

/// Draws what hunters perceive and plan, through walls: sight cones, noises, routes and beliefs.
///
/// Put it anywhere in the level and toggle [member Node3D.visible]. Hidden, it costs nothing.
/// It draws the 16 agents that are nearest to the camera, among those in its own [World3D].
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct HuntOverlay3D {
    /// If it is set, only this agent is drawn.
    #[export]
    #[var(get = get_agent, set = assign_agent)]
    agent: Option<Gd<Node3D>>,
    /// Each [SightSensor3D]'s cone, cut by walls: blue when calm, yellow when wary, red when it sees a target.
    #[export]
    #[init(val = true)]
    show_sight: bool,
    /// Each [LightMeter3D]'s level and beams, and in cyan the clues that each [ClueSensor] has yet to look into.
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
    canvas: Option<Gd<MeshInstance3D>>,
    nearest: Vec<Subject>,
    /// Seconds until they are searched for again.
    search_in: f32,
    noises: Vec<Noise>,
    base: Base<Node3D>,
}

node_setters!(HuntOverlay3D { agent: Node3D });

#[godot_api]
impl INode3D for HuntOverlay3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::READY {
            // It must be able to appear while a breakpoint holds the game.
            self.base_mut()
                .set_process_mode(godot::classes::node::ProcessMode::ALWAYS);
        }
        match what {
            Node3DNotification::ENTER_WORLD
            | Node3DNotification::READY
            | Node3DNotification::VISIBILITY_CHANGED => {
                self.set_shown(self.base().is_inside_tree() && self.base().is_visible_in_tree());
            }
            Node3DNotification::EXIT_WORLD => self.set_shown(false),
            Node3DNotification::PHYSICS_PROCESS => step_if_overridden(&self.to_gd(), Self::step),
            _ => {}
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        on_main_thread(this, Self::step);
    }
}

#[godot_api]
impl HuntOverlay3D {
    #[func]
    fn get_agent(&self) -> Option<Gd<Node3D>> {
        living(&self.agent)
    }
}

impl HuntOverlay3D {
    fn assign_agent(&mut self, node: Option<Gd<Node3D>>) {
        self.agent = node;
    }

    fn step(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time();
        let sketch = this.bind_mut().sketch(delta as f32);
        let canvas = living(&this.bind().canvas);
        let mut canvas = canvas.unwrap_or_else(|| sketch::add_canvas(&mut this.clone().upcast()));
        this.bind_mut().canvas = Some(canvas.clone());
        sketch.show_on(&mut canvas);
    }

    fn set_shown(&mut self, is_shown: bool) {
        subscribe_to_noises(&*self.base(), is_shown.then_some(show_noise));
        self.noises.clear();
        self.search_in = 0.0;
        self.base_mut().set_physics_process(is_shown);
    }

    fn sketch(&mut self, delta: f32) -> Sketch {
        let mut sketch = Sketch::default();
        let agents = self.agents(delta);
        if self.show_clues {
            clues::light(&self.base(), &mut sketch);
        }
        if self.show_beliefs {
            agents
                .iter()
                .find_map(|(agent, _)| layers::beliefs(agent, &mut sketch));
        }
        let layers: &[(bool, layers::Layer)] = &[
            (self.show_sight, layers::sight),
            (self.show_clues, clues::waiting),
            (self.show_routes, layers::route),
            (self.show_noises, layers::hearing),
            (self.show_memory, memory::records),
            (self.show_memory, memory::faction),
            (self.show_memory, memory::squad),
        ];
        for (agent, subject) in &agents {
            for (_, draw) in layers.iter().filter(|(is_shown, _)| *is_shown) {
                draw(agent, &mut sketch);
            }
            let doing = subject.map(agents::doing).unwrap_or_default();
            let caption = format!("{}\n{doing}\n\n", agent.get_name());
            sketch.label(
                agent.get_global_position() + Vector3::UP * 2.0,
                caption,
                Color::WHITE,
            );
        }
        let elapsed = if self.base().get_tree().is_paused() {
            0.0
        } else {
            delta
        };
        if self.show_places {
            places::places(&self.to_gd().upcast(), &mut sketch);
        }
        if self.show_queries {
            (agents.iter()).find_map(|(agent, _)| queries::query(agent, elapsed, &mut sketch));
        }
        self.noises
            .iter_mut()
            .for_each(|noise| noise.age += elapsed);
        self.noises
            .retain(|noise| noise.age < NOISE_TIME && self.show_noises);
        for Noise {
            position,
            radius,
            age,
        } in &self.noises
        {
            let colour = layers::NOISE.with_alpha(1.0 - age / NOISE_TIME);
            sketch.ring(*position, *radius, 0.12, colour);
            sketch.ring(*position, 0.15, 0.3, colour);
        }
        sketch
    }

    fn agents(&mut self, delta: f32) -> Vec<(Gd<Node3D>, Option<Subject>)> {
        if let Some(agent) = self.get_agent() {
            let subject = Subject::of(&agent.clone().upcast());
            return agent
                .is_inside_tree()
                .then_some((agent, subject))
                .into_iter()
                .collect();
        }
        self.search_in -= delta;
        if self.search_in <= 0.0 {
            self.search_in = SEARCH_INTERVAL;
            self.nearest = agents::nearest_bodies(&self.to_gd().upcast(), MOST_AGENTS);
        }
        self.nearest
            .iter()
            .filter_map(|subject| Some((subject.body()?, Some(*subject))))
            .collect()
    }
}

fn show_noise(overlay: InstanceId, _source: &Spatial, position: Vec3, radius: f32) {
    if let Some(mut overlay) = lookup::<HuntOverlay3D>(overlay) {
        let noises = &mut overlay.bind_mut().noises;
        noises.push(Noise {
            position: to_godot(position),
            radius,
            age: 0.0,
        });
        noises.drain(..noises.len().saturating_sub(MOST_NOISES));
    }
}

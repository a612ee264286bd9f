//! `HuntBeliefs`.

mod evidence;
mod spots;
mod turns;

use std::rc::Rc;

use prowl_save::Tag;
use prowl_world::hunt::{Beliefs, Habits, Mate, SavedBeliefs};
use prowl_world::rooms::{Place, RoomGraph, RoomId};
use serde::{Deserialize, Serialize};

use self::spots::LevelVersion;
use crate::engine::identity::Identity;
use crate::engine::prelude::*;
use crate::engine::saving::{self, State};
use crate::tree::agents::agent_of;
use crate::world::budgets::pace_paths_of;
use crate::world::motion::traveller_of;
use crate::world::parts::{Listing, parts_of};
use crate::world::references::{finding, numbering};
use crate::world::rooms::{graph_of, is_bake_pending};

/// Seconds between updates.
const INTERVAL: f32 = 0.2;
/// The frames that a choice takes in a vast building.
const CHOICE_FRAMES: u64 = 3;

/// Where a hunter thinks that its target is. Put it under the NPC, beside its sensors.
///
/// It keeps a probability for each search spot, and so for each room. Probability spreads through
/// doors over time, is cleared from the spots that the NPC's sight sensor looks at, and gathers
/// where the NPC glimpses a target, hears a noise, or has other news in its [NpcMemory]. It never
/// reads a target's position. Of several targets it follows the warmest trail, and keeps the others.
/// The tree acts on it through `PickLikeliestSpot`.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub struct HuntBeliefs {
    /// The group of markers that stand for hiding places. The hunter walks up to these. The rest of
    /// each room's floor, and the open ground, get automatic spots, which it only needs to see.
    #[export]
    #[init(val = "search_spot".into())]
    pub(crate) spot_group: StringName,
    /// The farthest that any floor should be from a spot. Smaller finds smaller nooks. Outside, it is
    /// twice this.
    #[export(range = (1.0, 10.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 1.2)]
    spot_spacing: f32,
    /// The distance from which looking at a marked spot clears it.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = 4.0)]
    inspect_range: f32,

    /// How fast the hunter expects its target to get away.
    #[export_group(name = "Expectations")]
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(set)]
    #[init(val = Habits::default().speed)]
    target_speed: f32,
    /// How long it expects its target to keep moving before it hides.
    #[export(range = (0.0, 60.0, 0.5, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Habits::default().settle_time)]
    settle_time: f32,
    /// How long it trusts that a place it has searched is still empty.
    #[export(range = (10.0, 3600.0, 10.0, or_greater, suffix = "s"))]
    #[var(set)]
    #[init(val = Habits::default().doubt_time)]
    doubt_time: f32,

    pub(crate) beliefs: Beliefs,
    /// What the spots were made from, once they have been.
    level: Option<LevelVersion>,
    /// Loaded beliefs that wait for the rest of their level, which may not be ready yet.
    loaded: Option<SavedBeliefs>,
    /// Seconds since the last update.
    waited: f32,
    /// The physics frame since which he has waited for his turn to choose a spot.
    queued_on: Option<u64>,
    /// The one on which he began the choice that is under way.
    choosing_since: Option<u64>,
    /// In a squad, the ids of the NPCs that he searches with. His own may be among them.
    mates: Option<Rc<[u64]>>,
    listing: Listing,
    base: Base<Node>,
}

#[derive(Serialize, Deserialize)]
struct SavedSearch {
    /// Its ids are indices in `targets`.
    beliefs: SavedBeliefs,
    #[serde(default)]
    targets: Vec<Identity>,
    waited: f32,
}

impl State for SavedSearch {
    const TAG: &'static Tag = b"PBEL";
}

number_setters!(HuntBeliefs {
    spot_spacing: f32,
    inspect_range: f32,
    target_speed: f32,
    settle_time: f32,
    doubt_time: f32,
});

#[godot_api]
impl INode for HuntBeliefs {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                // A pooled NPC may come back in another level.
                self.level = None;
                turns::count_in(true);
                let this = self.to_gd();
                self.listing.renew(&this);
                self.listing
                    .npc()
                    .into_iter()
                    .for_each(|npc| pace_paths_of(npc, true));
            }
            NodeNotification::EXIT_TREE => {
                turns::count_in(false);
                let this = self.to_gd();
                self.listing
                    .npc()
                    .into_iter()
                    .for_each(|npc| pace_paths_of(npc, false));
                self.listing.end(&this);
            }
            NodeNotification::PHYSICS_PROCESS => step_if_overridden(&self.to_gd(), Self::step),
            _ => {}
        }
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        on_main_thread(this, Self::step);
    }
}

#[godot_api]
impl HuntBeliefs {
    /// The probability of each [Room3D] or [Room2D]. What they leave of 1 is the outside's.
    #[func]
    fn get_room_beliefs(&mut self) -> VarDictionary {
        self.in_level(|_, _, _| ());
        let mut rooms = VarDictionary::new();
        for (place, chance) in self.beliefs.places() {
            if let Some(room) = room_node(place) {
                rooms.set(&room, chance);
            }
        }
        rooms
    }

    /// Every search spot, as a dictionary of `position`, `room`, `probability`, `marked` (false for
    /// an automatic spot) and `chosen` (true for the one that the hunter is making for).
    #[func]
    fn get_spots(&mut self) -> Array<VarDictionary> {
        let dimension = self
            .in_level(|_, agent, _| agent.dimension())
            .unwrap_or_default();
        let goal = self.beliefs.goal();
        let spots = self.beliefs.spots().map(|(spot, chance)| {
            vdict! {
                "position" => &dimension.variant(spot.position),
                "room" => &room_node(spot.place).to_variant(),
                "probability" => chance,
                "marked" => spot.marked,
                "chosen" => goal == Some(*spot),
            }
        });
        spots.collect()
    }

    /// Tips the hunter off, as an alarm or a found clue might. `position` is a [Vector3], or in 2D a
    /// [Vector2]. `certainty` runs from 0 to 1.
    #[func]
    fn suspect(&mut self, position: Variant, certainty: f32) {
        Call::in_scene(&self.to_gd(), "suspect").and_then(|call| {
            let dimension = self.agent().map(|agent| agent.dimension());
            let position = call.point("position", &position, dimension.unwrap_or_default())?;
            self.suspect_at(position, call.number("certainty", certainty, SHARE)?)
        });
    }

    /// Call this after adding, removing or moving markers. Changes to rooms need no call.
    #[func]
    fn refresh_spots(&mut self) {
        self.level = None;
    }

    /// Every probability, for [method load_state].
    #[func]
    fn save_state(&self) -> PackedByteArray {
        let mut saved = SavedSearch {
            beliefs: self.loaded.clone().unwrap_or_else(|| self.beliefs.save()),
            targets: Vec::new(),
            waited: self.waited,
        };
        let node = self.to_gd().upcast();
        saved.beliefs.rename(numbering(&node, &mut saved.targets));
        saved.to_bytes()
    }

    /// Restores what [method save_state] gave. Spots that are new since then start as
    /// unsearched. Damaged bytes change nothing.
    #[func]
    fn load_state(&mut self, bytes: PackedByteArray) -> Error {
        let node = self.to_gd().upcast();
        saving::load(&node, &bytes, |mut saved: SavedSearch| {
            saved.beliefs.rename(finding(&node, &saved.targets));
            (self.loaded, self.level) = (Some(saved.beliefs), None);
            self.waited = saved.waited.max(0.0);
            self.in_level(|_, _, _| ());
            Error::OK
        })
    }
}

impl HuntBeliefs {
    fn step(mut this: Gd<Self>) {
        let delta = this.get_physics_process_delta_time();
        this.bind_mut().advance(delta);
    }

    fn advance(&mut self, delta: f64) {
        self.waited += delta as f32;
        if !self.awaits_spots() && self.waited >= INTERVAL && turns::may_update(delta as f32) {
            let seconds = std::mem::take(&mut self.waited);
            self.in_level(|this, agent, graph| this.update(agent, graph, seconds));
            self.loaded
                .take_if(|_| self.level.is_some_and(|level| level.triangles > 0));
        }
    }

    /// `position` is in metres.
    pub(crate) fn suspect_at(&mut self, position: Vec3, certainty: f32) -> Option<()> {
        self.in_level(|this, _, graph| this.beliefs.suspect(graph.stop_at(position), certainty))
    }

    /// Whether he has no spots, and no bake is about to give him any.
    pub(crate) fn has_nowhere_to_search(&self) -> bool {
        self.beliefs.spots().next().is_none()
            && !self
                .agent()
                .is_some_and(|agent| is_bake_pending(&agent.node()))
    }

    /// Whether he must wait for a later frame to [`Self::choose`]. Meanwhile he does a part of the work.
    pub(crate) fn awaits_turn(&mut self) -> bool {
        if let Some(since) = self.choosing_since {
            let frames = physics_frame() - since;
            if frames == 1 {
                self.beliefs.advance_choice();
            }
            return frames + 1 < CHOICE_FRAMES;
        }
        let graph = self.agent().and_then(|agent| graph_of(&agent.node()));
        let is_vast = graph.is_some_and(|graph| turns::is_vast(&graph));
        let (hunter, frames) = (
            id_of(&self.to_gd()),
            if is_vast { CHOICE_FRAMES } else { 1 },
        );
        if is_vast && self.awaits_spots() || !turns::may_choose(hunter, frames, &mut self.queued_on)
        {
            return true;
        }
        if is_vast {
            self.choosing_since = Some(physics_frame());
            self.in_level(Self::begin_choice);
        }
        is_vast
    }

    pub(crate) fn choose(&mut self) -> Option<Vec3> {
        // His tree may have turned to something else meanwhile.
        let since = self.choosing_since.take();
        let is_fresh = since.is_some_and(|since| physics_frame() - since < 2 * CHOICE_FRAMES);
        self.in_level(|this, agent, graph| {
            let begun = is_fresh.then(|| this.beliefs.finish_choice()).flatten();
            let spot = begun.or_else(|| {
                this.begin_choice(agent, graph);
                this.beliefs.finish_choice()
            })?;
            this.settle(agent, graph, &[spot.place]);
            this.beliefs.goal().map(|spot| spot.position)
        })?
    }

    fn begin_choice(&mut self, agent: &Spatial, graph: &RoomGraph) {
        let from = graph.stop_at(agent.origin());
        if graph.rooms().is_empty() && !self.has_spots_in_reach(agent) {
            // He has been carried, or has jumped, to other ground.
            self.level = None;
            self.fit(agent, graph);
        }
        let (traveller, mates) = (traveller_of(&agent.node(), graph), self.mates(graph));
        self.beliefs.begin_choice(graph, from, &traveller, &mates);
    }

    pub(crate) fn set_mates(&mut self, mates: Option<Rc<[u64]>>) {
        self.beliefs.set_sharing(mates.is_some());
        self.mates = mates;
    }

    /// Those who are making for a spot.
    fn mates(&self, graph: &RoomGraph) -> Vec<Mate> {
        let others = self.mates.iter().flat_map(|mates| mates.iter());
        let mate = |&npc: &u64| {
            let goal = parts_of::<Self>(npc).first()?.bind().beliefs.goal()?;
            Some(Mate {
                position: Spatial::present(npc)?.origin(),
                goal: graph.stop_at(goal.position),
            })
        };
        others
            .filter(|&&npc| Some(npc) != self.listing.npc())
            .filter_map(mate)
            .collect()
    }

    pub(crate) fn rule_out_goal(&mut self) {
        self.in_level(|this, agent, graph| {
            this.beliefs.rule_out_goal(graph.stop_at(agent.origin()));
        });
    }

    /// Does `work` with spots that fit the level as it is now.
    fn in_level<R>(
        &mut self,
        work: impl FnOnce(&mut Self, &Spatial, &RoomGraph) -> R,
    ) -> Option<R> {
        let agent = self.agent()?;
        let graph = graph_of(&agent.node()).unwrap_or_default();
        self.fit(&agent, &graph);
        Some(work(self, &agent, &graph))
    }

    fn agent(&self) -> Option<Spatial> {
        Spatial::of(&agent_of(&self.to_gd().upcast())?).filter(Spatial::is_present)
    }

    fn update(&mut self, agent: &Spatial, graph: &RoomGraph, seconds: f32) {
        let habits = Habits {
            speed: self.target_speed,
            settle_time: self.settle_time,
            doubt_time: self.doubt_time,
        };
        self.beliefs.spread(graph, &habits, seconds);
        self.weigh_evidence(agent, graph, seconds);
    }
}

fn room_node(place: Place) -> Option<Gd<Node>> {
    place.and_then(|RoomId(id)| present(id))
}

use std::cell::RefCell;
use std::rc::Rc;

use prowl_tree::host::Host;
use prowl_tree::offer;
use prowl_tree::parts::Request;
use prowl_tree::prelude::*;
use prowl_world::motion::{Goal, Order, Progress};
use prowl_world::places::{Reservations, Slot, Standing};

use crate::parts::{Body, PlaceInfo, PlaceUse, Places};
use crate::testing::{TestAgent, agent_on};

/// Places 1 to 3, which have one slot each, and stand so many metres along x.
#[derive(Default)]
struct Level {
    reservations: [Reservations; 4],
    disabled: Option<u64>,
    uses: Vec<(u64, PlaceUse)>,
}

/// It arrives at once.
#[derive(Default)]
struct Walker {
    id: u64,
    level: Rc<RefCell<Level>>,
    position: Vec3,
    facing: Vec3,
    progress: Progress,
}

impl Host for Walker {
    fn find_node(&mut self, path: &str) -> Option<NodeRef> {
        path.parse().ok().map(NodeRef)
    }

    fn path_of(&mut self, node: NodeRef) -> Option<String> {
        Some(node.0.to_string())
    }

    fn offer<'a>(&'a mut self, request: &mut Request<'a, '_>) {
        offer!(request, self => Body, Places);
    }
}

impl Body for Walker {
    fn position(&self) -> Vec3 {
        self.position
    }

    fn forward(&self) -> Vec3 {
        self.facing
    }

    fn move_to(&mut self, order: Order) {
        if let Goal::Point(point) = order.goal {
            (self.position, self.progress) = (point, Progress::Arrived);
        }
    }

    fn progress(&self) -> Progress {
        self.progress
    }

    fn stop(&mut self) {
        self.progress = Progress::Idle;
    }

    fn face(&mut self, point: Vec3) -> bool {
        self.facing = (point - self.position).normalize();
        true
    }
}

impl Places for Walker {
    fn place(&self, NodeRef(place): NodeRef) -> Option<PlaceInfo> {
        let level = self.level.borrow();
        let reservations = level.reservations.get(place as usize)?;
        Some(PlaceInfo {
            slots: vec![Slot {
                position: Vec3::X * place as f32,
                facing: Vec3::Z,
            }],
            is_enabled: level.disabled != Some(place),
            has_room: reservations.has_room_for(self.id, 1),
            own_slot: reservations.slot_of(self.id),
            seconds: 2.0,
            check_chance: 0.25,
            ..PlaceInfo::default()
        })
    }

    fn places_in(&self, _group: Option<&str>) -> Vec<NodeRef> {
        [3, 1, 2].map(NodeRef).into()
    }

    fn is_hiding(&self, _node: NodeRef) -> bool {
        false
    }

    fn reserve(&mut self, place: NodeRef, slots: &[usize]) -> Option<Standing> {
        Some(self.level.borrow_mut().reservations[place.0 as usize].reserve(self.id, slots))
    }

    fn use_place(&mut self, NodeRef(place): NodeRef, action: PlaceUse) {
        let mut level = self.level.borrow_mut();
        let reservations = &mut level.reservations[place as usize];
        match action {
            PlaceUse::Release => reservations.retain(|agent| agent != self.id),
            PlaceUse::Restore(standing) => reservations.restore(self.id, standing),
            _ => level.uses.push((place, action)),
        }
    }
}

const USE: &str = r#"ReservePlace(name: "r", place: Var("place"), patience: Var("patience"), child: UsePlace(name: "u", place: Var("place")))"#;

fn walker(id: u64, level: &Rc<RefCell<Level>>) -> Walker {
    let level = level.clone();
    Walker {
        id,
        level,
        ..Walker::default()
    }
}

fn agents<const N: usize>(root: &str) -> (Rc<RefCell<Level>>, [TestAgent<Walker>; N]) {
    let level = Rc::default();
    let agents = std::array::from_fn(|id| {
        let keys = r#""place": Node, "patience": Float(0.0)"#;
        let mut agent = agent_on(keys, root, walker(id as u64, &level));
        agent.set("place", NodeRef(1));
        agent
    });
    (level, agents)
}

#[test]
fn it_lines_up_uses_the_place_for_its_time_and_lets_go() {
    let (level, [mut agent]) = agents(USE);
    assert_eq!(agent.seconds(3), "+r +u||u! r!");
    assert_eq!(agent.host.position, Vec3::X);
    assert!(
        agent.host.facing.abs_diff_eq(Vec3::Z, 1e-4),
        "{}",
        agent.host.facing
    );
    assert_eq!(
        level.borrow().uses,
        [(1, PlaceUse::Begin), (1, PlaceUse::Finish)]
    );
    assert_eq!(level.borrow().reservations[1].count(), 0);
}

#[test]
fn a_taken_place_fails_the_impatient_and_serves_the_patient_next() {
    let (_, [mut first, mut hasty, mut patient]) = agents(USE);
    first.step(1.0);
    assert_eq!(hasty.step(1.0), "+r r?");
    assert_eq!(patient.set("patience", 9.0).seconds(2), "+r|");
    first.abort();
    assert_eq!(hasty.step(1.0), "+r r?");
    assert_eq!(patient.step(1.0), "+u");
}

#[test]
fn another_place_or_a_disabled_one_breaks_the_use_off() {
    let (level, [mut agent]) = agents(USE);
    agent.step(1.0);
    assert_eq!(agent.set("place", NodeRef(2)).step(1.0), "u~ +u");
    level.borrow_mut().disabled = Some(2);
    assert_eq!(agent.step(0.1), "u~ r?");
    let level = level.borrow();
    let (begin, end) = (PlaceUse::Begin, PlaceUse::BreakOff);
    assert_eq!(level.uses, [(1, begin), (1, end), (2, begin), (2, end)]);
    assert!(level.reservations.iter().all(|place| place.count() == 0));
}

#[test]
fn after_a_load_the_user_keeps_its_slot_whoever_ticks_first() {
    let (_, [mut user, mut waiter]) = agents(USE);
    user.step(1.0);
    waiter.set("patience", 9.0).step(1.0);
    let level = Rc::default();
    let mut waiter = waiter.reloaded(walker(1, &level));
    let mut user = user.reloaded(walker(0, &level));
    assert_eq!(waiter.step(1.0), "");
    assert_eq!(user.seconds(2), "|u! r!");
    assert_eq!(waiter.step(1.0), "+u");
}

#[test]
fn each_finds_the_nearest_place_that_is_free() {
    let root = format!(
        r#"Sequence(children: [FindPlace(into: "place", group: "seat", within: 2.5), {USE}])"#
    );
    let (_, mut agents) = agents::<3>(&root);
    agents.iter_mut().for_each(|agent| _ = agent.step(1.0));
    assert_eq!(
        agents.each_ref().map(|agent| agent.host.position.x),
        [1.0, 2.0, 0.0]
    );
    assert_eq!(agents[2].status, Status::Failure);
}

#[test]
fn a_hiding_place_gets_one_cast_of_the_die_however_often_it_is_asked() {
    let (_, [mut agent]) = agents(r#"PickHidingPlace(name: "p", into: "place", again_after: 10)"#);
    // 3 places, 300 times over, at a chance of 0.25.
    let picks = agent.seconds(3000).matches("p!").count();
    assert!((180..270).contains(&picks), "{picks}");
}

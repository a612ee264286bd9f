//! One step of a crowd.
//!
//! Whatever needs the scene or an order happens first, on the caller's thread. Then each member
//! changes only itself, reading the crowd as it was when the step began. What members have to say
//! is gathered afterwards, in their order. So the threads cannot affect the result.
//! Members who share keys tick on the caller's thread, and only walk on the others.

use foldhash::HashSet;
use glam::Vec2;
use prowl_tree::NodeRef;
use prowl_world::navmesh::{NavMesh, RouteSearch};
use prowl_world::senses::{Earshot, Hearing};

use super::common::Common;
use super::events::Outbox;
use super::eyes::line_from;
use super::hemming::hold_back_targets;
use super::mind::Mind;
use super::spacing::Overlaps;
use super::walker::{Footing, Walker, with_effort};
use super::{Crowd, CrowdLevel, MemberEvent, MemberId, Workers};

/// Members in one job.
const BATCH: usize = 256;
/// Members for whom it is worth waking a thread.
const THREAD_SHARE: usize = 2048;

impl Crowd {
    /// Lets `delta` seconds pass. Nothing happens until the crowd has a navmesh.
    pub fn step(&mut self, delta: f64, level: &mut dyn CrowdLevel, workers: &Workers) {
        let has_time_passed = delta > 0.0 && delta.is_finite();
        let Some(mesh) = self.common.mesh.clone().filter(|_| has_time_passed) else {
            return;
        };
        self.common.now += delta;
        self.common.delta = delta as f32;
        let Common {
            ways,
            settings,
            known,
            ..
        } = &mut self.common;
        ways.set_building(level.building(), settings, &mesh);
        known.refresh(level, settings);
        self.common.forget_outdated_routes();
        self.spread_noises();
        let threads = (self.walkers.len() / THREAD_SHARE).clamp(1, workers.count());
        self.searches.resize_with(threads, RouteSearch::default);
        self.survey(delta as f32, level);
        self.grant_searches(&mesh);
        self.common.spacing.sort();
        let blocked = hold_back_targets(&mut self.common).into_iter();
        (self.events)
            .extend(blocked.map(|(target, by)| (MemberId(0), MemberEvent::Blocked(target, by))));

        let mut outboxes = std::mem::take(&mut self.outboxes);
        outboxes.resize_with(self.walkers.len().div_ceil(BATCH), Outbox::default);
        let shares_keys = self.common.shared.iter().any(Option::is_some);
        if shares_keys {
            self.decide_in_turn(&mesh, &mut outboxes);
        }
        let common = &self.common;
        let members = std::iter::zip(self.walkers.chunks_mut(BATCH), self.minds.chunks_mut(BATCH));
        workers.share(
            members.zip(&mut outboxes).enumerate(),
            &mut self.searches,
            |(number, ((walkers, minds), outbox)), search| {
                if !shares_keys {
                    decide(walkers, minds, &mesh, common, search, outbox);
                }
                stride(number * BATCH, walkers, minds, &mesh, common, outbox);
            },
        );

        self.common.delta = 0.0;
        let mut passed = HashSet::default();
        for outbox in &mut outboxes {
            let first = outbox
                .passes
                .drain(..)
                .filter(|(_, door)| passed.insert(*door));
            (self.events)
                .extend(first.map(|(member, door)| (member, MemberEvent::Passed(NodeRef(door)))));
            self.deliver(outbox);
        }
        (self.outboxes, self.common.ways.building) = (outboxes, None);
    }

    /// Ticks one member after another, so that each finds the shared keys as the last left them.
    fn decide_in_turn(&mut self, mesh: &NavMesh, outboxes: &mut [Outbox]) {
        for index in 0..self.walkers.len() {
            let (walker, outbox) = (&mut self.walkers[index], &mut outboxes[index / BATCH]);
            if walker.is_busy(self.common.delta) {
                let (mind, search) = (&mut self.minds[index], &mut self.searches[0]);
                take_turn(walker, mind, mesh, &self.common, search, outbox);
                self.share_writes(outbox);
            }
        }
    }

    fn spread_noises(&mut self) {
        let Common {
            noises,
            ways,
            now,
            delta,
            ..
        } = &mut self.common;
        let (hearing, building) = (Hearing::default(), ways.building.as_deref());
        let spread = |(noise, at)| (Earshot::new(&hearing.acoustics, building, noise), at);
        noises.extend(self.new_noises.drain(..).map(spread));
        noises.retain(|(_, made_at)| hearing.remembers((*now - made_at) as f32 - *delta, *delta));
    }

    /// Counts down, notes where everyone is, and casts the rays that they need. It is one pass,
    /// since a large crowd does not fit in the cache.
    fn survey(&mut self, delta: f32, level: &mut dyn CrowdLevel) {
        let Common {
            settings,
            vision,
            known,
            sightlines,
            spacing,
            others,
            now,
            ..
        } = &mut self.common;
        let fresh_since = *now - f64::from(settings.tick_interval) + 1e-4;
        let range = vision.reach();
        spacing.clear(
            self.walkers.len() + others.solid.len(),
            2.0 * settings.radius,
        );
        others.solid.iter().for_each(|&feet| spacing.note(feet));
        for walker in &mut self.walkers {
            walker.countdown -= delta;
            if walker.is_dead {
                continue;
            }
            spacing.note(walker.spot.position);
            if walker.is_due() && walker.footing == Footing::Standing {
                for target in &known.targets {
                    if let Some(offset) = line_from(target, walker.eye(settings), range) {
                        sightlines.ask(NodeRef(target.id), offset, fresh_since);
                    }
                }
            }
        }
        self.work.rays += sightlines.cast(settings.ray_budget, *now, |target, along| {
            let head = known.target(target).map(|(target, _)| target.points[0]);
            head.map_or(0.0, |head| {
                level
                    .cast_ray(head, head + along * range)
                    .map_or(f32::INFINITY, |hit| hit.distance(head))
            })
        }) as u64;
    }

    fn grant_searches(&mut self, mesh: &NavMesh) {
        let budget = match self.common.settings.path_budget {
            0 => (self.walkers.len() / 100).max(32),
            budget => budget,
        };
        let grant = |member| {
            if let Some(&index) = self.places.get(&member) {
                self.walkers[index as usize].may_search = true;
            }
        };
        let (routes, search) = (&mut self.common.routes, &mut self.searches[0]);
        self.work.searches += routes.serve(budget, mesh, &self.common.ways, search, grant) as u64;
    }

    fn batter(&mut self, member: MemberId, door: NodeRef) {
        self.events.push((member, MemberEvent::Battered(door)));
        let enough = self.common.settings.blows_to_break;
        if enough > 0 {
            let blows = self.door_blows.entry(door).or_default();
            *blows = blows.saturating_add(1);
            if *blows >= enough {
                self.events.push((member, MemberEvent::Broke(door)));
            }
        }
    }

    fn share_writes(&mut self, outbox: &mut Outbox) {
        for (member, slot, value) in outbox.writes.drain(..) {
            let shared = &mut self.common.shared[slot.index()];
            if shared.as_ref() != Some(&value) {
                *shared = Some(value.clone());
                let key = self.common.program.layout().info(slot).key.clone();
                self.events
                    .push((member, MemberEvent::SharedWrite(key, value)));
            }
        }
    }

    pub(super) fn deliver(&mut self, outbox: &mut Outbox) {
        for (member, event) in outbox.events.drain(..) {
            match event {
                // Every member runs into the same problems, and once is enough.
                MemberEvent::Problem(_, message) if !self.reported.insert(message.clone()) => {}
                MemberEvent::Battered(door) => self.batter(member, door),
                event => self.events.push((member, event)),
            }
        }
        self.share_writes(outbox);
        for path in outbox.paths.drain(..) {
            self.common.known.note_path(path);
        }
        for (member, goal) in outbox.lost.drain(..) {
            self.common.routes.ask(member, goal);
        }
        for member in outbox.expired.drain(..) {
            self.remove(member);
        }
        self.work.ticks += std::mem::take(&mut outbox.ticks);
        self.work.sight_answers += std::mem::take(&mut outbox.sight_answers);
    }
}

/// Ticks the members whose turn it is, and steers those who have come to a corner.
fn decide(
    walkers: &mut [Walker],
    minds: &mut [Mind],
    mesh: &NavMesh,
    common: &Common,
    search: &mut RouteSearch,
    outbox: &mut Outbox,
) {
    let (mut busy, mut count) = ([0u16; BATCH], 0);
    for (index, walker) in (0..).zip(walkers.iter()) {
        busy[count] = index;
        count += usize::from(walker.is_busy(common.delta));
    }
    let busy = busy[..count].iter().map(|&index| usize::from(index));
    busy.clone().for_each(|index| minds[index].fetch());
    for index in busy {
        take_turn(
            &mut walkers[index],
            &mut minds[index],
            mesh,
            common,
            search,
            outbox,
        );
    }
}

#[inline]
fn take_turn(
    walker: &mut Walker,
    mind: &mut Mind,
    mesh: &NavMesh,
    common: &Common,
    search: &mut RouteSearch,
    outbox: &mut Outbox,
) {
    let may_search = std::mem::take(&mut walker.may_search);
    if walker.is_dead {
        return outbox.expired.extend(walker.is_due().then_some(mind.id));
    }
    if walker.footing != Footing::Standing {
        walker.countdown = walker.countdown.max(0.0);
        if may_search {
            mind.journey.miss_turn();
        }
        if walker.footing == Footing::Crossing {
            mind.journey.cross(walker, mesh, common);
        } else {
            (mind.ticked_at, walker.countdown) =
                (common.now, common.settings.tick_interval * walker.variety);
        }
        return;
    }
    if may_search {
        mind.journey.search(walker, mesh, common, search);
    }
    if walker.is_at_aim(common.delta) {
        let door = mind.journey.pass_aim(walker, mesh, common);
        outbox.passes.extend(door.map(|door| (mind.id, door)));
    }
    if walker.is_due() && walker.footing == Footing::Standing {
        mind.think(walker, mesh, common, outbox);
    }
    (outbox.lost).extend(mind.journey.ask().map(|goal| (mind.id, goal)));
}

/// Moves a batch. Several short loops let the processor work on many members at once.
fn stride(
    first: usize,
    walkers: &mut [Walker],
    minds: &[Mind],
    mesh: &NavMesh,
    common: &Common,
    outbox: &mut Outbox,
) {
    let mut ways = [Vec2::ZERO; BATCH];
    let mut overlaps = [Overlaps::default(); BATCH];
    let (mut steps, mut leasts) = ([Vec2::ZERO; BATCH], [0.0; BATCH]);
    for (walker, way) in walkers.iter().zip(&mut ways) {
        *way = walker.forwards();
    }
    let (spacing, height) = (&common.spacing, common.settings.height);
    for (index, walker) in walkers.iter().enumerate() {
        if walker.is_active() {
            overlaps[index] = spacing.overlaps_at(walker.spot.position, ways[index], height);
        }
    }
    for (index, walker) in walkers.iter_mut().enumerate() {
        if walker.is_active() {
            (steps[index], leasts[index]) =
                walker.accelerate(first + index, ways[index], overlaps[index], common);
        }
    }
    for (step, &least) in steps.iter_mut().zip(&leasts) {
        *step = with_effort(*step, least);
    }
    for (walker, step) in walkers.iter().zip(&mut steps) {
        *step += walker.give_way_to_targets(*step, common);
    }
    let has_barriers = common.ways.has_barriers();
    for ((walker, &step), mind) in walkers.iter_mut().zip(&steps).zip(minds) {
        if !walker.is_active() {
            continue;
        }
        let start = walker.spot;
        mesh.slide_along(&mut walker.spot, step);
        if has_barriers {
            let passed = |door| outbox.passes.push((mind.id, door));
            common.ways.hold(mesh, start, &mut walker.spot, passed);
        }
    }
    for (walker, &way) in walkers.iter_mut().zip(&ways) {
        walker.animate(way, common);
    }
}

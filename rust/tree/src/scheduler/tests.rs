use super::*;

type Log = Rc<RefCell<Vec<(u8, Time)>>>;

struct Logger(u8, Log, Rest);

impl Scheduled for Logger {
    fn is_disturbed(&self, _: u64) -> bool {
        true
    }

    fn tick(&self, time: Time) -> Option<Rest> {
        self.1.borrow_mut().push((self.0, time));
        Some(self.2)
    }
}

#[test]
fn agents_tick_in_order_of_registration_even_in_reused_places() {
    let (scheduler, log) = (Scheduler::default(), Log::default());
    let add = |name| scheduler.add(Rc::new(Logger(name, log.clone(), Rest::NONE)));
    let (first, _) = (add(1), add(2));
    scheduler.remove(first);
    scheduler.step(1.0);
    assert_eq!(add(3), first);
    scheduler.step(1.0);
    assert_eq!(
        log.borrow()
            .iter()
            .map(|(name, _)| *name)
            .collect::<Vec<_>>(),
        [2, 2, 3]
    );
}

#[test]
fn a_wake_up_waits_for_the_interval_and_a_pause_stops_the_clock() {
    let (scheduler, log) = (Scheduler::default(), Log::default());
    let ticket = scheduler.add(Rc::new(Logger(1, log.clone(), Rest::FOR_EVER)));
    scheduler.set_interval(ticket, 1.0);
    for step in 0..12 {
        scheduler.set_paused(ticket, step == 2);
        if step == 7 {
            scheduler.wake(ticket);
        }
        scheduler.step(0.25);
    }
    assert_eq!(
        *log.borrow(),
        [
            (
                1,
                Time {
                    now: 0.25,
                    delta: 0.25
                }
            ),
            (
                1,
                Time {
                    now: 2.25,
                    delta: 1.0
                }
            )
        ]
    );
}

/// The agents that tick in each of `steps` steps of `delta` seconds.
fn rounds(scheduler: &Scheduler<Logger>, log: &Log, steps: usize, delta: f64) -> Vec<Vec<u8>> {
    let round = |_| {
        scheduler.step(delta);
        log.take().into_iter().map(|(name, _)| name).collect()
    };
    (0..steps).map(round).collect()
}

#[test]
fn agents_that_start_together_spread_over_their_interval() {
    let (scheduler, log) = (Scheduler::default(), Log::default());
    for name in 0..120 {
        scheduler.set_interval(
            scheduler.add(Rc::new(Logger(name, log.clone(), Rest::NONE))),
            0.2,
        );
    }
    let counts: Vec<_> = rounds(&scheduler, &log, 48, 1.0 / 60.0)
        .iter()
        .map(Vec::len)
        .collect();
    assert_eq!(counts[0], 120);
    assert!(counts[1..12].iter().all(|count| *count == 0), "{counts:?}");
    assert!(
        counts[24..].iter().all(|count| (8..=12).contains(count)),
        "{counts:?}"
    );
}

#[test]
fn a_budget_is_kept_and_starves_nobody() {
    let (scheduler, log) = (Scheduler::default(), Log::default());
    let tickets: Vec<_> = (0..5)
        .map(|name| scheduler.add(Rc::new(Logger(name, log.clone(), Rest::NONE))))
        .collect();
    scheduler.set_budget(Some(2));
    assert_eq!(
        rounds(&scheduler, &log, 4, 1.0),
        [[0, 1], [2, 3], [4, 0], [1, 2]]
    );
    scheduler.remove(tickets[0]);
    scheduler.step(1.0);
    assert_eq!(
        log.take(),
        [
            (
                3,
                Time {
                    now: 5.0,
                    delta: 3.0
                }
            ),
            (
                4,
                Time {
                    now: 5.0,
                    delta: 2.0
                }
            )
        ]
    );
}

#[test]
fn a_change_is_kept_for_an_agent_that_the_budget_put_off() {
    let (scheduler, log) = (Scheduler::default(), Log::default());
    let rest = Rest {
        slots: 1,
        ..Rest::FOR_EVER
    };
    (0..2).for_each(|name| _ = scheduler.add(Rc::new(Logger(name, log.clone(), rest))));
    rounds(&scheduler, &log, 1, 1.0);
    scheduler.set_budget(Some(1));
    scheduler.panel.borrow_mut().fill(1);
    assert_eq!(rounds(&scheduler, &log, 3, 1.0), [vec![0], vec![1], vec![]]);
}

#[test]
fn napping_changes_no_tick_and_no_clock() {
    // An interval that is too short to matter keeps agents from napping.
    let [napping, not_napping] = [0.0, 1e-12].map(|interval| {
        let (scheduler, log) = (Scheduler::default(), Log::default());
        let mut random = prowl_random::Random::new(7);
        let tickets = [0, 1, 2, 3, 4].map(|name| {
            let rest = Rest {
                slots: 1,
                until: f64::from(name) * 8.0,
            };
            let ticket = scheduler.add(Rc::new(Logger(name, log.clone(), rest)));
            scheduler.set_interval(ticket, interval);
            ticket
        });
        let mut times = Vec::new();
        for _ in 0..2000 {
            let ticket = tickets[random.bits() as usize % tickets.len()];
            match random.bits() % 12 {
                0 => scheduler.wake(ticket),
                1 => scheduler.set_paused(ticket, random.unit() < 0.3),
                2 | 3 => scheduler.panel.borrow_mut()[ticket.0 as usize] |= 1 + random.bits() % 2,
                4 => scheduler.set_budget(Some(1 + random.bits() as usize % 5)),
                _ => {}
            }
            scheduler.step(random.between(0.01, 0.03));
            times.push(scheduler.clock(ticket).now);
        }
        (log.take(), times)
    });
    assert!((1000..8000).contains(&napping.0.len()));
    assert_eq!(napping, not_napping);
}

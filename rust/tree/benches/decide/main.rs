//! The busy "decide" workload in plain Rust. It prints a line of JSON for each contender and round.
//! Arguments: the number of agents, then of rounds.

mod bonsai;
mod by_hand;
mod prowl;
mod workload;

use std::time::{Duration, Instant};

use prowl_random::Random;
use workload::{Contender, Fact};

const TICKS: usize = 600;
const DELTA: f64 = 1.0 / 60.0;

fn measure<C: Contender>(name: &str, count: usize) {
    let (mut contender, mut random) = (C::spawn(count), Random::new(1));
    let (mut writing, mut ticking) = (Duration::ZERO, Duration::ZERO);
    for tick in 0..TICKS {
        let started = Instant::now();
        workload::inform(&mut contender, count, tick, &mut random);
        let written = Instant::now();
        contender.tick(DELTA);
        writing += written - started;
        ticking += written.elapsed();
    }
    let [tick_ns, write_ns] =
        [ticking, writing].map(|time| time.as_nanos() as f64 / (count * TICKS) as f64);
    let laps = contender.laps();
    println!(
        r#"{{"contender":"{name}","agents":{count},"load":"busy","tick_ns":{tick_ns:.1},"write_ns":{write_ns:.1},"laps":{laps}}}"#
    );
}

fn main() {
    let mut numbers = std::env::args().filter_map(|argument| argument.parse().ok());
    let count = numbers.next().unwrap_or(10_000);
    let rounds = numbers.next().unwrap_or(3);
    for _ in 0..rounds {
        measure::<by_hand::Crowd>("by_hand", count);
        measure::<prowl::Crowd>("prowl", count);
        measure::<bonsai::Crowd>("bonsai", count);
    }
}

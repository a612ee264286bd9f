//! A steady tick allocates nothing.

#[path = "../benches/decide/prowl.rs"]
mod prowl;
#[path = "../benches/decide/workload.rs"]
mod workload;

use workload::{Contender, Fact};

#[test]
fn writes_wake_ups_and_changes_of_branch_allocate_nothing() {
    let mut crowd = prowl::Crowd::spawn(100);
    let mut random = prowl_random::Random::new(1);
    let allocations = allocation_counter::measure(|| {
        for tick in 0..600 {
            workload::inform(&mut crowd, 100, tick, &mut random);
            crowd.tick(1.0 / 60.0);
        }
    });
    assert!(crowd.laps() > 100);
    assert_eq!(allocations.count_total, 0);
}

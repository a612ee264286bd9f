//! What every contender is given.

use prowl_random::Random;

/// Something that an agent learns.
#[derive(Clone, Copy)]
pub enum Fact {
    Stunned(bool),
    Health(f64),
    Sees(bool),
    Distance(f64),
    Heard(bool),
}

pub trait Contender {
    fn spawn(count: usize) -> Self;
    fn write(&mut self, agent: usize, fact: Fact);
    fn tick(&mut self, delta: f64);
    fn laps(&self) -> i64;
}

/// One agent in a hundred learns something new, and the health of all changes.
pub fn inform(contender: &mut impl Contender, count: usize, tick: usize, random: &mut Random) {
    for _ in 0..count / 100 {
        let agent = random.index(count);
        let flag = [Fact::Sees, Fact::Heard, Fact::Sees, Fact::Stunned][random.index(4)];
        contender.write(agent, flag(random.unit() < 0.25));
        contender.write(agent, Fact::Distance(random.unit() * 6.0));
    }
    (0..count).for_each(|agent| contender.write(agent, Fact::Health(0.5 + 0.0005 * tick as f64)));
}

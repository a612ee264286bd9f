use super::AlertLevel::*;
use super::*;

const FOE: u64 = 7;

fn temper() -> Temper {
    Temper::default()
}

fn see(memory: &mut Memory, x: f32) -> bool {
    memory.notice(&temper(), Stimulus::sighting(FOE, Vec3::X * x, 1.0), true)
}

fn hear(memory: &mut Memory, source: Option<u64>, x: f32, loudness: f32) -> bool {
    let noise = Stimulus::noise(source, Vec3::X * x, loudness);
    memory.notice(&temper(), noise, source == Some(FOE))
}

fn lead_x(memory: &Memory) -> Option<f32> {
    memory.lead().map(|lead| lead.stimulus.position.x)
}

fn confer(memories: &mut [Memory], seconds: f32) {
    let mut pool = Vec::new();
    for memory in memories.iter_mut() {
        memory.advance(&temper(), seconds);
        memory.tell(&mut pool, 0.5);
    }
    for memory in memories {
        for record in &pool {
            memory.learn(&temper(), record, record.is_foe);
        }
    }
}

#[test]
fn every_sense_feeds_one_record_of_a_thing() {
    let memory = &mut Memory::default();
    assert!(hear(memory, Some(FOE), 1.0, 0.5));
    assert!(see(memory, 2.0) && !see(memory, 3.0));
    assert!(!hear(memory, Some(FOE), 9.0, 1.0), "sight is surer");
    assert_eq!((memory.records().len(), lead_x(memory)), (1, Some(3.0)));
    memory.advance(&temper(), 2.0);
    assert!(hear(memory, Some(FOE), 9.0, 1.0));
    assert_eq!(memory.records()[0].stimulus.sense, Sense::Hearing);
    assert_eq!((memory.records().len(), lead_x(memory)), (1, Some(9.0)));
}

#[test]
fn the_levels_rise_with_certainty_and_fall_with_time() {
    let memory = &mut Memory::default();
    let after = |memory: &mut Memory, seconds| {
        memory.advance(&temper(), seconds);
        memory.level()
    };
    hear(memory, None, 0.0, 1.0);
    assert_eq!([9.0, 1.0].map(|s| after(memory, s)), [Suspicious, Calm]);
    see(memory, 0.0);
    assert_eq!(
        [3.0, 1.0, 44.0].map(|s| after(memory, s)),
        [Alert, Searching, Searching]
    );
    hear(memory, None, 0.0, 0.0);
    assert_eq!([44.0, 1.0].map(|s| after(memory, s)), [Searching, Calm]);
    after(memory, 15.0);
    assert!(memory.is_at_rest());
}

#[test]
fn leads_are_looked_into_the_surest_first_and_news_revives_one() {
    let memory = &mut Memory::default();
    for (x, loudness) in [(0.0, 0.2), (10.0, 0.9), (20.0, 1.0)] {
        hear(memory, None, x, loudness);
    }
    for expected in [Some(10.0), Some(20.0), Some(0.0), None] {
        assert_eq!(lead_x(memory), expected);
        memory.dismiss_lead(&temper());
    }
    hear(memory, None, 11.0, 0.1);
    assert_eq!((lead_x(memory), memory.records().len()), (Some(11.0), 3));
}

#[test]
fn a_flood_of_noises_does_not_push_out_a_foe() {
    let memory = &mut Memory::default();
    see(memory, -5.0);
    for index in 0..100 {
        memory.advance(&temper(), 0.1);
        hear(memory, None, index as f32 * 5.0, 1.0);
    }
    assert_eq!(
        (memory.records().len(), lead_x(memory)),
        (MOST_RECORDS, Some(-5.0))
    );
    assert!(!hear(memory, None, f32::NAN, 1.0) && !hear(memory, None, -50.0, f32::NAN));
    assert!(memory.is_sound());
}

#[test]
fn the_search_ends_with_the_last_foe() {
    let memory = &mut Memory::default();
    see(memory, 0.0);
    memory.drop_records(&temper(), |record| record.is_foe);
    memory.advance(&temper(), 4.0);
    assert!(memory.is_at_rest());
}

#[test]
fn a_sighting_is_told_after_a_delay_and_never_echoes() {
    let memories = &mut [Memory::default(), Memory::default()];
    see(&mut memories[0], 5.0);
    confer(memories, 0.25);
    assert!(memories[1].is_at_rest());
    confer(memories, 0.25);
    assert_eq!(
        (memories[1].level(), lead_x(&memories[1])),
        (Alert, Some(5.0))
    );
    assert_eq!(memories[1].take_evidence().len(), 1);
    memories[1].dismiss_lead(&temper());
    confer(memories, 0.25);
    assert_eq!(lead_x(&memories[0]), None, "one look serves both");
    for _ in 0..240 {
        confer(memories, 0.25);
        assert!(
            memories
                .iter_mut()
                .all(|one| one.take_evidence().is_empty())
        );
    }
    assert!(memories.iter().all(Memory::is_at_rest));
}

#[test]
fn a_noise_is_left_to_whoever_heard_it() {
    let memories = &mut [Memory::default(), Memory::default()];
    hear(&mut memories[0], None, 5.0, 1.0);
    confer(memories, 0.5);
    confer(memories, 0.5);
    assert_eq!(memories.each_ref().map(lead_x), [Some(5.0), None]);
    assert_eq!(memories[1].level(), Suspicious);
}

#[test]
fn one_who_only_hears_a_foe_is_told_that_it_is_seen() {
    let memories = &mut [Memory::default(), Memory::default()];
    for _ in 0..3 {
        hear(&mut memories[0], Some(FOE), 5.0, 0.5);
        see(&mut memories[1], 5.0);
        confer(memories, 0.25);
    }
    assert_eq!(memories[0].level(), Alert);
}

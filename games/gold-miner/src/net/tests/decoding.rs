//! Whatever bytes arrive, neither side panics.

use std::time::Instant;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::bot::Bot;
use crate::net::message::*;
use crate::net::prediction::Prediction;
use crate::net::timeline::{MAX_REWIND_TICKS, Timeline};
use crate::net::{Lobby, TICK};
use crate::rules::{Game, Input, Item, Press};

/// A match that bots have played for a while.
fn played(ticks: u32) -> Timeline {
    let mut timeline = Timeline::new(Game::new_match(3, 60, 1));
    let mut bots = [0, 1, 2].map(|seat| Bot::new(seat, 1));
    for tick in 0..ticks {
        for press in
            bots.iter_mut().filter_map(|bot| bot.decide(timeline.game())).collect::<Vec<_>>()
        {
            timeline.press(tick, press);
        }
        timeline.tick();
    }
    timeline
}

fn any_input() -> impl Strategy<Value = Input> {
    prop_oneof![
        Just(Input::Fire),
        Just(Input::Finish),
        proptest::sample::select(&Item::ALL).prop_map(Input::Use)
    ]
}

#[test]
fn a_seed_gives_the_same_match_on_every_system_and_in_every_build_of_this_version() {
    let bytes = postcard::to_stdvec(&played(3000).frame()).unwrap();
    let checksum =
        bytes.iter().fold(0u32, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()));
    assert_eq!(
        (VERSION, checksum),
        (1, 193_637_147),
        "if the rules or messages have changed, raise VERSION"
    );
}

#[test]
fn damaged_frames_are_refused_or_safe_to_play() {
    let frame = played(400).frame();
    let bytes = postcard::to_stdvec(&ToClient::Frame(frame.clone())).unwrap();
    assert_eq!(decode(&bytes), Some(ToClient::Frame(frame.clone())));
    assert!(
        (0..bytes.len()).all(|length| decode::<ToClient>(&bytes[..length]).is_none()),
        "half a frame is no frame"
    );

    let member = Member { name: "a".parse().unwrap(), is_bot: false, has_left: false };
    let lobby = Lobby { players: vec![member; 3], ..Lobby::default() };
    proptest!(config(), |(changes in vec((any::<Index>(), any::<u8>()), 1..6))| {
        let mut bytes = bytes.clone();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Some(ToClient::Frame(damaged)) = decode::<ToClient>(&bytes).filter(|message| message.fits(&lobby)) {
            let start = Instant::now();
            let mut prediction = Prediction::new(2, frame.clone(), start);
            prediction.receive(Frame { presses_played: [0; 3], ..damaged }, start);
            for step in 0..20 {
                prediction.advance(start + TICK * step * 5);
                prediction.press(Input::Fire);
            }
            prop_assert_eq!(prediction.shown().miners.len(), 3);
        }
    });
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_bytes_decode_to_nothing_or_to_a_message_no_longer_than_they(bytes in vec(prop_oneof![0..4u8, any::<u8>()], 0..24)) {
        let lengths = [
            decode::<Hello>(&bytes).map(|message| postcard::to_stdvec(&message)),
            decode::<ToServer>(&bytes).map(|message| postcard::to_stdvec(&message)),
            decode::<ToClient>(&bytes).map(|message| postcard::to_stdvec(&message)),
        ];
        prop_assert!(lengths.into_iter().flatten().all(|encoded| encoded.unwrap().len() <= bytes.len()));
    }

    #[test]
    fn presses_at_any_ticks_leave_the_distant_past_and_the_clock_alone(
        presses in vec((prop_oneof![0..120u32, any::<u32>()], 0..3usize, any_input()), 0..40),
    ) {
        let mut timeline = played(MAX_REWIND_TICKS * 2);
        timeline.frame();
        for (tick, seat, input) in presses {
            let now = timeline.game().ticks;
            timeline.press(tick, Press { seat, input });
            timeline.tick();
            prop_assert_eq!((timeline.game().ticks, timeline.game().ticks_left), (now + 1, 3600 - now - 1));
            prop_assert!(timeline.frame().events.iter().all(|timed| timed.tick + MAX_REWIND_TICKS >= now));
        }
    }
}

//! The server's going back and the clients' running ahead, on a made-up clock.

use std::collections::VecDeque;
use std::time::Instant;

use crate::bot::Bot;
use crate::net::TICK;
use crate::net::message::ToClient;
use crate::net::prediction::Prediction;
use crate::net::room::TICKS_A_FRAME;
use crate::net::timeline::{MAX_REWIND_TICKS, Timeline};
use crate::rules::{Event, Game, HookState, Input, Press};

/// Each way takes 100 ms, give or take up to 33.
const DELAY_TICKS: [u32; 7] = [6, 4, 8, 5, 7, 8, 4];

/// Messages under way, which keep their order.
struct Wire<T> {
    sent: usize,
    under_way: VecDeque<(u32, T)>,
}

impl<T> Wire<T> {
    fn new() -> Self {
        Self { sent: 0, under_way: VecDeque::new() }
    }

    fn send(&mut self, now: u32, message: T) {
        self.sent += 1;
        self.under_way.push_back((now + DELAY_TICKS[self.sent % DELAY_TICKS.len()], message));
    }

    fn receive(&mut self, now: u32) -> Option<T> {
        self.under_way.pop_front_if(|(due, _)| *due <= now).map(|(_, message)| message)
    }
}

#[test]
fn with_delay_and_jitter_hooks_move_smoothly_and_fire_where_they_were_seen() {
    const SECONDS: u32 = 120;
    let start = Instant::now();
    let mut timeline = Timeline::new(Game::new_match(3, SECONDS, 3));
    let mut bots = [0, 1, 2].map(|seat| Bot::new(seat, 3));
    let mut clients: [Option<Prediction>; 3] = [None, None, None];
    let (mut up, mut down) = ([(); 3].map(|()| Wire::new()), [(); 3].map(|()| Wire::new()));
    let (mut shots, mut shots_as_seen, mut bytes, mut uneven_frames) = (0, 0, 0, 0);
    let (mut widest_turn, mut longest_step) = (0f32, 0f32);
    let mut heard_shots = [0; 3];

    for now in 0..SECONDS * 60 {
        let arrived: Vec<(u32, Press, f32)> =
            up.iter_mut().filter_map(|wire| wire.receive(now)).collect();
        arrived.iter().for_each(|&(tick, press, _)| timeline.press(tick, press));
        timeline.tick();
        for (_, press, seen) in
            arrived.into_iter().filter(|(_, press, _)| press.input == Input::Fire)
        {
            shots += 1;
            shots_as_seen +=
                usize::from((timeline.game().miners[press.seat].hook.angle - seen).abs() < 0.3);
        }
        if now % TICKS_A_FRAME == 0 {
            let frame = timeline.frame();
            bytes += postcard::to_stdvec(&ToClient::Frame(frame.clone())).unwrap().len();
            down.iter_mut().for_each(|wire| wire.send(now, frame.clone()));
        }
        let time = start + TICK * now;
        for (seat, client) in clients.iter_mut().enumerate() {
            while let Some(frame) = down[seat].receive(now) {
                match client {
                    Some(client) => client.receive(frame, time),
                    None => *client = Some(Prediction::new(seat, frame, time)),
                }
            }
            let Some(client) = client else { continue };
            let before = client.shown().clone();
            if let Some(press) = bots[seat].decide(&before).filter(|_| before.seconds_left() > 1)
                && let Some(tick) = client.press(press.input)
            {
                up[seat].send(now, (tick, press, before.miners[seat].hook.angle));
            }
            let events = client.advance(time + TICK / 2);
            heard_shots[seat] +=
                events.iter().filter(|event| matches!(event, Event::Fired { .. })).count();
            uneven_frames += usize::from(client.shown().ticks != before.ticks + 1);
            for (before, after) in before.miners.iter().zip(&client.shown().miners) {
                widest_turn = widest_turn.max((after.hook.angle - before.hook.angle).abs());
                longest_step = longest_step.max((after.hook.length - before.hook.length).abs());
            }
        }
    }
    let bytes_a_second = bytes / SECONDS as usize;
    println!(
        "{shots_as_seen} of {shots} shots as seen, {uneven_frames} uneven frames, {bytes_a_second} bytes a second"
    );
    println!(
        "in a frame, a hook turns by at most {widest_turn} degrees and moves by {longest_step}"
    );
    assert!(shots > 50 && shots_as_seen == shots);
    assert_eq!(heard_shots, [shots; 3], "everyone hears each shot once");
    assert!(uneven_frames < 20 && widest_turn < 5.0 && longest_step < 41.0);
    assert!(bytes_a_second < 20_000);
}

#[test]
fn a_press_goes_back_no_further_than_the_limit() {
    let fire = Press { seat: 1, input: Input::Fire };
    for (claimed, played) in [(90, 90), (0, 100 - MAX_REWIND_TICKS)] {
        let mut on_time = Game::new_match(2, 60, 0);
        let mut timeline = Timeline::new(on_time.clone());
        (0..100).for_each(|_| timeline.tick());
        timeline.press(claimed, fire);
        timeline.tick();
        for tick in 0..=100 {
            on_time.tick(&Vec::from_iter((tick == played).then_some(fire)));
        }
        assert_ne!(on_time.miners[1].hook.state, HookState::Swinging);
        assert_eq!(*timeline.game(), on_time);
    }
}

//! Rooms and clients on loopback, through the public interface.

use std::net::{Ipv4Addr, SocketAddrV4};
use std::thread;
use std::time::{Duration, Instant};

use gold_miner::bot::Bot;
use gold_miner::net::*;
use gold_miner::rules::{Event, HookState, Input};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::name;
use crate::proxy::Proxy;

fn open(players: usize, seconds: u32) -> Server {
    Server::start(Room { listen: SocketAddrV4::new(Ipv4Addr::LOCALHOST, 0), players, seconds })
        .unwrap()
}

#[track_caller]
fn wait_for(client: &mut Client, is_there: impl Fn(&Client) -> bool) {
    let start = Instant::now();
    while !is_there(client) {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "stuck in {:?} with {:?}",
            client.phase(),
            client.lobby()
        );
        thread::sleep(TICK / 4);
        client.update();
    }
}

fn join(code: InviteCode, text: &str) -> Client {
    let mut client = Client::join(code, name(text));
    wait_for(&mut client, |client| *client.phase() != Phase::Connecting);
    client
}

fn names(client: &Client) -> Vec<&str> {
    client.lobby().players.iter().map(|player| player.name.as_str()).collect()
}

fn has_ended(client: &Client) -> bool {
    matches!(client.phase(), Phase::Finished(_) | Phase::Failed(_))
}

fn any_code() -> impl Strategy<Value = InviteCode> {
    (any::<u32>(), 1..=u16::MAX, any::<u32>())
        .prop_map(|(ip, port, secret)| InviteCode::new(SocketAddrV4::new(ip.into(), port), secret))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_code_reads_back_however_it_is_typed(code in any_code()) {
        let text = code.to_string();
        prop_assert_eq!(text.len(), 16);
        let full_width: String = text.chars().filter_map(|it| char::from_u32(u32::from(it) + 0xfee0)).collect();
        for typed in [text, code.grouped().to_lowercase(), format!(" {} \n", code.grouped().replace('-', " — ")), full_width] {
            prop_assert_eq!(typed.parse(), Ok(code));
        }
    }

    #[test]
    fn one_wrong_character_or_two_swapped_are_noticed(code in any_code(), place in 0..16usize, digit in 0..36u32) {
        let right: Vec<char> = code.to_string().to_lowercase().chars().collect();
        let (mut wrong, mut swapped) = (right.clone(), right.clone());
        wrong[place] = char::from_digit(digit, 36).unwrap();
        swapped.swap(place, place.saturating_sub(1));
        for typed in [wrong, swapped].into_iter().filter(|typed| *typed != right) {
            prop_assert_eq!(String::from_iter(typed).parse::<InviteCode>(), Err(CodeError::Mistyped));
        }
    }

    #[test]
    fn only_a_codes_own_text_reads_as_it(text in "[0-9A-Z]{14,18}|\\PC*") {
        prop_assert!(text.parse::<InviteCode>().ok().is_none_or(|code| code.to_string() == text));
    }
}

#[test]
fn the_largest_code_fits() {
    let code = InviteCode::new(SocketAddrV4::new(Ipv4Addr::BROADCAST, u16::MAX), u32::MAX);
    assert_eq!(code.to_string().parse(), Ok(code));
}

#[test]
fn the_lobby_follows_who_comes_and_goes() {
    let server = open(3, 60);
    let first = join(server.code(), "阿金");
    let mut second = join(server.code(), "阿金");
    assert_eq!((names(&second), second.seat()), (vec!["阿金", "阿金 2"], 1));

    server.add_bot();
    wait_for(&mut second, |client| client.lobby().starts_in.is_some());
    assert!(second.lobby().players[2].is_bot);
    drop(first);
    wait_for(&mut second, |client| names(client) == ["阿金 2", "Bot"]);
    assert_eq!((second.seat(), second.lobby().starts_in), (0, None));

    server.remove_bot();
    wait_for(&mut second, |client| names(client) == ["阿金 2"]);
    server.add_bot();
    server.start_now();
    wait_for(&mut second, |client| {
        client.game().is_some_and(|game| game.miners[1].hook.state != HookState::Swinging)
    });
    assert_eq!(*join(server.code(), "late").phase(), Phase::Failed(JoinError::Started));
}

#[test]
fn a_full_room_and_a_lost_host_are_told_apart() {
    let server = open(2, 60);
    server.add_bot();
    let mut client = join(server.code(), "in");
    assert_eq!(*join(server.code(), "out").phase(), Phase::Failed(JoinError::Full));
    drop(server);
    wait_for(&mut client, has_ended);
    assert_eq!(*client.phase(), Phase::Failed(JoinError::HostLost));
}

#[test]
fn wrong_secrets_are_refused_and_slowed_even_side_by_side() {
    let server = open(2, 60);
    let start = Instant::now();
    let guess = |step| InviteCode::new(server.code().address, server.code().secret() + step);
    for mut client in [1, 2, 3, 4].map(|step| Client::join(guess(step), name("guess"))) {
        wait_for(&mut client, has_ended);
        assert_eq!(*client.phase(), Phase::Failed(JoinError::WrongCode));
    }
    assert!(start.elapsed() >= Duration::from_millis(1500));
    assert_eq!(names(&join(server.code(), "friend")), ["friend"]);
}

#[test]
fn the_rest_play_on_when_one_drops_out_or_never_looks() {
    let server = open(3, 6);
    let [mut leaver, mut stayer, mut hidden] =
        ["leaver", "stayer", "hidden"].map(|text| join(server.code(), text));
    wait_for(&mut leaver, |client| *client.phase() == Phase::Playing);
    drop(leaver);
    wait_for(&mut stayer, has_ended);
    assert_eq!(
        stayer.lobby().players.iter().map(|player| player.has_left).collect::<Vec<_>>(),
        [true, false, false]
    );
    let ranking = server.wait();
    wait_for(&mut hidden, has_ended);
    for client in [stayer, hidden] {
        assert_eq!(*client.phase(), Phase::Finished(ranking.clone()));
        assert!(client.game().unwrap().is_over());
    }
}

/// A busy machine can hold a press back for longer than the server goes back. So that every shot
/// is true, and the pace even, is tested on a made-up clock in the crate's own tests.
#[test]
fn over_a_slow_link_the_hook_fires_where_it_was_seen_within_the_bandwidth() {
    const SECONDS: u32 = 20;
    let server = open(3, SECONDS);
    let proxy = Proxy::to(server.code());
    let (mut far, mut near) = (join(proxy.code, "far"), join(server.code(), "near"));
    server.add_bot();

    let mut bot = Bot::new(0, 0);
    let (mut seen, mut fired) = (Vec::new(), Vec::new());
    while !(has_ended(&far) && has_ended(&near)) {
        let before = far.game().cloned();
        if let Some(game) = &before
            && bot.decide(game).is_some_and(|press| press.input == Input::Fire)
        {
            seen.push(game.miners[0].hook.angle);
            far.press(Input::Fire);
        }
        far.update();
        if let (Some(before), Some(after), Phase::Playing) = (before, far.game(), far.phase()) {
            let ticks = after.ticks.checked_sub(before.ticks).expect("time never goes back");
            let turn = after.miners[0].hook.angle - before.miners[0].hook.angle;
            assert!(turn.abs() <= 4.3 * ticks as f32 + 0.01, "the hook jumps by {turn} degrees");
        }
        // The other player has only the server's word for the angle, along which a catch comes up.
        for event in near.update() {
            if let Event::Sold { seat: 0, thing } = event {
                let way = thing.at - near.game().unwrap().miners[0].hook.pivot;
                fired.push(way.x.atan2(way.y).to_degrees());
            }
        }
        thread::sleep(TICK / 2);
    }
    let is_true = |fired: &&f32| seen.iter().any(|seen| (*fired - seen).abs() < 0.01);
    let true_shots = fired.iter().filter(is_true).count();
    let bytes_a_second = proxy.bytes() / SECONDS as usize;
    println!("{true_shots} of {} shots as seen, {bytes_a_second} bytes a second", fired.len());
    assert!(true_shots > 0 && true_shots * 2 >= fired.len());
    assert!(bytes_a_second < 20_000);
    assert!(matches!(far.phase(), Phase::Finished(_)) && far.phase() == near.phase());
}

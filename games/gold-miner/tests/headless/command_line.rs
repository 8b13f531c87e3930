//! The program's commands, as real processes.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, SocketAddrV4, TcpListener};
use std::process::{Child, Command, Stdio};

use gold_miner::net::InviteCode;
use serde_json::Value;

fn start(arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gold-miner"));
    command
        .args(arguments.split(' '))
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn json_from(child: Child) -> Value {
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{output:?}");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn simulate_prints_the_field_and_the_same_game_for_the_same_seed() {
    let simulate =
        |seed| json_from(start(&format!("simulate --difficulty hard --level 3 --seed {seed}")));
    let result = simulate(7);
    assert_eq!(result, simulate(7));
    assert_ne!(result["things"], simulate(8)["things"]);
    assert_eq!(
        result["won"],
        result["money"].as_u64().unwrap() >= result["goal"].as_u64().unwrap()
    );

    let things = result["things"].as_array().unwrap();
    assert!(things.iter().all(|thing| thing["x"].is_number() && thing["y"].is_number()));
    let mut kinds: Vec<&str> = things.iter().map(|thing| thing["kind"].as_str().unwrap()).collect();
    kinds.sort_unstable();
    kinds.dedup();
    assert_eq!(
        kinds,
        [
            "bat",
            "diamond",
            "goblin",
            "large-gold",
            "medium-gold",
            "pig",
            "rock",
            "small-gold",
            "tnt"
        ]
    );
}

#[test]
fn three_processes_finish_a_match_with_one_ranking() {
    let mut server = start("serve --listen localhost:0 --players 3 --seconds 15");
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines().map(Result::unwrap);
    let code: InviteCode = lines.next().unwrap().parse().unwrap();
    let typed = [code.to_string(), code.grouped().to_lowercase(), code.grouped().replace('-', " ")];
    let players =
        [0, 1, 2].map(|index| start(&format!("join {} --bot --name 矿工\"{index}", typed[index])));

    let results = players.map(json_from);
    let hosts: Value = serde_json::from_str(&lines.next().unwrap()).unwrap();
    assert!(server.wait().unwrap().success());
    assert!(results.iter().all(|result| *result == hosts), "{results:?}");
    let ranking = hosts["ranking"].as_array().unwrap();
    let money: Vec<u64> = ranking.iter().map(|place| place["money"].as_u64().unwrap()).collect();
    assert!(money.len() == 3 && money[0] > 0 && money.iter().rev().is_sorted(), "{money:?}");
    assert!(ranking.iter().any(|place| place["name"] == "矿工\"2"));
}

#[test]
fn bad_input_gets_a_message_that_names_the_cause() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let taken = SocketAddrV4::new(Ipv4Addr::LOCALHOST, listener.local_addr().unwrap().port());
    let hangs_up = listener.try_clone().unwrap();
    std::thread::spawn(move || hangs_up.accept());
    let code = InviteCode::new(taken, 1);
    let cases = [
        ("simulate --level 0".into(), "--level"),
        ("simulate --difficulty brutal".into(), "easy, normal, hard"),
        ("serve --listen 127.0.0.1:0 --players 4".into(), "2 or 3 players"),
        ("serve --listen 127.0.0.1:0 --seconds 0".into(), "1 to 3600 seconds"),
        ("serve --listen 127.0.0.1:0 --bots 3".into(), "--bots"),
        ("serve --listen 127.0.0.1".into(), "an IPv4 address and a port"),
        (format!("serve --listen {taken}"), "cannot listen on 127.0.0.1"),
        ("join ABC --bot".into(), "16 letters and digits"),
        ("join ABC? --bot".into(), "'?'"),
        ("join 0000000000000001 --bot".into(), "typing error"),
        (format!("join {code} --bot --name abcdefghijklmnopq"), "at most 16"),
        (format!("join {code} --bot"), "no room answers"),
    ];
    for (arguments, cause) in cases {
        let output = start(&arguments).wait_with_output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            matches!(output.status.code(), Some(1 | 2)) && message.contains(cause),
            "{arguments}: {message}"
        );
    }
}

//! Clients that stall, flood or talk nonsense, against a room on loopback.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddrV4, TcpListener, TcpStream};
use std::thread;
use std::time::{Duration, Instant};

use crate::net::link::{Link, Lost};
use crate::net::message::{Hello, TO_CLIENT_LIMIT, ToServer, VERSION};
use crate::net::{Client, HEARTBEAT, InviteCode, Phase, Room, SILENCE_LIMIT, Server, TICK};
use crate::rules::Input;

const PATIENCE: Duration = Duration::from_secs(60);

fn open(seconds: u32) -> Server {
    Server::start(Room { listen: SocketAddrV4::new(Ipv4Addr::LOCALHOST, 0), players: 3, seconds })
        .unwrap()
}

fn framed(message: &impl serde::Serialize) -> Vec<u8> {
    let bytes = postcard::to_stdvec(message).unwrap();
    [&(bytes.len() as u16).to_le_bytes()[..], &bytes].concat()
}

fn connect(server: &Server, first_bytes: &[u8]) -> TcpStream {
    let mut stream = TcpStream::connect(server.code().address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(first_bytes).unwrap();
    stream
}

fn hello(server: &Server, version: u32) -> Vec<u8> {
    framed(&Hello { version, secret: server.code().secret(), name: "rude".parse().unwrap() })
}

fn is_hung_up_on(mut stream: TcpStream) -> bool {
    let start = Instant::now();
    while start.elapsed() < PATIENCE && matches!(stream.read(&mut [0; 4096]), Ok(1..)) {}
    start.elapsed() < PATIENCE
}

#[test]
fn another_version_is_told_so_whatever_else_its_greeting_holds() {
    let server = open(60);
    let mut answer = Vec::new();
    connect(&server, &framed(&(VERSION + 1, "something new"))).read_to_end(&mut answer).unwrap();
    assert_eq!(answer, [2, 0, 0, 0]);
}

#[test]
fn nonsense_and_oversized_messages_end_the_connection() {
    let server = open(60);
    for nonsense in [&b"GET / HTTP/1.1\r\n\r\n"[..], &[0xff, 0xff], &[0, 0], &[3, 0, 1, 9, 9]] {
        for greeting in [Vec::new(), hello(&server, VERSION)] {
            let start = Instant::now();
            assert!(is_hung_up_on(connect(&server, &[&greeting, nonsense].concat())));
            assert!(
                start.elapsed() < SILENCE_LIMIT,
                "only the silence after {nonsense:?} ended it"
            );
        }
    }
}

#[test]
fn a_client_sends_only_its_greeting_until_the_host_answers() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let address = SocketAddrV4::new(Ipv4Addr::LOCALHOST, listener.local_addr().unwrap().port());
    let client = Client::join(InviteCode::new(address, 7), "early".parse().unwrap());
    let (mut stream, _) = listener.accept().unwrap();
    thread::sleep(HEARTBEAT * 2);
    drop(client);
    let mut heard = Vec::new();
    stream.read_to_end(&mut heard).unwrap();
    assert_eq!(
        heard,
        framed(&Hello { version: VERSION, secret: 7, name: "early".parse().unwrap() })
    );
}

#[test]
fn a_match_goes_on_past_idle_connections_a_flood_and_a_stall() {
    let server = open(10);
    let idle: Vec<TcpStream> = (0..100).map(|_| connect(&server, &[9])).collect();
    let mut client = Client::join(server.code(), "polite".parse().unwrap());
    let (mut flooder, _stalled) =
        (connect(&server, &hello(&server, VERSION)), connect(&server, &hello(&server, VERSION)));
    let start = Instant::now();
    let mut update_until = |is_there: fn(&Phase) -> bool| {
        while !is_there(client.phase()) {
            assert!(start.elapsed() < PATIENCE, "stuck in {:?}", client.phase());
            thread::sleep(TICK);
            client.update();
        }
    };
    update_until(|phase| *phase == Phase::Playing);
    let flood = framed(&ToServer::Press { tick: 0, input: Input::Fire }).repeat(1000);
    while flooder.write_all(&flood).is_ok() {}
    update_until(|phase| matches!(phase, Phase::Finished(_)));

    assert!(
        client
            .lobby()
            .players
            .iter()
            .all(|player| player.has_left == (player.name.as_str() != "polite"))
    );
    assert!(idle.into_iter().all(is_hung_up_on));
}

#[test]
fn a_peer_that_never_reads_is_given_up_before_much_is_kept_for_it() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let mut link =
        Link::new(TcpStream::connect(listener.local_addr().unwrap()).unwrap(), TO_CLIENT_LIMIT)
            .unwrap();
    let _peer = listener.accept().unwrap();
    let mut kept = 0;
    while link.receive() != Err(Lost) {
        link.send(&vec![0u8; 1000]);
        kept = if link.is_backed_up() { kept + 1000 } else { 0 };
    }
    assert!((30_000..1_000_000).contains(&kept), "{kept}");
}

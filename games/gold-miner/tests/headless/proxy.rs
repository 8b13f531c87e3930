//! A slow and uneven network, on loopback.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, SocketAddrV4, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use gold_miner::net::InviteCode;

/// Each way takes 100 ms, give or take up to 30.
const DELAYS_MS: [u64; 11] = [100, 70, 125, 90, 130, 75, 110, 85, 120, 95, 100];

/// Carries one connection to a room.
pub struct Proxy {
    /// Leads to the room through the proxy.
    pub code: InviteCode,
    bytes: Arc<AtomicUsize>,
}

impl Proxy {
    pub fn to(room: InviteCode) -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let address = SocketAddrV4::new(Ipv4Addr::LOCALHOST, listener.local_addr().unwrap().port());
        let proxy = Self { code: InviteCode::new(address, room.secret()), bytes: Arc::default() };
        let bytes = proxy.bytes.clone();
        thread::spawn(move || {
            let (client, server) =
                (listener.accept().unwrap().0, TcpStream::connect(room.address).unwrap());
            carry(client.try_clone().unwrap(), server.try_clone().unwrap(), bytes.clone());
            carry(server, client, bytes);
        });
        proxy
    }

    /// The bytes carried so far, both ways together.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Ordering::Relaxed)
    }
}

fn carry(mut from: TcpStream, mut to: TcpStream, bytes: Arc<AtomicUsize>) {
    let (sender, under_way) = mpsc::channel();
    thread::spawn(move || {
        let mut buffer = [0; 4096];
        for delay in DELAYS_MS.map(Duration::from_millis).into_iter().cycle() {
            let Ok(length @ 1..) = from.read(&mut buffer) else { return };
            bytes.fetch_add(length, Ordering::Relaxed);
            sender.send((Instant::now() + delay, buffer[..length].to_vec())).ok();
        }
    });
    thread::spawn(move || {
        to.set_nodelay(true).unwrap();
        for (due, chunk) in under_way {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            to.write_all(&chunk).ok();
        }
        to.shutdown(Shutdown::Write).ok();
    });
}

//! Everything that needs no window, in one program to save linking.

#[path = "../common/balance.rs"]
mod balance;
mod command_line;
mod levels;
mod network;
mod proxy;
mod rules;
mod store;

use gold_miner::Name;

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

//! The `gold-miner` program.

fn main() {}

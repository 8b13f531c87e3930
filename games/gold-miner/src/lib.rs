//! Gold Miner: fish for treasure with a swinging hook, alone or against two others.

pub mod rules;

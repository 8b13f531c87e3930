//! Tests that need the protocol's insides.

mod decoding;
mod lag;
mod rude_clients;

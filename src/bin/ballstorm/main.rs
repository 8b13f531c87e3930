//! The `ballstorm` program.

fn main() {}

//! Scene descriptions.

//! Balls in and out of files.

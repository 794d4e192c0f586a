//! Training on a tiny encoder, and the agreement of its backends.

mod gradients;
mod learning;
mod parity;
mod tiny;

//! The sandbox against guests that misbehave. `docs/security.md` maps each promise to its tests.

mod findings;
mod guests;
mod isolation;
mod limits;
mod loading;
mod records;
mod results;

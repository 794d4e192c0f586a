//! Calendar dates as notes write them.

//! Checking and rebuilding a store.

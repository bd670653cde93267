//! Copying a whole store.

//! Finding and mending what is wrong with a stopped data folder.

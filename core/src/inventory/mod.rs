pub const BAG_SLOTS: usize = 24;

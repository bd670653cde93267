-- docs/debugging.md says what each column holds.
CREATE TABLE events (
    tick INTEGER NOT NULL, time TEXT, zone INTEGER, land TEXT, kind TEXT NOT NULL, actor TEXT, target TEXT,
    amount INTEGER, x REAL, z REAL, text TEXT NOT NULL, actor_kind TEXT, target_kind TEXT
);
CREATE TABLE goods (
    tick INTEGER NOT NULL, time TEXT, zone INTEGER, land TEXT, change TEXT NOT NULL, cause TEXT NOT NULL,
    giver TEXT, taker TEXT, item TEXT NOT NULL, count INTEGER NOT NULL, serial TEXT
);
CREATE TABLE sessions (
    player TEXT NOT NULL, id INTEGER NOT NULL, first_tick INTEGER NOT NULL, first_time TEXT,
    last_tick INTEGER NOT NULL, last_time TEXT, seconds REAL NOT NULL, online INTEGER NOT NULL
);
CREATE INDEX sessions_online ON sessions (id) WHERE online;
CREATE TABLE positions (
    tick INTEGER NOT NULL, time TEXT, zone INTEGER NOT NULL, land TEXT NOT NULL, player TEXT NOT NULL,
    x REAL NOT NULL, z REAL NOT NULL, health INTEGER NOT NULL, level INTEGER NOT NULL
);
CREATE TABLE journal (seed TEXT NOT NULL, first_tick INTEGER NOT NULL, last_tick INTEGER NOT NULL, hash TEXT NOT NULL);

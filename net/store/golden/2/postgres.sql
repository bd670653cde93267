SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public.accounts (
    name_key text NOT NULL,
    name text NOT NULL,
    password_hash text,
    banned bigint DEFAULT 0 NOT NULL,
    attempts bigint DEFAULT 0 NOT NULL,
    attempts_reset_ms bigint DEFAULT 0 NOT NULL,
    token_hash bytea,
    token_expires_ms bigint DEFAULT 0 NOT NULL,
    skeleton text,
    key_skeleton text
);
CREATE TABLE public.characters (
    name_key text NOT NULL,
    held_by text,
    bytes bytea,
    revision bigint DEFAULT 0 NOT NULL,
    saved_epoch bigint DEFAULT 0 NOT NULL,
    saved_tick bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.epochs (
    latest bigint NOT NULL,
    series bigint DEFAULT 0 NOT NULL
);
CREATE TABLE public.erasures (
    name_digest bytea NOT NULL,
    journal_id bigint NOT NULL,
    tick bigint NOT NULL
);
CREATE TABLE public.migrations (
    version bigint NOT NULL
);
CREATE TABLE public.mirror_ticks (
    world text NOT NULL,
    tick bigint NOT NULL,
    hash bigint NOT NULL,
    inputs bytea,
    keyframe bytea
);
CREATE TABLE public.mirrors (
    world text NOT NULL,
    epoch bigint NOT NULL,
    series bigint NOT NULL,
    expires_ms bigint,
    tick bigint NOT NULL,
    hash bigint NOT NULL
);
CREATE TABLE public.name_lock (
    unused bigint NOT NULL
);
CREATE TABLE public.replaced_holds (
    world text NOT NULL,
    journal_id bigint NOT NULL,
    name_key text NOT NULL,
    revision bigint NOT NULL
);
CREATE TABLE public.replaced_journals (
    world text NOT NULL,
    journal_id bigint NOT NULL,
    saved_tick bigint NOT NULL,
    saved_hash bigint,
    content_read bigint
);
CREATE TABLE public.sanctions (
    name_key text NOT NULL,
    kind text NOT NULL,
    ends_ms bigint NOT NULL,
    imposed_by text NOT NULL,
    reason text NOT NULL
);
CREATE TABLE public.standbys (
    world text NOT NULL,
    address text NOT NULL,
    expires_ms bigint NOT NULL
);
CREATE TABLE public.worlds (
    name text NOT NULL,
    seed bigint NOT NULL,
    journal_id bigint NOT NULL,
    epoch bigint NOT NULL,
    expires_ms bigint,
    saved_tick bigint NOT NULL,
    save_digest bytea,
    address text DEFAULT ''::text NOT NULL,
    public_key bytea,
    players bigint DEFAULT 0 NOT NULL,
    series bigint DEFAULT 0 NOT NULL,
    folder bigint,
    saved_hash bigint,
    hashed_tick bigint,
    content_read bigint
);
INSERT INTO public.accounts (name_key, name, password_hash, banned, attempts, attempts_reset_ms, token_hash, token_expires_ms, skeleton, key_skeleton) VALUES ('ann', 'Ann', NULL, 0, 0, 0, '\x72cd6e8422c407fb6d098690f1130b7ded7ec2f7f5e1d30bd9d521f015363793', 1767229200000, 'ann', 'ann');
INSERT INTO public.accounts (name_key, name, password_hash, banned, attempts, attempts_reset_ms, token_hash, token_expires_ms, skeleton, key_skeleton) VALUES ('mallory', 'Mallory', NULL, 2, 0, 0, '\x648aa5c579fb30f38af744d97d6ec840c7a91277a499a0d780f3e7314eca090b', 1767229200000, 'rnallory', 'rnallory');
INSERT INTO public.accounts (name_key, name, password_hash, banned, attempts, attempts_reset_ms, token_hash, token_expires_ms, skeleton, key_skeleton) VALUES ('zoë', 'Zoë', NULL, 0, 0, 0, '\x75877bb41d393b5fb8455ce60ecd8dda001d06316496b14dfa7f895656eeca4a', 1767229200000, 'zoë', 'zoë');
INSERT INTO public.characters (name_key, held_by, bytes, revision, saved_epoch, saved_tick) VALUES ('ann', NULL, '\x05', 1, 1, 7);
INSERT INTO public.characters (name_key, held_by, bytes, revision, saved_epoch, saved_tick) VALUES ('mallory', NULL, '\x02', 1, 3, 40);
INSERT INTO public.characters (name_key, held_by, bytes, revision, saved_epoch, saved_tick) VALUES ('zoë', 'east', '\x01', 1, 3, 40);
INSERT INTO public.epochs (latest, series) VALUES (3, 1767225602);
INSERT INTO public.erasures (name_digest, journal_id, tick) VALUES ('\x283bb9deef02e6843abfb538efa1eca70801bd8a701c3f98191e123496339247', -77129852519518195, 40);
INSERT INTO public.erasures (name_digest, journal_id, tick) VALUES ('\x283bb9deef02e6843abfb538efa1eca70801bd8a701c3f98191e123496339247', 3, 0);
INSERT INTO public.migrations (version) VALUES (1);
INSERT INTO public.migrations (version) VALUES (2);
INSERT INTO public.mirror_ticks (world, tick, hash, inputs, keyframe) VALUES ('east', 40, -41, NULL, '\x00ff');
INSERT INTO public.mirror_ticks (world, tick, hash, inputs, keyframe) VALUES ('east', 41, -42, '\x29', NULL);
INSERT INTO public.mirror_ticks (world, tick, hash, inputs, keyframe) VALUES ('east', 42, -43, '\x2a', NULL);
INSERT INTO public.mirrors (world, epoch, series, expires_ms, tick, hash) VALUES ('east', 3, 1767225602, 1767225615000, 42, -43);
INSERT INTO public.name_lock (unused) VALUES (0);
INSERT INTO public.replaced_holds (world, journal_id, name_key, revision) VALUES ('west', 2, 'ann', 1);
INSERT INTO public.replaced_journals (world, journal_id, saved_tick, saved_hash, content_read) VALUES ('west', 2, 7, 77, NULL);
INSERT INTO public.sanctions (name_key, kind, ends_ms, imposed_by, reason) VALUES ('mallory', 'ban', 1767225615000, 'sam', '''gold''');
INSERT INTO public.sanctions (name_key, kind, ends_ms, imposed_by, reason) VALUES ('zoë', 'mute', 9223372036854775807, 'kim', 'spam');
INSERT INTO public.standbys (world, address, expires_ms) VALUES ('east', 'standby.example:7777', 1767225615000);
INSERT INTO public.worlds (name, seed, journal_id, epoch, expires_ms, saved_tick, save_digest, address, public_key, players, series, folder, saved_hash, hashed_tick, content_read) VALUES ('west', 1, 3, 2, 1767225615000, 0, NULL, '', NULL, 0, 1767225601, NULL, 77, NULL, NULL);
INSERT INTO public.worlds (name, seed, journal_id, epoch, expires_ms, saved_tick, save_digest, address, public_key, players, series, folder, saved_hash, hashed_tick, content_read) VALUES ('east', 1, -77129852519518195, 3, 1767225615000, 40, '\x5eaacc0765b52ba9933625a4f294f0ace841ca3acf46da58c9f2d4d6cbd6fad7', '', NULL, 0, 1767225602, -8, -41, 40, 49374);
ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (name_key);
ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_token_hash_key UNIQUE (token_hash);
ALTER TABLE ONLY public.characters
    ADD CONSTRAINT characters_pkey PRIMARY KEY (name_key);
ALTER TABLE ONLY public.erasures
    ADD CONSTRAINT erasures_pkey PRIMARY KEY (name_digest, journal_id);
ALTER TABLE ONLY public.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.mirror_ticks
    ADD CONSTRAINT mirror_ticks_pkey PRIMARY KEY (world, tick);
ALTER TABLE ONLY public.mirrors
    ADD CONSTRAINT mirrors_pkey PRIMARY KEY (world);
ALTER TABLE ONLY public.replaced_holds
    ADD CONSTRAINT replaced_holds_pkey PRIMARY KEY (world, journal_id, name_key);
ALTER TABLE ONLY public.replaced_journals
    ADD CONSTRAINT replaced_journals_pkey PRIMARY KEY (world, journal_id);
ALTER TABLE ONLY public.sanctions
    ADD CONSTRAINT sanctions_pkey PRIMARY KEY (name_key, kind);
ALTER TABLE ONLY public.standbys
    ADD CONSTRAINT standbys_pkey PRIMARY KEY (world, address);
ALTER TABLE ONLY public.worlds
    ADD CONSTRAINT worlds_pkey PRIMARY KEY (name);
CREATE INDEX accounts_banned ON public.accounts USING btree (name_key) WHERE (banned = 1);
CREATE INDEX accounts_by_key_skeleton ON public.accounts USING btree (key_skeleton);
CREATE INDEX accounts_by_skeleton ON public.accounts USING btree (skeleton);
CREATE INDEX characters_by_holder ON public.characters USING btree (held_by, name_key);
CREATE INDEX sanctions_by_end ON public.sanctions USING btree (ends_ms);
ALTER TABLE ONLY public.characters
    ADD CONSTRAINT characters_name_key_fkey FOREIGN KEY (name_key) REFERENCES public.accounts(name_key);

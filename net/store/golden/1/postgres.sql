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
    token_expires_ms bigint DEFAULT 0 NOT NULL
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
    latest bigint NOT NULL
);
CREATE TABLE public.migrations (
    version bigint NOT NULL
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
    players bigint DEFAULT 0 NOT NULL
);
INSERT INTO public.accounts (name_key, name, password_hash, banned, attempts, attempts_reset_ms, token_hash, token_expires_ms) VALUES ('zoë', 'Zoë', '$argon2id$v=19$m=19456,t=2,p=1$AQEBAQEBAQEBAQEBAQEBAQ$/Rsmpsg0PPbX0DZyu+SJOAdr7kA8bcWcrMQC0wCu63E', 0, 0, 0, '\x72cd6e8422c407fb6d098690f1130b7ded7ec2f7f5e1d30bd9d521f015363793', 1767226500000);
INSERT INTO public.accounts (name_key, name, password_hash, banned, attempts, attempts_reset_ms, token_hash, token_expires_ms) VALUES ('strasse', 'Straße', '$argon2id$v=19$m=19456,t=2,p=1$AgICAgICAgICAgICAgICAg$WMpthaDUBQ13ytPbYxTA4xwwdXEM/Qx73BHTqsDlHac', 0, 0, 0, '\x75877bb41d393b5fb8455ce60ecd8dda001d06316496b14dfa7f895656eeca4a', 1767226500000);
INSERT INTO public.accounts (name_key, name, password_hash, banned, attempts, attempts_reset_ms, token_hash, token_expires_ms) VALUES ('аня', 'Аня', NULL, 0, 0, 0, '\xf849d67325facf04177bc663b2dc544051831c589ef581d412f2eba44834e77c', 1767226500000);
INSERT INTO public.accounts (name_key, name, password_hash, banned, attempts, attempts_reset_ms, token_hash, token_expires_ms) VALUES ('unsaved', 'Unsaved', NULL, 0, 0, 0, '\xe802086ad6a1e16b78352ad7296d2aabd835b1b16dbe951e1135b97c68e29d81', 1767226500000);
INSERT INTO public.accounts (name_key, name, password_hash, banned, attempts, attempts_reset_ms, token_hash, token_expires_ms) VALUES ('mallory', 'Mallory', '$argon2id$v=19$m=19456,t=2,p=1$AwMDAwMDAwMDAwMDAwMDAw$LimNxSH6Z04IH2apDjohj+VsyPTEACMuar5t2uef/ig', 1, 0, 0, '\x648aa5c579fb30f38af744d97d6ec840c7a91277a499a0d780f3e7314eca090b', 1767226500000);
INSERT INTO public.accounts (name_key, name, password_hash, banned, attempts, attempts_reset_ms, token_hash, token_expires_ms) VALUES ('guessed', 'Guessed', '$argon2id$v=19$m=19456,t=2,p=1$BAQEBAQEBAQEBAQEBAQEBA$p4tpeI6UyIOG/xCEblxi1hBqh5PimHUGmjGnWj32aMU', 0, 5, 1767225660000, '\x9f4fb68f3e1dac82202f9aa581ce0bbf1f765df0e9ac3c8c57e20f685abab8ed', 1767226500000);
INSERT INTO public.characters (name_key, held_by, bytes, revision, saved_epoch, saved_tick) VALUES ('unsaved', 'east', NULL, 0, 0, 0);
INSERT INTO public.characters (name_key, held_by, bytes, revision, saved_epoch, saved_tick) VALUES ('mallory', NULL, '\x06010801074d616c6c6f727902fa0312040800000201037465610203000103010a706c61696e5f6974656d020103010015000203010a706c61696e5f6974656d020103010016000303010a706c61696e5f6974656d020103010017000403010a706c61696e5f6974656d020103010022000503010a706c61696e5f6974656d02010301002301000401057370656172020103010009040100080104030105636c6f677302010301000a0a0502096261726b5f736b696e05686561766506010366656efcc3ab0200fcd2110300070100056865617665030801020366656e03fc80811500fca772220004fb30450551071b', 1, 1, 100);
INSERT INTO public.characters (name_key, held_by, bytes, revision, saved_epoch, saved_tick) VALUES ('strasse', NULL, '\x080107010753747261c39f6502fb1e01034b04180000020106706f74696f6e02020001040105626c616465020103010150040100060002020105736b756c6c02050003030103636170020103010017000503010363617002010301000f000603010363617002010301000e0007040105626c61646502010301015104010008000803010363617002010301001b0009030103636170020103010011000a040105626c61646502010301013704010008000b030103636170020103010013000c030103636170020103010014000d030103636170020103010015000e030103636170020103010016000f020104626f6e6502050010030106706f74696f6e0201030101390011030103636170020103010019001203010363617002010301001a0013030103636170020103010010001403010363617002010301001c0015030106706f74696f6e02010301013a0016040105626c61646502010301014d040100000017020104626f6e6502050100040105626c6164650201030100070401000637050104776172640601056669656c64fb91d3fcaea30500080102056669656c6403fc87b70900fc5284050004fbbadc051e060707140808', 1, 1, 100);
INSERT INTO public.characters (name_key, held_by, bytes, revision, saved_epoch, saved_tick) VALUES ('guessed', NULL, NULL, 0, 0, 0);
INSERT INTO public.characters (name_key, held_by, bytes, revision, saved_epoch, saved_tick) VALUES ('аня', 'west', '\x0601080106d090d0bdd18f02a2033404170000020104626f6e6502050001020104626f6e6502050002020104626f6e6502050003020104626f6e6502050004020104626f6e6502050005020104626f6e6502050006020104626f6e6502040007020104626f6e6502050008020104626f6e6502050009020104626f6e650205000a020104626f6e650205000b020104626f6e650205000c020104626f6e650205000d020104626f6e650205000e020104626f6e6502050010020104626f6e6502050011020106706f74696f6e02040012020104626f6e6502040013020104626f6e6502050014020104626f6e6502050015020104626f6e6502010016040105626c616465020103010024040100020017020104626f6e6502052d05010573686f76650601056669656c64fc61070100fc56740d000701000573776565700c080102056669656c6403fc77110b00fc2ee00c0004fb8aa2051e0701', 1, 2, 5000000000);
INSERT INTO public.characters (name_key, held_by, bytes, revision, saved_epoch, saved_tick) VALUES ('zoë', 'east', '\x07010801045a6fc3ab02fbbc0203240408000002010d6865616c74685f706f74696f6e0203000102010d6865616c74685f706f74696f6e02010002020104626f6e650207000303010b6c6561746865725f636170020103010036000403010b6c6561746865725f636170020103010037010003010573776f726402010301000a010203010b6c6561746865725f636170020103010027010303010d6c6561746865725f74756e696302010301001a170502046b69636b0b7365636f6e645f77696e640601076d6561646f7773fce8670900fc255f0200070200046b69636b2f00067468727573746d080102076d6561646f777303fcf6f94300fc19650c0004fbbe5d05a7061107a0', 2, 3, 6000);
INSERT INTO public.epochs (latest) VALUES (3);
INSERT INTO public.migrations (version) VALUES (1);
INSERT INTO public.worlds (name, seed, journal_id, epoch, expires_ms, saved_tick, save_digest, address, public_key, players) VALUES ('east', -7, -77129852519518195, 3, 1767225615000, 6000, '\x008d2ba668cebc841bf82b1a4659315a317ee0446ef92d338f296a6b0d72ee32', '127.0.0.1:7777', '\x6565656565656565656565656565656565656565656565656565656565656565', 2);
INSERT INTO public.worlds (name, seed, journal_id, epoch, expires_ms, saved_tick, save_digest, address, public_key, players) VALUES ('west', 7, 2, 2, NULL, 5000000000, '\x64b4de8e8c5d3c49887483cd1dbdcf86857d6a5f853c80f01c66c7f37a4cee62', '127.0.0.1:7778', '\x7777777777777777777777777777777777777777777777777777777777777777', 0);
ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_pkey PRIMARY KEY (name_key);
ALTER TABLE ONLY public.accounts
    ADD CONSTRAINT accounts_token_hash_key UNIQUE (token_hash);
ALTER TABLE ONLY public.characters
    ADD CONSTRAINT characters_pkey PRIMARY KEY (name_key);
ALTER TABLE ONLY public.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (version);
ALTER TABLE ONLY public.worlds
    ADD CONSTRAINT worlds_pkey PRIMARY KEY (name);
CREATE INDEX characters_by_holder ON public.characters USING btree (held_by, name_key);
ALTER TABLE ONLY public.characters
    ADD CONSTRAINT characters_name_key_fkey FOREIGN KEY (name_key) REFERENCES public.accounts(name_key);

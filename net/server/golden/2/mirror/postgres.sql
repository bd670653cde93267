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
INSERT INTO public.accounts VALUES ('bot2', 'bot2', NULL, 0, 0, 0, '\x1fabb25dce9edbc1154c092c94add14b55f968baf92ca47078821502278e313e', 1798882810704, 'bot2', 'bot2');
INSERT INTO public.accounts VALUES ('bot1', 'bot1', '$argon2id$v=19$m=19456,t=2,p=1$s1ZdfV3OtMptDgdg3Qsa2g$MOXAtQvAaM6gFUjPrkFoQA7ojAq9OrS21rZy21o5LDk', 0, 0, 0, NULL, 1798882810692, 'botl', 'botl');
INSERT INTO public.characters VALUES ('bot2', NULL, '\x0601050104626f74320401000002010573746f6e6502030108010a01046d6167650d010401a06a44022a211d030304012c947002047961726403fc3b400200fcb08b0b0004fbfff505fbf4010614', 1, 1, 45);
INSERT INTO public.characters VALUES ('bot1', NULL, '\x0601060104626f743103fb92100401000002010573746f6e6502030108010a01046d6167650d010401a06a4402cfcfcf030104012c947002047961726403fb641bfcc4830b0004fb800905fbf4010614', 2, 1, 56);
INSERT INTO public.epochs VALUES (1, 1798881910);
INSERT INTO public.erasures VALUES ('\x0c24c923ffceb4bb91c9b67032c3cd7cf1fb3a3d2357bba7f25a5e3670132b74', -5966263362555040656, 50);
INSERT INTO public.migrations VALUES (1);
INSERT INTO public.migrations VALUES (2);
INSERT INTO public.mirror_ticks VALUES ('main', 0, -9127079238198534821, NULL, '\x57415953544f4e45010000000200000001000000000000004d0e04986bdb2ad9a5010023020000b20300000000000000000000840efeab28b52ffd60b202cd1000f61e653f206f9b0e00fab3200a415a08200d20380991181d88ba8a38e1ec4890b68d18befe7f87872eead194808f8194837a8dd3146a176af2f6d18d96b42da594490650005e005200ff3b9f19793f9f8ff2f4b8b2a9994cd43e471d281d4646d4dc1226e2d55d5d716fa5f76c7fda99a090582e9a4a91cc38b5f4326c4f2d6c11945266741965c616c0d9385d66dcd4cca8576675e04f2ed10adc3ddb5e21f4290f0c0635fdde4cf0e584282744370964c6dc0f0ef062bd32eb027f177010500622744c1e40849034466078223a2aa21158c091f8003b458b0f6b24c2a273e253e73132225ff9aa6d26ec59db7056f782690e64300c14efd7e45f2ba8723cb2f59542ff692030cbf4f42b2529ff27921c90192385d87daf1a0635f84fc3e08595da15db6aaccb5ea1a715fa8bf9801a485fca069464a0ab0ed361856ce8577ea67424172294657a50959fba6793a4e850e5267df15e37fad247b6b138fa01d2b299715fe9ff1efdee3cd9d40c42077c974178f101acea9f2481af188de5c1a7dc556cd907fdca3ddba3b7e5bad1ef4b306ca381a3f90f342030428590191f911b7b2ebb4d69ca922b33b03e4160673d682957135886ee1425b89a7569c530df8f38760b632f0388610f4bd648494603130c238e464b2c8cb9b52b13628954b71c9b6e762468010b50859043943b6e78e659420a8e4ec1b818444fce41579f5f6de55af5e5eef60331d25e7be4a61a69ebee97d2cd3c85400632bc0b804df70160a5a502008900000080000000000000000000000043da69b128b52ffd2080010400fd5b5d554aca1956810201fd40a0473dacc7e3560101000001000000fe2bc80c23f75aa764bc5dc756b088ed1dfe45f19b3243b811789b4cb45d9c97927b0101020101047961726400fefae8275d8e1471bbf42843c57e2c4662fe6dccfcc81e3482c134224146a551faab0004010100fc00003800fb700100fbf4010000003a335b856dbace8621a5a504010900000000000000000000000000000061245b4328b52ffd2000010000cfad2d8d9bde2d24a5');
INSERT INTO public.mirror_ticks VALUES ('main', 1, -8329857808627312050, '\x01042ce0fec8512bd5abff7884712c48cf53fc76c2386b01fc76c2386bfc0269f025', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 2, -3452117754070032871, '\x0001fc76c2386bfc75233129', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 3, 3219968929118679051, '\x0302010101010104626f743102020101010104626f743202030101010104626f743301fc76c2386bfcbecae02b', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 4, -3686809780966369873, '\x0001fc76c2386bfc03facc2e', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 5, -2820093139782350108, '\x0301011e046d61676501021e046d61676501031e046d61676501fc76c2386bfc27156c31', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 6, 7403344057804663875, '\x0001fc76c2386bfcfdab6434', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 7, 2038022016163628606, '\x03000102fb2ef800000202fb50fa00000302fbab0a0001fc76c2386bfc61c15e37', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 8, -7978315629848297894, '\x0001fc76c2386bfcfb29583a', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 9, 3058946096568216213, '\x0001fc77c2386bfc24d6b801', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 10, 335969066012481375, '\x0001fc77c2386bfcb617ba04', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 11, 9165752944078298341, '\x0001fc77c2386bfcf1bdb107', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 12, 7011286059827138688, '\x0001fc77c2386bfca6e1e80b', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 13, 7090983488407574818, '\x0001fc77c2386bfcfa204e0e', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 14, -4979017684444347861, '\x0001fc77c2386bfcf563fa10', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 15, 8842122461572237842, '\x0001fc77c2386bfcd5949b13', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 16, -6127772531047086750, '\x0001fc77c2386bfc74e09916', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 17, 6369720455288003455, '\x0001fc77c2386bfcf9f1b019', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 18, 5755656001092875816, '\x0001fc77c2386bfc7aaad91c', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 19, 7949662575253944005, '\x0001fc77c2386bfc1bd9851f', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 20, 8342655672248445589, '\x0001fc77c2386bfcfb9d8022', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 21, -3490737527675782980, '\x0001fc77c2386bfcb0c08325', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 22, 8998336884906417203, '\x0001fc77c2386bfc18c77628', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 23, 5988476421250055066, '\x0001fc77c2386bfcc696812b', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 24, 369459462928580135, '\x0001fc77c2386bfc5e53712e', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 25, -2507231117192591494, '\x020102260401a06a44022a211d030304012c94700103260401cf956702573820030104012f62c401fc77c2386bfcb81d7631', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 26, 2363744571204676044, '\x030101260401a06a4402cfcfcf030104012c9470000202fbfff500000302fb0df70001fc77c2386bfcfc5c6334', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 27, 1214771246502944411, '\x01000102fb80090001fc77c2386bfc459b5d37', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 28, 1295320143782793921, '\x0001fc77c2386bfc8fcb593a', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 29, -6084238000960101048, '\x0001fc78c2386bfc4070d701', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 30, 7477915129058244581, '\x0001fc78c2386bfc5a2fb304', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 31, 6233591692943191188, '\x0001fc78c2386bfce83aae07', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 32, 2507167439017938511, '\x0001fc78c2386bfc3a3da90a', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 33, 6703615333848792047, '\x0001fc78c2386bfc2cf2a30d', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 34, -2353974516308542220, '\x0001fc78c2386bfc3e622711', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 35, 4964057354981614724, '\x0001fc78c2386bfc87fa9913', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 36, 3913838069888132309, '\x0001fc78c2386bfc394e5b17', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 37, -9034819395762022153, '\x0001fc78c2386bfc1e1f4c1a', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 38, -4785648130951052794, '\x0001fc78c2386bfcd8e6121d', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 39, 4825420215784695212, '\x0001fc78c2386bfc9f946920', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 40, -8387677775346265654, '\x0001fc78c2386bfc8038fe23', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 41, 1497958407755968409, '\x0001fc78c2386bfc57993b26', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 42, -831391808154739826, '\x0001fc78c2386bfc42948628', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 43, 2127448264734040013, '\x0001fc78c2386bfc2ef8712b', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 44, 4336503558204747228, '\x01000302fba5f90001fc78c2386bfca01d322f', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 45, -9158662030827759531, '\x0309010902090301fc78c2386bfc761e7d33', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 46, 5601159631080837757, '\x0001fc78c2386bfcb30ca435', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 47, 5961764616824652030, '\x0001fc78c2386bfc92cc3f38', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 48, 7929026105706686782, '\x0001fc78c2386bfc646f1d3b', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 49, -8459829953226700262, '\x0202040601050104626f74330401000002010573746f6e6502030108010a01046d6167650d010401cf956702573820030104012f62c402047961726403fbb642fcba700b0004fba5f905fbf40106140b04040101036b696d01fc79c2386bfc6ecf6002', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 50, 1749171759513334826, '\x0001fc79c2386bfc8b4bfd04', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 51, -7731008889481289605, '\x0001fc79c2386bfcb7caac07', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 52, 2819874135038173538, '\x0001fc79c2386bfc59f8ab0a', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 53, -9019377986529545756, '\x0001fc79c2386bfcf313010f', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 54, 2556599089936096525, '\x0001fc79c2386bfcbade6211', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 55, 2290370372563204537, '\x0001fc79c2386bfc9626ba14', NULL);
INSERT INTO public.mirror_ticks VALUES ('main', 56, 4531493851574510817, '\x0302050601050104626f74310401000002010573746f6e6502030108010a01046d6167650d010401a06a4402cfcfcf030104012c947002047961726403fb641bfcc4830b0004fb800905fbf40106140b050000fb92100101036b696d030501fc79c2386bfc18349616', NULL);
INSERT INTO public.mirrors VALUES ('main', 1, 1798881910, 1798881928392, 56, 4531493851574510817);
INSERT INTO public.name_lock VALUES (0);
INSERT INTO public.sanctions VALUES ('bot2', 'mute', 9223372036854775807, 'kim', 'spam');
INSERT INTO public.worlds VALUES ('main', 1, -5966263362555040656, 1, 1798881927616, 56, '\x94258c8f880e7e681d28742b7193a01d51c37a637c4cf77cec0fcf80e4abea62', '127.0.0.1:36543', '\xdfc5e08d9923405bce5f5a93f6a5ebe5396dd7dd739059c4ef8c767e36e42346', 3, 1798881910, 7243860989725571478, 4531493851574510817, 56, 6261067449551528000);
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

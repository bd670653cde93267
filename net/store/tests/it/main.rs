//! The store's rules, on SQLite and (ignored: they start a server) on PostgreSQL.

mod accounts;
mod characters;
mod copy;
mod database;
mod golden;
mod leases;
mod mirror;
mod names;
#[cfg(unix)]
mod postgres;
mod races;
mod secrets;
mod sqlite;
mod support;

/// Makes each case a SQLite test, and runs them all on one PostgreSQL cluster, a database each.
macro_rules! on_both {
    ($($module:ident::{$($case:ident),* $(,)?})*) => {
        mod on_sqlite {$($(
            #[test]
            fn $case() {
                let folder = tempfile::tempdir().unwrap();
                crate::$module::$case(&crate::database::Database::Sqlite(folder.path().join("store")));
            }
        )*)*}

        #[cfg(unix)]
        #[test]
        #[ignore = "starts PostgreSQL"]
        fn every_rule_holds_on_postgres() {
            let cluster = net_testbed::Cluster::start();
            $($(
                println!("{}", stringify!($case));
                $module::$case(&database::Database::Postgres(cluster.create_database(stringify!($case))));
            )*)*
        }
    };
}

on_both! {
    accounts::{
        an_account_takes_its_character_from_world_to_world,
        guests_and_accounts_never_take_each_others_names,
        attempts_run_out_until_time_or_a_login_resets_them,
        a_token_lasts_until_it_expires_or_is_replaced,
        a_ban_closes_every_way_in,
    }
    names::{
        a_new_name_may_not_be_blank_or_pass_for_another,
        ordinary_and_numbered_names_are_let_in,
        older_accounts_log_in_and_count_as_taken,
        of_racing_lookalikes_one_gets_in,
    }
    support::{
        a_timed_ban_ends_by_itself_unless_it_is_made_lasting,
        a_mute_follows_its_player_to_every_world,
        a_new_password_ends_the_old_one_and_its_token,
        an_erased_name_is_free_and_remembers_no_owner,
    }
    characters::{
        a_character_is_in_one_world_even_when_that_is_down,
        a_repeated_save_does_nothing_and_an_older_is_refused,
        recovery_frees_strays_and_spares_those_who_moved_on,
        names_match_loosely_and_keep_their_first_spelling,
        a_large_save_keeps_every_byte,
    }
    leases::{
        a_restart_takes_the_lease_at_once_and_fences_the_old,
        a_new_journal_needs_expiry_release_or_force,
        a_lost_folder_frees_its_characters_and_cannot_return,
        an_expired_lease_is_unlisted_but_works_until_taken,
        leases_run_on_the_databases_clock,
    }
    mirror::{
        a_mirror_reaches_back_to_the_keyframe_before_the_last_save,
        appends_keep_another_folder_out_until_it_fences_them,
        a_standby_is_listed_until_it_falls_silent,
        a_replaced_journal_returns_while_its_characters_are_untouched,
    }
    races::{
        worlds_starting_together_get_one_schema_and_own_epochs,
        worlds_fighting_over_a_character_lose_no_update,
        no_save_lands_after_a_takeover_or_is_seen_in_part,
        one_registration_wins_and_attempts_add_up_across_worlds,
    }
}

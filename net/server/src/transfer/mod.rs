//! Copying a world: into a backup, or into PostgreSQL.

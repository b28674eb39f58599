/* server/store/sql/format.h: the tables of worlds.db, and how an older format becomes this one. */
#pragma once
#include "server/store/sql/database.h"

/* Makes the tables of a new file, or migrates an old one: wholly, or not at all. */
status format_upgrade(database *db, problem *p);

/* Lets a connection that only reads see a file of an older format as if it had been upgraded. */
status format_adapt(database *db, problem *p);

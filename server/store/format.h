/* server/store/format.h: the tables of worlds.db, and how an older format becomes this one. */
#pragma once
#include "server/store/database.h"

/* Makes the tables of a new file, or migrates an old one: wholly, or not at all. */
status format_upgrade(database *db, problem *p);

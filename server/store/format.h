/* server/store/format.h: the tables of worlds.db, and how an older format becomes this one. */
#pragma once
#include <jansson.h>

#include "server/store/database.h"

/* Makes the tables of a new file, or migrates an old one: wholly, or not at all. */
status format_upgrade(database *db, problem *p);

/* Amends a recipe that was stored or exported in that format, so that it gives the same world
 * under today's rules. */
status format_upgrade_recipe(int format, json_t *stored, bool *changed, problem *p);

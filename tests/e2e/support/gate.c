/* tests/e2e/support/gate.c: preloaded into a daemon, it stops a thread just before or after a
 * statement of SQL, so that a test can force a race. gates.mjs is its other half.
 *
 * A gate is a pipe in the folder $GATES, named "before TEXT" or "after TEXT". The first statement
 * that holds the text takes the pipe away, and waits until the test has opened and closed it. */
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void wait_at(int folder, const char *name)
{
    char taken[300];
    snprintf(taken, sizeof taken, "taken %s", name);
    if (renameat(folder, name, folder, taken) != 0)
        return;
    int gate = openat(folder, taken, O_RDONLY);
    while (gate >= 0 && read(gate, taken, 1) > 0)
        ;
    close(gate);
}

static void pass_gates(const char *side, const char *sql)
{
    const char *path = getenv("GATES");
    DIR *folder = path && sql ? opendir(path) : NULL;
    size_t length = strlen(side);
    for (struct dirent *entry; folder && (entry = readdir(folder));)
        if (strncmp(entry->d_name, side, length) == 0 && strstr(sql, entry->d_name + length))
            wait_at(dirfd(folder), entry->d_name);
    if (folder)
        closedir(folder);
}

int sqlite3_step(sqlite3_stmt *statement)
{
    int (*step)(sqlite3_stmt *);
    *(void **)&step = dlsym(RTLD_NEXT, "sqlite3_step");
    pass_gates("before ", sqlite3_sql(statement));
    int result = step(statement);
    pass_gates("after ", sqlite3_sql(statement));
    return result;
}

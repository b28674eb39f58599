/* config/file_stamps.h: how files were when they were read, to tell later whether they changed. */
#pragma once
#include <stdbool.h>

#include "core/base/status.h"

/* A list, which is empty when NULL. */
typedef struct file_stamp file_stamps;

/* Call it before reading the file. That there is no such file is a state like any other. */
status file_stamps_add(file_stamps **list, const char *path);

/* Costs a stat for each file. */
bool file_stamps_are_current(const file_stamps *list);

/* Whether the file at `path` is one of them, by whatever name. */
bool file_stamps_include(const file_stamps *list, const char *path);

void file_stamps_release(file_stamps *list);

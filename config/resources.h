/* config/resources.h: how much of the machine this process may use. */
#pragma once
#include <stdint.h>

typedef struct {
    int processors;
    uint64_t memory_bytes;
} resources;

/* The least of what the machine has, and of what the process's control group and those above it
 * allow. `root` stands before /proc and /sys, and is "" outside tests. */
resources resources_find(const char *root);

/* core/meshing/cube_cases.c: the table of marching cubes (Lorensen and Cline 1987), from its rule.
 *
 * On each face, a line cuts off every run of corners in the air, so that solid ones join across a
 * diagonal and a slanting sheet of rock stays whole. The lines join into loops, and each
 * loop is filled. A face's lines depend on that face alone, so two cells always agree on it, and
 * even ambiguous cells leave no hole. */
#include "core/meshing/cube_cases.h"

#include <stdbool.h>
#include <string.h>

#define NONE (-1)

static int edge_between(int a, int b)
{
    return (a & b) | __builtin_ctz((unsigned)(a ^ b)) << 3;
}

/* Sets next[e] to the edge at which the line that starts on edge e ends. */
static void cut_face(int solid, int axis, int side, int next[CUBE_EDGE_NUMBERS])
{
    int u = 1 << (axis + 1 + side) % 3, v = 1 << (axis + 2 - side) % 3, base = side << axis;
    int ring[4] = {base, base | u, base | u | v, base | v}; /* The same way round on every face. */

    for (int k = 0; k < 4; k++) {
        if (solid >> ring[k] & 1 || !(solid >> ring[(k + 3) % 4] & 1))
            continue;
        int last = k;
        while (!(solid >> ring[(last + 1) % 4] & 1))
            last = (last + 1) % 4;
        next[edge_between(ring[last], ring[(last + 1) % 4])] =
            edge_between(ring[(k + 3) % 4], ring[k]);
    }
}

static bool share_face(int a, int b)
{
    for (int axis = 0; axis < 3; axis++)
        if (a >> 3 != axis && b >> 3 != axis && !((a ^ b) >> axis & 1))
            return true;
    return false;
}

/* A fan whose spokes lay in a face would share them with the next cell's. */
static int best_hub(const int *loop, int length)
{
    for (int hub = 0; hub < length; hub++) {
        bool clear = true;
        for (int k = 2; k < length - 1; k++)
            clear &= !share_face(loop[hub], loop[(hub + k) % length]);
        if (clear)
            return hub;
    }
    return 0;
}

cube_case cube_case_derive(int solid)
{
    cube_case result = {0};
    int next[CUBE_EDGE_NUMBERS];
    memset(next, NONE, sizeof next);
    for (int face = 0; face < 6; face++)
        cut_face(solid, face / 2, face % 2, next);

    for (int start = 0; start < CUBE_EDGE_NUMBERS; start++) {
        int loop[12], length = 0;
        for (int edge = start; next[edge] != NONE; length++) {
            loop[length] = edge;
            edge = next[edge];
            next[loop[length]] = NONE;
        }
        for (int hub = best_hub(loop, length), k = 1; k + 1 < length; k++) {
            result.edges[result.count++] = (uint8_t)loop[hub];
            result.edges[result.count++] = (uint8_t)loop[(hub + k) % length];
            result.edges[result.count++] = (uint8_t)loop[(hub + k + 1) % length];
        }
    }
    return result;
}

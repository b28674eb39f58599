/* core/layers/runoff/scales.h: how the ground wears at each scale, from the largest gullies down.
 *
 * The figures were fitted, and then judged by eye, so that slopes, curvature and its skew, and the
 * length of creases match elevation data of real mountains, sampled at 128, 32 and 5 m. */
#pragma once

#define USUAL_LARGEST_M 1000.0f /* The width of the largest gullies that they were fitted for. */

/* Heights are in spacings, so that the figures hold at any size. */
typedef struct {
    int rounds;       /* Of routing water and letting it cut. */
    float force;      /* How much the slope that ground can keep falls as its flow grows, */
    float notch;      /* and how much more where that makes a stream. */
    float memory;     /* How far a sample keeps its own slope, and not its surroundings'. */
    float jitter;     /* Bumps that the first gullies start from. */
    float creep;      /* Of soil, which rounds gentle ground off. */
    float warp;       /* How far rock moves sideways. */
    float crags;      /* Bumps that are left standing. */
    float beds;       /* Ledges, where hard beds crop out. */
    float sharpening; /* Of crests, */
    float deepening;  /* and of hollows. */
    float summits;    /* Bumps along crests. */
    float patches;    /* How much chance adds to the exposure of rock. */
    float settling;   /* How much debris buries it where a slope eases. */
    float sparing;    /* How much less it cuts in the bowls of the layers below. */
} wear_scale;

/* Factors from the recipe's keys. 1 leaves the figures as they are. */
typedef struct {
    float strength, roughness, beds;
} wear_dials;

/* For the lod that is `steps` finer than the first to be eroded. */
wear_scale wear_scale_at(int steps, float largest_m, wear_dials dials);

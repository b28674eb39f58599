/* server/commands/drawing.h: an RGB picture to draw on, and to save as a PNG. */
#pragma once
#include "core/base/buffer.h"
#include "core/base/work.h"

typedef struct {
    rect area; /* It starts at (0, 0). */
    uint32_t *pixels;
} drawing;

/* It starts white. Free its pixels afterwards. */
status drawing_create(drawing *out, int width, int height);

/* These draw only what falls within `frame`, which lies on the drawing. */

/* Copies pixels whose rows are `from.width` long. */
void drawing_paste(const drawing *d, rect frame, rect from, const uint32_t *pixels);

/* In capitals, at the top left. */
void drawing_title(const drawing *d, rect frame, const char *text);

/* A bar of a round length, at the bottom left. */
void drawing_scale_bar(const drawing *d, rect frame, double pixel_m);

status drawing_write_png(const drawing *d, work *w, buffer *out);

/* server/routes/products.h: serves any endpoint of core/products/. */
#pragma once
#include "server/request/route.h"

status plan_product(exchange *x);
status produce_product(exchange *x, work *w, buffer *out);

typedef struct {
    char text[sizeof "?v=" + sizeof(version_text)];
} query_text;

/* What makes a URL of the exchange's world immutable. It is empty for a saved world. */
query_text version_query(const exchange *x);
status annotate_product(exchange *x);

/* core/products/formats/places_json.h: found places and routes as JSON. The searches are done. */
#pragma once
#include "core/base/buffer.h"
#include "core/queries/find/find.h"
#include "core/queries/route/route.h"

status places_json_write(buffer *out, const place_search *s);
status route_json_write(buffer *out, const route_search *s);

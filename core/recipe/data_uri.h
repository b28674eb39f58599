/* core/recipe/data_uri.h: files inside JSON, as base64 data: URIs (RFC 2397). */
#pragma once
#include "core/base/buffer.h"

void data_uri_encode_png(const uint8_t *bytes, size_t size, buffer *out);
status data_uri_decode(const char *uri, buffer *out, problem *p);

/* core/products/formats/objects_json.h: a tile's objects as JSON. */
#pragma once
#include "core/base/buffer.h"
#include "core/objects/objects.h"

/* Writes only objects of the kind with index `only_kind`, unless that is negative. */
status objects_json_write(buffer *out, const recipe *r, const object_list *list, int only_kind);

#define OBJECT_ID_SIZE 52

void object_id_print(object_id id, char text[OBJECT_ID_SIZE]);

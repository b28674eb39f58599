#include "core/products/formats/decimal.h"

void decimal_write(buffer *out, const char *before, double value)
{
    char text[DECIMAL_MAX_SIZE + 1];
    *put_thousandths(text, value) = '\0';
    buffer_text(out, before);
    buffer_text(out, text);
}

void decimal_write_position(buffer *out, const char *before, vec3 position)
{
    buffer_text(out, before);
    decimal_write(out, "[", position.x);
    decimal_write(out, ",", position.y);
    decimal_write(out, ",", position.z);
    buffer_text(out, "]");
}

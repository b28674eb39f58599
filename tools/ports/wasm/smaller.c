/* tools/ports/wasm/smaller.c: stand-ins for two large functions of wasi-libc. */
#include <string.h>

/* Only printf's %m would call it, which nothing uses. */
char *strerror(int number)
{
    (void)number;
    return "";
}

/* What is looked for is always a few letters, so this takes linear time too. */
char *strstr(const char *text, const char *part)
{
    for (size_t length = strlen(part); strncmp(text, part, length) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}

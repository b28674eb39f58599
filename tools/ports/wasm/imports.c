/* tools/ports/wasm/imports.c: what wasi-libc would import, so that the module imports nothing. */
#include <time.h>
#include <wasi/api.h>

/* jansson seeds its hash tables with it. The order of an object's keys does not depend on that. */
time_t time(time_t *now)
{
    return now ? *now = 0 : 0;
}

/* snprintf, strtod and jansson link in stderr and stdin, but never use them here. */
#define FAILING_IMPORT(name, ...)                                  \
    int32_t __imported_wasi_snapshot_preview1_##name(__VA_ARGS__); \
    int32_t __imported_wasi_snapshot_preview1_##name(__VA_ARGS__)  \
    {                                                              \
        return __WASI_ERRNO_BADF;                                  \
    }

#pragma clang diagnostic ignored "-Wunused-parameter"
FAILING_IMPORT(fd_close, int32_t fd)
FAILING_IMPORT(fd_read, int32_t fd, int32_t parts, int32_t count, int32_t read)
FAILING_IMPORT(fd_write, int32_t fd, int32_t parts, int32_t count, int32_t written)
FAILING_IMPORT(fd_seek, int32_t fd, int64_t offset, int32_t whence, int32_t position)

/* tools/ports/windows/locale.c: keeps the host's locale out of the DLL's numbers.
 *
 * msvcrt.dll has no locale for one thread. But the DLL holds its own copy of mingw-w64's printf and
 * strtod, which ask this function for the decimal point. */
#define _CRTIMP /* Declares it as ours, and not as an import. */
#include <locale.h>

struct lconv *localeconv(void)
{
    static struct lconv plain = {.decimal_point = ".", .thousands_sep = "", .grouping = ""};
    return &plain;
}

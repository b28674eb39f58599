/* tools/ports/wasm/vsnprintf.c: a third the size of wasi-libc's, which brings all of stdio with it.
 *
 * It has the conversions c, s, d, i, u, x, X, p (as x), e, f and g, the flags -, + and 0, and the
 * lengths l, ll, t and z. Any other traps, so tests/ports/wasm.test.mjs looks for them. A double is
 * expanded to all of its decimal digits, and then rounded to even, so the text is the same as the C
 * library's. */
#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define MAX_DIGITS 800 /* A double has 767 at most. */

typedef struct {
    char *text;
    size_t size, length;
} output;

typedef struct {
    char type, sign;
    bool pads_right, pads_zeros;
    int width, precision; /* The second is negative if it is not given. */
    uint64_t whole;
    double real;
    const char *text;
} conversion;

typedef struct {
    uint8_t digits[MAX_DIGITS]; /* The least first. */
    int count, power;           /* The power of ten of the least. */
} decimal;

static void put(output *out, int c)
{
    if (++out->length < out->size)
        out->text[out->length - 1] = (char)c;
}

static void put_whole(output *out, uint64_t value, unsigned base, int least_digits, char ten)
{
    int digit = (int)(value % base);
    if (value >= base || least_digits > 1)
        put_whole(out, value / base, base, least_digits - 1, ten);
    put(out, digit < 10 ? '0' + digit : ten + digit - 10);
}

static void multiply_add(decimal *d, uint64_t factor, uint64_t carry)
{
    for (int k = 0; k < d->count || carry; k++, carry /= 10) {
        if (k < d->count)
            carry += d->digits[k] * factor;
        else
            d->count++;
        d->digits[k] = (uint8_t)(carry % 10);
    }
}

/* To halve is to multiply by five, and to move the point. */
static void expand(decimal *d, double value)
{
    int twos;
    uint64_t mantissa = (uint64_t)(frexp(value, &twos) * 0x1p53);
    for (twos -= 53; twos < 0 && mantissa % 2 == 0; twos++)
        mantissa /= 2;
    d->count = 0;
    d->power = twos < 0 ? twos : 0;
    multiply_add(d, 0, mantissa);
    while (twos) {
        uint64_t factor = 1;
        for (; twos && factor < UINT64_MAX / 50; twos += twos < 0 ? 1 : -1)
            factor *= twos < 0 ? 5 : 2;
        multiply_add(d, factor, 0);
    }
}

static int digit_at(const decimal *d, int power)
{
    return power >= d->power && power < d->power + d->count ? d->digits[power - d->power] : 0;
}

static int leading_power(const decimal *d)
{
    return d->count ? d->power + d->count - 1 : 0;
}

static void round_to(decimal *d, int power)
{
    int dropped = power - d->power, next = digit_at(d, power - 1);
    if (dropped <= 0)
        return;
    bool ties_go_up = digit_at(d, power) % 2;
    for (int lower = d->power; lower < power - 1; lower++)
        ties_go_up |= digit_at(d, lower) != 0;
    d->count = d->count > dropped ? d->count - dropped : 0;
    d->power = power;
    for (int k = 0; k < d->count; k++)
        d->digits[k] = d->digits[k + dropped];
    multiply_add(d, 1, next + ties_go_up > 5);
}

static void put_real(output *out, double value, char type, int precision)
{
    decimal d;
    expand(&d, value);
    if (type == 'g' && precision)
        precision--;
    round_to(&d, (type == 'f' ? 0 : leading_power(&d)) - precision);

    int first = leading_power(&d), last = (type == 'f' ? 0 : first) - precision;
    bool has_exponent = type == 'e' || (type == 'g' && (first < -4 || first > precision));
    int units = has_exponent ? first : 0;
    while (type == 'g' && last < units && !digit_at(&d, last))
        last++;
    for (int power = first > units ? first : units; power >= last; power--) {
        if (power == units - 1)
            put(out, '.');
        put(out, '0' + digit_at(&d, power));
    }
    if (has_exponent) {
        put(out, 'e');
        put(out, first < 0 ? '-' : '+');
        put_whole(out, (uint64_t)(first < 0 ? -first : first), 10, 2, 0);
    }
}

static void put_value(output *out, const conversion *c)
{
    if (c->text)
        for (int k = 0; k != c->precision && c->text[k]; k++)
            put(out, c->text[k]);
    else if (c->type == 'c')
        put(out, (int)c->whole);
    else if (strchr("efg", c->type))
        put_real(out, c->real, c->type, c->precision < 0 ? 6 : c->precision);
    else
        put_whole(out, c->whole, strchr("xXp", c->type) ? 16 : 10, c->precision,
                  c->type == 'X' ? 'A' : 'a');
}

static void put_padded(output *out, const conversion *c)
{
    output measured = {.length = c->sign != 0};
    if (c->width)
        put_value(&measured, c);
    int padding = c->width - (int)measured.length;
    for (; padding > 0 && !c->pads_right && !c->pads_zeros; padding--)
        put(out, ' ');
    if (c->sign)
        put(out, c->sign);
    for (; padding > 0 && !c->pads_right; padding--)
        put(out, '0');
    put_value(out, c);
    for (; padding > 0; padding--)
        put(out, ' ');
}

static int read_count(const char **next, va_list *arguments)
{
    int count = 0;
    if (**next == '*')
        return ++*next, va_arg(*arguments, int);
    while (**next >= '0' && **next <= '9')
        count = count * 10 + *(*next)++ - '0';
    return count;
}

static void read_value(conversion *c, bool is_wide, va_list *arguments)
{
    if (c->type == 's') {
        c->text = va_arg(*arguments, const char *);
    } else if (c->type == 'd' || c->type == 'i') {
        int64_t value = is_wide ? va_arg(*arguments, int64_t) : va_arg(*arguments, int);
        c->sign = value < 0 ? '-' : c->sign;
        c->whole = value < 0 ? -(uint64_t)value : (uint64_t)value;
    } else if (strchr("cuxXp", c->type)) {
        c->whole = is_wide ? va_arg(*arguments, uint64_t) : va_arg(*arguments, unsigned);
    } else if (strchr("efg", c->type)) {
        double value = va_arg(*arguments, double);
        c->sign = signbit(value) ? '-' : c->sign;
        c->real = fabs(value);
        if (!isfinite(value))
            c->text = isnan(value) ? "nan" : "inf", c->precision = -1;
    } else {
        __builtin_trap();
    }
}

/* Takes what follows a %, and gives what follows the conversion. */
static const char *convert(output *out, const char *next, va_list *arguments)
{
    conversion c = {.precision = -1};
    for (; *next == '-' || *next == '+' || *next == '0'; next++) {
        c.pads_right |= *next == '-';
        c.pads_zeros |= *next == '0';
        c.sign = *next == '+' ? '+' : c.sign;
    }
    c.width = read_count(&next, arguments);
    if (*next == '.')
        next++, c.precision = read_count(&next, arguments);
    size_t longs = 0;
    for (; *next == 'l' || *next == 't' || *next == 'z'; next++)
        longs++;
    c.type = *next;
    read_value(&c, longs * sizeof(long) >= sizeof(int64_t), arguments);
    put_padded(out, &c);
    return next + 1;
}

int vsnprintf(char *restrict text, size_t size, const char *restrict format, va_list given)
{
    output out = {text, size};
    va_list arguments;
    va_copy(arguments, given);
    while (*format) {
        char c = *format++;
        if (c == '%' && *format != '%') {
            format = convert(&out, format, &arguments);
        } else {
            put(&out, c);
            format += c == '%';
        }
    }
    va_end(arguments);
    if (size)
        text[out.length < size ? out.length : size - 1] = '\0';
    return (int)out.length;
}

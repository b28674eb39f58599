/* tests/make/canary.c: sums that come out otherwise if the compiler takes any liberty with them.
 * It prints the name of each that does. */
#include <stdbool.h>
#include <stdio.h>

#include "core/base/numbers.h"

/* Volatile, so that nothing is worked out while compiling. */
static volatile float one = 1, three = 3, five = 5, zero = 0, large = 0x1p30F;
static volatile float above_one = 1 + 0x1p-12F;
static volatile double tenth = 0.1;

static void expect(bool holds, const char *name)
{
    if (!holds)
        puts(name);
}

/* gcc's vectoriser turns this into a fused multiply-add-subtract. */
__attribute__((noinline)) static void rotate(float *restrict points, float cosine, float sine)
{
    for (int i = 0; i < 64; i += 2) {
        float x = points[i], z = points[i + 1];
        points[i] = x * cosine - z * sine;
        points[i + 1] = z * cosine + x * sine;
    }
}

int main(void)
{
    float a = above_one, big = large, none = zero, not_a_number = none / zero;
    volatile float square = a * a, sum = big + one, quotient = five / three;
    volatile float minus_zero = -zero, plus_zero = minus_zero + 0.0F;

    expect(a * above_one - square == 0, "fused, or in excess precision");
    expect((one + big) - big == sum - large, "reassociated");
    expect(five / 3.0F == quotient, "multiplied by a reciprocal");
    expect(isnan(not_a_number), "assumed to be finite");
    expect(one / plus_zero > 0, "zero without its sign");
    expect(tenth != (float)tenth, "constant in single precision");

    float points[64];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = above_one;
    rotate(points, above_one, above_one);
    expect(points[0] == 0, "fused by the vectoriser");
    return 0;
}

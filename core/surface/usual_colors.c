/* Worlds get their colours from these tables, so a released row is final, and none may be added. */
#include "core/surface/usual_colors.h"

#include <string.h>

#include "core/base/ascii.h"
#include "core/base/numbers.h"

static const struct {
    const char *word;
    uint32_t color;
} by_word[] = {
    {"dirt", 0x8a7555},   {"soil", 0x76603f},      {"earth", 0x76603f},   {"clay", 0xa8714d},
    {"mud", 0x584a35},    {"peat", 0x453a2a},      {"swamp", 0x4a5232},   {"marsh", 0x56603a},
    {"grass", 0x5d8240},  {"meadow", 0x6a8c42},    {"steppe", 0xa09c5c},  {"savanna", 0xb5a158},
    {"moss", 0x59703a},   {"tundra", 0x7f7f58},    {"forest", 0x44562e},  {"litter", 0x5c4c30},
    {"sand", 0xd6c08c},   {"beach", 0xddcda0},     {"dune", 0xd9b273},    {"desert", 0xd2ac70},
    {"stone", 0x85817a},  {"rock", 0x7b7670},      {"cliff", 0x6f6a64},   {"granite", 0x8d8782},
    {"basalt", 0x484648}, {"sandstone", 0xb5794e}, {"scree", 0x948e84},   {"gravel", 0x9c9588},
    {"snow", 0xf2f5f8},   {"ice", 0xc4deea},       {"glacier", 0xd2e6ef}, {"salt", 0xe9e5da},
    {"road", 0x8f8471},   {"path", 0x9a8866},      {"cobble", 0x807b73},  {"asphalt", 0x45464a},
    {"ash", 0x5c5a58},    {"lava", 0x332e2d},
};

/* Earthy, and easy to tell apart. */
static const uint32_t by_index[] = {0x8a7555, 0x5d8240, 0x85817a, 0xd6c08c, 0xa8714d, 0x44562e,
                                    0xb5a158, 0x5f7a80, 0x584a35, 0x93a860, 0xc9c4b8, 0x8c5a52,
                                    0x3f6a58, 0xc49a5c, 0x6a6278, 0x484648};

void usual_color(const char *name, size_t index, float rgb[3])
{
    uint32_t color = by_index[index % COUNT_OF(by_index)];
    for (const char *word = name; *word; word += *word != '\0') {
        size_t length = strcspn(word, "_-0123456789");
        for (size_t k = 0; k < COUNT_OF(by_word); k++) {
            size_t known = strlen(by_word[k].word);
            bool is_plural = length == known + 1 && ascii_lower(word[known]) == 's';
            if ((length == known || is_plural) && ascii_same(word, by_word[k].word, known))
                color = by_word[k].color;
        }
        word += length;
    }
    for (int c = 0; c < 3; c++)
        rgb[c] = (float)(color >> (16 - 8 * c) & 255) / 255;
}

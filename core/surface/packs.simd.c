#include "core/surface/packs.h"
#include "core/vector/vector.h"

/* Rounding the running sums, and not the shares, keeps the total at 255. */
void KERNEL(pack_shares)(share_planes shares, int first, uint32_t *const *packs, int pack_count)
{
    FOR_EACH_VECTOR (at, shares.area) {
        vfloat sum = vall(0);
        int m = 0;
        for (; m < first; m++)
            sum += vload(shares.planes[m] + at);

        vuint given = vquantize(sum, 255);
        for (int k = 0; k < pack_count; k++) {
            vuint pack = {0};
#pragma GCC unroll 4
            for (int shift = 0; shift < 32; shift += 8, m++) {
                sum = m < shares.count - 1 ? sum + vload(shares.planes[m] + at) : vall(1);
                vuint total = vquantize(sum, 255);
                pack |= (total - given) << shift;
                given = total;
            }
            vstore_uint(packs[k] + at, pack);
        }
    }
}

void KERNEL(rank_materials)(const surface *s, uint32_t *out)
{
    FOR_EACH_VECTOR (at, s->area) {
        /* A rank is a weight over an inverted index, so that of two equals the earlier wins. */
        vfloat best = vall(0), next = vall(0);
        for (int m = 0; m < s->material_count; m++) {
            vuint weight = vload_uint(s->packed_weights[m / 4] + at) >> m % 4 * 8 & 255;
            vfloat rank = vto_float((vint)(weight << 8 | (255u - m)));
            next = vmax(next, vmin(best, rank));
            best = vmax(best, rank);
        }
        vint first = vto_int(best), second = vto_int(next), is_alone = second < 256;
        vfloat share = vto_float(second >> 8) / vto_float((first >> 8) + (second >> 8));
        second = (first & is_alone) | (second & ~is_alone);
        vstore_uint(out + at, (vuint)((~first & 255) | (~second & 255) << 8) | vquantize(share, 255)
                                                                                   << 16);
    }
}

/* The memo, alone and among threads. */
#include <pthread.h>
#include <string.h>

#include "tests/unit/support.h"

#define THREADS 4

static void add_text(memo *m, int64_t x, const char *text)
{
    char *bytes = memo_allocate(1000);
    memcpy(bytes, text, strlen(text) + 1);
    memo_add(m, &(memo_key){.x = x}, bytes);
    memo_release(bytes);
}

static bool has(memo *m, int64_t x)
{
    const void *bytes = memo_find(m, &(memo_key){.x = x});
    memo_release(bytes);
    return bytes;
}

TEST(it_evicts_what_was_used_longest_ago_which_stays_for_whoever_holds_it)
{
    memo *m = memo_create(2500);
    add_text(m, 1, "first");
    add_text(m, 1, "again");
    const char *held = memo_find(m, &(memo_key){.x = 1});
    add_text(m, 2, "second");
    add_text(m, 3, "third");
    assert_true(!has(m, 1) && has(m, 3) && has(m, 2));
    add_text(m, 4, "fourth");
    assert_true(has(m, 2) && !has(m, 3));

    memo_destroy(m);
    assert_string_equal(held, "first");
    memo_release(held);
}

TEST(a_key_has_one_lease_at_a_time)
{
    memo *m = memo_create(0);
    memo_lease first = {{.x = 1}}, same = first, other = {{.x = 2}};
    assert_true(memo_lease_begin(m, &first, false) && memo_lease_begin(m, &other, false));
    assert_false(memo_lease_begin(m, &same, false));
    memo_lease_end(m, &first);
    assert_true(memo_lease_begin(m, &same, false));
    memo_destroy(m);
}

typedef struct {
    const world *world;
    rect area;
    work *work;
    surface result;
    status outcome;
} filler;

static void *run_filler(void *context)
{
    filler *f = context;
    f->outcome = surface_fill(f->world, f->work, f->area, SURFACE_WATER, &f->result);
    return NULL;
}

/* Threads fill one area at once, and must get what one does alone. Gives the work that they spent.
 */
static int64_t fill_together(const world *wd, rect area, size_t memo_bytes, int count)
{
    memo *shared = memo_create(memo_bytes);
    filler fillers[THREADS];
    pthread_t threads[THREADS];
    for (int k = 0; k < count; k++) {
        fillers[k] = (filler){wd, area, work_create_sharing(isa_best(), SCRATCH_BYTES, shared)};
        assert_int_equal(pthread_create(&threads[k], NULL, run_filler, &fillers[k]), 0);
    }
    work_reset(test_work());
    surface alone = fill(wd, area, SURFACE_WATER);

    int64_t spent = 0;
    for (int k = 0; k < count; k++) {
        pthread_join(threads[k], NULL);
        assert_ok(fillers[k].outcome);
        assert_surfaces_agree(&alone, &fillers[k].result);
        spent += WORK_BUDGET - fillers[k].work->budget;
        work_destroy(fillers[k].work);
    }
    memo_destroy(shared);
    return spent;
}

TEST(threads_that_come_to_a_new_place_together_pay_for_it_once)
{
    const world *wd = built_in_world("alpine");
    for (int lod = 0; lod <= 8; lod += 4) {
        rect area = random_square(lod, 20);
        double one = (double)fill_together(wd, area, MEMO_BYTES, 1);
        assert_between((double)fill_together(wd, area, MEMO_BYTES, THREADS) / one, 1, 1.5);
    }
}

TEST(threads_that_evict_each_others_blocks_still_get_the_same_bits)
{
    for (int lod = 0; lod <= 12; lod += 3)
        fill_together(built_in_world("alpine"), random_square(lod, 60), 300000, THREADS);
}

TEST(large_entries_do_not_push_out_a_single_number)
{
    memo *m = memo_create(100000);
    for (int k = 0; k < 100; k++) {
        void *bytes = memo_allocate(k ? 10000 : sizeof(float));
        memo_add(m, &(memo_key){.x = k}, bytes);
        memo_release(bytes);
    }
    const void *number = memo_find(m, &(memo_key){.x = 0});
    assert_non_null(number);
    assert_null(memo_find(m, &(memo_key){.x = 1}));
    memo_release(number);
    memo_destroy(m);
}

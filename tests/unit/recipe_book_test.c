#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/recipe_book.h"
#include "tests/unit/pngs.h"

#define IMAGE_RECIPE "{\"layers\": [{\"type\": \"image\", \"image\": \"map.png\"}]}"

enum { BUILT_IN_COUNT = 24, HANG_SECONDS = 120 };

/* These take the place of the library's. */
static const uint8_t plane[] = "{}";
#define ONE(name)                      \
    {                                  \
        name ".json", plane, plane + 2 \
    }
#define FOUR(name) ONE(name "4"), ONE(name "3"), ONE(name "2"), ONE(name "1")
const embedded_file built_in_recipes[] = {FOUR("f"), FOUR("e"), FOUR("d"), FOUR("c"),
                                          FOUR("b"), FOUR("a"), {NULL}};

static char folder[64];

static int remove_entry(const char *path, const struct stat *seen, int type, struct FTW *walk)
{
    (void)seen, (void)type, (void)walk;
    return remove(path);
}

static void close_book(void *book)
{
    recipe_book_destroy(book);
    nftw(folder, remove_entry, 4, FTW_DEPTH);
}

static recipe_book *open_book(void)
{
    recipe_book *book;
    snprintf(folder, sizeof folder, "/tmp/terraind-book-XXXXXX");
    assert_non_null(mkdtemp(folder));
    assert_ok(recipe_book_create(&book, folder, 1 << 20, &(problem){0}));
    return until_test_ends(book, close_book);
}

static const char *path_of(const char *file)
{
    char *path = test_memory(PATH_MAX, 1);
    snprintf(path, PATH_MAX, "%s/%s", folder, file);
    return path;
}

static int create(const char *file)
{
    return open(path_of(file), O_WRONLY | O_CREAT | O_TRUNC, 0600);
}

static void write_and_close(int fd, const void *bytes, size_t size)
{
    assert_int_equal(write(fd, bytes, size), size);
    close(fd);
}

static void save(const char *file, const char *text)
{
    write_and_close(create(file), text, strlen(text));
}

static unsigned eastward(int i, int j, int channel_index)
{
    (void)j, (void)channel_index;
    return (unsigned)i;
}

static void write_png(int fd)
{
    const buffer *png = png_file((png_plan){4, 4, PNG_COLOR_TYPE_GRAY, 8, eastward});
    write_and_close(fd, png->bytes, png->size);
}

static status find(recipe_book *book, const char *name, bool may_wait)
{
    loaded_recipe *r = NULL;
    status st = recipe_book_find(book, name, may_wait, &r, &(problem){0});
    recipe_release(r);
    return st;
}

static status add_name(const recipe_summary *summary, void *names)
{
    buffer_printf(names, "%s ", summary->name);
    return STATUS_OK;
}

TEST(there_may_be_any_number_of_built_in_recipes)
{
    recipe_book *book = open_book();
    buffer *names = test_buffer();
    save("a1.json", "{}");
    save("a1-b.json", "{}");
    assert_ok(recipe_book_list(book, add_name, names, &(problem){0}));
    assert_memory_equal(names->bytes, "a1 a1-b a2 a3 a4 b1 ", 20);
    assert_int_equal(names->size, 3 * BUILT_IN_COUNT + strlen("a1-b "));
    for (const embedded_file *file = built_in_recipes; file->name; file++)
        assert_ok(find(book, (char[]){file->name[0], file->name[1], 0}, true));
}

static void *find_slow(void *book)
{
    return find(book, "slow", true) == STATUS_OK ? book : NULL;
}

TEST(a_recipe_that_is_being_read_holds_up_neither_another_nor_the_list)
{
    recipe_book *book = open_book();
    pthread_t thread;
    void *found;
    save("slow.json", IMAGE_RECIPE);
    save("quick.json", "{}");
    assert_int_equal(mkfifo(path_of("map.png"), 0600), 0);

    alarm(HANG_SECONDS);
    assert_int_equal(pthread_create(&thread, NULL, find_slow, book), 0);
    int pipe = create("map.png"); /* Returns once the thread has opened it. */
    assert_ok(find(book, "quick", true));
    assert_ok(recipe_book_list(book, add_name, test_buffer(), &(problem){0}));
    write_png(pipe);
    pthread_join(thread, &found);
    alarm(0);
    assert_non_null(found);
}

TEST(a_broken_recipe_is_not_read_again_until_its_image_changes)
{
    recipe_book *book = open_book();
    save("own.json", IMAGE_RECIPE);
    save("map.png", "no image");

    /* What comes of a file that was only just written is not kept. */
    alarm(HANG_SECONDS);
    do
        assert_int_equal(find(book, "own", true), STATUS_BROKEN);
    while (find(book, "own", false) == STATUS_WOULD_BLOCK);
    alarm(0);
    assert_int_equal(find(book, "own", false), STATUS_BROKEN);

    write_png(create("map.png"));
    assert_ok(find(book, "own", true));
}

TEST(running_out_of_file_descriptors_is_no_fault_of_a_recipe)
{
    recipe_book *book = open_book();
    struct rlimit usual;
    save("own.json", IMAGE_RECIPE);
    write_png(create("map.png"));

    getrlimit(RLIMIT_NOFILE, &usual);
    setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, usual.rlim_max});
    status listed = recipe_book_list(book, add_name, test_buffer(), &(problem){0});
    status outcomes[] = {listed, find(book, "own", true), find(book, "unknown", true)};
    setrlimit(RLIMIT_NOFILE, &usual);

    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        assert_int_equal(outcomes[i], STATUS_BUSY);
    assert_ok(find(book, "own", true));
}

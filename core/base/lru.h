/* core/base/lru.h: a list of items in order of use, for evicting the least recently used.
 *
 * An item's first member is its lru_link. The list is a ring through its head, so the head must not
 * move. It owns nothing and takes no lock. */
#pragma once
#include <stddef.h>

typedef struct lru_link {
    struct lru_link *older, *newer;
} lru_link;

typedef struct {
    lru_link head;
} lru_list;

static inline void lru_init(lru_list *list)
{
    list->head.older = list->head.newer = &list->head;
}

static inline void lru_add_newest(lru_list *list, lru_link *link)
{
    *link = (lru_link){list->head.older, &list->head};
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a ring has no NULL link. */
    link->older->newer = list->head.older = link;
}

static inline void lru_remove(const lru_link *link)
{
    link->older->newer = link->newer;
    link->newer->older = link->older;
}

/* These three give an item, or NULL if there is none. */
static inline void *lru_older(const lru_list *list, const lru_link *link)
{
    return link->older == &list->head ? NULL : link->older;
}

static inline void *lru_newest(const lru_list *list)
{
    return lru_older(list, &list->head);
}

static inline void *lru_oldest(const lru_list *list)
{
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): lru_remove has unlinked what was freed. */
    return list->head.newer == &list->head ? NULL : list->head.newer;
}

/* From the newest to the oldest. The body must not remove the item. */
#define FOR_EACH_BY_USE(type, item, list) \
    for (type *item = lru_newest(list); item; item = lru_older(list, (const lru_link *)item))

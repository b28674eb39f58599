/* server/main.c: picks the command, and is the only place that exits. */
#include <fenv.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "core/schema/describe.h"
#include "core/version.h"
#include "server/commands/command.h"
#include "server/monitoring/log.h"

#define KEPT_BLOCK_BYTES (6 << 20)

enum { EXIT_OK, EXIT_FAILED, EXIT_USAGE };

extern const command serve_command, import_command, backup_command, token_command, get_command,
    check_command, preview_command, bake_command, warm_command, copy_command, health_command;

static const command *const commands[] = {&serve_command,   &get_command,    &check_command,
                                          &preview_command, &bake_command,   &warm_command,
                                          &import_command,  &backup_command, &copy_command,
                                          &token_command,   &health_command};

static void print_help(void)
{
    buffer text = {0};
    buffer_text(&text, "terraind serves endless terrain, computed from a recipe and a seed.\n\n"
                       "Usage: terraind [COMMAND] [FLAG...]\n\nCommands:\n");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        buffer_printf(&text, "  %s %-*s %s\n", commands[i]->name,
                      18 - (int)strlen(commands[i]->name), commands[i]->operands,
                      commands[i]->help);

    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (commands[i]->options) {
            buffer_printf(&text, "\nFlags of %s:\n", commands[i]->name);
            flags_describe(&text, commands[i]->options);
        }
    buffer_text(&text,
                "\nSettings. Each is also a variable, such as TERRAIND_CACHE_SIZE, and a key "
                "of the\nconfig file. Flags win, and then variables.\n");
    flags_describe(&text, &settings_schema);
    buffer_text(&text, "  --help, --version\n");
    fwrite(text.bytes, 1, text.size, stdout);
    buffer_release(&text);
}

static status find_command(const char *name, const command **out, problem *p)
{
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strcmp(commands[i]->name, name) == 0) {
            *out = commands[i];
            return STATUS_OK;
        }
    suggestion guess = {.wrong = name};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        suggestion_add(&guess, commands[i]->name);
    return suggestion_refuse(&guess, p, STATUS_INVALID, name, "command");
}

static status read_command_line(char **arguments, const command **chosen, invocation *inv,
                                void *options, problem *p)
{
    if (*arguments && **arguments != '-')
        TRY(find_command(*arguments++, chosen, p));
    const command *c = *chosen;
    TRY(invocation_read(inv, arguments, c->options, options, p));
    if (inv->operand_count < c->min_operands || inv->operand_count > c->max_operands)
        return refuse(p, STATUS_INVALID, "usage: terraind %s %s%s[FLAG...]", c->name, c->operands,
                      c->operands[0] ? " " : "");
    return STATUS_OK;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_help();
            return EXIT_OK;
        }
        if (strcmp(argv[i], "--version") == 0) {
            puts("terraind " TERRAIND_VERSION);
            return EXIT_OK;
        }
    }
    json_object_seed(0);      /* Before any thread can race to it. */
    signal(SIGXFSZ, SIG_IGN); /* A limit on file size is then an error like a full disk. */

    /* Linking with -Ofast, or loading a library that was, makes the processor round tiny numbers to
     * zero. This undoes it, and threads inherit the mode. */
    fesetenv(FE_DFL_ENV);

    /* By default the allocator learns to keep ever larger blocks for reuse, in each thread, until
     * it holds far more than is in use. */
    mallopt(M_MMAP_THRESHOLD, KEPT_BLOCK_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * KEPT_BLOCK_BYTES);

    const command *chosen = &serve_command;
    _Alignas(max_align_t) uint8_t options[256] = {0};
    invocation inv = {0};
    problem p = {0};

    int code = EXIT_USAGE;
    status st = read_command_line(argv + 1, &chosen, &inv, options, &p);
    if (st == STATUS_OK) {
        st = chosen->run(&inv, options, &p);
        code = st == STATUS_OK ? EXIT_OK : EXIT_FAILED;
    }
    if (st != STATUS_OK)
        log_failure("%s", problem_text(&p, st));
    invocation_release(&inv);
    log_flush();
    return code;
}

/* server/commands/serve.c: the daemon. */
#include <signal.h>

#include "core/version.h"
#include "server/commands/command.h"
#include "server/commands/signals.h"
#include "server/http/http.h"
#include "server/monitoring/log.h"

static status serve(const invocation *inv, const void *options, problem *p)
{
    const settings *s = &inv->settings;
    (void)options;

    sigset_t stop_signals = block_stop_signals();
    signal(SIGPIPE, SIG_IGN);
    TRY(log_start_writer(p));

    app *a;
    http_server *server = NULL;
    char bound[ADDRESS_TEXT_SIZE];
    status st = app_create(&a, s, APP_OWNER, p);
    if (st == STATUS_OK)
        st = http_start(&server, a, bound, p);
    if (st == STATUS_OK) {
        log_info("terraind " TERRAIND_VERSION " (%s, %d workers) listening on http://%s",
                 isa_names[s->simd], s->threads, bound);
        sigwait(&stop_signals, &(int){0});
        log_info("stopping");
        http_stop(server);
    }
    app_destroy(a);
    return st;
}

const command serve_command = {"serve", "", "Run the server; this is the default", .run = serve};

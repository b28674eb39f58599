#include "tests/bench/servers.h"

#include <arpa/inet.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "config/files.h"
#include "config/folders.h"

/* As one would set it up for tiles: sendfile, open files kept, and no log. */
#define NGINX_CONFIG                                                                  \
    "daemon off; master_process off; pid nginx.pid; events {}\n"                      \
    "http { access_log off; sendfile on; tcp_nopush on; open_file_cache max=1000;\n"  \
    "  keepalive_requests 1000000; client_body_temp_path tmp; proxy_temp_path tmp;\n" \
    "  fastcgi_temp_path tmp; uwsgi_temp_path tmp; scgi_temp_path tmp;\n"             \
    "  server { listen 127.0.0.1:%d; root .; add_header Access-Control-Allow-Origin *; } }\n"

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
}

static server prepare_under(const char *parent)
{
    server s = {0};
    snprintf(s.folder, sizeof s.folder, "%s/terraind-bench-XXXXXX", parent);
    REQUIRE(mkdtemp(s.folder));

    struct sockaddr_in address = loopback(0);
    int probe = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(bind(probe, (struct sockaddr *)&address, sizeof address) == 0);
    REQUIRE(getsockname(probe, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
    close(probe);
    s.port = ntohs(address.sin_port);
    return s;
}

server server_prepare(void)
{
    return prepare_under("/tmp");
}

/* A socket, or -1 if nothing listens. */
static int dial(const server *s)
{
    struct sockaddr_in address = loopback(s->port);
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    REQUIRE(connection >= 0);
    if (connect(connection, (struct sockaddr *)&address, sizeof address) == 0)
        return connection;
    close(connection);
    return -1;
}

pid_t server_spawn(const server *s, const char *log, const char *const *arguments)
{
    fflush(stdout); /* Or the child would print it again. */
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (child > 0)
        return child;

    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (chdir(s->folder) == 0 && freopen(log, "w", stdout) &&
        dup2(STDOUT_FILENO, STDERR_FILENO) >= 0)
        execvp(arguments[0], (char *const *)arguments);
    perror(arguments[0]);
    _exit(EXIT_FAILURE);
}

/* Returns once it listens. */
static void launch(server *s, const char *const *arguments)
{
    s->pid = server_spawn(s, "log", arguments);
    int connection;
    while ((connection = dial(s)) < 0) {
        if (waitpid(s->pid, NULL, WNOHANG) != 0) {
            fprintf(stderr, "%s did not start; see %s/log\n", arguments[0], s->folder);
            exit(EXIT_FAILURE);
        }
        usleep(2000);
    }
    close(connection);
}

static server start_terraind(server s, const char *flag, const char *value)
{
    char address[32];
    const char *binary = getenv("TERRAIND");
    REQUIRE(binary);
    snprintf(address, sizeof address, "127.0.0.1:%d", s.port);
    launch(&s, (const char *[]){binary, "--listen", address, "--data", ".", flag, value, NULL});
    return s;
}

server server_start_terraind(const char *flag, const char *value)
{
    return start_terraind(server_prepare(), flag, value);
}

server server_start_terraind_under(const char *parent)
{
    return server_start_terraind_in(prepare_under(parent));
}

server server_start_terraind_in(server prepared)
{
    server s = start_terraind(prepared, NULL, NULL);
    buffer reply = server_get(&s, "/healthz"); /* By now it has a token. */
    buffer_release(&reply);
    return s;
}

server server_start_nginx(void)
{
    server s = server_prepare();
    buffer config = {0};
    buffer_printf(&config, NGINX_CONFIG, s.port);
    server_save(&s, "nginx.conf", &config);
    buffer_release(&config);
    launch(&s, (const char *[]){"nginx", "-p", s.folder, "-c", "nginx.conf", "-e", "stderr", NULL});
    return s;
}

static int remove_entry(const char *path, const struct stat *seen, int type, struct FTW *walk)
{
    (void)seen, (void)type, (void)walk;
    return remove(path);
}

void server_run(const server *s, const char *log, const char *const *arguments)
{
    int exit_status;
    REQUIRE(waitpid(server_spawn(s, log, arguments), &exit_status, 0) > 0);
    REQUIRE(exit_status == 0);
}

void server_stop(server *s)
{
    if (s->pid) {
        kill(s->pid, SIGTERM);
        waitpid(s->pid, NULL, 0);
    }
    REQUIRE(nftw(s->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS) == 0);
}

/* Closes the connection. */
static buffer read_reply(int connection)
{
    buffer reply = {0}, body = {0};
    char part[4096];
    for (ssize_t size; (size = read(connection, part, sizeof part)) > 0;)
        buffer_append(&reply, part, (size_t)size);
    close(connection);

    REQUIRE(reply.bytes);
    const uint8_t *gap = memmem(reply.bytes, reply.size, "\r\n\r\n", 4);
    REQUIRE(gap && memcmp(reply.bytes + strlen("HTTP/1.x "), "20", 2) == 0);
    buffer_append(&body, gap + 4, reply.size - (size_t)(gap + 4 - reply.bytes));
    buffer_release(&reply);
    return body;
}

buffer server_get(const server *s, const char *path)
{
    int connection = dial(s);
    REQUIRE(connection >= 0 && dprintf(connection, "GET %s HTTP/1.0\r\n\r\n", path) > 0);
    return read_reply(connection);
}

buffer server_write(const server *s, const char *method, const char *path, const char *body)
{
    buffer token = server_load(s, "token");
    int connection = dial(s);
    REQUIRE(connection >= 0 &&
            dprintf(connection,
                    "%s %s HTTP/1.0\r\nAuthorization: Bearer %.*s\r\nContent-Length: %zu\r\n\r\n%s",
                    method, path, (int)token.size - 1, (char *)token.bytes, strlen(body),
                    body) > 0);
    buffer_release(&token);
    return read_reply(connection);
}

void server_save(const server *s, const char *name, const buffer *content)
{
    FILE *file = fopen(folder_file(s->folder, name).text, "we");
    REQUIRE(file && fwrite(content->bytes, 1, content->size, file) == content->size);
    REQUIRE(fclose(file) == 0);
}

/* Releases the text. */
static uint64_t number_after(const char *label, buffer text)
{
    buffer_text(&text, "");
    const char *found = strstr((char *)text.bytes, label);
    REQUIRE(found);
    uint64_t number = strtoull(found + strlen(label), NULL, 10);
    buffer_release(&text);
    return number;
}

static buffer read_file(const char *path)
{
    buffer text = {0};
    REQUIRE(file_read(path, SIZE_MAX, &text, NULL, &(problem){0}) == STATUS_OK);
    return text;
}

buffer server_load(const server *s, const char *name)
{
    return read_file(folder_file(s->folder, name).text);
}

uint64_t server_logged(const server *s, const char *log, const char *label)
{
    return number_after(label, server_load(s, log));
}

double server_resident_mb(const server *s)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/status", s->pid);
    return (double)number_after("VmRSS:", read_file(path)) * 1024 / 1e6;
}

uint64_t server_metric(const server *s, const char *name)
{
    char label[128];
    snprintf(label, sizeof label, "\nterraind_%s ", name);
    return number_after(label, server_get(s, "/metrics"));
}

uint64_t server_answered(const server *s, const char *source)
{
    char name[64];
    snprintf(name, sizeof name, "request_duration_seconds_count{cache=\"%s\"}", source);
    return server_metric(s, name);
}

#!/bin/sh
# Fails if the code breaks the plan of docs/architecture.md:
#
#   - Two files, or two folders, use each other in a circle. To use is to include, to import, or to
#     call a function. Naming a row in a table, as layer.c does, is not a use. X.c, X.simd.c and X.h
#     count as one file, and a folder does not count its subfolders as its own.
#   - core/ uses config/, cache/ or server/, or config/ or cache/ uses server/.
#   - An object of core/ does I/O, or has a global variable that can change.
#
# The loose files of core/, server/ and server/viewer/ belong to no folder, so they close no circle
# of folders. A loose header is vocabulary for the folders, and a loose .c file puts the folders
# together, so there the two count apart. Every other rule holds for them.
#
# It first checks a small tree that breaks each rule, to show that each can fail.
# Usage: check_rooms.sh BUILD OBJECT...
set -eu
export LC_ALL=C

io='std(in|out|err)|v?[fd]?printf|f?puts|f?putc|putchar|perror|v?f?scanf|f?getc|fgets|getline|getchar'
io="$io|f(d|re)?open|fread|fwrite|fflush|tmpfile|open(at|dir)?|creat|p?(read|write)v?|[fl]?stat|access"
io="$io|mkdir|mkstemp|rename|remove|unlink|socket|connect|send(to)?|recv(from)?|syslog|system|popen"
io="$io|getenv|getrandom|time|clock_gettime|_?exit|json_(load|dump)(f|fd|_file)|png_init_io|gzopen"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# These three print pairs of paths: the user, and what it uses.
includes() {
    grep -rE --include='*.[ch]' '^# *include "' core config cache server |
        sed -E 's/:[^"]*"([^"]*)".*/ \1/'
}

imports() {
    grep -roE --include='*.js' --include='*.glsl' "(from |import[ (])'[.][^']*|^#include \"[^\"]*" server |
        sed -E "s/:[^'\"]*['\"]/ /" |
        while read -r file target; do
            echo "$file $(realpath -m --relative-to=. "${file%/*}/$target")"
        done
}

calls() {
    awk '$3 == "T" { home[$2] = $1 }
         $3 == "U" { wanted[$1, $2] }
         END { for (pair in wanted) { split(pair, p, SUBSEP); if (p[2] in home) print p[1], home[p[2]] } }' \
        "$scratch/symbols"
}

# Reads pairs, and prints each circle among them on one line.
circles() {
    sort -u | tsort 2>&1 >/dev/null | awk -v kind="$1" '
        /contains a loop/ { printf "%sa circle of %s:", end, kind; end = "\n"; next }
        { printf " %s", $2 }
        END { printf "%s", end }'
}

# Prints what is wrong with the tree in the current folder. Usage: faults BUILD OBJECT...
faults() {
    build=$1
    shift
    # The columns are the source, the symbol, its class and its section.
    nm --print-file-name --format=sysv "$@" >"$scratch/listing"
    awk -F '[:|]' -v skip="${#build}" '/\|/ {
        source = substr($1, skip + 2)
        sub(/\..*/, ".c", source)
        print source, $2, $4, $NF }' "$scratch/listing" >"$scratch/symbols"
    { includes; imports; calls; } | sort -u >"$scratch/uses"

    grep -E '^core/.* (config|cache|server)/|^(config|cache)/.* server/' "$scratch/uses" |
        sed 's/ / uses /; s/^/the wrong way: /'

    loose='(core|server|server/viewer)/[^/ ]*'
    sed -E 's#((config|cache|(core|server)/[^/ ]*)/[^. ]*)(\.simd)?\.[ch]\b#\1#g' "$scratch/uses" |
        circles files
    grep -Ev "^$loose | $loose\$" "$scratch/uses" | sed -E 's#/[^/ ]*( |$)#\1#g' | circles folders

    awk -v io="^(__|__isoc[0-9]+_)?($io)(64)?(_unlocked|_chk|_2)?\$" '$1 ~ /^core\// {
        if ($3 == "U" && $2 ~ io)
            print "I/O:", $1, "uses", $2
        if ($4 ~ /^(\.[ts]?(data|bss)|\*COM\*)/ && $4 !~ /^\.data\.rel\.ro/)
            print "global state:", $1, "has", $2 }' "$scratch/symbols" | sort -u
}

# Writes a file of the bad tree. Usage: plant PATH LINE...
plant() {
    mkdir -p "${1%/*}"
    path=$1
    shift
    printf '%s\n' "$@" >"$path"
}

(
    mkdir "$scratch/tree"
    cd "$scratch/tree"
    plant core/a/hen.c '#include "core/a/egg.h"'
    plant core/a/egg.h '#include "core/a/hen.h"'
    plant core/a/ping.c 'void pong(void); void ping(void) { pong(); }'
    plant core/a/pong.c 'void ping(void); void pong(void) { ping(); }'
    plant core/b/one.c '#include "core/c/two.h"'
    plant core/c/three.c '#include "core/b/four.h"'
    plant core/loose.h '#include "config/settings.h"'
    plant config/up.c '#include "server/app.h"'
    plant cache/up.c '#include "server/app.h"'
    plant server/viewer/ui/a.js "import { b } from '../render/b.js';"
    plant server/viewer/render/c.js "/** @type {import('../ui/d.js').D} */"
    plant core/a/loud.c '#include <stdio.h>' 'int count(void) { static int n; puts(""); return n++; }'
    for name in ping pong loud; do
        ${CC:-cc} -c core/a/$name.c -o core/a/$name.o
    done
    faults . ./core/a/*.o >"$scratch/planted"
)
for expected in 'files:.*a/hen' 'files:.*a/ping' 'folders:.*core/b' 'folders:.*viewer/ui' \
    'way: core/loose' 'way: config/up' 'way: cache/up' 'I/O: .* puts' 'state: core/a/loud'; do
    if ! grep -q "$expected" "$scratch/planted"; then
        echo "The faults of the bad tree should match '$expected', so the check is blind" >&2
        exit 1
    fi
done

faults "$@" >"$scratch/found"
if [ -s "$scratch/found" ]; then
    cat "$scratch/found" >&2
    exit 1
fi

#!/bin/sh
# Prints C that defines a table of embedded_file. Usage: embed.sh TABLE FILE...
# A file's name in the table is its path without the first two folders.
set -eu
table=$1
shift

# JSON goes in without the spaces that start its lines, or their ends.
contents() {
    case $1 in
    *.json) sed 's/^ *//' "$1" | tr -d '\n' ;;
    *) cat "$1" ;;
    esac
}

echo '#include "core/base/embedded.h"'
n=0
for file; do
    n=$((n + 1))
    echo "static const uint8_t ${table}_start${n}[] = {"
    contents "$file" | od -An -v -tu1 | sed 's/[0-9][0-9]*/&,/g'
    echo '0};' # C has no empty arrays.
    echo "#define ${table}_end$n (${table}_start$n + $(contents "$file" | wc -c))"
done

echo "const embedded_file ${table}[] = {"
n=0
for file; do
    n=$((n + 1))
    echo "    {\"${file#*/*/}\", ${table}_start$n, ${table}_end$n},"
done
echo '    {0},'
echo '};'

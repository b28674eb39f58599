#!/bin/sh
# Prints C that defines a table of embedded_file. Usage: embed.sh TABLE FILE...
# A file's name in the table is its path without the first two folders.
set -eu
table=$1
shift

echo '#include "core/base/embedded.h"'
n=0
for file; do
    n=$((n + 1))
    echo "static const uint8_t ${table}_start${n}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0};' # C has no empty arrays.
    echo "#define ${table}_end$n (${table}_start$n + $(wc -c <"$file"))"
done

echo "const embedded_file ${table}[] = {"
n=0
for file; do
    n=$((n + 1))
    echo "    {\"${file#*/*/}\", ${table}_start$n, ${table}_end$n},"
done
echo '    {0},'
echo '};'

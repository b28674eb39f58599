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
    printf '__asm__(".pushsection .rodata\\n%s: .incbin \\"%s\\"\\n%s:\\n.popsection");\n' \
        "${table}_start$n" "$file" "${table}_end$n"
    echo "extern __attribute__((visibility(\"hidden\"))) const uint8_t ${table}_start${n}[], ${table}_end${n}[];"
done

echo "const embedded_file ${table}[] = {"
n=0
for file; do
    n=$((n + 1))
    echo "    {\"${file#*/*/}\", ${table}_start$n, ${table}_end$n},"
done
echo '    {0},'
echo '};'

#!/bin/sh
# Runs one fuzzer, and shows its output only if it finds something.
# Usage: run.sh PROGRAM fresh|kept LIBFUZZER_FLAG..., where a kept corpus grows from run to run.
set -eu
program=$1
name=$(basename "$program" _fuzz)
corpus=$program.$2
[ "$2" = kept ] || rm -rf "$corpus"
shift 2

mkdir -p "$corpus"
if [ -d "tests/fuzz/seeds/$name" ]; then
    cp "tests/fuzz/seeds/$name"/* "$corpus"
else
    split --lines=1 "tests/fuzz/seeds/$name.txt" "$corpus/seed-"
fi
[ "$name" != recipe ] || cp config/recipes/*.json "$corpus"

"$program" -artifact_prefix="$program-" -max_len=32768 -len_control=100 -timeout=120 "$@" \
    "$corpus" >"$program.log" 2>&1 || {
    tail -n 60 "$program.log"
    exit 1
}
echo "  passed $program ($(sed -n 's/^Done \([0-9]*\) runs.*/\1/p' "$program.log") inputs)"

#!/bin/sh
# Compares what a probe prints with pinned.txt, on every instruction set that it can run.
# Usage: [EMULATOR=qemu-aarch64] check_hashes.sh PROBE
set -eu
probe=$1
shift
pinned=$(dirname "$0")/pinned.txt

compare() {
    program=$1
    ${EMULATOR:+"$EMULATOR"} "$@" >"$program.txt"
    if ! diff -u "$pinned" "$program.txt" >&2; then
        echo "$program differs on $2. If a recipe is new, add it with: make pin" >&2
        exit 1
    fi
    echo "  passed $program $2"
}

supported=$(${EMULATOR:+"$EMULATOR"} "$probe")
for isa in $supported; do
    compare "$probe" "$isa" "$@"
done

if [ -e "$probe-lowered" ]; then
    compare "$probe-lowered" avx512 "$@"
    for isa in avx2 avx512; do
        echo "$supported" | grep -qx $isa ||
            echo "  SKIPPED $probe $isa: this processor cannot run those instructions"
    done
fi

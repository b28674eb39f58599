#!/bin/sh
# Compares what a probe prints with pinned.txt, on every instruction set that it can run.
# Usage: [EMULATOR=qemu-aarch64] check_hashes.sh PROBE
set -eu
probe=$1
pinned=$(dirname "$0")/pinned.txt

# Usage: run PROGRAM [SET]. It writes PROGRAM.txt, whose lines end in CR LF on Windows.
run() {
    ${EMULATOR:-} "$@" >"$1.txt"
}

compare() {
    run "$1" "$2"
    if ! diff -u --strip-trailing-cr "$pinned" "$1.txt" >&2; then
        echo "$1 differs on $2. If a recipe is new, add it with: make pin" >&2
        exit 1
    fi
    echo "  passed $1 $2"
}

run "$probe"
supported=$(tr -d '\r' <"$probe.txt")
for isa in ${supported:?the probe lists no instruction set}; do
    compare "$probe" "$isa"
done

if [ -e "$probe-lowered" ]; then
    compare "$probe-lowered" avx512
    for isa in avx2 avx512; do
        echo "$supported" | grep -qx $isa ||
            echo "  SKIPPED $probe $isa: this processor cannot run those instructions"
    done
fi

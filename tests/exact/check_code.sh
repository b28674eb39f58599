#!/bin/sh
# Fails if object code holds what gives other bits on another machine: a fused multiply-add, an
# estimate of a reciprocal, or a call to a function that libm need not round exactly.
# INEXACT is an object that holds all three, to show that each search can find something.
# Usage: [CROSS=aarch64-linux-gnu-] check_code.sh INEXACT OBJECT...
set -eu
inexact=$1
shift

fused='[[:space:]](v?fn?m(add|sub)[a-z0-9]*|fc?n?ml[as]l?2?)[[:space:]]'
estimate='[[:space:]](v?(rcp|rsqrt)[0-9]*[ps][sd]|fr(ecp|sqrt)[es])[[:space:]]'
functions='a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma'
libm="\\*UND\\*.*[[:space:]](__)?($functions|fma)[fl]?(_finite)?\$"

# Writes the symbols and instructions of objects to $listing.
listing=$(mktemp)
trap 'rm -f "$listing"' EXIT
list() {
    "${CROSS:-}objdump" --syms --disassemble --no-show-raw-insn "$@" >"$listing"
}

list "$inexact"
for pattern in "$fused" "$estimate" "$libm"; do
    if ! grep -Eq "$pattern" "$listing"; then
        echo "$inexact should match $pattern, so the check is blind" >&2
        exit 1
    fi
done

found=
for object; do
    list "$object"
    if grep -EH --label="$object" "$fused|$estimate|$libm" <"$listing" >&2; then
        found=yes
    fi
done
if [ "$found" ]; then
    echo "The code above does not give the same bits on every machine" >&2
    exit 1
fi
echo "  passed ${inexact%/tests/*}/core: only exact arithmetic in $# objects"

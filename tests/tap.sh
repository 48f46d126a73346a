# shellcheck shell=bash
# What the tests written in Bash share. They print TAP, and run in a folder of their own.
set -uo pipefail

# shellcheck disable=SC2034 # for those that source this
top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
scratch=$(mktemp -d)
cd "$scratch" || exit
unset MALLOC_PERTURB_ # Meson's; it slows all of GIMP
checks=0 failures=0
trap 'status=$?; echo "1..$checks"; rm -rf "$scratch"; exit $((status || failures))' EXIT

# check NAME COMMAND ...: passes if no step of the command fails, and otherwise shows its output.
# Never call it in a condition, where Bash would ignore those steps' failures.
check() {
    local name=$1 status
    shift
    (set -e; "$@") >"$scratch/log" 2>&1 </dev/null
    status=$?
    ((++checks))
    if ((status == 0)); then
        echo "ok $checks - $name"
    else
        echo "not ok $checks - $name"
        tail -n 40 "$scratch/log" | sed 's/^/# /'
        ((++failures))
    fi
}

#!/usr/bin/env bash
# Installs Stirry in a new home, and has examples.py run the manual's examples there.
set -euo pipefail

top=$(cd "$(dirname "$0")/../.." && pwd)
HOME=$(mktemp -d)
trap 'rm -rf "$HOME"' EXIT
unset XDG_CONFIG_HOME XDG_DATA_HOME GIMP3_DIRECTORY GEGL_PATH MALLOC_PERTURB_
PATH=$HOME/.local/bin:$PATH

"$top/dev" install >&2
python3 "$top/tests/install/examples.py" "$@"

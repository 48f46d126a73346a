#!/usr/bin/env bash
# Makes the pictures of the two dialogs, in real GIMP. Build first, then:
#     ./dev exec docs/make-screenshots.sh
set -euo pipefail

cd "$(dirname "$0")/.."
mkdir -p docs/pictures
python3 tests/gimp/launch.py build/dev/plug-in/stirry tests/gimp/screenshots.py --screen 1366x768

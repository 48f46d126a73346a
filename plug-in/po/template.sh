#!/usr/bin/env bash
# Prints the template for translators, from the code and the built-in presets.
set -euo pipefail
cd "$(dirname "$0")/../.."

extract() { xgettext --from-code UTF-8 --add-location=file --package-name stirry -o - "$@"; }

mapfile -t code < <(find plug-in solver ui -name '*.[ch]' | LC_ALL=C sort)
msgcat --use-first \
    <(extract -k_ -kN_ -kC_:1c,2 -kg_dngettext:2,3 --add-comments=Translators "${code[@]}") \
    <(extract --language Desktop -k -kName -kDescription solver/presets/*.stirry) |
    sed '/^"POT-Creation-Date/d'

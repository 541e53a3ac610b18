#!/bin/sh
# Adds the bundle in this folder to the desktop's menu. Run it again if the folder moves.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
mkdir -p "$menu"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/table-companion.desktop"
    printf 'Exec="%s/table-companion"\nIcon=%s/table-companion.png\n' "$here" "$here"
} > "$menu/table-companion.desktop"
echo "Table Companion is in your menu."

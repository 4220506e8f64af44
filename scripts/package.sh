#!/usr/bin/env bash
# Builds both programs, and packs them as a .tar.gz and a .deb.
#
#   scripts/package.sh [FOLDER]    The packages go in FOLDER, or in ./dist.
#
# GAME_PROFILE=dev packs the game as ./play builds it, which saves most of an hour when trying a change here.
set -euo pipefail
mkdir -p "${1:-dist}"
out=$(realpath "${1:-dist}")
cd "$(dirname "$0")/.."
# shellcheck source=scripts/prepare.sh
source scripts/prepare.sh

need_compiler
need_window_libraries
need_packages binutils dpkg-dev jq
umask 022
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
usr=$work/deb/usr


# One at a time: built together, oddshift-cli would need the window's libraries too.
for build in oddshift-cli:lean "oddshift:${GAME_PROFILE:-release}"; do
    program=${build%:*} profile=${build#*:}
    cargo build --locked --profile "$profile" --package "$program"
    install -D --strip "$CARGO_TARGET_DIR/${profile/#dev/debug}/$program" "$usr/bin/$program"
done
version=$("$usr/bin/oddshift-cli" --version | cut -d' ' -f2)

# put PATH: writes standard input to that file under share/.
put() {
    install -D -m 644 /dev/stdin "$usr/share/$1"
}

# Every library that is built in, with the notices that it asks to be passed on.
notices() {
    cargo metadata --locked --format-version 1 --filter-platform "$(rustc --print host-tuple)" |
        jq -r '.packages[] | select(.source) | [.name, .version, .license, .manifest_path] | @tsv' |
        while IFS=$'\t' read -r name release licence manifest; do
            printf '\n==== %s %s: %s\n\n' "$name" "$release" "$licence"
            find "${manifest%/*}" -maxdepth 3 -type f \
                \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) ! -name '*.rs' -exec cat {} +
        done
}

put applications/oddshift.desktop <packaging/oddshift.desktop
put icons/hicolor/scalable/apps/oddshift.svg <packaging/oddshift.svg
"$usr/bin/oddshift-cli" completions bash | put bash-completion/completions/oddshift-cli
"$usr/bin/oddshift-cli" completions zsh | put zsh/vendor-completions/_oddshift-cli
"$usr/bin/oddshift-cli" completions fish | put fish/vendor_completions.d/oddshift-cli.fish
put doc/oddshift/copyright <LICENSE-MIT
notices | gzip -9n | put doc/oddshift/third-party-notices.gz
cp -r README.md CHANGELOG.md LICENSE-* docs "$usr/share/doc/oddshift/"
install -d "$usr/share/oddshift"
cp -r packs "$usr/share/oddshift/"
install -D -m 644 packaging/oddshift-host.service "$usr/lib/systemd/system/oddshift-host.service"
chmod -R u+w,go=rX "$work/deb"

name=oddshift-$version-$(uname -m)-linux
tar --create --gzip --file "$out/$name.tar.gz" --directory "$work/deb" \
    --owner=0 --group=0 --sort=name --transform "s,^usr,$name," usr

# dpkg-shlibdeps finds the libraries that are linked. Those that are opened as the game runs are listed here.
linked=$(cd "$work" && install -D /dev/null debian/control && dpkg-shlibdeps -O "$usr"/bin/*)
install -D -m 644 /dev/stdin "$work/deb/DEBIAN/control" <<EOF
Package: oddshift
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: The Oddshift project
Section: games
Priority: optional
Installed-Size: $(du -sk "$usr" | cut -f1)
Depends: ${linked#shlibs:Depends=}, libvulkan1, libx11-6, libx11-xcb1, libxcursor1, libxi6, libxkbcommon-x11-0
Recommends: mesa-vulkan-drivers | vulkan-icd
Description: first-person co-op game for one to eight friends
 A crew of temps takes three shifts: keep a reactor from melting down, pass
 ninth grade, and solve a murder while the murderer hunts them.
EOF
dpkg-deb --build --root-owner-group "$work/deb" "$out" >&2
ls "$out/$name.tar.gz" "$out/oddshift_${version}_"*.deb

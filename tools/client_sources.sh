#!/usr/bin/env bash
# client_sources.sh FOLDER PROTOC: puts the sources of the C client's libraries in a new folder, for
# -DGLITCHWATCH_CLIENT_SOURCES. nghttp2 and Mbed TLS are Debian's, by way of apt and dpkg-dev, and
# upb is that of PROTOC's version, by way of pip.
set -euo pipefail
folder=$(realpath -m "$1")
version=$("$2" --version)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial none sources

# With lists of its own, so that the system's stay as they are.
# shellcheck disable=SC2016
apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)' \
  'Origin: Debian' 'Identifier: Packages' | sort -u >sources.list
apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o "Dir::Etc::SourceParts=$work/none"
  -o "Dir::State::Lists=$work/lists" -o Dir::Cache::pkgcache= -o Dir::Cache::srcpkgcache=
  -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
"${apt[@]}" source nghttp2 mbedtls >/dev/null

# Python's package has a major number of its own before protoc's version.
"${PYTHON:-python3}" -m pip download --quiet --no-deps --no-binary protobuf "protobuf==6.${version##* }"
tar -xf protobuf-*.tar.gz
mv nghttp2-*/ mbedtls-*/ protobuf-*/ sources
mkdir -p "$(dirname "$folder")"
mv --no-target-directory sources "$folder"

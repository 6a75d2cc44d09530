# shellcheck shell=bash
# Shared by ./chandler and ./dev: the pinned tools, Maven, and a build that is never stale.
# The caller sets `root` to the checkout.

: "${root:?}"
tools=${XDG_CACHE_HOME:-$HOME/.cache}/chandler/tools-$(cksum <"$root/tools.txt" | cut -d' ' -f1)
build=$root/.build
java=$tools/lib/jvm/bin/java

# conda-forge's JDK has a trust store of its own, which knows nothing of a company's proxy.
trust=()
for store in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
  if [ -r "$store" ]; then trust=("-Djavax.net.ssl.trustStore=$store") && break; fi
done

fail() {
  printf 'chandler: %s\n' "$*" >&2
  exit 1
}

# Runs a step while holding a lock, so that commands started together do the work once.
locked() {
  mkdir -p "$(dirname "$1")"
  (flock 9 && "${@:2}" 9>&-) 9>"$1"
}

install_tools() {
  [ ! -e "$tools/.complete" ] || return 0
  local client
  client=$(type -P micromamba mamba conda "${MAMBA_EXE:-}" "${CONDA_EXE:-}" | head -n 1) || true
  [ -n "$client" ] || fail "no conda client found. Install micromamba, mamba or conda, and run this again.
micromamba is a single file: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
  echo "Installing the tools in tools.txt into $tools (once; about 3 GB)" >&2
  rm -rf "$tools"
  "$client" create --yes --quiet --prefix "$tools" --override-channels --channel conda-forge \
    --file "$root/tools.txt" </dev/null >&2 || fail "$client could not install the tools in tools.txt"
  touch "$tools/.complete"
}

need_tools() {
  [ ! -e "$tools/.complete" ] || return 0
  [ "$(uname -s)" = Linux ] || fail "a checkout builds and runs on Linux only"
  locked "$tools.lock" install_tools
}

maven() {
  (cd "$root" && JAVA_HOME=$tools/lib/jvm MAVEN_OPTS="${trust[*]} ${MAVEN_OPTS:-}" \
    "$tools/bin/mvn" --batch-mode --no-transfer-progress "$@" </dev/null)
}

# Folders count too, so that a removed file is noticed.
is_stale() {
  [ ! -e "$build/stamp" ] || [ -n "$(find "$root"/{tools.txt,pom.xml} "$root"/*/{pom.xml,src/main} \
    "$root"/examples/*/app/{pom.xml,src/main} -newer "$build/stamp" -print -quit 2>/dev/null)" ]
}

rebuild() {
  is_stale || return 0
  echo "Building Chandler" >&2
  touch "$build/started"
  maven --quiet -Dquick package --projects '!e2e' >&2 || fail "the build failed"
  # Replaced and not overwritten: a running sandbox keeps the files that it has open.
  rm -rf "${build:?}/lib" "$build/classes.jsa"
  cp -r "$root/cli/target/quick/lib" "$build/lib"
  cp "$root"/{cli,bench}/target/quick/chandler-*.jar "$build/lib/"
  # An archive of the classes that a command loads halves its start-up time.
  "$java" -XX:ArchiveClassesAtExit="$build/classes.jsa" -XX:+UseSerialGC -Xlog:disable \
    -jar "$build/lib/chandler-cli.jar" render -f "$root/examples/shop" --out "$build/trial" >/dev/null || true
  rm -rf "$build/trial"
  mv "$build/started" "$build/stamp"
}

need_build() {
  need_tools
  if is_stale; then locked "$build/lock" rebuild; fi
}

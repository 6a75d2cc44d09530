# shellcheck shell=bash
# Shared by ./chandler and ./dev: Maven, and a build that is never stale.
# The caller sets `root` to the checkout.

: "${root:?}"
# shellcheck source=scripts/tools.sh
source "$root/scripts/tools.sh"
build=$root/.build
java=$tools/lib/jvm/bin/java

maven() {
  (cd "$root" && JAVA_HOME=$tools/lib/jvm MAVEN_OPTS="${trust[*]} ${MAVEN_OPTS:-}" \
    "$tools/bin/mvn" --batch-mode --no-transfer-progress "$@" </dev/null)
}

# Folders count too, so that a removed file is noticed.
is_stale() {
  [ ! -e "$build/stamp" ] || [ -n "$(find "$root"/{tools.txt,pom.xml} "$root"/*/{pom.xml,src/main} \
    "$root"/examples/*/app/{pom.xml,src/main} -newer "$build/stamp" -print -quit 2>/dev/null)" ]
}

# Commands start sooner with an archive of the classes that they load, and also run without one.
train() {
  mkdir -p "$build/trial"
  NO_PROXY=127.0.0.1 "$java" -XX:ArchiveClassesAtExit="$build/classes.jsa" -XX:+UseSerialGC -Xlog:disable \
    -cp "$build/lib/chandler-cli.jar" dev.chandler.cli.training.CliTraining "$root/examples/shop" "$build/trial" \
    >/dev/null || true
  rm -rf "$build/trial"
}

rebuild() {
  is_stale || return 0
  echo "Building Chandler" >&2
  touch "$build/started"
  # Maven never removes the jar of a library that has left a POM.
  if [ -e "$build/stamp" ] && [ -n "$(find "$root"/pom.xml "$root"/*/pom.xml -newer "$build/stamp" -print -quit)" ]; then
    rm -rf "$root"/*/target/quick/lib
  fi
  maven --quiet --threads 2 -Dquick package --projects '!e2e,!examples/pod-security' >&2 || fail "the build failed"
  # Replaced and not overwritten: a running sandbox keeps the files that it has open.
  rm -rf "${build:?}/lib" "$build/operator" "$build/broker" "$build/sdk" "$build/classes.jsa" "$build/image"
  # Their times are kept, by which an image's cached layers are found.
  cp -rp "$root/cli/target/quick/lib" "$build/lib"
  cp "$root"/{cli,packaging,bench}/target/quick/chandler-*.jar "$build/lib/"
  # The operator and its libraries alone, for its image.
  cp -rp "$root/operator/target/quick/lib" "$build/operator"
  cp "$root/operator/target/quick/chandler-operator.jar" "$build/operator/"
  # Kafka's server has a folder of its own, which only the sandbox's brokers load.
  cp -r "$root/broker/target/quick/lib" "$build/broker"
  cp "$root/broker/target/quick/chandler-broker.jar" "$build/broker/"
  # The SDK and its libraries alone, for modules' pods and projects.
  cp -r "$root/sdk/target/quick/lib" "$build/sdk"
  cp "$root/sdk/target/quick/chandler-sdk.jar" "$build/sdk/"
  "$tools/lib/jvm/bin/jar" --create --no-manifest --date=2026-01-01T00:00:00Z \
    --file "$build/sdk/sources.zip" -C "$root/sdk/src/main/java" .
  train
  mv "$build/started" "$build/stamp"
}

need_build() {
  need_tools
  if is_stale; then locked "$build/lock" rebuild; fi
}

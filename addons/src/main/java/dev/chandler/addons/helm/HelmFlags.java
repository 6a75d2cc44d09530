package dev.chandler.addons.helm;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableList;
import dev.chandler.api.HelmOptions;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns an Addon's Helm options into Helm's flags, applying the defaults. */
public record HelmFlags(HelmOptions options) {
  Duration timeout() {
    return Duration.ofSeconds(requireNonNullElse(options.timeoutSeconds(), 600));
  }

  /**
   * Returns how long Helm may wait in total. Helm's timeout applies to each wait separately, and
   * Helm waits once for the objects and up to three times for each hook.
   */
  Duration deadline(Hooks hooks) {
    return timeout().multipliedBy(1 + 3L * hooks.objects().size());
  }

  boolean skipsHooks() {
    return is(options.noHooks());
  }

  boolean replacesObjects() {
    return is(options.forceReplace());
  }

  boolean waitsForJobs() {
    return is(options.waitForJobs());
  }

  boolean reusesValues() {
    return is(options.reuseValues());
  }

  boolean skipsCrds() {
    return is(options.skipCrds());
  }

  boolean replaces() {
    return requireNonNullElse(options.replace(), true);
  }

  boolean rollsBack() {
    return requireNonNullElse(options.rollbackOnFailure(), waits());
  }

  /**
   * Returns the flags of an install. They never include rollback-on-failure, which would uninstall
   * the release and delete the objects that it has adopted.
   */
  List<String> install() {
    return both(List.of("--replace"));
  }

  /**
   * Returns the flags of an upgrade. They never include rollback-on-failure: see {@link Rollback}.
   */
  List<String> upgrade(boolean mayCleanUp) {
    return both(
        List.of(
            "--install",
            "--history-max=10",
            "--cleanup-on-fail=" + (mayCleanUp && is(options.cleanupOnFail())),
            "--reuse-values=" + reusesValues(),
            "--reset-values=" + requireNonNullElse(options.resetValues(), !reusesValues())));
  }

  List<String> rollback() {
    return applying(List.of("--history-max=10"));
  }

  List<String> uninstall() {
    return List.of("--timeout=" + timeout().toSeconds() + "s", "--no-hooks=" + skipsHooks());
  }

  private boolean waits() {
    return requireNonNullElse(options.waits(), true);
  }

  /**
   * Returns the flags that install and upgrade share. They skip crds/, which Chandler applies
   * itself because Helm never upgrades those CRDs.
   */
  private List<String> both(List<String> own) {
    return ImmutableList.<String>builder()
        .addAll(applying(own))
        .add(
            "--skip-crds",
            "--render-subchart-notes=" + requireNonNullElse(options.renderSubchartNotes(), true))
        .build();
  }

  private List<String> applying(List<String> own) {
    var replacing = replacesObjects();
    return ImmutableList.<String>builder()
        .addAll(own)
        .addAll(uninstall())
        .add(
            "--wait=" + (waits() ? "watcher" : "hookOnly"),
            "--wait-for-jobs=" + waitsForJobs(),
            "--server-side=" + !replacing,
            replacing ? "--force-replace" : "--force-conflicts")
        .build();
  }

  private static boolean is(@Nullable Boolean flag) {
    return Boolean.TRUE.equals(flag);
  }
}

package dev.chandler.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

/** The spec of a kind whose resource Chandler can watch and bind while another tool manages it. */
public interface ReportableSpec extends CloudSpec {
  @JsonPropertyDescription(
      "What Chandler does when the cloud differs from the spec. Repair makes the cloud match. Report shows the differences, and never creates, changes or deletes the resource. Default: Repair.")
  @Nullable Drift drift();

  /** Whether this is a spec, of any kind, that says {@code drift: Report}. */
  static boolean reports(@Nullable Object spec) {
    return spec instanceof ReportableSpec reportable && reportable.drift() == Drift.Report;
  }
}

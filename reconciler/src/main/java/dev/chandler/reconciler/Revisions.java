package dev.chandler.reconciler;

import dev.chandler.api.Status;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Works out what an object's status says about the revisions that it follows. Rollouts are paced by
 * that part of the status.
 */
final class Revisions {
  private Revisions() {}

  /** The revisions of an object's template, which have status fields of their own. */
  static Status.Revisions ofTemplate(Status status) {
    return new Status.Revisions(
        status.field(Status.REVISION).orElse(null),
        status.field(Status.TARGET_REVISION).orElse(null),
        status.field(Status.FAILED_REVISION).orElse(null));
  }

  /**
   * The revisions to report after a reconcile. A failure stays recorded during each retry, or the
   * rollout would continue while the retry runs.
   *
   * @param following the revision that the object follows; null if the reconcile ended before
   *     choosing one
   */
  static Status.Revisions after(
      Status.Revisions before,
      Progress progress,
      @Nullable String applied,
      @Nullable String following) {
    var waitsFor = progress instanceof Progress.Waiting waiting ? waiting.reason() : null;
    var earlier = before.failed();
    var keepsPlace =
        waitsFor == Reason.Retrying || (earlier != null && waitsFor != Reason.Suspended);
    var target = following == null && keepsPlace ? before.target() : following;
    var failed =
        switch (progress) {
          case Progress.Stalled stalled when stalled.reason() == Reason.AwaitingApproval ->
              Objects.equals(earlier, target) ? null : earlier;
          case Progress.Stalled _ ->
              earlier != null || !Objects.equals(target, applied) ? target : null;
          case Progress.Waiting _ -> earlier;
          case Progress.Done _ -> null;
        };
    return new Status.Revisions(applied, target, failed);
  }
}

package dev.chandler.manifests.files;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.core.Problem;
import dev.chandler.manifests.ActualSpec;
import dev.chandler.manifests.FieldLimits;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.quota.Caps;
import dev.chandler.manifests.quota.Claim;
import dev.chandler.manifests.quota.Totals;
import dev.chandler.manifests.quota.UnusualSizes;
import dev.chandler.manifests.quota.Usage;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Checks manifests against the limits and quotas that are among them. It is only for a command that
 * has no cluster, since the operator knows better what already runs.
 *
 * @param namespace the namespace of the objects that name none; empty if it is not known
 * @param base the manifests that are taken to be running, and so may keep what they have
 */
public record LimitRule(Kinds kinds, String namespace, List<Manifest> base)
    implements ManifestRule {
  @Override
  public Findings checkTogether(List<Manifest> manifests, FileObjects objects) {
    var earlier = FileObjects.of(kinds, Stream.concat(manifests.stream(), base.stream()).toList());
    var check =
        new Check(
            new DeclaredSpecs(kinds, namespace, manifests, objects),
            new DeclaredSpecs(kinds, namespace, base, earlier));
    var movedAway =
        manifests.stream().flatMap(it -> check.now.formerKeyOf(it).stream()).collect(toSet());
    for (var manifest : manifests) {
      manifest
          .kindType()
          .filter(it -> it.isManaged() && !movedAway.contains(check.now.keyOf(manifest)))
          .ifPresent(kind -> check.add(kind, manifest));
    }
    return check.finish();
  }

  /** The findings so far, and the claims that are yet to be counted. */
  private static final class Check {
    private final DeclaredSpecs now;
    private final DeclaredSpecs before;
    private final List<InputError> errors = new ArrayList<>();
    private final List<InputError> warnings = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final ListMultimap<Caps, Claim> claims =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();

    Check(DeclaredSpecs now, DeclaredSpecs before) {
      this.now = now;
      this.before = before;
    }

    <S> void add(KindType<S, ?> kind, Manifest manifest) {
      var key = now.keyOf(manifest);
      var layers = now.layers(kind, manifest);
      var wanted = now.actual(kind, manifest);
      var earlier = before.find(key).or(() -> now.formerKeyOf(manifest).flatMap(before::find));
      var running = earlier.flatMap(it -> before.actualIfAllowed(kind, it)).stream().toList();
      var limits = layers.limits();
      for (var breach : limits.newBreaches(wanted, running)) {
        var problem = limits.refusal(breach, running);
        if (((ManagedSpec) layers.spec()).adopts()) {
          notes.add(at(manifest, problem, "An adopted resource may only keep that.").toString());
        } else {
          errors.add(at(manifest, problem, FieldLimits.FIX));
        }
      }
      if (!(layers.spec() instanceof CloudSpec cloud) || ReportableSpec.reports(cloud)) {
        return;
      }
      var quotas = now.account(cloud).map(AccountSpec::quotas).orElse(List.of());
      var caps =
          Caps.of(
              cloud.account(),
              quotas,
              key.namespace(),
              key.kind(),
              it -> now.surelySelects(it, key.namespace()));
      new UnusualSizes<>(limits, caps)
          .warnings(wanted, running)
          .forEach(it -> warnings.add(at(manifest, it, UnusualSizes.FIX)));
      var stays = earlier.filter(it -> before.keyOf(it).namespace().equals(key.namespace()));
      claim(caps, key, wanted, stays.isPresent() ? running : List.of());
    }

    private <S> void claim(
        Caps caps, ObjectKey key, ActualSpec<S> wanted, List<ActualSpec<S>> running) {
      if (!caps.isEmpty()) {
        var held = running.stream().map(caps::usageOf).reduce(Usage.NONE, Usage::max);
        claims.put(caps, new Claim(key.name(), wanted, held, caps.usageOf(wanted)));
      }
    }

    Findings finish() {
      Multimaps.asMap(claims).forEach(this::count);
      return new Findings(errors, warnings, notes, List.of());
    }

    private void count(Caps caps, List<Claim> together) {
      Claim.refusals(caps, Totals.NONE, together)
          .forEach(
              (name, problems) -> {
                var manifest =
                    now.find(new ObjectKey(caps.kind(), caps.namespace(), name)).orElseThrow();
                problems.forEach(it -> errors.add(at(manifest, it, caps.fix())));
              });
    }

    private static InputError at(Manifest manifest, Problem problem, String advice) {
      return manifest.document().error(problem.field(), problem.message() + ". " + advice);
    }
  }
}

package dev.chandler.operator.charts;

import com.google.common.collect.Streams;
import dev.chandler.api.IdentitySpec;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.files.FileObjects;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.files.ManifestRule;
import dev.chandler.operator.wiring.HiddenVariables;
import dev.chandler.operator.wiring.PodTemplate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Warns of pods that would run with the wrong values, or wait for ever. It judges only by what is
 * among the files. Its findings are not errors, because the cluster may have what the files lack.
 *
 * @param namespace the namespace of the objects that name none; empty if it is not known
 */
public record ChartRule(String namespace) implements ManifestRule {
  @Override
  public Findings checkTogether(List<Manifest> manifests, FileObjects objects) {
    var declared = new HashMap<ObjectKey, Manifest>();
    var wired = new ArrayList<DeclaredWorkload>();
    var others = new ArrayList<DeclaredWorkload>();
    for (var manifest : manifests) {
      var home = manifest.namespace().orElse(namespace);
      if (manifest.kindType().isPresent() || manifest.apiVersion().equals("v1")) {
        declared.put(new ObjectKey(manifest.kind(), home, manifest.name()), manifest);
      }
      PodTemplate.of(manifest.tree())
          .filter(_ -> manifest.kindType().isEmpty())
          .ifPresent(
              it ->
                  (it.isWired() ? wired : others)
                      .add(new DeclaredWorkload(manifest, home, it, declared)));
    }
    var placeholders = new Placeholders(wired);
    var warnings =
        Streams.concat(
            wired.stream().flatMap(it -> new AbsentKeys(it, objects).warnings()),
            wired.stream().flatMap(it -> inWired(it).map(it::warning)),
            others.stream().flatMap(it -> placeholders.in(it).map(it::warning).stream()));
    return new Findings(List.of(), warnings.toList(), List.of(), List.of());
  }

  private static Stream<String> inWired(DeclaredWorkload workload) {
    var hidden =
        HiddenVariables.in(workload.template().pod(), workload.namespace(), workload.sources())
            .stream()
            .filter(HiddenVariables.Finding::isCertain)
            .map(HiddenVariables.Finding::message);
    return Streams.concat(hidden, madeAfterHook(workload), otherServiceAccount(workload).stream());
  }

  /** The objects of one file are taken for one release, as in the output of helm template. */
  private static Stream<String> madeAfterHook(DeclaredWorkload workload) {
    var hook = workload.manifest();
    return workload.uses().stream()
        .filter(_ -> isPreInstall(hook))
        .flatMap(it -> Stream.ofNullable(workload.declared().get(it.keyIn(workload.namespace()))))
        .filter(it -> it.document().file().equals(hook.document().file()) && !isPreInstall(it))
        .map(
            it ->
                "is a pre-install hook, and would wait for %s, which Helm creates only after its hooks. Create that before the release, or take it out of the hook's annotations"
                    .formatted(it));
  }

  private static boolean isPreInstall(Manifest manifest) {
    return manifest
        .tree()
        .at("/metadata/annotations/helm.sh~1hook")
        .asText()
        .contains("pre-install");
  }

  private static Optional<String> otherServiceAccount(DeclaredWorkload workload) {
    var runsAs = workload.template().serviceAccount();
    return workload.uses().stream()
        .flatMap(it -> Stream.ofNullable(workload.declared().get(it.keyIn(workload.namespace()))))
        .filter(
            it ->
                it.kindType().isPresent()
                    && it.spec(it.kindType().orElseThrow()) instanceof IdentitySpec spec
                    && !spec.serviceAccountsOf(it.name()).contains(runsAs))
        .findFirst()
        .map(
            it ->
                "runs as service account %s, so its pods would wait for %s. Add that name to its spec.serviceAccounts"
                    .formatted(runsAs, it));
  }
}

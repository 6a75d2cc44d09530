package dev.chandler.operator.wiring;

import com.google.common.base.Ascii;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.names.AbsentName;
import dev.chandler.manifests.names.DeclaredNames;
import dev.chandler.manifests.names.Mention;
import dev.chandler.operator.environment.PodContents;
import dev.chandler.operator.environment.Source;
import java.util.List;
import java.util.stream.Stream;

/** Checks what the pods of a valid workload name against the other manifests. */
public record PodNames(Manifest workload, PodTemplate template, DeclaredNames declared) {
  public static List<AbsentName> check(Manifest workload, DeclaredNames declared) {
    return PodTemplate.of(workload.tree())
        .filter(_ -> workload.kindType().isEmpty())
        .map(it -> new PodNames(workload, it, declared).check())
        .orElse(List.of());
  }

  private List<AbsentName> check() {
    var uses = PodBindingRequest.of(template.pod(), workload.namespace().orElse("")).uses();
    return Stream.concat(uses.stream().map(this::mention), secrets())
        .flatMap(it -> declared.check(workload, it).stream())
        .toList();
  }

  /** A new name is given the old one as its alias, so that the pod's variables keep their names. */
  private Mention mention(PodBinding use) {
    var namespace = use.namespace().isEmpty() ? "" : use.namespace() + "/";
    return new Mention(
        field("metadata.annotations." + PodBindingRequest.USES),
        new Reference(use.kind(), namespace + use.name()),
        use.binding() + "=" + Ascii.toLowerCase(use.kind()) + "/" + namespace,
        false);
  }

  private Stream<Mention> secrets() {
    return new PodContents(template.pod())
        .secrets().entrySet().stream()
            .map(
                it ->
                    new Mention(
                        field(it.getKey()),
                        new Reference(Source.SECRET, it.getValue()),
                        "",
                        false));
  }

  private String field(String inPod) {
    return Problem.child(template.path(), inPod);
  }
}

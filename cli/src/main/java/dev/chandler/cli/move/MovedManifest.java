package dev.chandler.cli.move;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Movable;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceFields;
import dev.chandler.operator.kinds.AllKinds;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Map;
import java.util.regex.Pattern;

/** The manifest that means, under a new name, what an object's manifest has meant under its own. */
record MovedManifest<S>(KindType<S, ?> kind, GenericKubernetesResource old, ObjectKey to) {
  /** What Chandler, kubectl and the tools that sync Git write about one particular object. */
  private static final Pattern BOOKKEEPING =
      Pattern.compile(
          "chandler\\.dev/.*|kubectl\\.kubernetes\\.io/.*|argocd\\.argoproj\\.io/tracking-id|meta\\.helm\\.sh/.*"
              + "|(kustomize|helm)\\.toolkit\\.fluxcd\\.io/name(space)?");

  GenericKubernetesResource build() {
    var from = ObjectKey.of(old);
    var manifest = new GenericKubernetesResource();
    manifest.setApiVersion(Api.API_VERSION);
    manifest.setKind(kind.name());
    manifest.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(to.namespace())
            .withName(to.name())
            .withLabels(own(old.getMetadata().getLabels()))
            .withAnnotations(own(old.getMetadata().getAnnotations()))
            .addToAnnotations(Annotations.MOVED_FROM, MoveIntent.spelled(from, to.namespace()))
            .build());
    manifest.setAdditionalProperty("spec", spec(from));
    return manifest;
  }

  private ObjectNode spec(ObjectKey from) {
    var written =
        Json.convert(requireNonNullElse(old.<Object>get("spec"), Map.of()), ObjectNode.class);
    var spec = ((Movable<S>) kind.logic()).withoutDefaultsFromName(written, from.name());
    if (from.namespace().equals(to.namespace())) {
      return spec;
    }
    // A field that takes no namespace is left as it is, and the operator says why it cannot move.
    var fields = new ReferenceFields<>(kind);
    for (var reference : fields.references(written)) {
      if (AllKinds.OFFLINE.named(reference.kind()).filter(KindType::isCloud).isPresent()) {
        var name =
            MoveIntent.spelled(AllKinds.OFFLINE.key(reference, from.namespace()), to.namespace());
        spec = fields.renamed(spec, reference, name).orElse(spec);
      }
    }
    return spec;
  }

  private static Map<String, String> own(Map<String, String> entries) {
    return Maps.filterKeys(entries, it -> !BOOKKEEPING.matcher(it).matches());
  }
}

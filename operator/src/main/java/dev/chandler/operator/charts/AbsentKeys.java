package dev.chandler.operator.charts;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.RecipeSpec;
import dev.chandler.api.SecretOptions;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.files.FileObjects;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.schema.Spelling;
import dev.chandler.manifests.secret.SecretKeys;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.wiring.PodBinding;
import dev.chandler.operator.wiring.PodBindingRequest.Variable;
import dev.chandler.recipes.RecipeOutputs;
import dev.chandler.recipes.RecipeRules;
import java.util.ArrayList;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the variables in a workload's annotations that ask a binding for a key which it lacks. */
record AbsentKeys(DeclaredWorkload workload, FileObjects objects) {
  /**
   * What the files show of a binding's keys.
   *
   * @param isAll false if the binding may have others
   */
  private record Known(Set<String> keys, boolean isAll) {
    static final Known NOTHING = new Known(Set.of(), false);

    static Known of(SecretKeys keys, boolean isAll) {
      return new Known(Set.copyOf(keys.names()), isAll);
    }

    /** Where there may be others, only a key that is close to a known one counts. */
    boolean lacks(String key) {
      return !keys.contains(key) && (isAll || Spelling.nearest(key, keys).isPresent());
    }
  }

  Stream<InputError> warnings() {
    return workload.request().variables().stream().flatMap(it -> warning(it).stream());
  }

  private Optional<InputError> warning(Variable variable) {
    var known = keysOf(variable.use());
    if (!known.lacks(variable.key())) {
      return Optional.empty();
    }
    return Optional.of(
        workload.warningIn(
            variable.annotation(),
            "%s has no key \"%s\" for %s%s, so the pods would wait%s"
                .formatted(
                    variable.use(),
                    variable.key(),
                    variable.name(),
                    known.isAll() ? "" : " as far as the files show",
                    Spelling.advice(variable.key(), known.keys()))));
  }

  private Known keysOf(PodBinding use) {
    if (use.isPlain()) {
      // A controller may fill one that is declared empty.
      var keys = workload.sources().read(use.files()).keys();
      return new Known(keys, !keys.isEmpty());
    }
    var ofKind = Optional.ofNullable(AllKinds.KEYS.get(use.kind()));
    var manifest = workload.declared().get(use.keyIn(workload.namespace()));
    // A shared copy has no keys from a template, and an Identity's depend on its logins.
    var own = ofKind.map(it -> Known.of(it, !use.isIdentity())).orElse(Known.NOTHING);
    if (use.shared().isPresent()) {
      return own;
    }
    return manifest == null
        ? new Known(own.keys(), false)
        : keysOf(manifest.kindType().orElseThrow(), manifest, own);
  }

  private <S> Known keysOf(KindType<S, ?> kind, Manifest manifest, Known ofKind) {
    var absentPresets = new ArrayList<String>();
    var spec = objects.resolver(absentPresets::add).layers(kind, manifest.writtenSpec()).spec();
    var own =
        kind.logic() instanceof TemplateInstance<S> instance
            ? keysOfRecipe(instance.template(spec))
            : ofKind;
    var templated =
        requireNonNullElse(((CloudSpec) spec).secret(), SecretOptions.NONE).template().keySet();
    return new Known(Sets.union(own.keys(), templated), own.isAll() && absentPresets.isEmpty());
  }

  /** The cluster may have a Recipe object with the name of a built-in one. */
  private Known keysOfRecipe(Reference recipe) {
    var resolver = objects.resolver(_ -> {});
    if (objects.spec(resolver.key(recipe)).orElse(null) instanceof RecipeSpec declared) {
      return Known.of(RecipeRules.keys(declared), true);
    }
    return resolver
        .builtIn(recipe)
        .map(it -> Known.of(RecipeRules.keys(it.as(RecipeOutputs.class).terms()), false))
        .orElse(Known.NOTHING);
  }
}
